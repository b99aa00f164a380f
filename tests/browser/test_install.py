"""Install a copy of the project into a new environment, and use it from outside the checkout."""

import csv
import os
import shutil
import site
import subprocess
import sys
import sysconfig
import tomllib
import venv
from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect

from benchmarks.harness import ROOT, serve, settle
from benchmarks.static_site import serve_folder
from pages.teaching import homework, marking, plans, slides
from tests.browser.steps import go

pytestmark = pytest.mark.slow

SOURCES = (".streamlit", "core", "launcher", "pages")
LIBRARY = """
import importlib.util
from bellman_lab.core import continuous as ct, episodic as ep

assert not any(map(importlib.util.find_spec, ("core", "pages", "app", "launcher")))
assert all(getattr(ct, name) for name in ct.__all__)
values = ct.effective_solution(ct.Problem())([[0.5]])
print(values.shape, ep.regret(ep.Lock(), "olive", episodes=9, seeds=2).shape)
"""


def run(*command, cwd, **env):
    done = subprocess.run(
        command, cwd=cwd, env={**os.environ, "PYTHONUTF8": "1", **env}, capture_output=True, encoding="utf-8"
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def files(folder):
    found = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return {path.as_posix() for path in found if "__pycache__" not in path.parts}


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """With a secret, and no .gitignore to hide it."""
    copy = tmp_path_factory.mktemp("source")
    for folder in SOURCES:
        shutil.copytree(ROOT / folder, copy / folder, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("app.py", "pyproject.toml"):
        shutil.copy(ROOT / name, copy)
    (copy / ".streamlit/secrets.toml").write_text('password = "not for the wheel"', encoding="utf-8")
    return copy


@pytest.fixture(scope="module")
def wheel(source, tmp_path_factory):
    folder = tmp_path_factory.mktemp("built")
    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, cwd=source)
    return next(folder.glob("*.whl"))


def git_url(source, folder):
    git = ("git", f"--git-dir={folder / 'lab.git'}", f"--work-tree={source}")
    who = ("-c", "user.name=Test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false")
    for step in (("init",), ("add", "."), (*who, "commit", "--message=Copy")):
        run(*git, *step, cwd=source)
    return f"git+{(folder / 'lab.git').as_uri()}"


def borrowing(folder):
    """An environment with this one's packages, so pip checks the requirements without a download."""
    venv.create(folder, symlinks=os.name == "posix")
    (packages(folder) / "borrowed.pth").write_text("\n".join(site.getsitepackages()), encoding="utf-8")
    return folder


def installed(target, folder):
    python = program(borrowing(folder), "python")
    run(python, "-m", "pip", "install", "--no-index", "--no-build-isolation", target, cwd=folder)
    return folder


@pytest.fixture(scope="module")
def environment(wheel, tmp_path_factory):
    return installed(wheel, tmp_path_factory.mktemp("environment"))


def packages(environment):
    return Path(sysconfig.get_path("purelib", "venv", {"base": str(environment)}))


def program(environment, name):
    return shutil.which(name, path=sysconfig.get_path("scripts", "venv", {"base": str(environment)}))


def test_the_whole_app_and_no_secret_lands_under_one_name(source, environment):
    top = {path.name for path in packages(environment).iterdir() if path.suffix != ".dist-info"}
    assert top == {"bellman_lab", "borrowed.pth"}
    wanted = {name for name in files(source) if name.startswith(("core/", "pages/"))}
    wanted |= {"app.py", ".streamlit/config.toml", "__init__.py", "__main__.py"}
    assert files(packages(environment) / "bellman_lab") == wanted


def test_a_git_url_installs_the_same_bytes_and_command_as_the_wheel(source, environment, tmp_path):
    """So what the other tests show of the wheel is true of it too."""

    def contents(folder):
        top = packages(folder)
        named = {name: top / name for name in files(top) if ".dist-info/" not in name}
        named |= {name: next(top.glob(f"*.dist-info/{name}")) for name in ("entry_points.txt", "METADATA")}
        return {name: path.read_bytes() for name, path in named.items()}

    other = installed(git_url(source, tmp_path), tmp_path / "environment")
    assert contents(other) == contents(environment)
    assert run(program(other, "bellman-lab"), "solutions", "paper", cwd=tmp_path, PYTHONPATH="")


def test_the_library_imports(environment, tmp_path):
    assert (
        run(program(environment, "python"), "-c", LIBRARY, cwd=tmp_path, PYTHONPATH="") == "(1, 4) (2, 9)\n"
    )


def test_the_command_marks_homework(environment, tmp_path):
    plan = plans.load("exploration")
    right = marking.Marker(plan).right_answer(plan.homework[0], "Zoë")
    for student, answer in (("Zoë", right.text), ("Al", "-1")):
        file = homework.answer_file(plan, homework.Work(student, {"1": answer}))
        (tmp_path / f"{student}.json").write_text(file, encoding="utf-8")
    printed = run(
        program(environment, "bellman-lab"), "mark", "exploration", ".", cwd=tmp_path, PYTHONPATH=""
    )
    marks = {row["student"]: row["1 mark"] for row in csv.DictReader(printed.splitlines())}
    assert marks == {"Zoë": "1", "Al": "0"}


def test_the_command_prints_solutions(environment, tmp_path):
    printed = run(program(environment, "bellman-lab"), "solutions", "paper", cwd=tmp_path, PYTHONPATH="")
    assert all(slides.as_text(task.answer) in printed for task in plans.load("paper").homework)


def test_the_command_checks_a_plan(environment, tmp_path):
    command = program(environment, "bellman-lab"), "check", "paper", "--quick"
    assert run(*command, cwd=tmp_path, PYTHONPATH="").strip() == "No mistakes."


def test_the_command_builds_a_site_that_draws(environment, page, tmp_path):
    plan = 'version = 3\ntitle = "T"\n[[steps]]\ntitle = "S"\nlink = "basics"\nprose = "So $x$."'
    (tmp_path / "mine.toml").write_text(plan, encoding="utf-8")
    run(program(environment, "bellman-lab"), "site", "out", "mine.toml", cwd=tmp_path, PYTHONPATH="")
    with serve_folder(tmp_path / "out") as server:
        page.goto(f"{server.url}/mine.html")
        expect(page.locator("[data-drawn] svg")).to_have_count(2)


def test_the_command_takes_flags_and_starts_the_app_with_its_theme(environment, page, tmp_path):
    theme = tomllib.loads((ROOT / ".streamlit/config.toml").read_text(encoding="utf-8"))["theme"]
    colour = tuple(bytes.fromhex(theme["light"]["primaryColor"][1:]))
    command = (program(environment, "bellman-lab"), "--server.baseUrlPath=lab")
    with serve(command, cwd=tmp_path, env={"PYTHONPATH": ""}) as server:
        page.goto(f"{server.url}/lab/rewards?scenario=table")
        settle(page)
        expect(page.get_by_role("button", name="Use this table")).to_have_css(
            "background-color", f"rgb{colour}"
        )
        expect(page.locator(".st-key-takeaway")).to_contain_text("Barron norm")
        go(page, "lecture")
        expect(page.locator("h1")).to_have_text("How do I teach this?", timeout=90_000)
        settle(page)
        assert page.locator("[data-testid=stException]").all_inner_texts() == []


def test_the_notebook_installs_the_wheel_beside_it_and_runs(wheel, tmp_path):
    notebook = nbformat.read(ROOT / "examples/tour.ipynb", as_version=4)
    nbformat.validate(notebook)
    assert not any(cell.get("outputs") for cell in notebook.cells)
    (folder := tmp_path / "my notebooks").mkdir()
    shutil.copy(wheel, folder)
    nbformat.write(notebook, folder / "tour.ipynb")
    python = program(borrowing(tmp_path / "environment"), "python")
    execute = ("-c", "from nbclient.cli import main; main()", "--inplace", "tour.ipynb")
    run(python, *execute, cwd=folder, PIP_NO_INDEX="1", JUPYTER_DATA_DIR=str(tmp_path / "jupyter"))
    assert (packages(tmp_path / "environment") / "bellman_lab").is_dir()
    code = [
        cell for cell in nbformat.read(folder / "tour.ipynb", as_version=4).cells if cell.cell_type == "code"
    ]
    assert all(cell.outputs for cell in code[2:])
