"""A new server loads its libraries in one thread, and no sooner than it needs them."""

import ast
import os
import subprocess
import sys
import threading

import pytest

from pages.shell import warm_up
from pages.teaching import homework, plans
from tests.driver import APP

COLD_HOME = """
import os, sys, threading
from streamlit.delta_generator import DeltaGenerator
from streamlit.testing.v1 import AppTest

def loaded():
    return [name for name in ("pandas", "altair", "scipy", "gymnasium", "torch") if name in sys.modules]

def send(self, kind, *others, enqueue=DeltaGenerator._enqueue, **options):
    if kind == "page_link" and "Next:" not in others[0].label:  # That one stands at the foot of the page.
        at_last_link[:] = loaded()
    return enqueue(self, kind, *others, **options)

at_last_link, DeltaGenerator._enqueue = ["no link"], send
app = AppTest.from_file(os.path.abspath("app.py"), default_timeout=300).run()
assert not app.exception and not app.error
assert "boats" in [table.name for table in app.get("vega_lite_chart")[0].proto.datasets]
assert at_last_link == [], at_last_link
assert loaded() == ["pandas", "altair", "scipy"], loaded()
assert "bellman-lab-worker" not in [thread.name for thread in threading.enumerate()]
assert os.environ["OPENBLAS_NUM_THREADS"] == "1"

app.switch_page("pages/notation.py").run()
assert not app.exception and not app.error
missing = [name for name in sys.argv[1:] if name not in sys.modules]
assert not missing, missing
"""
COMMANDS = """
import sys
from pages.teaching import marking, solutions

solutions.main(["paper"])
marking.main(["exploration", sys.argv[1]])
assert "torch" not in sys.modules
"""


def in_a_new_process(program, *arguments):
    env = {name: value for name, value in os.environ.items() if not name.endswith("_THREADS")}
    command = (sys.executable, "-c", program, *arguments)
    done = subprocess.run(command, cwd=APP.parent, env=env, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return done.stdout


def imported_by_functions():
    for file in (*APP.parent.glob("core/**/*.py"), *APP.parent.glob("pages/*/**/*.py")):
        for function in ast.walk(ast.parse(file.read_bytes())):
            for node in ast.walk(function) if isinstance(function, ast.FunctionDef) else ():
                if isinstance(node, ast.Import):
                    yield from (alias.name for alias in node.names)
                elif isinstance(node, ast.ImportFrom) and not node.level:
                    yield node.module


@pytest.fixture
def cold(monkeypatch):
    monkeypatch.setattr(warm_up, "_FINISHED", threading.Event())
    monkeypatch.setattr(warm_up, "LIBRARIES", ())
    monkeypatch.setattr(warm_up, "own_modules", list)


def start(work):
    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    return thread


@pytest.mark.usefixtures("cold")
def test_threads_that_enter_a_package_by_different_modules_both_get_it(tmp_path, monkeypatch):
    (folder := tmp_path / "knot").mkdir()
    for name, text in {
        "__init__": "VALUE = 1",
        "left": "import time; time.sleep(0.2); A = 1; from knot.right import B",
        "right": "from knot.left import A; B = 1",
    }.items():
        (folder / f"{name}.py").write_text(text, encoding="utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    found = []

    def enter_on_the_right():
        with warm_up.one_at_a_time():
            found.append(__import__("knot.right").VALUE)

    with warm_up.one_at_a_time():
        other = start(enter_on_the_right)
        found.append(__import__("knot.left").VALUE)
        assert found == [1]
    other.join(30)
    assert found == [1, 1]


@pytest.mark.usefixtures("cold")
def test_the_visitor_who_finishes_the_warm_up_keeps_nobody_waiting_for_their_page():
    with warm_up.one_at_a_time():
        other = start(warm_up.finish)
        other.join(0.1)
        assert other.is_alive()
        warm_up.finish()
        other.join(30)
        assert not other.is_alive()


@pytest.mark.usefixtures("cold")
def test_a_module_that_does_not_load_is_logged_and_stops_no_other_page(monkeypatch, caplog):
    monkeypatch.setattr(warm_up, "LIBRARIES", ("pages.absent",))
    warm_up.finish()
    assert warm_up.is_finished() and "pages.absent did not load" in caplog.text


@pytest.mark.slow
def test_home_sends_its_text_first_and_needs_no_torch_and_the_next_page_leaves_nothing_to_load():
    in_other_processes = {"vl_convert"}
    needed = {*imported_by_functions(), *warm_up.own_modules(), *warm_up.LIBRARIES} - in_other_processes
    assert {"scipy.stats", "core.continuous.networks.resnet"} <= needed
    in_a_new_process(COLD_HOME, *needed)


@pytest.mark.slow
def test_the_commands_load_no_torch_for_homework_without_a_network(tmp_path):
    answers = homework.answer_file(plans.load("exploration"), homework.Work("Ada", {"1": "3"}))
    (tmp_path / "ada.json").write_text(answers, encoding="utf-8")
    assert "ada.json,Ada,marked" in in_a_new_process(COMMANDS, tmp_path)


def test_every_script_sets_the_process_up_before_it_imports_anything_else():
    for script in (APP, *APP.parent.glob("pages/[a-z]*.py")):
        statements = ast.parse(script.read_bytes()).body
        imports = [ast.unparse(one) for one in statements if isinstance(one, ast.Import | ast.ImportFrom)]
        assert imports == ["from pages import shell"], script
