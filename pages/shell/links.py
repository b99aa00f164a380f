"""Settings to and from a link's query."""

from collections.abc import Mapping
from urllib.parse import urlencode

from pages.catalog import Entry
from pages.settings import ALL, BY_KEY, HALVES
from pages.settings.kinds import Values


def decode(query: Mapping[str, str]) -> tuple[Values, list[str]]:
    """The link's values, and a sentence for each key that could not be used as it stood.

    Keys that are not ours are ignored. The sentences quote nothing from the link.
    """
    changed, faults = {}, []
    for key, text in query.items():
        if setting := BY_KEY.get(key):
            changed[setting], fault = setting.read(text)
            if fault:
                faults.append(f"{key} {fault}; using {setting.write(changed[setting]) or 'none'} instead")
    return Values(changed), faults


def encode(values: Values, page: Entry) -> dict[str, str]:
    """Every value of the page's half, so that no later default can alter it, and any other that was set."""
    written = {
        setting.key: setting.write(values[setting])
        for setting in ALL
        if setting in HALVES[page.half] or values[setting] != setting.default
    }
    return {key: text for key, text in written.items() if text}


def relative_link(values: Values, page: Entry) -> str:
    return f"{page.route}?{urlencode(encode(values, page), safe=',')}"
