"""Every reliance on what Streamlit does not promise. tests/browser/test_internals.py checks each.

One more is the hidden option `global.minCachedMessageSize`, in .streamlit/config.toml. Another is that a
slider is a labelled group around a range input, whose value and `aria-valuetext` change during a drag.
"""

import re
from pathlib import Path
from string import Template

import streamlit as st
from streamlit.elements.lib.mutable_popover_container import PopoverContainer
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.scriptrunner_utils.script_requests import ScriptRequestType

Popover = PopoverContainer
STATIC = Path(st.__file__).parent / "static/static"

SELECTORS = {
    "app": '[data-testid="stApp"]',
    "button_group": '[data-testid="stButtonGroup"]',
    "caption_container": '[data-testid="stCaptionContainer"]',
    "column": '[data-testid="stColumn"]',
    "element_container": '[data-testid="stElementContainer"]',
    "element_toolbar": '[data-testid="stElementToolbar"]',
    "expand_sidebar_button": '[data-testid="stExpandSidebarButton"]',
    "full_screen_frame": '[data-testid="stFullScreenFrame"]',
    "grid_download": 'button[aria-label="Download as CSV"]',
    "header": '[data-testid="stHeader"]',
    "horizontal_block": '[data-testid="stHorizontalBlock"]',
    "html": '[data-testid="stHtml"]',
    "main": '[data-testid="stMain"]',
    "main_block_container": '[data-testid="stMainBlockContainer"]',
    "markdown": '[data-testid="stMarkdown"]',
    "markdown_container": '[data-testid="stMarkdownContainer"]',
    "page_link": '[data-testid="stPageLink"]',
    "primary_button": '[data-testid^="stBaseButton-primary"]',
    "sidebar": '[data-testid="stSidebar"]',
    "sidebar_header": '[data-testid="stSidebarHeader"]',
    "sidebar_user_content": '[data-testid="stSidebarUserContent"]',
    "slider": '[data-testid="stSlider"]',
    "slider_thumb_value": '[data-testid="stSliderThumbValue"]',
    "slider_tick_bar": '[data-testid="stSliderTickBar"]',
    "stale": '[data-stale="true"]',
    "status_widget": '[data-testid="stStatusWidget"]',
    "vega_lite_chart": '[data-testid="stVegaLiteChart"]',
    "vertical_block": '[data-testid="stVerticalBlock"]',
    "widget_label": '[data-testid="stWidgetLabel"]',
}

VEGA_VIEW = """
const vegaView = (chart) => {
  const property = Object.keys(chart).find((name) => name.startsWith("__reactFiber"));
  for (let fiber = chart[property], up = 0; fiber && up < 12; fiber = fiber.return, up++) {
    for (let hook = fiber.memoizedState; hook; hook = hook.next) {
      const kept = hook.memoizedState?.current;
      if (kept?.runAsync && chart.contains(kept.container())) return kept;
    }
  }
};
"""
"""A script that finds the Vega view of a chart's element, which Streamlit keeps in a React ref. Streamlit
changes that view's tables only through its `data`, `insert` and `remove`."""

SEND_AT_ONCE = """
const sendAtOnce = (changeWidget) => {
  const [later, due] = [window.setTimeout, []];
  window.setTimeout = (act, delay) => (delay === 0 ? due.push(act) : later(act, delay));
  try {
    changeWidget();
  } finally {
    window.setTimeout = later;
  }
  due.forEach((act) => act());
};
"""
"""A script that sends a widget's change without Streamlit's timer of 0 ms. A click that came before that
timer would join the same message, which reruns only the first change's fragment, and so would be lost."""


def asset(path: Path) -> str:
    """A style sheet or script of ours, in which `$main` and the like stand for the selectors above."""
    return Template(path.read_text(encoding="utf-8")).substitute(SELECTORS)


@st.fragment(run_every=24 * 3600)
def rerun_on_reconnection() -> None:
    """Only a page with a timer reruns when it reconnects, so that a new session reads its address."""


def katex_script() -> str:
    """Return a script that defines `katex`, cut from the bundle with which Streamlit draws formulas."""
    (bundle,) = STATIC.glob("js/rehype-katex.*.js")
    found = re.match(
        r"(?:import[^;]*;)*(.*?([\w$]+)=\{version:.*?__domTree:\{.*?\}\};)",
        bundle.read_text(encoding="utf-8"),
        re.DOTALL,
    )
    assert found, "Streamlit bundles KaTeX in another way."
    return f"var katex = (() => {{ {found[1]} return {found[2]}; }})();"


def _style_rules(pattern: str) -> str:
    """Return the rules of Streamlit's style sheet that match `pattern`, with bare names for their fonts."""
    (sheet,) = STATIC.glob("css/index.*.css")
    rules = re.findall(r"[^{}]+\{[^{}]*\}", sheet.read_text(encoding="utf-8"))
    found = "".join(rule for rule in rules if re.search(pattern, rule))
    assert found, "Streamlit keeps its styles in another way."
    return found.replace("../media/", "")


def formula_style() -> str:
    """Return KaTeX's style sheet, which suits the HTML of `katex_script`."""
    return _style_rules("(?i)katex")


def text_font_style() -> str:
    """Return the rule that loads the app's upright text font, for which the charts are laid out."""
    return _style_rules("SourceSansVF-Upright")


def font(name: str) -> bytes:
    """Return the file of one of Streamlit's fonts."""
    return (STATIC / "media" / name).read_bytes()


def came_by_history() -> bool:
    """Whether Back or Forward caused this run."""
    context = get_script_run_ctx()
    return bool(context and context.is_history_navigation)


def rerun_is_waiting() -> bool:
    """Whether a widget or a timer has asked for a fragment's rerun, which never interrupts a run itself."""
    context = get_script_run_ctx()
    requests = context.script_requests if context else None
    return requests is not None and requests._state is ScriptRequestType.RERUN


def browser_address() -> str:
    """Return the address, with no query. `st.context.url` cuts short a base path that ends in a route."""
    context = get_script_run_ctx()
    return context.context_info.url if context and context.context_info else ""
