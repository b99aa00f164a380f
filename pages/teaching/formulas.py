"""Have the projector's own copy of KaTeX draw a formula as HTML, or say why it cannot."""

import time
from collections.abc import Callable

from pages.ui import internals
from core import Refusal

SECONDS, MEMORY = 10, 64 * 2**20
"""For all the formulas of a plan. With \\def, a short formula can grow without end."""
FAULT = """(latex, displayMode) => {
  try {
    katex.renderToString(latex, { displayMode, strict: "ignore" });
    return "";
  } catch (error) {
    return error instanceof katex.ParseError ? error.rawMessage : "It is too large";
  }
}"""
HTML = """(latex, displayMode) => {
  try {
    const html = katex.renderToString(latex, { displayMode, strict: "ignore", maxSize: 50 });
    return html.replace(/<annotation [^]*?<\\/annotation>/, "");
  } catch {
    return "";
  }
}"""
QUIET = "var console = { log() {}, warn() {}, error() {} };"


class Katex:
    """KaTeX in a JavaScript engine that has no files and no network. Use it from one thread."""

    def __init__(self) -> None:
        import quickjs

        self._engine = quickjs.Context()
        self._engine.set_memory_limit(MEMORY)
        self._engine.eval(QUIET + internals.katex_script())
        self._fault, self._html = self._engine.eval(FAULT), self._engine.eval(HTML)
        self._seconds_left = float(SECONDS)

    def _call(self, function: Callable[[str, bool], str], latex: str, displayed: bool) -> str | None:
        """Return None if it runs out of time or memory. Refuse once the plan's time is used up."""
        import quickjs

        if self._seconds_left <= 0:
            raise Refusal("The plan's formulas are too many or too large to check.")
        self._engine.set_time_limit(self._seconds_left)
        began = time.process_time()
        try:
            return function(latex.replace("\0", "\ufffd"), displayed)
        except quickjs.JSException:
            return None
        finally:
            self._seconds_left -= time.process_time() - began

    def fault(self, latex: str, *, displayed: bool) -> str:
        """Return why KaTeX cannot draw this formula, or "" if it can."""
        fault = self._call(self._fault, latex, displayed)
        return "It is too large" if fault is None else fault

    def html(self, latex: str, *, displayed: bool) -> str:
        """Return the formula as HTML with no link or image in it, or "" if KaTeX cannot draw it."""
        return self._call(self._html, latex, displayed) or ""
