"""Read a lecture plan from TOML. A mistake raises a Refusal that names the step."""

import os
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from core import Refusal
from core.cache import remember
from pages.kit.lesson import Lesson
from pages.kit.session import PRESENT
from pages.kit.settings import Values
from pages.shell import links
from pages.shell.catalog import BY_KEY, PAGES
from pages.teaching.settings import LECTURE, MAX_STEPS, REVEALED, STEP

MAX_BYTES = 1_000_000
MAX_LINE = 160
"""A step's question or answer has two lines of the projector."""

PLAN_FIELDS = {"title": str, "summary": str, "steps": list, "homework": list}
TASK_FIELDS = {"title": str, "link": str, "question": str, "answer": str}
STEP_FIELDS = TASK_FIELDS | {"note": str, "minutes": int, "predict": bool}
KINDS = {str: "text in quotes", list: "a list of [[tables]]", int: "a whole number", bool: "true or false"}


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
        values = self.steps[number - 1].values.having(PRESENT, True).having(LECTURE, self.name)
        return values.having(STEP, number).having(REVEALED, revealed)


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
    address = urlsplit(link)
    name = address.path.rpartition("/")[2] or "home"
    if name not in PAGES:
        raise Refusal(f'{where} links to "{name}", which is not a page. The pages are {", ".join(PAGES)}.')
    query = dict(parse_qsl(address.query, keep_blank_values=True))
    values, faults = links.decode(query)
    faults = [fault.partition(";")[0] for fault in faults]
    if faults := faults + [f'"{key}" is not a setting' for key in query if key not in BY_KEY]:
        raise Refusal(f"{where}: in its link, {faults[0]}.")
    return PAGES[name], values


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
        page, values = _read_link(where, parts.pop("link"))
        steps.append(Step(page=page, values=values, **parts))
    return tuple(steps)


def _syntax_error(text: str, error: tomllib.TOMLDecodeError) -> Refusal:
    """Name the step by counting the headers down to the line that the parser gives."""
    line = str(error).rpartition("at line ")[2].partition(",")[0]
    above = [row.strip() for row in text.splitlines()[: int(line) if line.isdigit() else None]]
    headers = [row for row in above if row in ("[[steps]]", "[[homework]]")]
    if not headers:
        return Refusal(f"The plan is not valid TOML: {error}.")
    kind = "Step" if headers[-1] == "[[steps]]" else "Homework task"
    return Refusal(f"{kind} {headers.count(headers[-1])} is not valid TOML: {error}.")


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


def load(name: str) -> Plan:
    if name not in files():
        raise Refusal(
            "This server has no such lecture. If it was uploaded, upload it again on the Lectures page."
        )
    return parse(name, files()[name].read_bytes())
