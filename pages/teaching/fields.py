"""Read a plan's steps from their tables of fields. Their mistakes raise one Refusal that lists them."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from pages.lessons import Page
from pages.settings import Values
from pages.settings.session import PRESENT
from pages.shell import links
from pages.shell.catalog import BY_KEY, PAGES
from pages.teaching import reader_fields, slides
from pages.teaching.mistakes import Mistakes
from pages.teaching.plan import Step, View
from pages.teaching.plan_defaults import migrated
from pages.teaching.settings import MAX_LINES, PLACE
from pages.ui.statements import STATEMENTS
from core import Refusal

MAX_LINE = 160
"""A step's question or answer has two lines of the projector."""
MAX_SLIDE, MAX_CHOICES, MAX_CHOICE = 4000, 5, 40
SOURCE_PER_CHARACTER = 12
"""The limits count what is shown. The Markdown and LaTeX behind it may be this many times as long."""

STEP_FIELDS: dict[str, type] = {
    "title": str,
    "link": str,
    "question": str,
    "answer": str,
    "note": str,
    "minutes": int,
    "predict": bool,
    "slide": str,
    "statement": str,
    "picture": int,
    "before": str,
    "show": list,
    "choices": list,
    **reader_fields.FIELDS,
}
KINDS = {
    str: "text in quotes",
    list: "a list",
    dict: "a table such as { seed = [1, 2] }",
    int: "a whole number",
    float: "a number",
    bool: "true or false",
}


def sound_fields(
    where: str, table: object, fields: Mapping[str, type], needed: tuple[str, ...], found: Mistakes
) -> dict[str, Any]:
    """Return those of the table's fields that are among `fields`, and of the right type.

    The others are noted in `found`, as is each that is `needed` and missing. `where` names the table, such
    as "Step 2".
    """
    if not isinstance(table, dict):
        raise Refusal(f"{where} must be a table of fields.")
    sound = {}
    for name, value in table.items():
        if name not in fields:
            found.append(f'{where} has an unknown field "{name}". The fields are {", ".join(fields)}.')
        elif type(value) is not fields[name] and (type(value), fields[name]) != (int, float):
            found.append(f"{where}: {name} must be {KINDS[fields[name]]}.")
        else:
            sound[name] = value
    found.extend(f"{where} needs its {name}." for name in needed if table.get(name) in (None, "", []))
    return sound


def read_query(where: str, query: Mapping[str, str]) -> Values:
    """Return the settings that `query` gives by their link keys. Refuse its unknown keys and bad values."""
    values, faults = links.decode(query)
    faults = [fault.partition(";")[0] for fault in faults]
    faults += [f'"{key}" is not a setting' for key in query if key not in BY_KEY]
    Mistakes(f"{where}, {fault}." for fault in faults).refuse()
    return Values({BY_KEY[key]: values[BY_KEY[key]] for key in query})


def read_link(where: str, link: str) -> View:
    """Return the page and the settings of a route with its query, or of an address copied from the app."""
    try:
        address = urlsplit(link.strip())
    except ValueError:
        raise Refusal(f"{where}: its link is not an address.") from None
    name = address.path.rstrip("/").rpartition("/")[2]
    # Home's whole address ends in the app's base path and a slash.
    if not name or (name not in PAGES and address.path[0] == address.path[-1] == "/"):
        name = "home"
    if name not in PAGES:
        raise Refusal(f'{where} links to "{name}", which is not a page. The pages are {", ".join(PAGES)}.')
    given = read_query(f"{where}: in its link", dict(parse_qsl(address.query, keep_blank_values=True)))
    page = PAGES[name]
    values = migrated(page, given)
    if page.topic:
        try:
            page.topic.check(values)
        except Refusal as refusal:
            raise Refusal(f"{where}: its link cannot be shown. {refusal}") from None
    return View(page, values.taking((PRESENT, *PLACE)))


def check_number(where: str, name: str, page: Page) -> None:
    """Refuse a name that is not one of the page's numbers."""
    if name not in page.numbers:
        known = (
            f"Its numbers are {', '.join(page.numbers)}." if page.numbers else "It needs a link to a lesson."
        )
        raise Refusal(f'{where}: its page has no number "{name}". {known}')


def _fits(text: str, limit: int) -> bool:
    return len(text) <= limit or (
        len(text) <= SOURCE_PER_CHARACTER * limit and slides.shown_length(text.strip()) <= limit
    )


def _one_line(text: str) -> str:
    return slides.inert(" ".join(text.split()))


def _slide(where: str, parts: dict[str, Any], page: Page | None, found: Mistakes) -> tuple[str, ...]:
    """Return the slide's clicks. A statement gives `parts` its title, if it has none."""
    of_a_question = {"question", "answer", "afterwards", "predict", "before", "choices", "show"}
    if spare := sorted(parts.keys() & of_a_question):
        found.append(f"{where} is a slide, so it takes no {' or '.join(spare)}.")
    text = parts.get("slide", "").replace("\r", "")
    for name in slides.quotes(text):
        if page:
            with found.noting():
                check_number(where, name, page)
    if not _fits(text, MAX_SLIDE):
        raise Refusal(f"{where}: its slide must be at most {MAX_SLIDE:,} characters.")
    text = slides.inert(text)
    if (name := parts.pop("statement", None)) is not None:
        if name not in STATEMENTS:
            raise Refusal(f'{where}: there is no statement "{name}". There are {", ".join(STATEMENTS)}.')
        parts.setdefault("title", STATEMENTS[name].title.replace("\\", ""))
        text = f"{STATEMENTS[name].text}\n\n{text}"
    if not text.strip() or len(clicks := slides.clicks(text.strip())) > MAX_LINES:
        raise Refusal(f"{where}: a slide has 1 to {MAX_LINES} paragraphs or items.")
    return clicks


def _line(where: str, name: str, text: str, found: Mistakes) -> str:
    """Return a step's question or answer as one line of Markdown."""
    if not _fits(text, MAX_LINE):
        found.append(f"{where}: its {name} must be at most {MAX_LINE} characters, to fit the screen.")
    if quoted := slides.quotes(text):
        found.append(f'{where}: its {name} quotes "{quoted[0]}", and only a slide, prose or afterwards can.')
    return _one_line(text)


def _choices(where: str, choices: list[Any]) -> tuple[str, ...]:
    fit = all(isinstance(one, str) and one and _fits(one, MAX_CHOICE) for one in choices)
    if choices and not (fit and 2 <= len(set(choices)) == len(choices) <= MAX_CHOICES):
        raise Refusal(
            f"{where}: choices must be 2 to {MAX_CHOICES} different texts of at most {MAX_CHOICE} characters."
        )
    return tuple(map(_one_line, choices))


def _paragraphs(where: str, name: str, text: str, page: Page | None, found: Mistakes) -> str:
    """Return a step's prose or afterwards as Markdown."""
    if not _fits(text, MAX_SLIDE):
        found.append(f"{where}: its {name} must be at most {MAX_SLIDE:,} characters.")
    for quoted in slides.quotes(text):
        if page:
            with found.noting():
                check_number(where, quoted, page)
    return slides.inert(text).strip()


def _for_a_reader(where: str, parts: dict[str, Any], view: View | None, found: Mistakes) -> None:
    """Replace the reader's fields in `parts` by what a Step holds."""
    for name in reader_fields.PARAGRAPHS:
        parts[name] = _paragraphs(where, name, parts.get(name, ""), view.page if view else None, found)
    if parts.get("predict") and (quoted := slides.quotes(parts["prose"])):
        found.append(
            f'{where}: its prose quotes "{quoted[0]}" before the prediction. Quote it in afterwards.'
        )
    if "correct" in parts:
        with found.noting():
            reader_fields.check_correct(where, parts["correct"], parts.get("choices", []))
    stops = parts.pop("stops", None)
    if "slider" not in parts and stops is not None:
        found.append(f"{where}: stops needs a slider.")
    elif "slider" in parts and view:
        with found.noting():
            parts["slider"] = reader_fields.read_slider(where, parts["slider"], stops, view)


def _needed(given: dict[str, Any]) -> tuple[str, ...]:
    """Return the fields that a step with the `given` ones cannot do without."""
    if "statement" in given:
        return ()
    asks = given.get("predict") or given.keys() & {"question", "answer", "afterwards"}
    if "slide" in given or (given.get("prose") and not asks):
        return ("title",)
    return ("title", "link", "question")


def _picture_so_far(view: View, earlier: Step | None) -> View | None:
    """A prediction without `before` shows the step before it, if that has other settings of the same page."""
    if earlier and earlier.page is view.page and links.encode(earlier.values) != links.encode(view.values):
        return View(earlier.page, earlier.values)
    return None


def read_step(where: str, table: object, earlier: Step | None) -> Step:
    """Return the step in a [[steps]] table of the latest version, whose macros are written out.

    `where` names the step in a refusal, and `earlier` is the step before it.
    """
    found, view = Mistakes(), None
    given = table if isinstance(table, dict) else {}
    is_slide = "slide" in given or "statement" in given
    needed = _needed(given)
    parts = sound_fields(where, table, STEP_FIELDS, needed, found)
    if link := parts.pop("link", "") or ("" if "link" in needed else "lecture"):
        with found.noting():
            view = read_link(where, link)
    for name in ("minutes", "picture"):
        if parts.get(name, 0) < 0:
            found.append(f"{where}: {name} must be 0 or more.")
    if is_slide:
        with found.noting():
            parts["slide"] = _slide(where, parts, view.page if view else None, found)
    for name in ("question", "answer"):
        parts[name] = _line(where, name, parts.get(name, ""), found)
    _for_a_reader(where, parts, view, found)
    if parts["prose"] and not (is_slide or given.get("link")):  # The projector has nothing else to show.
        parts["slide"] = (parts.pop("prose"),)
    shown = [*map(str, parts.get("show", ()))]
    found.extend(f'{where}: in show, "{key}" is not a setting.' for key in shown if key not in BY_KEY)
    if not (is_slide or given.get("predict")) and (parts.get("choices") or "before" in parts):
        found.append(f"{where}: choices and before need predict = true.")
    with found.noting():
        parts["choices"] = _choices(where, parts.get("choices", []))
    if "before" in parts:
        with found.noting():
            parts["before"] = read_link(where, parts["before"])
    elif view and parts.get("predict"):
        parts["before"] = _picture_so_far(view, earlier)
    found.refuse()
    assert view  # A link that is missing or wrong has been refused.
    parts["show"] = tuple(BY_KEY[key] for key in shown)
    return Step(page=view.page, values=view.values, **parts)
