import subprocess
import sys

import pytest

from pages.settings import upload_store
from pages.teaching import homework, plans, projector, slides, solutions
from pages.teaching.lecture_page.handout import computed_steps
from pages.teaching.places import Place
from pages.teaching.site import handout
from pages.ui import browser
from tests.driver import APP, visit

PLAN = b"""
version = 2
title = "Mine"
[[steps]]
title = "S"
slide = "Hello"
[[homework]]
title = "Rank"
link = "bellman_rank"
question = "Raise the observations. What is the rank?"
number = "rank"
at = "observations=1000"
tolerance = 0.1
answer = "SECRET: the lanes."  # SECRET
"""


@pytest.fixture
def name(monkeypatch):
    monkeypatch.delenv("BELLMAN_LAB_SOLUTIONS", raising=False)
    return plans.upload(PLAN)


def text_of(link, kept):
    """What a page says to a browser whose local storage holds `kept`."""
    app = visit(link)
    app.session_state[browser.READ] = kept
    return " ".join(text.value for text in [*app.run().markdown, *app.caption])


def storage_after_uploading(content):
    app = visit("lecture?lecture_tab=plan")
    app.file_uploader[0].set_value(("plan.toml", content, "text/plain")).run()
    return dict(app.session_state[browser.UNWRITTEN])


@pytest.mark.parametrize(
    ("said", "uploader", "others"), [("", True, False), ("1", True, True), ("0", False, False)]
)
def test_the_uploader_sees_solutions_unless_the_host_decides(name, said, uploader, others, monkeypatch):
    kept = storage_after_uploading(PLAN)
    monkeypatch.setenv("BELLMAN_LAB_SOLUTIONS", said)
    assert ("SECRET" in text_of(f"lecture?lecture_tab=homework&lecture={name}", kept)) == uploader
    assert ("SECRET" in text_of(f"lecture?lecture_tab=homework&lecture={name}", {})) == others
    shipped = visit("lecture?lecture=paper&lecture_tab=homework")
    assert any(box.label == "Solution" for box in shipped.expander) == others


def test_neither_the_download_nor_the_plans_hash_makes_a_student_its_uploader(name):
    stripped = solutions.removed_from(PLAN)
    assert b"SECRET" not in stripped and b"observations=1000" not in stripped
    assert homework.fingerprint(plans.parse("mine", stripped)) == homework.fingerprint(plans.load(name))
    (receipt,) = storage_after_uploading(stripped).values()
    for guess in (receipt, name, upload_store.name_of(PLAN)):
        assert "SECRET" not in text_of(
            f"lecture?lecture_tab=homework&lecture={name}", {f"uploaded-{name}": guess}
        )


def test_the_handout_the_presenter_and_the_task_hold_no_solution_even_for_the_uploader(name):
    plan, kept = plans.load(name), storage_after_uploading(PLAN)
    printed = handout.file(plan, computed_steps(plan)).decode()
    presenter = text_of("presenter", kept | {projector.ON_SCREEN: Place(plan, 1).query})
    task = text_of(f"notation?lecture={name}&task=1", kept)
    assert "What is the rank" in printed and "The end" in presenter and "What is the rank" in task
    assert "SECRET" not in printed + presenter + task


def test_the_command_prints_a_file_an_upload_or_a_lecture(name, tmp_path, capsys):
    (file := tmp_path / "plan.toml").write_bytes(PLAN)
    for plan in (str(file), name):
        solutions.main([plan])
        printed = capsys.readouterr().out
        assert "Solution: SECRET: the lanes." in printed and "at observations=1000, within 10%" in printed
    for plan in plans.LECTURES:
        solutions.main([plan])
        printed = capsys.readouterr().out
        assert all(slides.as_text(task.answer) in printed for task in plans.load(plan).homework)
    with pytest.raises(SystemExit):
        solutions.main(["nothing"])
    assert "neither a file nor a lecture" in capsys.readouterr().err


@pytest.mark.slow
def test_the_command_runs_in_a_clone(name):
    command = (sys.executable, "-m", "pages.teaching.solutions", name)
    assert b"SECRET" in subprocess.run(command, cwd=APP.parent, capture_output=True, check=True).stdout
