import tomllib

import pytest
import tomli_w
from hypothesis import given
from hypothesis import strategies as st

from pages.teaching import homework, plans, slides
from pages.ui.scene import Scene
from pages.ui.text import WORD_JOINER, plain
from tests.driver import visit
from tests.scenes import printed

STEP = {"title": "S", "link": "notation", "question": "Q"}
TASK = {"title": "T", "link": "effective_solution", "question": "Q"}


def written(version=3, step=(), task=(), **rest):
    table = {"version": version, "title": "P", "steps": [STEP | dict(step)], "homework": [TASK | dict(task)]}
    return tomli_w.dumps(table | rest).encode()


def read(*args, **fields):
    return plans.parse("mine", written(*args, **fields))


@given(st.text("*_$`\\{}[]()<>!#&:@~|-+=. \n1aw", min_size=1, max_size=160), st.sampled_from([1, 2]))
def test_an_older_plans_text_shows_as_it_was_typed(text, version):
    both = {"question": text, "answer": text}
    plan = read(version, both, both)
    for entry in (*plan.steps, *plan.homework):
        for markdown in (entry.question, entry.answer):
            assert slides.as_text(markdown).split() == text.split()
            assert markdown.replace(WORD_JOINER, "").split() == plain(text).replace(WORD_JOINER, "").split()


def test_an_older_task_still_fills_its_values_and_an_older_slide_keeps_its_spaced_braces():
    task = {"question": "Q* at {{{state_dim}}}, {{ state_dim }} $", "vary": {"state_dim": [2]}}
    plan = read(2, task=task, steps=[{"title": "S", "slide": "{{ rank }} and $x^{{ ab }}$"}])
    assert slides.as_text(homework.question(plan.homework[0], "Ada")) == "Q* at {2}, {{ state_dim }} $"
    assert slides.as_text(slides.filled(plan.steps[0].slide[0], {"rank": 3})).startswith("{{ rank }} and")


@given(st.lists(st.text("\\\"'\n\t\b =a", max_size=12), min_size=3, max_size=3))
def test_a_downloaded_plan_keeps_its_text_and_has_its_latex_in_single_quotes(texts):
    table = {"title": texts[0], "choices": texts, "macros": {"\\R": texts[1]}, "slide": "$\\theta$\n"}
    file = plans.as_toml(table).decode()
    assert tomllib.loads(file) == table and "slide = '''\n$\\theta$\n'''" in file


def test_limits_count_what_is_shown():
    assert read(2, {"question": "*" * 160, "predict": True, "choices": ["$" * 40, "_" * 40]})
    assert read(3, {"question": r"$\varepsilon$ " * 70, "predict": True, "choices": [r"$\gamma$", "b"]})
    with pytest.raises(ValueError, match="at most 160 characters"):
        read(3, {"question": r"$\varepsilon$ " * 90})


def test_macros_are_written_out_in_every_formula_and_nowhere_else():
    macros = {"R": r"\mathbb{R}", "norm": r"\lVert#1\rVert", "pair": r"\norm{#2}-\norm#1"}
    text, full = (
        r"\R `$\R$` $\R\Re\pair x{\R^{2}}$",
        r"\R `$\R$` $\mathbb{R}\Re\lVert\mathbb{R}^{2}\rVert-\lVert x\rVert$",
    )
    both = {"question": text, "answer": text}
    plan = read(3, both | {"predict": True, "choices": [text, "b"]}, both, macros=macros)
    (step,), (task,) = plan.steps, plan.homework
    assert {step.question, step.answer, step.choices[0], task.question, task.answer} == {full}


@pytest.mark.parametrize(
    ("macros", "message"),
    [
        ({"a": r"\a"}, "Step 1 .* question, .a grows too long"),
        ({"a": r"\b{x}", "b": r"\b{#1#1}"}, "grows too long"),
        ({"a": "#1"}, "lacks an argument"),
        ({"a1": "x"}, "letters alone"),
        ({"a": "$x$"}, "without dollars"),
    ],
)
def test_a_macro_that_cannot_be_written_out_is_refused(macros, message):
    with pytest.raises(ValueError, match=message):
        read(3, {"question": r"$\a$"}, macros=macros)


def test_a_quoted_number_is_escaped_for_where_it_stands_and_latex_keeps_its_own_braces():
    text = r"{{ share }} of {{who}}, $p = {{share}}$, $\frac{{ab}}{{n}}$, `{{other}}`"
    full = r"4.2% of Q\*, $p = {\text{4.2\%}}$, $\frac{{ab}}{{n}}$, `{{other}}`"
    assert slides.filled(text, {"share": "4.2%", "who": "Q*"}) == full


def test_markdown_is_drawn_in_the_list_on_the_projector_and_in_the_handout_but_loads_nothing():
    question = r"Is **this** $\gamma$? ![a](http://example.org/a.png)"
    name = plans.upload(written(3, {"question": question, "predict": True}, {"question": question}))
    plan = plans.load(name)
    for link in (f"lecture?lecture={name}", f"notation?lecture={name}&teaching=1"):
        said = " ".join(part.value for part in visit(link).markdown)
        assert r"Is **this** $\gamma$?" in said and "![a](" not in said
    page = printed(plan, Scene())
    assert page.count("<strong>this</strong>") == page.count("<math") == 2 and "<img" not in page
