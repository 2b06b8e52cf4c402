"""A table of any length as batches of untyped rows, for a model that knows how to read them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

import polars as pl

from pellucid.data import sources
from pellucid.data.batches.text import text_batches
from pellucid.data.contents import Contents
from pellucid.data.formats.detection import binary_format, text_format
from pellucid.data.formats.parquet import plain_contents, reading_parquet, scan_parquet
from pellucid.data.kinds.typer import type_cells
from pellucid.data.options import DEFAULTS, ReadOptions
from pellucid.data.reading import load_table
from pellucid.data.table import Column, Table

BLOCK_BYTES = 1 << 22
BATCH_CELLS = 1_000_000


def read_batches(
    source: str | Path, options: ReadOptions = DEFAULTS, names: Sequence[str] = ()
) -> Iterator[Table]:
    """Long delimited text and Parquet files are streamed; anything else is read whole.

    A line that holds the expected `names` is known to be the header, however few rows follow it.
    """
    name, path = sources.source_name(source), Path(source).expanduser()
    if source != "-" and (not path.exists() or path.is_dir()):  # a built-in, or the reader's own message
        yield from slices(load_table(source, options))
        return
    blocks = sources.read_blocks(source, BLOCK_BYTES)
    start = next(blocks, b"")
    kind = binary_format(start, name) or text_format(start.removeprefix(b"\xef\xbb\xbf"), name)
    if options.header is None and not kind and _holds_header(start, names):
        options = replace(options, header=True)
    second = next(blocks, b"")
    blocks, is_file = chain([start, second], blocks), source != "-" and path.is_file()
    if second and not kind and options.sheet is None and ".tab" not in name:
        yield from _numbered(text_batches(blocks, name, options), name, options)
    elif second and kind == "parquet" and is_file and not name.endswith(".gz"):
        yield from _numbered(_parquet_batches(path, name), name, options)
    else:  # a pipe cannot be read again
        yield from slices(load_table(source, options, None if is_file else sources.joined(blocks, name)))


def slices(table: Table) -> Iterator[Table]:
    """What the typer inferred from the whole table is dropped, since a model reads cells in its own way."""
    step, notes = max(BATCH_CELLS // table.cells.width, 1), table.notes
    notes = tuple(note for note in notes if not note.startswith(('Column "', 'Columns "')))
    for start in range(0, table.cells.height, step):
        cells = table.cells.slice(start, step)
        lines = None if table.lines is None else table.lines[start : start + step]
        yield replace(
            table, cells=cells, frame=cells, lines=lines, notes=notes, first_row=table.first_row + start
        )


def typed(batch: Table) -> Table:
    return type_cells(batch.cells, batch.name, batch.options, lines=batch.lines)


def untyped(contents: Contents, name: str, options: ReadOptions, first_row: int) -> Table:
    cells, columns = contents.cells, tuple(Column(column, "text") for column in contents.cells.columns)
    return Table(
        name, cells, cells, columns, tuple(contents.notes), options=options, header=contents.header,
        lines=contents.lines, first_row=first_row,
    )  # fmt: skip


def _numbered(batches: Iterable[Contents], name: str, options: ReadOptions) -> Iterator[Table]:
    first_row = 0
    for contents in batches:
        yield untyped(contents, name, options, first_row)
        first_row += contents.cells.height


def _holds_header(start: bytes, names: Sequence[str]) -> bool:
    lines = start[: 1 << 16].decode(errors="ignore").replace("\0", "").casefold().splitlines()[:40]
    rows = ({cell.strip('" \ufeff') for cell in re.split(r"[,;|\t]", line)} for line in lines)
    return any(2 * sum(name.casefold() in row for name in names) > len(names) for row in rows)


def _parquet_batches(path: Path, name: str) -> Iterator[Contents]:
    with reading_parquet(name):
        frame = scan_parquet(path)
        rows = frame.select(pl.len()).collect().item()
        step = max(BATCH_CELLS // len(frame.collect_schema()), 1)
    for start in range(0, rows, step):
        with reading_parquet(name):
            contents = plain_contents(frame.slice(start, step).collect(), name)
        yield contents
