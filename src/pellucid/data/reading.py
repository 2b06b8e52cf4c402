"""From what the user names to a typed table."""

import hashlib
from dataclasses import replace
from pathlib import Path

from pellucid.data import sources
from pellucid.data.layout import find_body
from pellucid.data.options import DEFAULTS, ReadOptions
from pellucid.data.splitting import split
from pellucid.data.table import Table
from pellucid.data.typer import type_cells


def load_table(source: str | Path, options: ReadOptions = DEFAULTS) -> Table:
    """Read a delimited text file (gzipped or not), "-" for standard input, or "example:NAME"."""
    if isinstance(source, str) and source.startswith("example:"):
        from pellucid.data.examples import load_example

        return load_example(source.removeprefix("example:"), options)
    name = sources.source_name(source)
    data = sources.read_bytes(source)
    sha256 = hashlib.sha256(data).hexdigest()
    data, notes = sources.to_utf8(sources.unpack(data, name), name, options.encoding)
    grid = split(data, name, options.delimiter)
    del data
    body = find_body(grid, name, options.header)
    table = type_cells(body.cells, name, options, lines=body.lines, delimiter=grid.delimiter)
    return replace(
        table, notes=(*notes, *grid.notes, *body.notes, *table.notes), sha256=sha256, header=body.header
    )
