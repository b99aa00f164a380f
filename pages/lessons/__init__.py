"""A folder for each lesson, and what the shell knows of any page.

Every lesson's folder has these modules. The first loads before the first paint, so it imports no pandas,
Altair, SciPy or torch.

    __init__.py   its settings, `in_use`, and its `PAGE`
    controls.py   `above(values)` draws its row of controls. It may add `below(values, results)`, and
                  `WIDGETS` for unusual settings.
                  `buttons(values)` draws those with which one plays on the page, for reading mode.
                  `dragged(values)` names the sliders that the picture follows during a drag, and
                  `texts(values, scene)` gives any text beside the scene's own that must follow them too.
    scene.py      `tasks(values)` and `scene(values, results)`: its first screen, as data
    charts.py     its Altair specs
    details.py    `tabs(values)`: what stands below the fold, by the link values of its `OpenTab`
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from importlib import import_module
from typing import Any, NamedTuple

from pages.jobs.queue import Task
from pages.jobs.run_task import Results, Tasks, run_all, run_here
from pages.settings import InUse, OpenTab, Settings, Topic, Values
from pages.settings.session import PRESENT
from pages.ui import layout
from pages.ui.scene import Scene

LESSON_MODULES = ("controls", "scene", "details")


class Tab(NamedTuple):
    """One tab below the fold. Its `scene` and `tasks` are of the same kind as the first screen's."""

    scene: Callable[[Values, Results], Scene]
    tasks: Callable[[Values], Tasks] = lambda values: {}
    uses_first_screen: bool = False
    """Whether it needs the first screen's results too."""
    button: str = ""
    """The label of a button that starts its tasks, if they are long and few visitors want them."""
    waits: bool = True
    """Whether, if it needs the first screen's results, it is drawn only once those tasks have ended."""


@dataclass(frozen=True, eq=False)
class Page:
    """A page's declaration. The live page, slides, handouts, marking and tests are all made from it."""

    name: str
    label: str
    """Its name in the menu."""
    question: str
    package: str
    """The folder of its modules. Pass `__name__`."""
    modules: tuple[str, ...] = LESSON_MODULES
    """A page that is no lesson has fewer, or a "body" whose `draw(values)` lays the whole page out."""
    topic: Topic | None = None
    settings: Settings = ()
    """Those that belong to this page alone, apart from `tab`."""
    tab: OpenTab | None = None
    in_use: Callable[[Values], InUse] = field(default=lambda values: InUse())
    """Says which settings count at given values. It never raises, so that a bad setting can be mended."""
    numbers: tuple[str, ...] = ()
    """The names that its scenes publish. Plans rely on them, so a released one stays."""
    statements: tuple[str, ...] = ()
    """The definitions and results that it illustrates, by their names in pages/ui/statements.md."""
    bare: bool = False
    """Whether it goes without the menu and the heading."""
    gist: str = ""
    """One line of Markdown, for Home's map."""

    @property
    def script(self) -> str:
        return layout.script_of(self.name)

    @property
    def route(self) -> str:
        return "" if self.name == "home" else self.name

    @property
    def all_settings(self) -> Settings:
        """All that its scenes can depend on: its own settings, its topic's, and lecture mode."""
        return (*self.settings, *(self.topic.settings if self.topic else ()), PRESENT)

    def part(self, module: str, name: str, default: Any = None) -> Any:
        """Return `name` from one of the page's modules, or `default` if the page has no such thing."""
        if module not in self.modules:
            return default
        return getattr(import_module(f"{self.package}.{module}"), name, default)

    @property
    def first_screen(self) -> Tab:
        """The tasks and the scene above the fold."""
        return Tab(
            self.part("scene", "scene", lambda values, results: Scene()),
            self.part("scene", "tasks", lambda values: {}),
        )

    def tabs(self, values: Values) -> Mapping[str, Tab]:
        """Return the tabs that the page has at `values`, in order, by their link values."""
        tabs: Mapping[str, Tab] = self.part("details", "tabs", lambda values: {})(values)
        return tabs

    def chosen_tab(self, values: Values) -> Tab | None:
        """Return the tab that `values` name, or None if they name none that the page has."""
        return self.tabs(values).get(values[self.tab]) if self.tab and values[self.tab] else None

    def results(self, values: Values, run: Callable[[Task[Any]], Any] = run_here) -> Results:
        """Take the tasks of the first screen and of the chosen tab to their ends, each with `run`."""
        results, tab = run_all(self.first_screen.tasks(values), run), self.chosen_tab(values)
        return run_all(tab.tasks(values), run, results) if tab else results

    def finished(self, values: Values, run: Callable[[Task[Any]], Any] = run_here) -> Scene:
        """Return what a link with `values` shows once `run` has computed all of its tasks.

        That is the chosen tab's scene, with the first screen's numbers too, or else the first screen.
        """
        results, tab = self.results(values, run), self.chosen_tab(values)
        first = self.first_screen.scene(values, results)
        if not tab:
            return first
        scene = tab.scene(values, results)
        return replace(scene, numbers={**first.numbers, **scene.numbers})
