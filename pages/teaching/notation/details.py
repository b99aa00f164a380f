"""The Notation page's tabs. One shows the glossary, and each of the others the Markdown file of its name."""

from functools import partial
from pathlib import Path

from pages.jobs.run_task import Results
from pages.lessons import Tab
from pages.settings import Values
from pages.teaching.notation import TAB
from pages.ui.glossary import TERMS
from pages.ui.scene import Scene
from pages.ui.text import plain


def _glossary(values: Values, results: Results) -> Scene:
    names = sorted(TERMS, key=str.casefold)
    rows = [f"| **{plain(name)}** | {plain(TERMS[name].meaning)} |" for name in names]
    return Scene(above=["\n".join(["| term | meaning |", "|---|---|", *rows])])


def _text(name: str, values: Values, results: Results) -> Scene:
    return Scene(above=[Path(__file__).with_name(f"{name}.md").read_text(encoding="utf-8")])


def tabs(values: Values) -> dict[str, Tab]:
    """Return every tab."""
    return {name: Tab(_glossary if name == "glossary" else partial(_text, name)) for name in TAB.options}
