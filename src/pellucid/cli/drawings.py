"""What DRAWINGS means to every `pellucid sketch` command."""

from collections.abc import Callable
from pathlib import Path

import click

from pellucid.errors import InputError
lazy from pellucid.data.sketches.drawings import Drawing, load_drawings
lazy from pellucid.store.drawings import DrawingStore
lazy from pellucid.store.workspace import DATABASE, Workspace


def drawings_from(source: str, progress: Callable[[str, float], None]) -> list[Drawing]:
    """From a file, a folder, a workspace or the example. What is left out is named on standard error."""
    if (Path(source).expanduser() / DATABASE).is_file():
        if drawings := DrawingStore(Workspace(source)).drawings():
            return drawings
        raise InputError(f"The workspace {source} has no drawings, or all are flagged. Draw or import some.")
    drawings, problems = load_drawings(source, progress)
    for problem in problems:
        click.echo("Left out " + "".join(sign if sign.isprintable() else " " for sign in problem), err=True)
    return drawings
