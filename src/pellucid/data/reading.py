"""From what the user names to a typed table."""

import hashlib
from dataclasses import replace
from pathlib import Path

from pellucid.data import limits, sources
from pellucid.data.contents import Contents
from pellucid.data.decoding import to_utf8
from pellucid.data.formats.detection import binary_format, text_format
from pellucid.data.formats.orange import read_orange
from pellucid.data.grids.layout import find_body
from pellucid.data.grids.splitting import split
from pellucid.data.kinds.typer import type_cells
from pellucid.data.names import find_name
from pellucid.data.options import DEFAULTS, ReadOptions
from pellucid.data.table import Column, Table
from pellucid.errors import InputError
lazy from pellucid.data.examples import load_example
lazy from pellucid.data.formats.arff import read_arff
lazy from pellucid.data.formats.json_lines import read_json
lazy from pellucid.data.formats.parquet import read_parquet
lazy from pellucid.data.formats.statistical import read_statistical
lazy from pellucid.data.formats.workbooks import read_workbook


def load_table(source: str | Path, options: ReadOptions = DEFAULTS, data: bytes | None = None) -> Table:
    """Read a file in any format (packed or not), "-" for standard input, or "example:NAME".

    `data` is its bytes, if they have been taken from a stream already.
    """
    if isinstance(source, str) and source.startswith("example:"):
        return load_example(source.removeprefix("example:"), options)
    name = sources.source_name(source)
    try:
        contents, sha256 = _contents(source, name, options, data)
        return replace(_typed(contents, name, options), sha256=sha256)
    except MemoryError:
        raise InputError(f"{name} does not fit in this computer's memory. Save a part of it.") from None


def _contents(
    source: str | Path, name: str, options: ReadOptions, data: bytes | None
) -> tuple[Contents, str]:
    data = sources.read_bytes(source) if data is None else data
    sha256 = hashlib.sha256(data).hexdigest()
    data = sources.unpack(data, name)
    kind = binary_format(data, name)
    if options.sheet is not None and kind != "workbook":
        raise InputError(f"{name} is not a workbook, so it has no sheets. Name no sheet (--sheet).")
    notes: list[str] = []
    if kind is None:
        (data,) = to_utf8([data], name, options.encoding, notes)
        kind = text_format(data, name)
    match kind:
        case None:
            contents = _read_delimited(data, name, options)
        case "arff":
            contents = read_arff(data, name)
        case "json":
            contents = read_json(data, name)
        case "workbook":
            contents = read_workbook(data, name, options)
        case "parquet":
            contents = read_parquet(data, name)
        case _:
            path = None if source == "-" else Path(source).expanduser()
            contents = read_statistical(data, name, kind, path, options.encoding)
    if kind:  # delimited text is checked as it is split, which is quicker
        limits.check_cells(name, contents.cells, contents.lines)
    if contents.cells.is_empty():
        raise InputError(f"{name} has no rows. A table needs a header and some rows.")
    return replace(contents, notes=notes + contents.notes), sha256


def _read_delimited(text: bytes, name: str, options: ReadOptions) -> Contents:
    grid = split(text, name, options.delimiter)
    declared = None if options.header is False else read_orange(grid, name)
    return declared or find_body(grid, name, options.header)


def _typed(contents: Contents, name: str, options: ReadOptions) -> Table:
    """What the user says of a column overrules what the file says."""
    cells = contents.cells
    given = {find_name(column, cells.columns, name): kind for column, kind in options.kinds.items()}
    told = replace(options, kinds={**contents.kinds, **given}, missing=options.missing + contents.missing)
    table = type_cells(cells, name, told, lines=contents.lines, delimiter=contents.delimiter)
    return replace(
        table,
        columns=tuple(x if x.name in given else _as_declared(x, contents) for x in table.columns),
        notes=(*contents.notes, *table.notes),
        header=contents.header,
        target=contents.target,
        options=options,
    )


def _as_declared(column: Column, contents: Contents) -> Column:
    if column.kind != "empty" and (reason := contents.set_aside.get(column.name)):
        return replace(column, kind="id" if column.kind in ("number", "id") else "text", reason=reason)
    if column.kind == "text" and column.name in contents.kinds:
        return replace(column, reason="the file holds it as text")
    return column
