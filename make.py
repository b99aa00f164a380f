"""What `make` does, on every platform: set up .venv, then run the app or its checks.

    python make.py run ARGS=--server.port=8600 PYTHON=python3.12

Any Python from 3.8 can run this file, so that one too old for the app gets told so.
"""

from __future__ import annotations

import os
import platform
import shlex
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

VENV = Path(".venv")
PYTHON = str(VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))
PIP = (PYTHON, "-m", "pip", "install", "--disable-pip-version-check")
UNFINISHED = VENV / "unfinished"
"""There from the making of .venv until its first install has ended well."""
FLOORS = VENV / "floors"
SCRIPT = str(Path(__file__).resolve())
TORCH_INDEX = "https://download.pytorch.org/whl/cpu"

PYTEST = ("pytest", "--numprocesses=2")
COMMANDS: dict[str, list[tuple[str, ...]]] = {
    "run": [("streamlit", "run", "app.py")],
    "room": [("streamlit", "run", "app.py")],
    "site": [("pages.teaching.site", "site")],
    # A third worker uses the two cores while the others wait for their browsers.
    "test": [("pytest", "--numprocesses=3", "--dist=loadfile")],
    "quick": [(*PYTEST, "--dist=worksteal", "-m", "not slow")],
    # The pinned platformdirs announces a pytest plugin that the oldest one lacks.
    "floors": [(*PYTEST, "-pno:platformdirs", "-m", "not slow")],
    "lint": [("ruff", "check", "."), ("ruff", "format", "--check", "."), ("mypy",)],
}
ADDRESSES = {"run": "localhost", "room": "0.0.0.0"}
"""Where the commands that start the app listen, unless a flag or a variable says otherwise.

Streamlit opens the browser at that name, and a browser keeps the answers for 127.0.0.1 apart.
"""
ELSEWHERE = "Use a hosted link, or the Docker image in docs/hosting.md. The library also runs on Colab."


def unsupported(version: tuple[int, int], build: str, system: str) -> str:
    """Why the pinned torch has no wheel for this Python, with the cure, or "".

    `build` is the Python's platform and processor. `system` is the version of Darwin or of glibc.
    """
    release = [int(part) for part in system.split(".")[:2] if part.isdigit()]
    if build == "macos-x86_64":
        return (
            "PyTorch has no build for Intel Macs. If this Mac has Apple silicon, use an arm64 Python. "
            f"Otherwise: {ELSEWHERE}"
        )
    if build == "macos-arm64" and release < [23]:
        return f"PyTorch needs macOS 14 or newer. Update macOS, or: {ELSEWHERE}"
    if build.startswith("win") and build != "win-amd64":
        return "PyTorch needs the x64 build of Python, which Windows on ARM can run too. Install that one."
    if build.startswith("linux") and (build not in ("linux-x86_64", "linux-aarch64") or release < [2, 28]):
        return f"PyTorch needs Linux on x86-64 or ARM64, with glibc 2.28 or newer. {ELSEWHERE}"
    if not (3, 11) <= version <= (3, 14):
        example = '"py -3.13"' if build.startswith("win") else "python3.13"
        return (
            f"Bellman Lab needs Python 3.11 to 3.14, and this is {version[0]}.{version[1]}. "
            f"Install one of those and name it, as in: make run PYTHON={example}"
        )
    return ""


def check() -> str:
    if platform.system() == "Darwin":
        return unsupported(sys.version_info[:2], f"macos-{platform.machine()}", platform.release())
    return unsupported(sys.version_info[:2], sysconfig.get_platform(), platform.libc_ver()[1])


def words(text: str) -> list[str]:
    return shlex.split(text.replace(os.sep, "/"))


def works(*command: str) -> bool:
    try:
        return subprocess.run(command, capture_output=True).returncode == 0
    except OSError:
        return False


def make_venv() -> None:
    """Afresh, unless a sound one is there."""
    if not UNFINISHED.exists() and works(PYTHON, SCRIPT, "check") and works(PYTHON, "-c", "import pip"):
        return
    python = words(os.environ.get("PYTHON", "")) or [sys.executable]
    subprocess.run([*python, SCRIPT, "check"], check=True)
    subprocess.run([*python, "-m", "venv", "--clear", str(VENV)], check=True)
    UNFINISHED.touch()


def install_cpu_torch(pin: str) -> None:
    """Linux's default build brings gigabytes of CUDA. A wheel that pip has at hand goes before the index."""
    index = os.environ.get("TORCH_INDEX", TORCH_INDEX)
    remote = (*PIP, "--no-deps", "--retries=1", "--timeout=15", f"--index-url={index}", pin)
    if not works(*PIP, "--no-deps", "--no-index", pin) and subprocess.run(remote).returncode:
        print(f"No CPU build of torch came from {index}. Taking the default, of several GB; Ctrl-C stops.")


def installed(stamp: Path, wanted: str) -> bool:
    return stamp.exists() and stamp.read_text(encoding="utf-8") == wanted


def install(stamp: Path, wanted: str, *arguments: str) -> None:
    if installed(stamp, wanted):
        return
    for line in wanted.splitlines():
        if line.startswith("torch==") and platform.system() == "Linux":
            install_cpu_torch(line)
    subprocess.run([*PIP, *arguments], check=True)
    stamp.write_text(wanted, encoding="utf-8")


def floors() -> list[str]:
    """The oldest series that the wheel admits of each package but torch, whose CPU builds PyPI lacks."""
    import tomllib

    needs = tomllib.loads(Path("pyproject.toml").read_text(encoding="utf-8"))["project"]["dependencies"]
    return [
        f"{need.replace('>=', '==').partition(',')[0]}.*" if ">=" in need else need
        for need in needs
        if not need.startswith("torch")
    ]


def set_up(target: str) -> None:
    make_venv()
    for ending in ("",) if target in (*ADDRESSES, "site") else ("", "-dev"):
        file = Path(f"requirements{ending}.txt")
        install(VENV / f"installed{ending}", file.read_text(encoding="utf-8"), "-r", str(file))
        UNFINISHED.unlink(missing_ok=True)
    if target == "floors":
        needs = floors()
        options = ("--no-warn-conflicts", "--only-binary=:all:", f"--target={FLOORS}")
        if not installed(stamp := FLOORS / "installed", wanted := "\n".join(needs)):
            shutil.rmtree(FLOORS, ignore_errors=True)
            install(stamp, wanted, *options, *needs)
        os.environ["PYTHONPATH"] = str(FLOORS.resolve())


def make(target: str) -> None:
    set_up(target)
    commands = [[PYTHON, "-m", *command] for command in COMMANDS[target]]
    if target == "lint":
        commands.append([str(Path(PYTHON).with_name("lint-imports")), "--no-cache"])
    else:
        commands[0] += words(os.environ.get("ARGS", ""))
    os.environ.setdefault("PYTHONIOENCODING", "utf-8")  # A pipe on Windows is not, by itself.
    if target in ADDRESSES:
        address = os.environ.get("STREAMLIT_SERVER_ADDRESS") or ADDRESSES[target]
        os.environ["STREAMLIT_SERVER_ADDRESS"] = address
        if os.name == "posix":
            os.execv(PYTHON, commands[0])  # So that a signal reaches the server.
    elif target != "site":
        os.environ.update(OMP_NUM_THREADS="1", PYTHONWARNDEFAULTENCODING="1")
    for command in commands:
        subprocess.run(command, check=True)


def main() -> None:
    os.chdir(Path(SCRIPT).parent)
    targets = [word for word in sys.argv[1:] if "=" not in word] or ["run"]
    os.environ.update(word.partition("=")[::2] for word in sys.argv[1:] if "=" in word)
    if targets == ["check"]:
        sys.exit(check() or None)
    if not set(targets) <= set(COMMANDS):
        sys.exit(f"The commands are {', '.join(COMMANDS)}. Flags go in ARGS, as in: make run ARGS=--help")
    try:
        for target in targets:
            make(target)
    except subprocess.CalledProcessError as failure:
        sys.exit(failure.returncode)
    except FileNotFoundError as missing:
        sys.exit(f"{missing.filename or 'The program named by PYTHON'} was not found.")
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
