"""What do the symbols mean?"""

from pages.lessons import Page
from pages.settings import OpenTab

TAB = OpenTab.of(
    "notation",
    {
        "glossary": "Glossary",
        "continuous_symbols": "The paper's symbols",
        "episodic_symbols": "Exploration's symbols",
        "assumptions": "Assumptions",
        "readings": "How this app reads the paper",
    },
)
PAGE = Page("notation", "Notation", "What do the symbols mean?", __name__, ("details",), tab=TAB)
