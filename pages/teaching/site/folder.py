"""Write a site into a folder. It replaces an earlier site there, and touches no other file."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path

from pages.teaching.site import assets
from core import Refusal

LISTING = f"{assets.FOLDER}/files.json"
"""Names the files that the last build wrote."""
VERSION = 1


def _earlier(folder: Path) -> set[Path]:
    if not (folder / LISTING).exists():
        return set()
    try:
        listing = json.loads((folder / LISTING).read_bytes())
        version, paths = listing["version"], {(folder / name).resolve() for name in listing["files"]}
    except (ValueError, KeyError, TypeError):
        version = None
    if version != VERSION:
        raise Refusal(f"{folder / LISTING} is not a list that this Bellman Lab wrote. Name another folder.")
    return {path for path in paths if path.is_relative_to(folder.resolve())}


def check(folder: Path, names: Iterable[str]) -> None:
    """Refuse if writing files with these names would replace any that no earlier site wrote."""
    for path in (folder / assets.FOLDER, *(folder / assets.FOLDER).parents):
        if path.is_file():
            raise Refusal(f"{path} is a file, where the site needs a folder.")
    ours = _earlier(folder)
    for path in (folder / name for name in names):
        if path.exists() and path.resolve() not in ours:
            raise Refusal(f"{path} is not part of an earlier site. Move it, or name another folder.")


def write(folder: Path, files: Mapping[str, bytes]) -> None:
    """Write `files`, which are by their paths in the site, and delete what is left of an earlier site."""
    check(folder, files)
    stale = _earlier(folder) - {(folder / name).resolve() for name in files}

    def record(names: Iterable[str]) -> None:
        (folder / LISTING).write_text(
            json.dumps({"version": VERSION, "files": sorted(names)}), encoding="utf-8"
        )

    (folder / assets.FOLDER).mkdir(parents=True, exist_ok=True)
    # Listed first, so that a build that is cut short leaves files that the next one may replace.
    record([*files, *(path.relative_to(folder.resolve()).as_posix() for path in stale)])
    for name in sorted(files, key=lambda name: name.endswith(".html")):  # No page before what it loads.
        (folder / name).write_bytes(files[name])
    for path in stale:
        path.unlink(missing_ok=True)
    record(files)
