import io

import pandas as pd
import pytest

from core import continuous as ct
from core.continuous.problems.rewards import Curves
from pages.kit import exports
from pages.kit.text import number, percent
from pages.lessons.effective_solution.view import values_figure

NAMES = ("=SUM(A1)", "<b>été</b>")
TABLE = Curves(NAMES, (0.0, 1.0), ((-0.5, 0.5), (0.25, -0.25)))
PROBLEM = ct.Problem(TABLE.norms, source=TABLE)


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (0, "0"),
        (-0.01234, "−0.0123"),
        (4567, "4,570"),
        (99_999, "10⁵"),
        (7.81e16, "7.81×10¹⁶"),
        (2e-7, "2×10⁻⁷"),
    ],
)
def test_numbers(value, text):
    assert number(value) == text


@pytest.mark.parametrize(
    ("share", "text"), [(0.0004, "0.04%"), (0.754, "75%"), (0.99999, "99.9%"), (1, "100%")]
)
def test_percentages_never_round_to_perfect(share, text):
    assert percent(share) == text


def test_a_figures_csv_holds_its_numbers_and_no_formula():
    table = pd.read_csv(io.BytesIO(exports.figure_csv(values_figure(PROBLEM))))
    assert set(table["action"]) == {"'=SUM(A1)", "<b>été</b>"}
    curve = table[(table["chart_part"] == "curves") & (table["action"] == NAMES[1])]
    expected = 0.1 * ct.effective_solution(PROBLEM)(curve[["state"]].to_numpy())[:, 1]
    assert curve["line"].to_numpy() == pytest.approx(expected)


def test_a_figures_picture_keeps_names_as_text():
    assert "&lt;b&gt;été&lt;/b&gt;" in exports.figure_svg(values_figure(PROBLEM)).decode()
    assert exports.figure_png(values_figure(PROBLEM)).startswith(b"\x89PNG")
