import re
from pathlib import Path

import pytest

from pages.teaching import checking, formulas, plans, proofreading, slides
from pages.ui.statements import STATEMENTS
from tests.driver import visit

HEAD = "title = 'P'\n[[steps]]\ntitle = 'S'\nlink = 'effective_solution'\n"
TASK = "question = 'Q'\n[[homework]]\ntitle = 'T'\nlink = 'effective_solution'\n"
ONCE_COMPUTED = """
version = 3
title = "P"
[[steps]]
title = "Lock"
link = "bellman_rank?rank=3"
picture = 9
slide = "It earned {{earned}} at odds of {{ odds }}."
[[steps]]
title = "Words"
slide = "No page, so no picture."
picture = 1
[[homework]]
title = "Pit"
link = "bellman_rank?rank=3"
question = "How often?"
number = "pit"
"""


def plan(fields, version=3):
    return f"version = {version}\n{HEAD}{fields}".encode()


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        (r'slide = """$\theta$"""', r"slide holds a control character in place of \\theta\. .*'''"),
        (r'slide = """$\frac12 \beta \rho \nu$"""', r"in place of \\frac, \\beta, \\rho, \\nu\."),
        (r'question = "Is $\tau$ small?"', r"question holds a control character in place of \\tau"),
        ('question = "Q"\nnote = "\\u0007"', r"note holds a control character in place of U\+0007"),
        ("slide = '![A boat](boat.png)'", "slide holds an image"),
        ("slide = '[The paper](https://example.org)'", "slide holds a link"),
        ("slide = 'One<br>two'", "slide holds HTML"),
        (r"slide = '$\frac{1}{2$'", r"cannot be drawn, \$\\frac\{1\}\{2\$"),
        (r"slide = '$\argmax_a Q ~~~ \forall s$'", None),
        (r"slide = '$\E[x]$'", r"Undefined control sequence: \\E"),
        (r"slide = '$x^a^b$'", "Double superscript"),
        (r"slide = '$\begin{align} a \end{align}$'", "only in display mode"),
        ("slide = '''$$\n\\begin{align} a &= b \\tag{1} \\end{align}\n$$'''", None),
        ("slide = '''$$a\n= b$$'''", r"each \$\$ on a line of its own"),
        (r"slide = 'So $\gamma is small'", r"\\gamma outside a formula"),
        (r"slide = '$\def\a#1{\a{#1#1}}\a x$'", "too large"),
        (r"slide = '$\def\e{\varepsilon}\e \in [0, 1) \coloneqq \left. a \middle| γ \right\}$ for $5'", None),
        ("slide = '''$p = {{agreement}}$\n\n```\n\tnu = '\\theta ![a](b) $ {{ a }}'\n```\nu'''", None),
    ],
    ids=lambda text: str(text)[:30],
)
def test_a_mistake_in_the_text_is_reported_but_the_plan_still_opens(fields, message):
    found = proofreading.mistakes(plan(fields))
    assert len(found) == bool(message), found
    assert not message or re.search(rf'Step 1 \("S"\).*{message}', found[0])
    assert plans.load(plans.upload(plan(fields, 2).replace(b"{{ a }}", b""))).steps


@pytest.mark.parametrize(
    ("fields", "version", "message"),
    [
        ("slide = '{{ agreement }}'", 2, r"\{\{agreement\}\} where it is never filled in. Write it without"),
        (TASK + "question = 'At {{gamma}}?'", 2, r"task 1 .*\{\{gamma\}\} where it is never filled in"),
        (TASK + "question = 'At {{gamma}}?'", 3, 'task 1 .* quotes "gamma", which it does not vary'),
        (
            TASK + "question = 'Q'\nanswer = '$x^$'",
            3,
            "task 1 .* answer holds a formula that cannot be drawn",
        ),
        ("question = 'Is it {{agreement}}?'", 3, "only a slide, prose or afterwards can"),
        ("question = 'Q'\npredict = true\nchoices = ['$x^$', 'b']", 3, "choices hold a formula"),
        ("question = 'Q'\npredict = true\nchoices = ['{{gap}}', 'b']", 3, "choices .* never filled in"),
        (TASK + "question = 'Q'\nanswer = '{{gamma}}'", 3, "task 1 .* answer .* never filled in"),
        ("question = 'Q'\npicture = 2", 3, "picture needs a slide"),
        (r'slide = """$\gamma$"""', 3, "Step 1 is not valid TOML.*'''"),
        ("slide = 'S'\n[macros]\nth = \"\\theta\"", 3, "macros: its th holds a control character"),
        ("slide = 'S'\n[macros]\nE = \"\\mathbb{E}\"", 3, "table of macros is not valid TOML.*'''"),
    ],
    ids=lambda text: str(text)[-30:],
)
def test_other_mistakes_name_their_place(fields, version, message):
    (found,) = proofreading.mistakes(plan(fields, version))
    assert re.search(message, found)


def test_formulas_that_use_up_the_time_are_refused(monkeypatch):
    monkeypatch.setattr(formulas, "SECONDS", 0)
    assert "too large to check" in proofreading.mistakes(plan("slide = '$x$'"))[0]


@pytest.mark.slow
def test_the_apps_own_formulas_and_the_shipped_and_released_plans_have_no_mistakes():
    katex = formulas.Katex()
    every = [one for statement in STATEMENTS.values() for one in slides.pieces(statement.text)]
    assert {katex.fault(text, displayed=shown) for kind, text, shown in every if kind == "formula"} == {""}
    for file in (*plans.files().values(), *(Path(__file__).parents[2] / "released").glob("*/*.toml")):
        assert proofreading.mistakes(file.read_bytes()) == [], file


def upload(app, content):
    app.file_uploader[0].set_value(("mine.toml", content, "text/plain")).run()
    return app.error[0].value.replace("\\", "")


@pytest.mark.slow
def test_an_upload_lists_all_mistakes_and_one_that_can_be_read_may_be_opened():
    app = visit("lecture?lecture_tab=plan")
    second = "[[steps]]\nlink = 'rewards?leaf_width=1&width_=2'\nminute = 3\nslide = '$x^$'"
    said = upload(app, plan(f"slide = '![a](b) {{{{agrement}}}} {{{{gama}}}}'\n{second}"))
    for mistake in ('"agrement"', '"gama"', "image", '"minute"', "its title", "leaf_width", "width_", "x^"):
        assert mistake in said
    assert said.count("\n- Step") == 8 and not [one for one in app.button if "mistakes" in one.label]
    assert "an image" in upload(app, plan("slide = '![a](b)'")) and "upload" not in str(app.query_params)
    next(one for one in app.button if one.label == "Open it with these mistakes").click().run()
    assert app.query_params["lecture"].startswith("upload-") and not app.error


def test_the_command_lists_the_mistakes_of_text_and_of_computing_together(tmp_path, capsys):
    (file := tmp_path / "plan.toml").write_text(ONCE_COMPUTED + "[[steps]]\ntitle = 'X'", encoding="utf-8")
    with pytest.raises(SystemExit) as ended:
        checking.main([str(file)])
    printed = capsys.readouterr().out
    for mistake in ("needs its link", "picture 9", '"earned" or "odds"', "its page has 0", 'no "pit"'):
        assert mistake in printed
    assert ended.value.code == 1 and printed.endswith("6 mistakes.\n")
    checking.main(["paper", "--quick"])
    assert capsys.readouterr().out == "No mistakes.\n"


@pytest.mark.slow
def test_computing_a_lecture_lists_what_its_pages_lack_and_a_stored_plans_other_mistakes():
    app = visit(f"lecture?lecture={plans.upload(ONCE_COMPUTED.replace('No page', '$x^$').encode())}")
    next(one for one in app.button if one.label == "Compute every step now").click().run()
    while app.get("progress"):
        app.run()
    said = app.error[0].value.replace("\\", "")
    for mistake in ("5 mistakes", "cannot be drawn", "picture 9", '"earned"', "has 0", 'no "pit"'):
        assert mistake in said
