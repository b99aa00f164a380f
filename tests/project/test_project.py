"""The requirements, and the container's health check."""

import ast
import os
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from benchmarks.harness import ROOT, serve


def pins():
    lines = (ROOT / "requirements.txt").read_text(encoding="utf-8").splitlines()
    return dict(line.split("==") for line in lines if not line.startswith("#"))


def imported(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module.partition(".")[0]


def test_exactly_what_the_app_imports_is_pinned():
    paths = [ROOT / "app.py", *ROOT.glob("core/**/*.py"), *ROOT.glob("pages/**/*.py")]
    modules = {name for path in paths for name in imported(path)} - {
        "core",
        "pages",
        *sys.stdlib_module_names,
    }
    owners = packages_distributions()
    assert {canonicalize_name(owners[module][0]) for module in modules} == set(pins())


def admitted():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    return {need.name: need.specifier for need in map(Requirement, project["dependencies"])}


def test_the_wheel_admits_the_pinned_versions():
    wanted = admitted()
    assert wanted.keys() == pins().keys()
    assert all(version in wanted[name] for name, version in pins().items())


def test_the_wheel_admits_what_colab_ships():
    colab = {"numpy": "2.1.0", "pandas": "2.2.0", "scipy": "1.16.0", "torch": "2.11.0+cpu", "altair": "5.5.0"}
    assert all(version in admitted()[name] for name, version in colab.items())


@pytest.mark.parametrize("base", ["", "bellman"])
@pytest.mark.slow
def test_the_health_check_follows_the_server(base):
    env = {"STREAMLIT_SERVER_BASE_URL_PATH": base}

    def healthy(port):
        check = (sys.executable, ROOT / "deploy/health.py")
        return not subprocess.run(
            check, env=os.environ | env | {"PORT": str(port)}, capture_output=True
        ).returncode

    with serve(env=env) as server:
        assert healthy(server.port)
    assert not healthy(server.port)
