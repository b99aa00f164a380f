"""The scene that a link shows, without a page."""

import re
from urllib.parse import parse_qsl

import numpy as np

from pages.shell import links
from pages.shell.catalog import PAGES
from pages.teaching.site import handout
from pages.teaching.site.computing import compute
from pages.ui import exports
from pages.ui.scene import Caption
from tests.claims import finish


def values_of(query, page=None):
    """The settings of a sound query, such as "width=16"."""
    values, faults = links.decode(dict(parse_qsl(query)), page)
    assert not faults
    return values


def opened(link):
    """The page and the values of a link such as "noise?noise_sigma=0"."""
    name, _, query = link.partition("?")
    return PAGES[name], values_of(query, PAGES[name])


def scene_at(link):
    """What the link shows in the end. Every task is computed once for all tests."""
    page, values = opened(link)
    return page.finished(values, finish)


def assert_sound(scene):
    """No number in its words or its figures has overflowed, or is missing."""
    blocks = [block.text if isinstance(block, Caption) else block for block in (*scene.above, *scene.below)]
    words = [scene.takeaway, *scene.readings.values(), *(block for block in blocks if isinstance(block, str))]
    assert not [text for text in words if re.search(r"\b(nan|inf|None)\b", text)]
    for figure in scene.figures.values():
        for table in figure.tables.values():
            assert not np.isinf(table.select_dtypes("number").to_numpy(float)).any()


def assert_presentable(scenes):
    """No text holds a missing number, and every figure can be saved as rows and as a picture."""
    for scene in scenes:
        assert_sound(scene)
        assert scene.figures
    figures = [figure for scene in scenes for figure in scene.figures.values()]
    assert all(exports.figure_csv(figure).count(b"\n") > 1 for figure in figures)
    assert all(b"<text" in svg for svg in exports.printed_svgs([(figure, 600) for figure in figures]))


def printed(plan, scene=None):
    """Return the plan's handout. With `scene`, every step shows that and nothing is computed."""

    def scene_of(view):
        return scene or view.page.finished(view.values)

    steps = [compute(number, step, scene_of) for number, step in enumerate(plan.steps, 1)]
    return handout.file(plan, steps).decode()
