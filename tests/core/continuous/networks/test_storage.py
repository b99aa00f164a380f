"""Saved networks."""

import io
import json
import pickle
from pathlib import Path

import numpy as np
import pytest

from core import continuous as ct

VERSION_1 = Path(__file__).with_name("data") / "network_v1.json"
STATES = np.linspace(0, 1, 11)[:, None]


def changed(**fields):
    return json.dumps(json.loads(VERSION_1.read_text()) | fields).encode()


def test_a_version_1_file_still_loads():
    s = STATES[:, 0]
    expected = np.column_stack([0.25 + 3 * np.maximum(2 * s - 1, 0), (1 - s) / 2])
    np.testing.assert_allclose(ct.load_network(VERSION_1)(STATES), expected)


def test_trained_and_constructed_networks_come_back_exactly(tmp_path):
    problem = ct.Problem((3, 9, 20))
    for q in (ct.train(problem, width=4, samples=64).q, ct.construct(problem, width=4)):
        ct.save_network(q, str(tmp_path / "q.json"))
        ct.save_network(q, buffer := io.BytesIO())
        assert buffer.getvalue() == (tmp_path / "q.json").read_bytes()
        loaded = ct.load_network(tmp_path / "q.json")
        assert np.array_equal(loaded(STATES), ct.QNetwork(q.networks)(STATES))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "not JSON"),
        (VERSION_1.read_bytes()[:150], "cut short"),
        (pickle.dumps({"V": 1}), "not JSON"),
        (b"[" * 100_000, "not JSON"),
        (b"[1, 2]", '"format"'),
        (changed(version=2), "version 2 of the format"),
        (changed(networks=[]), "one or more"),
        (changed(networks=7), "damaged"),
        (changed(networks=[{"V": [[1, 0]], "W": [], "U": []}]), "has no 'u'"),
        (changed(networks=[{"V": [[1, 0]], "W": [], "U": [], "u": [1, 2]}]), "shapes"),
        (changed(networks=[{"V": [[1, "x"]], "W": [], "U": [], "u": [1]}]), "damaged"),
        (changed(networks=[{"V": [[1, None]], "W": [], "U": [], "u": [1]}]), "finite"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_the_cause(content, cause):
    with pytest.raises(ValueError, match=cause):
        ct.load_network(io.BytesIO(content))


def test_a_failed_save_keeps_the_old_file(tmp_path):
    (path := tmp_path / "q.json").write_text("old")
    for bad in (ct.QNetwork([ct.ResNet(V=[[np.inf, 0]], W=[], U=[], u=[1])]), "a run"):
        with pytest.raises(ValueError, match=r"finite|QNetwork"):
            ct.save_network(bad, path)
    assert path.read_text() == "old"
