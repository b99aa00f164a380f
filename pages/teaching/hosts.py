"""Tell an app on the lecturer's own computer from a hosted one, which hides the homework's solutions."""

import os
import tomllib
from ipaddress import ip_address
from urllib.parse import urlsplit

import streamlit as st

from pages.kit import internals

SOLUTION_FIELDS = ("answer", "number", "at", "tolerance")


def is_local(address: str) -> bool:
    host = urlsplit(address).hostname or "localhost"
    try:
        return ip_address(host).is_loopback or ip_address(host).is_unspecified
    except ValueError:
        return host.rpartition(".")[2] == "localhost"


def shows_solutions() -> bool:
    """As the host says, or else only to a browser on the server's own machine with no proxy between."""
    if said := os.environ.get("BELLMAN_LAB_SOLUTIONS"):
        return said == "1"
    proxied = any(header in st.context.headers for header in ("X-Forwarded-For", "Forwarded", "X-Real-Ip"))
    addresses = f"//{st.context.headers.get('Host', '')}", internals.browser_address()
    return not (proxied or st.context.ip_address) and all(map(is_local, addresses))


def without_solutions(plan: bytes) -> bytes:
    """Written out afresh, so that its comments go too."""
    import tomli_w

    table = tomllib.loads(plan.decode("utf-8-sig"))
    for task in table.get("homework", []):
        for name in SOLUTION_FIELDS:
            task.pop(name, None)
    return tomli_w.dumps(table, multiline_strings=True).encode()
