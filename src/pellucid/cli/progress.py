"""Progress on standard error: a bar in a terminal, and a line for each stage anywhere else."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

import click
lazy from rich.console import Console
lazy from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

lazy from pellucid.algorithms.machinery.kernels import kernels_are_kept, on_compile

COMPILING = "Compiling for this machine, which takes some seconds and is kept for later runs"
COMPILING_IN_VAIN = "Compiling, as on every run until NUMBA_CACHE_DIR names a folder that you can write to"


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
        stack.enter_context(
            on_compile(lambda: say_once(COMPILING if kernels_are_kept() else COMPILING_IN_VAIN))
        )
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
