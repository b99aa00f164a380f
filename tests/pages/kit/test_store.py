import itertools
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from types import SimpleNamespace

import pytest

from pages.kit import store
from pages.teaching import rooms
from core import Refusal


@pytest.fixture(autouse=True)
def small_store(monkeypatch, tmp_path):
    monkeypatch.setenv("BELLMAN_LAB_STORE", str(tmp_path / "new folder" / "store.sqlite3"))
    monkeypatch.setenv("BELLMAN_LAB_STORE_MB", "1")


def test_the_least_recently_used_upload_expires_and_the_file_stays_bounded(monkeypatch):
    days = itertools.count(step=86_400)
    monkeypatch.setattr(store, "time", SimpleNamespace(time=lambda: next(days)))
    kept = store.put(b"k" * 300_000)
    names = []
    for letter in range(20):
        names.append(store.put(bytes([letter]) * 300_000))
        assert store.get(kept) == b"k" * 300_000
    assert [store.get(name) is not None for name in names] == [False] * 18 + [True] * 2
    assert store.path().stat().st_size < 1.5e6
    with pytest.raises(Refusal, match="larger than the 1 MB"):
        store.put(b"x" * 1_000_001)


def test_many_writers_can_share_a_new_file():
    contents = [str(count % 10).encode() for count in range(30)]
    with ThreadPoolExecutor(8) as pool:
        names = list(pool.map(store.put, contents))
    assert [store.get(name) for name in names] == contents
    with closing(sqlite3.connect(store.path())) as database:
        assert database.execute("SELECT count(*) FROM uploads").fetchone() == (10,)
        assert database.execute("PRAGMA user_version").fetchone() == (2,)


def test_large_uploads_cannot_push_out_the_small(monkeypatch):
    monkeypatch.setattr(store, "LARGE_BYTES", 100_000)
    plan = store.put(b"a plan")
    logs = [store.put(bytes([letter]) * 333_000) for letter in range(5)]
    assert [store.size(name) > 0 for name in (plan, *logs)] == [True, False, False, False, True, True]


def test_a_file_of_version_1_keeps_its_uploads_and_gains_rooms():
    store.path().parent.mkdir()
    with closing(sqlite3.connect(store.path())) as database:
        database.executescript(
            "CREATE TABLE uploads (hash TEXT PRIMARY KEY, used REAL, size INTEGER, content BLOB);"
            "INSERT INTO uploads VALUES ('old', 0, 1, x'41'); PRAGMA user_version = 1;"
        )
    assert store.get("old") == b"A"
    assert rooms.open_room("key") == rooms.ask("key", None)


def test_a_plan_cannot_be_fetched_as_another_kind_of_upload():
    name = store.put(b"solutions", "plan")
    assert [store.get(name, "plan"), store.get(name), store.get(f"plan:{name}")] == [b"solutions", None, None]
