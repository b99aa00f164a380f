"""One table of settings, which drives the widgets, the links and their validation."""

from typing import Any

from pages.catalog import Half
from pages.settings import lock, paper, proof, teaching
from pages.settings.kinds import Setting

HALVES: dict[Half | None, tuple[Setting[Any], ...]] = {
    "paper": (*paper.SETTINGS, *proof.SETTINGS),
    "lock": lock.SETTINGS,
    None: (),
}
ALL: tuple[Setting[Any], ...] = (*HALVES["paper"], *HALVES["lock"], *teaching.SETTINGS)
BY_KEY = {setting.key: setting for setting in ALL}
