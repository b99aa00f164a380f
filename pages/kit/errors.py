"""A refusal is advice to the user. Any other exception is our bug: it is logged, and never quoted."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from core import Refusal
from pages.kit.text import plain

LOG = logging.getLogger(__name__)
OUR_FAULT = "Something went wrong on our side, and has been logged. Your settings are kept."


@contextmanager
def shown() -> Iterator[None]:
    """End the block with a message if it raises, and go on with the rest of the page."""
    try:
        yield
    except Refusal as refusal:
        st.error(plain(str(refusal)))
    except Exception:
        LOG.exception("A page failed")
        st.error(OUR_FAULT)
