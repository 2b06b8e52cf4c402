"""Progress on standard error: a bar in a terminal, and a line for each stage anywhere else."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

import click
lazy from rich.console import Console
lazy from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

lazy from pellucid.algorithms.machinery.kernels import on_compile

COMPILING = "First run on this machine: compiling, which takes some seconds once"


@contextmanager
def showing_progress(first_stage: str) -> Iterator[Callable[[str, float], None]]:
    said: set[str] = set()

    def say_once(stage: str, done: float = 0) -> None:
        if stage not in said:
            said.add(stage)
            click.echo(f"{stage}...", file=sys.stderr)

    with ExitStack() as stack:
        report = _bar(stack) if sys.stderr.isatty() else say_once
        report(first_stage, 0)
        stack.enter_context(on_compile(lambda: say_once(COMPILING)))
        yield report


def _bar(stack: ExitStack) -> Callable[[str, float], None]:
    columns = (
        SpinnerColumn(),
        BarColumn(),
        TimeElapsedColumn(),
        TextColumn("{task.description}", markup=False),
    )
    bar = stack.enter_context(Progress(*columns, console=Console(stderr=True), transient=True))
    task = bar.add_task("", total=1)
    return lambda stage, done: bar.update(task, description=stage, completed=done)
