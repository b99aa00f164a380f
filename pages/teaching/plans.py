"""Read a lecture plan from TOML. Its mistakes raise one Refusal, which names the step of each."""

import os
import re
import tomllib
from pathlib import Path
from typing import Any, NamedTuple

from pages.settings import upload_store
from pages.teaching import fields, homework_fields, migration
from pages.teaching.macros import Macros
from pages.teaching.mistakes import Mistakes
from pages.teaching.plan import Homework, Plan, Step
from pages.teaching.settings import MAX_STEPS
from core import Refusal
from core.cache import remember

MAX_BYTES = 1_000_000
UPLOADED = "upload-"
"""An uploaded plan's name is this and its name in the upload store."""
LECTURES = ("paper", "exploration", "beyond")
"""The shipped plans that are made for the projector, with timings and homework."""
START = "start"
"""The shipped plan for a student who is alone."""
SHIPPED = (*LECTURES, START)

PLAN_FIELDS = {"version": int, "title": str, "summary": str, "macros": dict, "steps": list, "homework": list}
HEADER = re.compile(r"""\s*(\[+\s*["']?([A-Za-z][\w-]*)["']?\s*\]*)\s*(#.*)?""")
LATEX_CURE = "Put text that holds LaTeX between ''' and ''', where a backslash stays as it is typed."
QUOTED = r'"(?:"")?(?:\\.|[^"\\])*+"(?:"")?(?P<key> = )?'
"""A string as tomli_w writes it."""
HEADERS = {"Step": "[[steps]]", "Homework task": "[[homework]]"}


def _check_headers(lines: list[str]) -> str:
    """Refuse the first mistyped header. Returns the step or task in which the lines end."""
    where, counts = "The plan", dict.fromkeys(HEADERS, 0)
    for number, line in enumerate(lines, 1):
        header = HEADER.fullmatch(line)
        if header and header[2].lower().startswith("macro"):
            where = "The table of macros"
        elif header:
            kind = "Homework task" if header[2].lower().startswith("h") else "Step"
            counts[kind] += 1
            where = f"{kind} {counts[kind]}"
            if re.sub(r"""[\s"']""", "", header[1]) != HEADERS[kind]:
                raise Refusal(f"{where}, at line {number}, begins with {header[1]}. Write {HEADERS[kind]}.")
    return where


def _syntax_error(text: str, error: tomllib.TOMLDecodeError) -> Refusal:
    line = re.search(r"at line (\d+)", str(error))
    where = _check_headers(text.split("\n")[: int(line[1]) if line else None])
    cure = f" {LATEX_CURE}" if re.match(r"Unescaped '\\'|Invalid hex value", str(error)) else ""
    return Refusal(f"{where} is not valid TOML: {error}.{cure}")


def _table(content: bytes) -> dict[str, Any]:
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
    if table.keys() - PLAN_FIELDS.keys() or dict in (type(table.get("steps")), type(table.get("homework"))):
        _check_headers(text.splitlines())
    return table


def label(kind: str, number: int, title: object) -> str:
    """Return what a message calls a step or a task, such as: Step 2 ("The limit")."""
    printable = "".join(filter(str.isprintable, str(title or "")))
    return f'{kind} {number} ("{printable}")' if printable else f"{kind} {number}"


class Entry(NamedTuple):
    """A step or a homework task, as far as it could be read."""

    where: str
    """Its name in a message."""
    typed: object
    """Its table in the file."""
    table: object
    """That table in the latest version, with the macros written out."""
    read: Step | Homework | None
    """None if it has mistakes."""
    mistakes: Mistakes


class Draft(NamedTuple):
    """A plan's file, as far as it could be read."""

    typed: dict[str, Any]
    mistakes: Mistakes
    """Those outside its steps and tasks."""
    entries: list[Entry]


def draft(content: bytes) -> Draft:
    """Read as much of a plan as can be read. Refuse only a file that is not TOML of a known version."""
    typed, found, entries = _table(content), Mistakes(), []
    table = migration.latest(typed, found)
    parts = fields.sound_fields("The plan", table, PLAN_FIELDS, ("title", "steps"), found)
    macros = Macros(parts.get("macros", {}), found)
    for kind, name in (("Step", "steps"), ("Homework task", "homework")):
        if len(tables := parts.get(name, [])) > MAX_STEPS:
            raise Refusal(f"A plan holds at most {MAX_STEPS} steps and {MAX_STEPS} homework tasks.")
        step = None
        for index, one in enumerate(tables):
            title = one.get("title") if isinstance(one, dict) else None
            where, own = label(kind, index + 1, title), Mistakes()
            written = macros.written_out(where, one, own)
            read: Step | Homework | None = None
            with own.noting():
                if name == "steps":
                    read = step = fields.read_step(where, written, step)
                else:
                    read = homework_fields.read_task(where, written)
            entries.append(Entry(where, typed[name][index], written, read, own))
    return Draft(typed, found, entries)


@remember
def parse(name: str, content: bytes) -> Plan:
    """Return the plan in the TOML file `content`, under this name."""
    typed, found, entries = draft(content)
    Mistakes([*found, *(mistake for entry in entries for mistake in entry.mistakes)]).refuse()
    steps = tuple(entry.read for entry in entries if isinstance(entry.read, Step))
    edition = upload_store.name_of("\n".join(step.title for step in steps).encode())[:6]
    return Plan(
        name,
        typed["title"],
        typed.get("summary", ""),
        steps,
        tuple(entry.read for entry in entries if isinstance(entry.read, Homework)),
        edition if migration.has_edition(typed) and not name.startswith(UPLOADED) else "",
    )


def as_toml(table: dict[str, Any]) -> bytes:
    """Return a plan's file, with LaTeX and slides between single quotes, as authors should type them."""
    import tomli_w

    def literal(string: re.Match[str]) -> str:
        if string["key"]:
            return string[0]
        text = tomllib.loads(f"text = {string[0]}")["text"]
        if not re.search(r"[\\\n]", text) or re.search(r"'''|[\x00-\x08\x0b-\x1f\x7f]", text):
            return string[0]
        return f"'''\n{text}'''" if "\n" in text else f"'''{text}'''"

    return re.sub(QUOTED, literal, tomli_w.dumps(table, multiline_strings=True)).encode()


def files() -> dict[str, Path]:
    """Return the files of the plans that ship with the app and of those in BELLMAN_LAB_PLANS, by name."""
    shipped = [Path(__file__).with_name("lectures") / f"{name}.toml" for name in SHIPPED]
    folder = os.environ.get("BELLMAN_LAB_PLANS")
    added = sorted(Path(folder).glob("*.toml")) if folder else []
    return {path.stem: path for path in shipped + added}


def upload(content: bytes) -> str:
    """Keep a plan, if it can be read, and return its name."""
    name = UPLOADED + upload_store.name_of(content)
    parse(name, content)
    upload_store.put(content, "plan")
    return name


def source(name: str) -> bytes:
    """Return the whole file of the plan of this name. For an upload, this counts as opening it."""
    if name in files():
        return files()[name].read_bytes()
    if not name.startswith(UPLOADED):
        raise Refusal(
            "This server has no such lecture. If it was uploaded, upload it again on the Lectures page."
        )
    if (content := upload_store.get(name.removeprefix(UPLOADED), "plan")) is None:
        raise Refusal(f"This lecture's upload {upload_store.EXPIRED}. Upload it again on the Lectures page.")
    return content


def load(name: str) -> Plan:
    """Return the shipped, hosted or uploaded plan of this name."""
    return parse(name, source(name))


def named(name: str) -> tuple[str, bytes]:
    """Return the name and the content of the plan that a command names by its file or as a lecture."""
    if Path(name).is_file():
        return Path(name).stem, Path(name).read_bytes()
    if name in files() or name.startswith(UPLOADED):
        return name, source(name)
    raise Refusal(f"{name} is neither a file nor a lecture. The lectures are {', '.join(files())}.")


def with_homework(name: str) -> Plan:
    """Return the plan that a command names. Refuse one without homework."""
    plan = parse(*named(name))
    if not plan.homework:
        raise Refusal("This plan has no homework.")
    return plan
