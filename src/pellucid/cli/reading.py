"""The options that every command has for reading a table."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from pellucid.data.options import KINDS, ReadOptions

_OPTIONS = {
    "sheet": click.option("--sheet", metavar="NAME", help="A workbook's sheet, by name or number."),
    "encoding": click.option("--encoding", help="The text's encoding, such as cp1252."),
    "delimiter": click.option("--delimiter", help="The sign between cells, or tab or space."),
    "header": click.option("--header/--no-header", default=None, help="Whether the first row holds names."),
    "decimal": click.option("--decimal", metavar="SIGN", help="The decimal mark: . or ,"),
    "date_format": click.option("--date-format", metavar="PATTERN", help="Such as %d/%m/%Y."),
    "missing": click.option("--missing", multiple=True, metavar="MARK", help="Another mark for no value."),
    "kinds": click.option(
        "--kind", "kinds", multiple=True, metavar="COL=KIND", callback=lambda _, __, given: pairs(given),
        help=f"Take a column as one of: {', '.join(KINDS)}.",
    ),
}  # fmt: skip


def pairs(given: tuple[str, ...]) -> dict[str, str]:
    if any("=" not in pair for pair in given):
        raise click.BadParameter("write it as NAME=VALUE.")
    return {name: value for name, _, value in (pair.rpartition("=") for pair in given)}


def reading_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options, and hand them to the command as one `reading` argument."""

    @wraps(command)
    def gathered(**given: Any) -> None:
        reading = ReadOptions(**{name: given.pop(name) for name in _OPTIONS})
        command(reading=reading, **given)

    decorated: Callable[..., None] = gathered
    for option in reversed(_OPTIONS.values()):
        decorated = option(decorated)
    return decorated
