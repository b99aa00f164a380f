"""The glossary in terms.txt, and the script that explains each term where a page first uses it.

The browser does the marking, so Markdown is sent as it was written. `script` and `STYLE` know nothing of
Streamlit, and work on any HTML page.
"""

import json
from pathlib import Path
from typing import NamedTuple

FOLDER = Path(__file__).parent


class Term(NamedTuple):
    """One entry of the glossary. All of it is plain text."""

    spellings: tuple[str, ...]
    """Its name, and the other ways in which a text may write it."""
    meaning: str


def _read(name: str) -> str:
    return (FOLDER / name).read_text(encoding="utf-8")


def _entry(line: str) -> tuple[str, Term]:
    name, others, meaning = (part.strip() for part in line.split("|", 2))
    return name, Term((name, *(others.split(", ") if others else ())), meaning)


TERMS = dict(_entry(line) for line in _read("terms.txt").splitlines() if line and not line.startswith("#"))
"""By name."""
STYLE = _read("tooltip.css")


def script(prose: str, skipped: str = "") -> str:
    """Return JavaScript that explains the terms in a page's text, now and whenever that text changes.

    Both arguments are CSS selectors. The text is that of the elements that match `prose`, less the parts
    that match `skipped`. Formulas, code, links and controls are always left alone.
    """
    terms = [{"name": name, **term._asdict()} for name, term in TERMS.items()]
    # A "<" in a meaning could end the script's element.
    arguments = json.dumps([terms, prose, skipped], ensure_ascii=False).replace("<", r"\u003c")
    code = "".join(map(_read, ("mentions.js", "marks.js", "tooltip.js")))
    return f"""
if (!window.bellmanLabGlossary) {{
  window.bellmanLabGlossary = true;
  {code}
  const [terms, prose, skipped] = {arguments};
  keepMarked(mentionFinder(terms), prose, skipped);
  explainMarks(terms);
}}
"""
