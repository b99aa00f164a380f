"""Draw the blocks of a scene: its text, tables, links, downloads and controls."""

from collections.abc import Iterable

import streamlit as st

from pages.ui import controls, figures, layout
from pages.ui.scene import Block, Caption, Code, Download, Link, Notice, Pictures, Row, Table


def draw(blocks: Iterable[Block], special: controls.Widgets) -> None:
    """Draw `blocks` from top to bottom. `special` has the widgets of any unusual settings among them."""
    for block in blocks:
        match block:
            case str():
                st.markdown(block)
            case Caption(text):
                st.caption(text)
            case Notice(text):
                st.warning(text)
            case Code(text, height):
                st.code(text, height=height)
            case Pictures(shown, height):
                figures.row(shown, height)
            case Table(frame, grid=True):
                st.dataframe(frame, hide_index=True)
            case Table(frame):
                st.table(frame)
            case Link(page, label, keys):
                layout.onward(page, label, **keys)
            case Download(label, content, file_name, mime):
                st.download_button(label, content, file_name, mime, on_click="ignore")
            case Row(packed=True):
                with st.container(horizontal=True):
                    draw((part for column in block.columns for part in column), special)
            case Row():
                for column, parts in zip(
                    st.columns(len(block.columns), gap="medium"), block.columns, strict=True
                ):
                    with column:
                        draw(parts, special)
            case _:
                controls.control(block, special)
