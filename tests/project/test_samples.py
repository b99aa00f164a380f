"""Every sample in the README and the manual works as a reader would paste it.

A new sample is found by the language on its fence. Python runs alone, in a folder that holds examples/ and,
if its page says "saved as `NAME.csv`", that page's first table under that name.
"""

import base64
import io
import json
import re
import shutil
import textwrap
import tomllib
import zlib
from pathlib import Path
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit

import pytest

from pages.shell import links
from pages.shell.catalog import BY_KEY, PAGES
from pages.teaching import checking, plans
from pages.teaching.marking import Marker
from core import Refusal, continuous, episodic

ROOT = Path(__file__).parents[2]
DOCS = {
    path.name: path.read_text(encoding="utf-8")
    for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
}
FENCE = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.DOTALL | re.MULTILINE)


class Sample(NamedTuple):
    page: str
    language: str
    text: str


SAMPLES = [
    Sample(page, language, textwrap.dedent(text))
    for page, content in DOCS.items()
    for language, text in FENCE.findall(content)
]


def samples(language, page=None):
    return [one for one in SAMPLES if one.language == language and page in (None, one.page)]


def each(found):
    return pytest.mark.parametrize("sample", found, ids=lambda sample: f"{sample.page}-")


def test_every_sample_names_a_known_language():
    # tests/browser/test_embedding.py opens the HTML.
    assert {one.language for one in SAMPLES} <= {"python", "toml", "csv", "json", "html", "sh", "text"}


def the_added_learner_learns_but_loses_to_optimism(names, printed):
    mine = names["mine"].mean(axis=0)
    optimist = episodic.regret(episodic.Lock(), "global_optimism", episodes=len(mine), seeds=3).mean(axis=0)
    return mine[-1] - mine[-201] < mine[199] / 5 and mine[-1] > 2 * optimist[-1]


CLAIMS = {
    ("README.md", "CartPole"): lambda names, printed: float(printed[0]) >= 475,
    ("library.md", "ct.optimal_loss("): lambda names, printed: (
        float(printed[0]) < 0.1 and float(printed[1]) < float(printed[2])
    ),
    ("control.md", "ct.System("): lambda names, printed: float(printed[0]) > float(printed[1]) / 4,
    ("learning.md", "again ="): lambda names, printed: names["run"].score > 50 and names["again"].careful,
    ("exploration.md", "errors ="): lambda names, printed: (
        names["lock"] == episodic.Lock() and names["errors"].shape == (80, 80)
    ),
    ("exploration.md", "mine ="): the_added_learner_learns_but_loses_to_optimism,
    ("rewards.md", "problem.norms"): lambda names, printed: (
        names["problem"].names == ("ramp", "tent") and names["problem"].norms == pytest.approx((1.5, 2.8))
    ),
}
"""What a page says of a sample's result, by the page and a piece of that sample."""

# A sample that begins with its path is a file of a new page, which tests/browser/test_layout.py builds.
PROGRAMS = [one for one in samples("python") if not one.text.startswith("# pages/")]


def test_each_claim_is_about_one_sample():
    for page, piece in CLAIMS:
        assert sum(one.page == page and piece in one.text for one in PROGRAMS) == 1, (page, piece)


@pytest.mark.slow
@each(PROGRAMS)
def test_a_program_runs_by_itself(sample, tmp_path, monkeypatch, capsys):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    for name in re.findall(r"saved\sas\s`(\w+\.csv)`", DOCS[sample.page]):
        (tmp_path / name).write_text(samples("csv", sample.page)[0].text, encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    exec(compile(sample.text, sample.page, "exec"), names := {"__name__": "__main__"})
    printed = capsys.readouterr().out.split()
    for (page, piece), holds in CLAIMS.items():
        if page == sample.page and piece in sample.text:
            assert holds(names, printed), printed


@pytest.mark.slow
@each(samples("toml"))
def test_a_plan_has_no_mistakes(sample, tmp_path, capsys):
    table = tomllib.loads(sample.text)
    if not {"steps", "homework"} & set(table):  # A host's settings, which are environment variables.
        assert all(f"| `{name}` |" in DOCS["hosting.md"] for name in table)
        return
    head = "" if "title" in table else 'version = 3\ntitle = "A plan around these steps"\n'
    (plan := tmp_path / "mine.toml").write_text(head + sample.text, encoding="utf-8")
    checking.main([str(plan)])
    assert capsys.readouterr().out == "No mistakes.\n"


def test_the_first_plans_homework_can_be_marked():
    plan = plans.parse("example", samples("toml", "plans.md")[0].text.encode())
    assert plan.steps[0].predict
    assert 0 < Marker(plan).right_answer(plan.homework[0], "Ada").value < 100


READERS = {
    "rewards.md": continuous.Problem.from_table,
    "control.md": continuous.Transitions.from_table,
    "worlds.md": lambda file: episodic.MDP.from_table(file, horizon=5),
}
"""The kind of table that each page describes. A table on another page may be of any of these kinds."""


@each(samples("csv"))
def test_a_table_is_read(sample):
    readers, refusals = [READERS[sample.page]] if sample.page in READERS else READERS.values(), []
    for read in readers:
        try:
            read(io.BytesIO(sample.text.encode()))
        except Refusal as refusal:
            refusals.append(str(refusal))
    assert len(refusals) < len(readers), refusals


def test_the_logs_columns_get_the_roles_that_their_names_suggest():
    log = continuous.Transitions.from_table(io.BytesIO(samples("csv", "control.md")[0].text.encode()))
    assert (log.state_names, log.terminated.tolist()) == (("x", "speed"), [False, True])


@each(samples("json"))
def test_a_network_or_a_packed_table_is_read(sample, tmp_path):
    content = json.loads(sample.text)
    if "knots" in content:
        packed = base64.urlsafe_b64encode(zlib.compress(sample.text.encode())).decode().rstrip("=")
        assert BY_KEY["table"].read(f"1.{packed}")[1] is None
    else:
        (file := tmp_path / "network.json").write_text(sample.text, encoding="utf-8")
        assert len(continuous.load_network(file).networks) == len(content["networks"])


ADDRESSES = [
    address
    for content in DOCS.values()
    for address in re.findall(r"(?:`|localhost:8501)(/\w*\?[^`\s]+)", content)
]


@pytest.mark.parametrize("address", ADDRESSES)
def test_an_address_opens_its_page_without_a_warning(address):
    parts = urlsplit(address)
    page, query = PAGES[parts.path[1:] or "home"], dict(parse_qsl(parts.query))
    assert set(query) - {"embed"} <= set(BY_KEY)
    assert links.decode(query, page)[1] == []
