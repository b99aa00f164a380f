"""The Training page's row of controls."""

from pages.lessons.training import BLOCKS_ACTION, VIEW
from pages.settings import Values, session
from pages.topics.continuous import settings as shared
from pages.topics.continuous import widgets
from pages.ui import controls, layout

WIDGETS: controls.Widgets = {
    **widgets.WIDGETS,
    BLOCKS_ACTION: lambda: controls.one_of(BLOCKS_ACTION, shared.problem(session.values()).names),
}


def above(values: Values) -> None:
    """Draw the choice of view, the sliders of the width and the step sizes, and whose network is drawn."""
    settings = [*shared.training_sliders(values), *([BLOCKS_ACTION] if values[VIEW] == "network" else [])]
    view, *columns = layout.control_row(1.1, *[2.4 / len(settings)] * len(settings))
    with view:
        controls.choice(VIEW, look="bare")
    for column, setting in zip(columns, settings, strict=True):
        with column:
            controls.control(setting, WIDGETS)
