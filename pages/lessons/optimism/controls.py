"""The Optimism page's controls: the view, and a player that steps through the run."""

import streamlit as st

from pages.lessons.optimism import BETA_SCALE, CURE, EPISODE, MAIN_VIEWS, OPTIMISM_VIEW
from pages.settings import Values, session
from pages.topics.lock.settings import EPISODES, HORIZON, STEP
from pages.ui import controls
from pages.ui.player import Player
from core.episodic.simulation import schedule


def _decisions(episodes: int) -> list[int]:
    """The episodes to step through: each one at which the learner replans, and the last."""
    return sorted({*(schedule(episodes)[:-1] + 1).tolist(), episodes})


def above(values: Values) -> None:
    """Draw the choice of view, and that view's own controls."""
    view = values[OPTIMISM_VIEW]
    offered = {name: OPTIMISM_VIEW.options[name] for name in (*MAIN_VIEWS, view)}
    with st.container(horizontal=True, vertical_alignment="center", gap="small", key="second-row"):
        controls.choice(OPTIMISM_VIEW, look="bare", labels=offered)
        if view == "incomplete":
            controls.choice(CURE)
            return
        player = Player(EPISODE, _decisions(values[EPISODES]))
        with st.container(width="content"):
            player.buttons("decision")
        player.scrubber()
        if view != "linear":
            controls.slider(BETA_SCALE)


WIDGETS: controls.Widgets = {
    CURE: lambda: controls.choice(CURE),
    STEP: lambda: controls.slider(STEP, stops=range(session.values()[HORIZON])),
}
