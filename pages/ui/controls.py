"""Widgets for settings. Each shows the stored value, and stores a change before the page reruns."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import partial
from typing import Any, Literal, TypeVar, cast

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pages.settings import Choice, Choices, Flag, InUse, Number, OpenTab, Setting, Settings, Slider, session
from pages.ui import errors

T = TypeVar("T")
N = TypeVar("N", int, float)

LONGEST_SLIDER = 20_000
Widgets = Mapping[Setting[Any], Callable[[], object]]
"""Functions that draw the controls of settings for which the usual widget will not do."""


def wire(name: str, value: T, keep: Callable[[T], None]) -> dict[str, Any]:
    """Return the `key` and `on_change` of a widget that starts at `value` and hands a change to `keep`.

    If something else has changed the value, the key changes too and the browser makes a new widget.
    Setting a live widget's state instead is lost when another rerun follows at once.
    """
    # Our own record of what each widget shows: Streamlit forgets it when a run ends early.
    shown: dict[str, tuple[int, T]] = st.session_state.setdefault("widgets shown", {})
    version, before = shown.get(name, (0, value))
    if before != value:
        version += 1
    shown[name], key = (version, value), f"widget:{name}:{version}"

    @errors.shown()
    def changed() -> None:
        # Streamlit also calls this for a widget that has left the page, if the browser still names it.
        # Such a widget has not moved, and its value must not undo a newer one.
        last_seen = shown[name][1] if shown[name][0] == version else value
        if key in st.session_state and st.session_state[key] != last_seen:
            shown[name] = version, st.session_state[key]
            keep(st.session_state[key])

    return {"key": key, "on_change": changed}


def _wired(setting: Setting[T], value: T) -> dict[str, Any]:
    return wire(setting.key, value, partial(session.put, setting)) | {"help": setting.help or None}


def _stop_label(setting: Number[N], stop: N, stops: Sequence[N], names: Mapping[N, str]) -> str:
    """Streamlit tells stops by their labels, so a value between stops is marked if it would read as one."""
    if stop in names or stop in stops:
        return names.get(stop) or setting.show(stop)
    label = setting.show(stop)
    return f"≈ {label}" if label in (*map(setting.show, stops), *names.values()) else label


def slider(
    setting: Number[N],
    *,
    label: str | None = None,
    stops: Sequence[N] | None = None,
    marks: Mapping[N, str] | None = None,
    value: N | None = None,
    bare: bool = False,
) -> N:
    """Draw a slider over the setting's stops, or over narrower `stops`. Return its value, clipped to them.

    `marks` adds named stops, `value` is shown in place of the stored one, and a bare slider has no label.
    """
    stops = stops or setting.stops
    names: Mapping[N, str] = marks or {}
    value = min(max(session.values()[setting] if value is None else value, stops[0]), stops[-1])
    label, wiring = label or setting.label, _wired(setting, value)
    if bare:
        wiring["label_visibility"] = "collapsed"
    if isinstance(stops, range) and len(stops) > LONGEST_SLIDER:
        st.number_input(label, stops[0], stops[-1], value, **wiring)
    elif isinstance(stops, range) and len(stops) > 1:
        st.slider(label, stops[0], stops[-1], value, step=stops.step, **wiring)
    else:
        options = sorted({value}.union(stops, names))
        st.select_slider(
            label,
            options * 2 if len(options) == 1 else options,
            # Streamlit takes floats within 5e-12 for equal, which would show λ = 1e-14 as 0.
            cast(N, Fraction(value)),
            format_func=partial(_stop_label, setting, stops=stops, names=names),
            disabled=len(options) == 1,
            **wiring,
        )
    return value


def slider_of(moving: Slider) -> None:
    """Draw a slider that may move only part of a setting. A value between stops gets a stop of its own."""
    value = moving.position(session.values())

    def label(stop: float) -> str:
        text = moving.show(stop)
        return f"≈ {text}" if stop not in moving.stops and text in map(moving.show, moving.stops) else text

    st.select_slider(
        moving.label,
        sorted({value, *moving.stops}),
        cast(float, Fraction(value)),  # As in `slider`.
        format_func=label,
        **wire(moving.key, value, lambda stop: session.replace(moving.moved(session.values(), stop))),
    )


def choice(
    setting: Choice,
    *,
    look: Literal["buttons", "bare", "list"] = "buttons",
    labels: Mapping[str, str] | None = None,
) -> str:
    """Draw the options, and return the chosen one. Bare buttons have no label. `labels` replaces them."""
    value = session.values()[setting]
    options, wiring = list(labels or setting.options), _wired(setting, value)
    label_of = (labels or setting.options).__getitem__
    if look == "bare":
        wiring["label_visibility"] = "collapsed"
    if look != "list":
        st.segmented_control(
            setting.label, options, default=value, required=True, format_func=label_of, **wiring
        )
    else:
        st.selectbox(setting.label, options, options.index(value), format_func=label_of, **wiring)
    return value


def toggle(setting: Flag) -> bool:
    """Draw a switch, and return whether it is on."""
    value = session.values()[setting]
    st.toggle(setting.label, value, **_wired(setting, value))
    return value


def several(setting: Choices, options: Mapping[str, str], chosen: Sequence[str]) -> None:
    """Draw a pill for each of `options`, with `chosen` on. The last one cannot be switched off.

    Any of the setting's values that is not among `options` stays as it was.
    """
    hidden = [name for name in session.values()[setting] if name not in options]

    def choose(names: list[str]) -> None:
        if names:
            session.put(setting, setting.read(",".join(names + hidden))[0])

    st.pills(
        setting.label,
        list(options),
        format_func=options.__getitem__,
        default=list(chosen),
        selection_mode="multi",
        label_visibility="collapsed",
        **wire(setting.key, list(chosen), choose),
    )


def one_of(setting: Number[int], names: Sequence[str]) -> None:
    """Draw a list of `names` for a setting that counts through them from 1. Past the end means the last."""
    chosen = min(session.values()[setting], len(names))
    st.selectbox(
        setting.label,
        range(1, len(names) + 1),
        chosen - 1,
        format_func=lambda counted: names[counted - 1],
        **wire(f"{setting.key} of {hash(tuple(names))}", chosen, partial(session.put, setting)),
    )


def control(setting: Setting[Any], special: Widgets | None = None) -> None:
    """Draw the setting's widget from `special`, or else the usual one for its kind."""
    if special and setting in special:
        special[setting]()
    elif isinstance(setting, Number):
        slider(setting)
    elif isinstance(setting, Choice):
        choice(setting, look="list")
    elif isinstance(setting, Flag):
        toggle(setting)
    else:
        raise TypeError(f"{setting.key} has no usual widget")


def row(columns: Sequence[DeltaGenerator], settings: Settings) -> None:
    """Draw one control in each column. Spare columns stay empty."""
    for column, setting in zip(columns, settings, strict=False):
        with column:
            control(setting)


def sidebar(in_use: InUse, special: Widgets) -> None:
    """Draw the sidebar's settings, and the others one click away."""

    def draw(settings: Settings) -> None:
        for setting in settings:
            if setting in in_use.locked:
                note = "This page works it out from its other settings."
                st.text_input(
                    setting.label, setting.describe(in_use.actual[setting]), disabled=True, help=note
                )
            else:
                control(setting, special)

    draw(in_use.sidebar)
    if not in_use.more:
        return
    more = st.expander("More settings", key="more", on_change="rerun")
    if more.open:
        with more:
            draw(in_use.more)


def tabs(setting: OpenTab, titles: Mapping[str, str], unchosen: str = "") -> tuple[str, DeltaGenerator]:
    """Draw a strip of tabs with these `titles`, by link value. Return the open one's value and container.

    Until the visitor chooses a tab, the one named `unchosen` is open, or else the first.
    """
    names = {title: name for name, title in titles.items()}
    chosen = session.values()[setting] or unchosen
    chosen = chosen if chosen in titles else next(iter(titles))
    wiring = wire(setting.key, titles[chosen], lambda title: session.put(setting, names[title]))
    # Not `default`, since a change of that makes a new strip, which takes the keyboard's focus away.
    if st.session_state.get(wiring["key"]) != titles[chosen]:
        st.session_state[wiring["key"]] = titles[chosen]
    return chosen, st.tabs(list(names), **wiring)[list(titles).index(chosen)]


def button(label: str, action: Callable[..., Any], **options: Any) -> None:
    """Draw a button whose `action` runs before the page is drawn again. `options` go to `st.button`."""
    st.button(label, on_click=errors.shown()(action), **options)


def new_seed(setting: Number[int]) -> None:
    """Draw a button that moves `setting` on to the next seed."""
    following = (session.values()[setting] + 1) % len(setting.stops)
    button("New seed", partial(session.put, setting, following), key="new seed")
