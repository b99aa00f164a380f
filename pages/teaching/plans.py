"""Read a lecture plan from TOML. A mistake raises a Refusal that names the step."""

import os
import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from pages.kit import store
from pages.kit.lesson import Lesson
from pages.kit.session import PRESENT
from pages.kit.settings import Setting, Values
from pages.shell import links
from pages.shell.catalog import BY_KEY, PAGES
from pages.teaching.settings import LECTURE, MAX_STEPS, PLACE, REVEALED, STEP, TEACHING
from core import Refusal
from core.cache import remember

MAX_BYTES = 1_000_000
UPLOADED = "upload-"
"""An uploaded plan's name is this and its name in the store."""
MAX_LINE = 160
"""A step's question or answer has two lines of the projector."""

PLAN_FIELDS = {"title": str, "summary": str, "steps": list, "homework": list}
TASK_FIELDS = {"title": str, "link": str, "question": str, "answer": str}
STEP_FIELDS = TASK_FIELDS | {"note": str, "minutes": int, "predict": bool}
KINDS = {str: "text in quotes", list: "a list of [[tables]]", int: "a whole number", bool: "true or false"}
HEADER = re.compile(r"""\s*(\[+\s*["']?([A-Za-z][\w-]*)["']?\s*\]*)\s*(#.*)?""")
HEADERS = {"Step": "[[steps]]", "Homework task": "[[homework]]"}


@dataclass(frozen=True)
class Step:
    """A page at given settings, with a question about it. A homework task has the same parts."""

    title: str
    page: Lesson
    values: Values
    question: str
    answer: str = ""
    note: str = ""
    minutes: int = 0
    predict: bool = False


@dataclass(frozen=True)
class Plan:
    name: str
    title: str
    summary: str
    steps: tuple[Step, ...]
    homework: tuple[Step, ...]

    def values_at(self, number: int, *, revealed: bool = False) -> Values:
        """The settings that show a step, counted from 1, in lecture mode."""
        place: dict[Setting[Any], Any] = {
            PRESENT: True,
            LECTURE: self.name,
            TEACHING: True,
            STEP: number,
            REVEALED: revealed,
        }
        return self.steps[min(number, len(self.steps)) - 1].values.taking(place, Values(place))


def _check_fields(
    where: str, table: object, fields: Mapping[str, type], needed: tuple[str, ...]
) -> dict[str, Any]:
    if not isinstance(table, dict):
        raise Refusal(f"{where} must be a table of fields.")
    for name, value in table.items():
        if name not in fields:
            raise Refusal(f'{where} has an unknown field "{name}". The fields are {", ".join(fields)}.')
        if type(value) is not fields[name]:
            raise Refusal(f"{where}: {name} must be {KINDS[fields[name]]}.")
    for name in needed:
        if not table.get(name):
            raise Refusal(f"{where} needs its {name}.")
    return dict(table)


def _read_link(where: str, link: str) -> tuple[Lesson, Values]:
    """A link may be a route and its query, or a whole address copied from the app."""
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
    query = dict(parse_qsl(address.query, keep_blank_values=True))
    values, faults = links.decode(query)
    faults = [fault.partition(";")[0] for fault in faults]
    if faults := faults + [f'"{key}" is not a setting' for key in query if key not in BY_KEY]:
        raise Refusal(f"{where}: in its link, {faults[0]}.")
    page = PAGES[name]
    if page.topic:
        try:
            page.topic.in_use(values)
        except Refusal as refusal:
            raise Refusal(f"{where}: its link cannot be shown. {refusal}") from None
    return page, values.taking((PRESENT, *PLACE))


def _read_steps(kind: str, tables: list[object], fields: Mapping[str, type]) -> tuple[Step, ...]:
    if len(tables) > MAX_STEPS:
        raise Refusal(f"A plan holds at most {MAX_STEPS} steps and {MAX_STEPS} homework tasks.")
    steps = []
    for number, table in enumerate(tables, 1):
        title = table.get("title") if isinstance(table, dict) else None
        where = f'{kind} {number} ("{title}")' if title else f"{kind} {number}"
        parts = _check_fields(where, table, fields, ("title", "link", "question"))
        for name in ("question", "answer"):
            if fields is STEP_FIELDS and len(parts.get(name, "")) > MAX_LINE:
                raise Refusal(
                    f"{where}: its {name} must be at most {MAX_LINE} characters, to fit the screen."
                )
        if parts.get("minutes", 0) < 0:
            raise Refusal(f"{where}: minutes must be 0 or more.")
        page, values = _read_link(where, parts.pop("link"))
        steps.append(Step(page=page, values=values, **parts))
    return tuple(steps)


def _check_headers(lines: list[str]) -> str:
    """Refuse the first mistyped header. Returns the step or task in which the lines end."""
    where, counts = "The plan", dict.fromkeys(HEADERS, 0)
    for number, line in enumerate(lines, 1):
        if header := HEADER.fullmatch(line):
            kind = "Homework task" if header[2].lower().startswith("h") else "Step"
            counts[kind] += 1
            where = f"{kind} {counts[kind]}"
            if re.sub(r"""[\s"']""", "", header[1]) != HEADERS[kind]:
                raise Refusal(f"{where}, at line {number}, begins with {header[1]}. Write {HEADERS[kind]}.")
    return where


def _syntax_error(text: str, error: tomllib.TOMLDecodeError) -> Refusal:
    line = re.search(r"at line (\d+)", str(error))
    where = _check_headers(text.split("\n")[: int(line[1]) if line else None])
    return Refusal(f"{where} is not valid TOML: {error}.")


@remember
def parse(name: str, content: bytes) -> Plan:
    if len(content) > MAX_BYTES:
        raise Refusal("A plan must be at most 1 MB.")
    try:
        text = content.decode("utf-8-sig")
        table = tomllib.loads(text)
    except UnicodeDecodeError:
        raise Refusal("The plan is not UTF-8 text. Save it as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        raise _syntax_error(text, error) from None
    except RecursionError:
        raise Refusal(
            "The plan nests its brackets too deeply. A field holds one text, number or truth value."
        ) from None
    except ValueError:
        raise Refusal("The plan holds a number with too many digits.") from None
    if table.keys() - PLAN_FIELDS.keys() or dict in map(type, table.values()):
        _check_headers(text.splitlines())
    parts = _check_fields("The plan", table, PLAN_FIELDS, ("title", "steps"))
    return Plan(
        name,
        parts["title"],
        parts.get("summary", ""),
        _read_steps("Step", parts["steps"], STEP_FIELDS),
        _read_steps("Homework task", parts.get("homework", []), TASK_FIELDS),
    )


def files() -> dict[str, Path]:
    """The plans that ship with the app, then those in the folder BELLMAN_LAB_PLANS, by name."""
    shipped = [Path(__file__).with_name("lectures") / f"{name}.toml" for name in ("paper", "exploration")]
    folder = os.environ.get("BELLMAN_LAB_PLANS")
    added = sorted(Path(folder).glob("*.toml")) if folder else []
    return {path.stem: path for path in shipped + added}


def upload(content: bytes) -> str:
    """Check a plan, keep it, and return its name."""
    name = UPLOADED + store.name_of(content)
    parse(name, content)
    store.put(content)
    return name


def source(name: str) -> bytes:
    if name in files():
        return files()[name].read_bytes()
    if not name.startswith(UPLOADED):
        raise Refusal(
            "This server has no such lecture. If it was uploaded, upload it again on the Lectures page."
        )
    if (content := store.get(name.removeprefix(UPLOADED))) is None:
        raise Refusal(f"This lecture's upload {store.EXPIRED}. Upload it again on the Lectures page.")
    return content


def load(name: str) -> Plan:
    return parse(name, source(name))
