from pathlib import Path
from tempfile import TemporaryDirectory

import click

from benchmarks import record
from benchmarks.case import Trial
from benchmarks.cases import FAMILIES
from benchmarks.runner import BROKEN, WRONG, run

CASES = [case for cases in FAMILIES.values() for case in cases]


@click.command()
@click.argument("names", nargs=-1)
@click.option("--list", "listing", is_flag=True, help="Name the cases, and run nothing.")
@click.option("--seed", default=0, help="For generated inputs, splits and models.")
@click.option("--quick", is_flag=True, help="Shrink large inputs, to see that all runs. Nothing is kept.")
@click.option("--write", is_flag=True, help="Rewrite the table in docs/performance.md from the kept results.")
def main(names: tuple[str, ...], listing: bool, seed: int, quick: bool, write: bool) -> None:
    """Time pellucid beside its fastest peers, and check that its answers are as good.

    Runs the cases whose names start with one of NAMES, or all of them.
    """
    cases = [case for case in CASES if case.name.startswith(names or "")]
    with TemporaryDirectory() as folder:
        for case in cases:
            result = run(case, Trial(seed, quick, Path(folder)))
            click.echo(record.describe(case, result))


if __name__ == "__main__":
    main()
