"""The manual's examples run, and its table of link keys is the app's."""

import re
from pathlib import Path

import pytest

from pages.shell.catalog import LINKED, PAGES

DOC = (Path(__file__).parents[2] / "docs" / "exploration.md").read_text(encoding="utf-8")


@pytest.mark.slow
def test_the_examples_run_and_the_added_learner_learns():
    code = "\n".join(re.findall(r"```python\n(.*?)```", DOC, re.DOTALL))
    names = {}
    exec(code.replace("bellman_lab.core", "core"), names)
    assert names["lock"] == names["ep"].Lock()
    assert names["errors"].shape == (80, 80)
    mine, optimist = names["mine"].mean(axis=0), names["curves"].mean(axis=0)
    assert mine[-1] - mine[-201] < mine[199] / 5
    assert mine[-1] > 2 * optimist[-1]


def test_every_link_key_is_listed_with_its_default():
    links = (Path(__file__).parents[2] / "docs" / "links.md").read_text(encoding="utf-8")
    table = links.partition("## Exploration")[2].partition("\n## ")[0]
    rows = re.findall(r"^\| `(\w+)` \|.*?\| `?(.*?)`? \|", table, re.MULTILINE)
    settings = [setting for setting in LINKED[PAGES["regret"]] if setting is not PAGES["regret"].tab]
    expected = {setting.key: setting.write(setting.left_out or setting.default) for setting in settings}
    assert dict(rows) == expected | {"learners": "all but PSRL", "lock_moves": "none"}
