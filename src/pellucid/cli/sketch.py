"""`pellucid sketch`, with `import` and `export`."""

import click

from pellucid.cli.drawings import drawings_from
from pellucid.cli.progress import showing_progress
from pellucid.cli.sketch_recognise import evaluate_command, recognize_command
from pellucid.errors import InputError
lazy from pellucid.analysis.sketch.export import export_drawings
lazy from pellucid.data.notes import counted
lazy from pellucid.data.writing import check_outputs
lazy from pellucid.store.drawings import DrawingStore
lazy from pellucid.store.workspace import Workspace


@click.group("sketch")
def sketch_command() -> None:
    """Import, export and recognise drawings.

    DRAWINGS is a file saved from the pad, a Quick, Draw! .ndjson file, a folder or zip of those, an
    export, a workspace, or the generated example:sketches.

    \b
    Example:
      pellucid sketch evaluate example:sketches
    """


sketch_command.add_command(evaluate_command)
sketch_command.add_command(recognize_command)


@sketch_command.command("import")
@click.argument("source", metavar="DRAWINGS")
@click.argument("workspace", default="pellucid-workspace")
def import_command(source: str, workspace: str) -> None:
    """Add drawings to the workspace of `pellucid app`.

    A bad file is named and the rest go on. Importing twice adds nothing.

    \b
    Example:
      pellucid sketch import downloads/ year-9
    """
    drawings = drawings_from(source)
    if any(drawing.generated for drawing in drawings):
        raise InputError(
            f"{source} holds generated drawings, which stay out of workspaces. Import real ones."
        )
    with showing_progress("Saving"):
        added = DrawingStore(Workspace(workspace)).add(drawings)
    click.echo(f"Added {counted(added, 'drawing')} to {workspace}; {len(drawings) - added:,} already there.")


@sketch_command.command("export")
@click.argument("source", metavar="DRAWINGS")
@click.argument("destination", metavar="[OUTPUT]", required=False)
@click.option("-o", "--output", metavar="OUTPUT", help="A new folder, or a .zip. By default sketch-data.")
@click.option("--features", metavar="NAMES", help="Such as width,height. By default, stroke directions.")
@click.option("--names", is_flag=True, help="Write contributors' own names and ids in place of pseudonyms.")
def export_command(
    source: str, destination: str | None, output: str | None, features: str | None, names: bool
) -> None:
    """Write a data set: strokes, pictures, and features for training and testing.

    \b
    Example:
      pellucid sketch export year-9 -o year-9.zip --features width,height
    """
    if destination and output:
        raise InputError(f"There are two outputs, {destination} and {output}. Give one.")
    output = output or destination or "sketch-data"
    if output.lower().endswith(".zip"):
        check_outputs([output], [source])
    drawings = drawings_from(source)
    with showing_progress("Exporting") as progress:
        count = export_drawings(drawings, output, features, names, progress)
    kind = "generated drawing" if all(drawing.generated for drawing in drawings) else "drawing"
    click.echo(f"Wrote {counted(count, kind)} to {output}, with {'names' if names else 'pseudonyms'}.")
