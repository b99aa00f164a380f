"""Put figures on the page."""

from collections.abc import Mapping, Sequence
from typing import Any

import streamlit as st

from pages.settings import session
from pages.settings.session import PRESENT
from pages.ui import errors
from pages.ui.charts.figure import Figure, styled


def on_show() -> dict[str, Figure]:
    """Return the figures that the page has drawn, by name. The Share menu offers them as files."""
    shown: dict[str, Figure] = st.session_state.setdefault("figures on show", {})
    return shown


def _with_picks(name: str, figure: Figure) -> tuple[str, dict[str, Any]]:
    """Return the spec to draw, and the `key` and `on_select` of a chart whose selections change settings.

    The chart begins afresh, and forgets its last click, when anything else changes those settings.
    """

    def standing() -> tuple[object, ...]:
        values = session.values()
        picked = [values[pick.setting] for pick in figure.picks]
        return session.state().visit, values[PRESENT], figure.shape or figure.spec, picked

    charts: dict[str, tuple[int, str, object]] = st.session_state.setdefault("charts shown", {})
    version, spec, before = charts.get(name, (0, figure.spec, standing()))
    if before != standing():
        version, spec = version + 1, figure.spec
    charts[name], key = (version, spec, standing()), f"chart:{name}:{version}"

    @errors.shown()
    def selected() -> None:
        if key in st.session_state and charts[name][0] == version:
            for parameter, field, setting in figure.picks:
                # The browser reports only the selections that it has seen change.
                for point in st.session_state[key]["selection"].get(parameter, ()):
                    session.put(setting, setting.read(str(point[field]))[0])
            charts[name] = version, spec, standing()

    return spec, {"key": key, "on_select": selected}


def draw(name: str, figure: Figure, height: int, **options: Any) -> None:
    """Draw the figure across its container. `name` is unique on the page, and names its downloads."""
    on_show()[name] = figure
    spec, wiring = _with_picks(name, figure) if figure.picks else (figure.spec, {})
    st.vega_lite_chart(
        spec={**styled(spec, projector=session.values()[PRESENT]), "datasets": figure.datasets},
        width="stretch",
        height=height,
        alt=figure.description(name),
        **wiring,
        **options,
    )


def row(figures: Mapping[str, Figure], height: int, widths: Sequence[float] = ()) -> None:
    """Draw the figures side by side, at these relative widths or else equal ones."""
    if len(figures) == 1:
        draw(*next(iter(figures.items())), height)
    elif figures:
        for column, (name, figure) in zip(st.columns(widths or len(figures)), figures.items(), strict=True):
            with column:
                draw(name, figure, height)
