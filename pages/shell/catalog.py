"""Every page, in its menu group, and every setting that they bring."""

from typing import Any

from pages import home
from pages.lessons import (
    Page,
    basics,
    bellman_rank,
    bounds,
    control,
    coverage,
    effective_solution,
    max_tree,
    noise,
    optimism,
    rates,
    regret,
    rewards,
    training,
    uncertainty,
    worlds,
)
from pages.settings import Setting
from pages.settings.session import PRESENT
from pages.teaching import lecture_page, notation, presenter, vote
from pages.teaching.settings import PLACE

PROOF, BEYOND, EXPLORATION, TEACH = "The proof", "Beyond the proof", "Exploration", "Teach"

HOME, BASICS = home.PAGE, basics.PAGE
MENU = {
    PROOF: [rewards.PAGE, effective_solution.PAGE, max_tree.PAGE, training.PAGE, bounds.PAGE, rates.PAGE],
    BEYOND: [control.PAGE, noise.PAGE, coverage.PAGE, uncertainty.PAGE],
    EXPLORATION: [bellman_rank.PAGE, optimism.PAGE, regret.PAGE, worlds.PAGE],
    TEACH: [lecture_page.PAGE, notation.PAGE],
}
LESSONS = [BASICS, *MENU[PROOF], *MENU[BEYOND], *MENU[EXPLORATION]]
PAGES = {page.name: page for page in (HOME, *LESSONS, *MENU[TEACH], presenter.PAGE, vote.PAGE)}


def _linked(page: Page) -> tuple[Setting[Any], ...]:
    own = [page.tab] if page.tab else []
    if not page.topic:
        return (*page.settings, *own)
    of_lessons = (setting for other in LESSONS if other.topic is page.topic for setting in other.settings)
    return (*page.topic.settings, *of_lessons, *own)


LINKED = {page: _linked(page) for page in PAGES.values()}
"""The settings that a page's link always writes out: its own, its topic's, and the topic's lessons'."""
ALL = (*dict.fromkeys(setting for linked in LINKED.values() for setting in linked), PRESENT, *PLACE)
BY_KEY = {setting.key: setting for setting in ALL}
