"""The manual covers what is promised, and its links work."""

import re
from pathlib import Path

import pytest

from pages.shell.catalog import BY_KEY, LINKED, PAGES
from core import continuous, episodic

ROOT = Path(__file__).parents[2]
DOCS = {
    path: path.read_text(encoding="utf-8") for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
}
LINKS = DOCS[ROOT / "docs/links.md"]


def test_every_link_key_has_a_row():
    cells = "".join(re.findall(r"^\| (.*?) \|", LINKS, re.MULTILINE))
    assert [key for key in BY_KEY if f"`{key}`" not in cells] == []


def test_the_locks_link_keys_are_listed_with_their_defaults():
    table = LINKS.partition("## Exploration")[2].partition("\n## ")[0]
    rows = re.findall(r"^\| `(\w+)` \|.*?\| `?(.*?)`? \|", table, re.MULTILINE)
    settings = [setting for setting in LINKED[PAGES["regret"]] if setting is not PAGES["regret"].tab]
    expected = {setting.key: setting.write(setting.left_out or setting.default) for setting in settings}
    assert dict(rows) == expected | {"learners": "all but PSRL", "lock_moves": "none"}


def test_every_public_name_is_documented():
    manual = "".join(DOCS.values())
    promised = [*continuous.__all__, *episodic.__all__]
    assert [name for name in promised if not re.search(rf"`{name}[`(]", manual)] == []


def test_the_manual_lists_every_tab():
    for tab in (page.tab for page in PAGES.values() if page.tab):
        assert f"| `{tab.key}` | {', '.join(f'`{name}`' for name in tab.options)} |" in LINKS


def anchors(page):
    """The names that GitHub gives a page's headings."""
    headings = re.findall(r"^#+ (.*)", page.lower(), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("path", DOCS, ids=lambda path: path.name)
def test_links_between_the_docs_lead_somewhere(path):
    for file, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", DOCS[path]):
        target = (path.parent / file).resolve() if file else path
        assert target.exists(), file
        if heading:
            assert heading in anchors(DOCS[target]), heading
