"""`bellman-lab site FOLDER [PLAN ...]`, which writes plans as static files."""

import argparse
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from tqdm import tqdm

from pages.jobs.budget import check_budget
from pages.jobs.queue import Task
from pages.jobs.run_task import run_here
from pages.teaching import plans, proofreading
from pages.teaching.plan import Plan, View
from pages.teaching.site import articles, assets, computing, folder
from pages.ui.scene import Scene
from pages.ui.text import counted
from core import Refusal
from core.cache import remember


@remember  # Steps and stops share many tasks.
def _run(task: Task[Any]) -> Any:
    check_budget(task.cost)
    return run_here(task)


def _address(text: str) -> str:
    parts = urlsplit(text)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.query or parts.fragment:
        raise argparse.ArgumentTypeError("it must be like https://example.org/bellman, with no ? or #")
    return text.rstrip("/")


def _read(named: str) -> Plan:
    """Return the plan that the command names. Mistakes that do not stop it from opening are only printed."""
    name, content = plans.named(named)
    try:
        plan = plans.parse(name, content)
    except Refusal as refusal:
        raise Refusal(f"{named}: {refusal}") from None
    for mistake in proofreading.mistakes(content):
        print(f"{named}: {mistake}", file=sys.stderr)
    return plan


def _page_names(chosen: Sequence[Plan]) -> list[str]:
    names = [articles.INDEX, *map(articles.file_name, chosen)]
    for name, count in Counter(name.casefold() for name in names).items():
        if count > 1:
            raise Refusal(f"Two pages would be called {name}. Rename a plan's file.")
    return names


def build(chosen: Sequence[Plan], app: str = "") -> dict[str, bytes]:
    """Compute the plans behind a progress bar, and return the site's files by their paths."""
    steps = [step for plan in chosen for step in plan.steps]
    total = sum(len(computing.stop_views(step)[0]) + bool(step.before) for step in steps)
    files = assets.files() | {articles.INDEX: articles.index(chosen, app)}
    with tqdm(total=total, unit=" scenes", mininterval=0.5) as bar:

        def scene_of(view: View) -> Scene:
            scene = view.page.finished(view.values, _run)
            bar.update()
            return scene

        for plan, following in zip(chosen, [*chosen[1:], None], strict=True):
            bar.set_description(plan.name)
            try:
                computed = [computing.compute(*numbered, scene_of) for numbered in enumerate(plan.steps, 1)]
                files |= articles.article(plan, computed, following, app)
            except Refusal as refusal:
                raise Refusal(f"{plan.name}: {refusal}") from None
    return files


def main(arguments: Sequence[str] | None = None) -> None:
    """Write the site that `arguments` or the command line ask for. If a plan fails, nothing is written."""
    parser = argparse.ArgumentParser("bellman-lab site", description="Write plans as a site of static files.")
    parser.add_argument("folder", metavar="FOLDER", type=Path, help="where to write it")
    parser.add_argument(
        "plans", metavar="PLAN", nargs="*", help="a lecture's name, or a plan's file (default: all that ship)"
    )
    parser.add_argument("--app", metavar="URL", type=_address, help="link each figure to the live app there")
    asked = parser.parse_intermixed_args(arguments)
    try:
        chosen = [_read(name) for name in asked.plans or (plans.START, *plans.LECTURES)]
        folder.check(asked.folder, _page_names(chosen))
        folder.write(asked.folder, build(chosen, asked.app or ""))
    except (Refusal, OSError) as error:
        sys.exit(f"The site was not written. {error}")
    print(f"Wrote {counted(len(chosen), 'article')}. Open {asked.folder / articles.INDEX}")
