"""`pellucid palette`."""

import json

import click

from pellucid.cli.report_names import report_name
lazy from pellucid.analysis.palette import find_palette
lazy from pellucid.api.palette import Palette, is_page
lazy from pellucid.data.images import image_format, read_image
lazy from pellucid.data.writing import check_outputs


@click.command("palette")
@click.argument("image")
@click.option(
    "-k", type=click.IntRange(1, 256), default=8, metavar="N", help="How many colours. By default 8."
)
@click.option(
    "-o", "--output", "outputs", multiple=True, metavar="FILE",
    help="The repainted picture (.png, .jpg, ...) or a page with the replay (.html); may be repeated. "
    "By default IMAGE-palette.html, here.",
)  # fmt: skip
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON; a page then needs -o.")
@click.option("--seed", type=click.IntRange(0), default=0, metavar="N", help="For the starting colours.")
def palette_command(image: str, k: int, outputs: tuple[str, ...], as_json: bool, seed: int) -> None:
    """Find a picture's main colours by k-means, and repaint it with them.

    IMAGE is a PNG, JPEG, GIF, BMP, TIFF, WebP or PPM file of up to 64 million pixels.

    \b
    Examples:
      pellucid palette photo.jpg
      pellucid palette photo.jpg -k 5 -o poster.png
    """
    if not outputs and not as_json:
        outputs = (report_name(image, "palette"),)
    check_outputs(outputs, [image])
    photo = read_image(image)
    for output in outputs:
        if not is_page(output):
            image_format(output, photo)
    click.echo("Clustering the colours...", err=True)
    palette = Palette(find_palette(photo, k, seed))
    for output in outputs:
        palette.save(output)
    click.echo(json.dumps(palette.to_dict(), allow_nan=False) if as_json else str(palette))
    for output in outputs:
        click.echo(f"Wrote the {'page' if is_page(output) else 'repainted picture'} to {output}", err=True)
