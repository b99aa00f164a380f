"""The mistakes that show once a plan is computed, and `bellman-lab check PLAN`, which lists all kinds."""

import argparse
import sys
from collections.abc import Callable, Sequence
from typing import Any

from tqdm import tqdm

from pages.jobs.queue import Task
from pages.jobs.run_task import run_here
from pages.settings import Values
from pages.teaching import homework, plans, proofreading, slide_screens, slides
from pages.teaching.mistakes import Mistakes
from pages.teaching.plan import Homework, Step
from pages.ui.text import counted
from core import Refusal

Run = Callable[[Task[Any]], Any]


def _check_step(step: Step, run: Run) -> None:
    found = Mistakes()
    scenes = [page.finished(values, run) for page, values in step.views]
    for page, values in step.views:
        if page.tab and values[page.tab] and page.tabs(values) and not page.chosen_tab(values):
            found.append(f'At these settings the page has no tab "{values[page.tab]}".')
    if step.slide or step.before or step.prose:
        with found.noting():
            slide_screens.chosen(scenes[0], step.picture)
    with found.noting():
        slides.filled(step.paragraphs, scenes[-1].numbers)
    found.refuse()


def _check_task(task: Homework, run: Run) -> None:
    """Look for the task's number in one student's version of it."""
    if task.page and task.number:
        values = homework.assigned(task, "").taking(task.at, Values(task.at))
        slides.filled("{{" + task.number + "}}", task.page.finished(values, run).numbers)


def once_computed(where: str, entry: Step | Homework, run: Run = run_here) -> list[str]:
    """Compute a step or a task with `run`, and return what it asks of its page that the page lacks."""
    found = Mistakes()
    with found.noting():
        if isinstance(entry, Step):
            _check_step(entry, run)
        else:
            _check_task(entry, run)
    return [f"{where}: {mistake}" for mistake in found]


def main(arguments: Sequence[str] | None = None) -> None:
    """Print the mistakes of the plan that `arguments` or the command line names. Exit with 1 if any."""
    parser = argparse.ArgumentParser("bellman-lab check", description="List all of a plan's mistakes.")
    parser.add_argument("plan", metavar="PLAN", help="a lecture's name, or a plan's file")
    parser.add_argument("--quick", action="store_true", help="check the text alone, and compute no step")
    asked = parser.parse_args(arguments)
    try:
        _, content = plans.named(asked.plan)
    except (Refusal, OSError) as error:
        parser.error(str(error))
    found = proofreading.mistakes(content)
    if not asked.quick:
        with found.noting():
            for entry in tqdm(plans.draft(content).entries, "Computing", leave=False, disable=None):
                found += once_computed(entry.where, entry.read) if entry.read else []
    lines = list(dict.fromkeys(found))
    total = f"{counted(len(lines), 'mistake')}." if lines else "No mistakes."
    sys.stdout.buffer.write("\n".join([*lines, total, ""]).encode())
    if lines:
        sys.exit(1)


if __name__ == "__main__":
    main()
