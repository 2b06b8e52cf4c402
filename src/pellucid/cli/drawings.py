"""What DRAWINGS means to every `pellucid sketch` command."""

from pathlib import Path

import click

from pellucid.cli.progress import showing_progress
from pellucid.errors import InputError
lazy from pellucid.data.sketches.drawings import Drawing, load_drawings
lazy from pellucid.store.drawings import DrawingStore
lazy from pellucid.store.workspace import DATABASE, Workspace


def drawings_from(source: str) -> list[Drawing]:
    """From a file, a folder, a workspace or the example. What is left out is named on standard error."""
    if store := _store_at(source):
        if drawings := store.drawings():
            return drawings
        raise InputError(f"The workspace {source} has no drawings, or all are flagged. Draw or import some.")
    with showing_progress("Reading drawings") as progress:
        drawings, problems = load_drawings(source, progress)
    for problem in problems:
        click.echo("Left out " + "".join(sign if sign.isprintable() else " " for sign in problem), err=True)
    return drawings


def corrections_from(source: str) -> list[Drawing]:
    store = _store_at(source)
    return [row.drawing for row in store.corrections()] if store else []


def _store_at(source: str) -> DrawingStore | None:
    folder = Path(source).expanduser()
    return DrawingStore(Workspace(folder)) if (folder / DATABASE).is_file() else None
