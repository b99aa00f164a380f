"""make.py refuses early what cannot work, and reuses only a sound .venv."""

import os
import shutil
import subprocess
import sys

import pytest

import make


@pytest.mark.parametrize(
    ("version", "build", "system", "cure"),
    [
        ((3, 11), "linux-x86_64", "2.36", ""),
        ((3, 14), "linux-aarch64", "2.28", ""),
        ((3, 13), "macos-arm64", "23.0.0", ""),
        ((3, 12), "win-amd64", "", ""),
        ((3, 15), "linux-x86_64", "2.40", "PYTHON=python3.13"),
        ((3, 10), "win-amd64", "", 'PYTHON="py -3.13"'),
        ((3, 9), "macos-x86_64", "24.1.0", "Intel"),
        ((3, 12), "macos-arm64", "22.6.0", "macOS 14"),
        ((3, 12), "win-arm64", "", "x64"),
        ((3, 12), "win32", "", "x64"),
        ((3, 12), "linux-x86_64", "2.17", "glibc"),
        ((3, 12), "linux-x86_64", "", "glibc"),
    ],
)
def test_a_python_without_a_torch_wheel_is_told_the_cure(version, build, system, cure):
    said = make.unsupported(version, build, system)
    assert cure in said and bool(said) == bool(cure)


@pytest.mark.slow
def test_a_failed_environment_is_made_afresh_and_a_sound_one_is_kept(tmp_path):
    def attempt(*words):
        command = (sys.executable, tmp_path / "make.py", *words)
        env = os.environ | {"PIP_NO_INDEX": "1", "ARGS": "", "PYTHON": "", "PYTHONUTF8": "1"}
        return subprocess.run(command, env=env, capture_output=True, encoding="utf-8")

    shutil.copy(make.SCRIPT, tmp_path)
    (tmp_path / "streamlit.py").write_bytes(b"import sys; print(sys.argv[1:])")
    (tmp_path / "requirements.txt").write_bytes(b"./missing.whl")
    assert "was not found" in attempt("run", "PYTHON=no-such-python").stderr
    assert attempt("run").returncode
    (left := tmp_path / ".venv" / "left").touch()
    (tmp_path / "requirements.txt").write_bytes(b"pip")
    assert "['run', 'app.py', '--a=1', 'b c']" in attempt("run", "ARGS=--a=1 'b c'").stdout
    assert not left.exists()
    left.touch()
    (tmp_path / "requirements-dev.txt").write_bytes(b"./missing.whl")
    assert attempt("test").returncode
    assert attempt("run").stdout.strip() == "['run', 'app.py']"
    assert left.exists()
