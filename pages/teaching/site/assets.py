"""The scripts, style sheets and fonts that the site's pages share. All come from installed packages."""

import base64
import re
from pathlib import Path

from pages.ui import frames, glossary, internals
from pages.ui.charts import clock

FOLDER = "assets"
FONT = re.compile(r"url\(([^:)]+\.woff2)\)")
NOTICE = """\
These files include the work of others, under their own licences:

- Vega, Vega-Lite and Vega-Embed, by the University of Washington Interactive Data Lab: BSD 3-Clause.
- KaTeX's style sheet and fonts, by Khan Academy and other contributors: MIT.
- The font Source Sans, by Adobe: SIL Open Font License 1.1.
"""


def _own(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


def handout_style() -> str:
    """Return the handout's style sheet, with the formulas' fonts inside it."""

    def inlined(font: re.Match[str]) -> str:
        return f"url(data:font/woff2;base64,{base64.b64encode(internals.font(font[1])).decode()})"

    return FONT.sub(inlined, internals.formula_style()) + _own("text.css") + _own("handout.css")


def _script() -> str:
    parts = [
        Path(frames.__file__).with_suffix(".js").read_text(encoding="utf-8"),
        Path(clock.__file__).with_suffix(".js").read_text(encoding="utf-8"),
        glossary.script("main section :is(p, li), .summary"),
        _own("figures.js"),
        _own("questions.js"),
    ]
    return "\n".join(parts)


def files() -> dict[str, bytes]:
    """Return the shared files, by their paths in the site."""
    import vl_convert

    style = "\n".join(
        [
            internals.formula_style(),
            internals.text_font_style(),
            glossary.STYLE,
            _own("text.css"),
            _own("site.css"),
        ]
    )
    vega = vl_convert.javascript_bundle("window.vegaEmbed = vegaEmbed;")
    texts = {
        "site.css": style,
        "site.js": _script(),
        # It is most of a first visit, and a course site's file area seldom compresses what it serves.
        "vega.js": f'window.compressedVega = "{frames.compressed(vega)}";',
        "NOTICE.txt": NOTICE,
    }
    named = {name: text.encode() for name, text in texts.items()}
    named |= {name: internals.font(name) for name in FONT.findall(style)}
    return {f"{FOLDER}/{name}": content for name, content in named.items()}
