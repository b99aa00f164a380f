"""One SQLite file, which replicas can share, and the uploads that it keeps under the hash of their content.

The format's version is SQLite's `user_version`.
"""

import hashlib
import logging
import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from platformdirs import user_data_path

from pages.jobs.budget import host_number
from core import Refusal

LOG = logging.getLogger(__name__)
VERSION = 2
ROW_BYTES = 200
"""What a row takes beyond its content, so that tiny uploads are bounded too."""
LARGE_BYTES, LARGE_SHARE = 3e6, 0.75
"""Larger uploads share this much of the bound, so that a few logs cannot push out every table and plan."""
EXPIRED = "has expired, or was made on another server"

SCHEMA = f"""
CREATE TABLE IF NOT EXISTS uploads (
    hash TEXT PRIMARY KEY, used REAL NOT NULL, size INTEGER NOT NULL, content BLOB NOT NULL
);
CREATE INDEX IF NOT EXISTS by_use ON uploads (used, size, hash);
CREATE TABLE IF NOT EXISTS rooms (
    code TEXT PRIMARY KEY, owner TEXT NOT NULL UNIQUE, used REAL NOT NULL, asking TEXT NOT NULL
);
CREATE TABLE IF NOT EXISTS votes (
    code TEXT, poll TEXT, voter TEXT, choice INTEGER NOT NULL, PRIMARY KEY (code, poll, voter)
) WITHOUT ROWID;
PRAGMA user_version = {VERSION};
"""
"""Version 1 had only the uploads, so this also brings such a file up to date."""
EVICT = """
DELETE FROM uploads WHERE hash IN (
    SELECT hash FROM (SELECT hash, SUM(size) OVER (ORDER BY used DESC) AS total FROM uploads WHERE size > ?)
    WHERE total > ?
)
"""


def path() -> Path:
    return Path(os.environ.get("BELLMAN_LAB_STORE") or user_data_path("bellman-lab") / "store.sqlite3")


@contextmanager
def transaction() -> Iterator[sqlite3.Connection]:
    try:
        path().parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(path(), timeout=20)) as database, database:
            if database.execute("PRAGMA user_version").fetchone()[0] < VERSION:
                database.executescript(SCHEMA)
            yield database
    except (OSError, sqlite3.DatabaseError) as error:
        LOG.warning("The store at %s cannot be used: %s", path(), error)
        raise Refusal(
            "This server cannot keep uploads or votes: its host must check BELLMAN_LAB_STORE."
        ) from None


def name_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]


def _key(name: str, kind: str) -> str:
    return f"{kind}:{name}" if kind else name.replace(":", "")


def put(content: bytes, kind: str = "") -> str:
    """Keep `content`, drop the least recently used uploads past the bound, and return its name.

    Only a `get` of the same kind finds it, so that no link can open a plan, with its solutions, as a table.
    """
    name, size = name_of(content), len(content) + ROW_BYTES
    limit = host_number("BELLMAN_LAB_STORE_MB", 200) * 1e6
    if size > (most := limit * (LARGE_SHARE if size > LARGE_BYTES else 1)):
        raise Refusal(f"This upload is larger than the {most / 1e6:g} MB that this server can keep.")
    with transaction() as database:
        database.execute(
            "INSERT OR REPLACE INTO uploads VALUES (?, ?, ?, ?)",
            (_key(name, kind), time.time(), size, content),
        )
        database.execute(EVICT, (LARGE_BYTES, LARGE_SHARE * limit))
        database.execute(EVICT, (0, limit))
    return name


def get(name: str, kind: str = "") -> bytes | None:
    """None if there is no such upload, or no longer."""
    name = _key(name, kind)
    with transaction() as database:
        row = database.execute("SELECT content, used FROM uploads WHERE hash = ?", (name,)).fetchone()
        # A class that opens one link should not queue up to write the same hour.
        if row and row[1] < time.time() - 3600:
            database.execute("UPDATE uploads SET used = ? WHERE hash = ?", (time.time(), name))
    return row[0] if row else None


def size(name: str) -> int:
    """In bytes, or 0 if there is no such upload."""
    with transaction() as database:
        row = database.execute("SELECT size FROM uploads WHERE hash = ?", (name,)).fetchone()
    return row[0] if row else 0
