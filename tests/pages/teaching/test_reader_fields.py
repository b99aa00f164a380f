import pytest

from pages.teaching import checking, plans, proofreading
from pages.topics.continuous.settings import DT, NORMS
from pages.ui.scene import Scene
from tests.scenes import printed
from core import Refusal

PREDICTION = "question = 'Q'\npredict = true\nchoices = ['a', 'b']\n"


def plan(fields, link="effective_solution", version=3):
    linked = f"link = '{link}'\n" if link else ""
    return f"version = {version}\ntitle = 'P'\n[[steps]]\ntitle = 'S'\n{linked}{fields}".encode()


def step_of(*args, **options):
    return plans.parse("p", plan(*args, **options)).steps[0]


def test_prose_needs_no_question_and_keeps_its_paragraphs_and_macros():
    step = step_of("prose = '''\nOne $\\Q$.\n\n![Two](a.png)\n'''\n[macros]\nQ = 'Q^*'")
    assert step.prose == "One $Q^*$.\n\n! [Two] (a.png)"
    assert not step.question


def test_prose_without_a_link_is_a_slide_of_one_click():
    step = step_of('prose = "One.\\n\\nTwo."', link="")
    assert (step.prose, step.slide) == ("", ("One.\n\nTwo.",))


def test_the_handout_prints_a_readers_paragraphs_with_their_numbers():
    read = plans.parse("p", plan("prose = 'First'\nquestion = 'Q'\nafterwards = 'Then {{agreement}}'"))
    page = printed(read, Scene(numbers={"agreement": "7%"}))
    assert page.index("<p>First</p>") < page.index("<p>Q</p>") < page.index("<p>Then 7%</p>")


def test_a_slider_is_a_number_of_the_page_or_one_of_its_topic():
    step = step_of("prose = 'P'\nslider = 'dt'\nstops = [0.3, 0.01]")
    assert step.slider.stops == (0.01, 0.3)
    assert step.slider.moved(step.values, 0.3)[DT] == 0.3
    step = step_of("prose = 'P'\nslider = 'actions'\nstops = [2.0, 8]", link="max_tree")
    assert len(step.slider.moved(step.values, step.slider.stops[0])[NORMS]) == 2


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ("prose = 'P'\nafterwards = 'A'", "needs its question"),
        ("prose = 'P'\npredict = true", "needs its question"),
        ("slide = 'S'\nafterwards = 'A'", "is a slide, so it takes no afterwards"),
        ("prose = '{{nothing}}'", 'no number "nothing"'),
        ("question = 'Q'\nafterwards = '{{nothing}}'", 'no number "nothing"'),
        (PREDICTION + "prose = '{{agreement}}'", "before the prediction"),
        (f"prose = '{'word ' * 900}'", "at most 4,000"),
        (PREDICTION + "correct = 3", "from 1 to 2"),
        (PREDICTION + "correct = 0", "from 1 to 2"),
        ("question = 'Q'\ncorrect = 1", "correct needs choices"),
        ("prose = 'P'\nslider = 'scenario'", 'no slider "scenario". At this link it has .*dt'),
        ("prose = 'P'\nstops = [1, 2]", "stops needs a slider"),
        ("prose = 'P'\nslider = 'seed'", "too many stops"),
        *[
            (f"prose = 'P'\nslider = 'dt'\nstops = {stops}", "2 to 24 different numbers from")
            for stops in ("[]", "[0.1, 0.1]", "[0.1, 99]", "[0.1, nan]", "[0.1, [1]]", "[0.1, true]")
        ],
        ("prose = 'P'\nslider = 'actions'\nstops = [2, 2.5]", "different whole numbers"),
    ],
    ids=lambda text: text[-30:],
)
def test_a_wrong_field_is_refused_with_its_cure(fields, message):
    with pytest.raises(Refusal, match=f"Step 1 .*{message}"):
        step_of(fields)


@pytest.mark.parametrize("version", [1, 2])
def test_an_older_plan_cannot_hold_a_readers_fields(version):
    with pytest.raises(Refusal, match="uses prose, slider, so it needs version = 3"):
        step_of("prose = 'P'\nslider = 'dt'", version=version)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        (r"prose = '$\E[x]$'", "its prose holds a formula that cannot be drawn"),
        ("question = 'Q'\nafterwards = 'a<br>b'", "its afterwards holds HTML"),
        ("prose = 'P'\nslider = 'width'", 'does not use the slider "width"'),
    ],
)
def test_proofreading_covers_a_readers_fields(fields, message):
    (found,) = proofreading.mistakes(plan(fields))
    assert message in found


def test_a_quoted_number_must_exist_at_the_link():
    step = step_of("question = 'Q'\nafterwards = '{{pit}}'", link="bellman_rank?rank=3")
    assert 'has no "pit"' in checking.once_computed("Step 1", step)[0]
