import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from benchmarks import record
from benchmarks.case import Trial, Unavailable
from benchmarks.cases import FAMILIES
from benchmarks.runner import BROKEN, WRONG, measure, run
from benchmarks.studies import STUDIES, conduct

CASES = {case.name: case for cases in FAMILIES.values() for case in cases}
JOBS = {name: case.job for name, case in CASES.items()} | {name: job for name, (_, job) in STUDIES.items()}


@click.command()
@click.argument("names", nargs=-1)
@click.option("--list", "listing", is_flag=True, help="Name the cases and studies, and run nothing.")
@click.option("--seed", default=0, help="For generated inputs, splits and models.")
@click.option("--quick", is_flag=True, help="Shrink large inputs, to see that all runs. Nothing is kept.")
@click.option("--write", is_flag=True, help="Put the kept results in docs/performance.md, and run nothing.")
def main(names: tuple[str, ...], listing: bool, seed: int, quick: bool, write: bool) -> None:
    """Time pellucid beside its fastest peers, and check that its answers are as good.

    Runs whatever starts with one of NAMES, or every case. Exits with 1 if a case fails or answers worse.
    """
    for name in names:
        if not any(known.startswith(name) for known in JOBS):
            raise click.UsageError(f"Nothing starts with {name!r}. --list shows the names.")
    chosen = [name for name in JOBS if name.startswith(names)] or list(JOBS if listing else CASES)
    if listing:
        click.echo("\n".join(f"{name:24}{JOBS[name]}" for name in chosen))
    elif write:
        record.rewrite(record.MANUAL, FAMILIES, record.load(record.KEPT))
    else:
        with TemporaryDirectory() as folder:
            trial = Trial(seed, quick, Path(folder))
            sound = [run_case(name, trial) if name in CASES else run_study(name, trial) for name in chosen]
        sys.exit(0 if all(sound) else 1)


def run_case(name: str, trial: Trial) -> bool:
    result = run(CASES[name], trial)
    click.echo(record.describe(CASES[name], result))
    if not trial.quick:
        record.keep(record.KEPT, CASES[name], result, trial.seed)
    return result.verdict not in (WRONG, BROKEN)


def run_study(name: str, trial: Trial) -> bool:
    try:
        measure(partial(conduct, name), trial)
    except Unavailable as reason:
        click.echo(f"{name}: SKIPPED, {reason}")
    return True


if __name__ == "__main__":
    main()
