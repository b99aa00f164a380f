import base64
import io
import zlib
from urllib.parse import parse_qsl, urlsplit

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from pages.lessons.basics import MOST_LEGS, Legs
from pages.lessons.control.answers import ROLE_LETTERS, Answers, AnswersSetting
from pages.lessons.worlds.own_world import EXAMPLE, LakeMap, OwnTable
from pages.settings import Choice, Choices, Flag, Number, Numbers, Values
from pages.shell import links
from pages.shell.catalog import ALL, BY_KEY, LINKED, PAGES
from pages.topics.continuous import settings as shared
from pages.topics.continuous.settings import NORMS, TABLE
from core import continuous as ct
from core.continuous.problems.rewards import Curves
from core.episodic.readers.transition_table import read_table

TABLE_1 = Curves(("sûd", "=1+1"), (0.0, 0.25, 1.0), ((0.1, -1.0, 0.5), (0.0, 0.0, 0.0)))
NASTY = ["nan", "-inf", "1e999", "9" * 5000, "", " ", "1,2", "-0", "1.5", "<b>", "[x](y)", "1.", "1.AAAA"]


def valid(setting):
    match setting:
        case Number(default=int()):
            return st.integers(setting.stops[0], setting.stops[-1])
        case Number():
            return st.floats(setting.stops[0], setting.stops[-1])
        case Numbers():
            sizes = {"min_size": setting.counts[0], "max_size": setting.counts[-1]}
            return st.lists(st.floats(setting.low, setting.high), **sizes).map(tuple)
        case Choice():
            return st.sampled_from(list(setting.options))
        case Choices():
            return st.sets(st.sampled_from(setting.default), min_size=1).map(
                lambda chosen: tuple(option for option in setting.options if option in chosen)
            )
        case Flag():
            return st.booleans()
        case AnswersSetting():
            roles = st.dictionaries(st.integers(0, 40), st.sampled_from(list(ROLE_LETTERS)))
            return st.builds(
                Answers.with_roles, st.builds(Answers, st.just(()), st.none() | st.booleans()), roles
            )
        case Legs():
            return st.lists(st.integers(0, 3), max_size=MOST_LEGS).map(tuple)
        case LakeMap():
            return st.sampled_from([setting.default, ("SG",), ("S", "H", "G")])
        case OwnTable():
            return st.sampled_from([None, read_table(io.StringIO(EXAMPLE))])
    return st.sampled_from([None, TABLE_1] if setting is TABLE else ["", "paper"])


def test_keys_are_unique():
    assert len(BY_KEY) == len(ALL)


@given(st.fixed_dictionaries({setting: valid(setting) for setting in ALL}), st.sampled_from(list(PAGES)))
def test_any_settings_survive_a_link(chosen, name):
    link = links.relative_link(Values(chosen), PAGES[name])
    values, faults = links.decode(dict(parse_qsl(urlsplit(link).query)))
    assert faults == []
    assert {setting: values[setting] for setting in ALL} == chosen


def test_a_link_writes_out_the_defaults_too():
    promised = "norms state_dim gamma dt width leaf_width samples method learning_rate penalty seed"
    assert set(promised.split()) <= set(links.encode(Values(), PAGES["training"]))
    assert set(links.encode(Values(), PAGES["regret"])) == {
        setting.key for setting in LINKED[PAGES["bellman_rank"]] if setting.default != ""
    }


@settings(max_examples=200)
@given(
    st.dictionaries(st.sampled_from(list(BY_KEY)), st.sampled_from(NASTY) | st.text() | st.floats().map(str))
)
@example(dict.fromkeys(BY_KEY, "nan"))
def test_any_link_gives_usable_settings(query):
    values, faults = links.decode(query)
    assert links.decode(links.encode(values, PAGES["training"]))[1] == []
    assert all(fault.split()[0] in query for fault in faults)
    assert shared.problem(values).actions in range(2, 17)
    assert shared.train_settings(values).width in range(4, 129)


def test_a_fault_names_the_key_and_the_value_used_and_spares_the_rest():
    values, faults = links.decode(
        {"dt": "7", "width": "<b>", "norms": "3,nan,99", "gamma": "0.5", "utm": "x"}
    )
    assert faults == [
        "dt must be a number from 10⁻⁴ to 0.99; using 0.99 instead",
        "width must be a number from 4 to 128; using 32 instead",
        "norms must hold numbers from 0.1 to 50; using 3,10,50 instead",
    ]
    assert shared.problem(values) == ct.Problem(norms=(3, 10, 50), gamma=0.5, dt=0.99)


def test_a_version_1_table_opens():
    stored = (
        "1.eNqrVspLzE0tVrJSiFYqjik1MEhLSlHSUVCyNdQ2VIoFMrLz8kvA0gZ6BjoKBnpGpjoK"
        "hnoGIKnk_JzS3DywJFDWUEdB1xCixhQoC1MPIWJjawHL9xoz"
    )
    assert TABLE.read(stored) == (TABLE_1, None)


@pytest.mark.parametrize(
    "content",
    [
        b"[" * 100_000,
        b" " * 2_000_000,
        b'{"names": ["a", "b"], "knots": [0, 1], "columns": [[0, 2], [0, 0]]}',
        b'{"names": ["a", "b"], "knots": [0, 1], "columns": [[0, NaN], [0, 0]]}',
        b'{"names": ["a", "a"], "knots": [0, 1], "columns": [[0, 0], [0, 0]]}',
        b'{"names": [1, {}], "knots": [0, 1], "columns": [[0, 0], [0, 0]]}',
        b'{"names": [], "knots": [0, 1], "columns": []}',
    ],
    ids=["deep", "huge", "reward of 2", "NaN", "same names", "not names", "no action"],
)
def test_a_broken_table_is_a_fault(content):
    table, fault = TABLE.read("1." + base64.urlsafe_b64encode(zlib.compress(content)).decode())
    assert table is None
    assert fault


def test_more_actions_keep_the_norms_already_picked():
    assert NORMS.resized((1.0, 2.0), 6) == (1, 2, 12, 14, 8, 10)
