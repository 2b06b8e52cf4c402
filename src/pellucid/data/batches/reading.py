"""A table of any length as batches of untyped rows, for a model that knows how to read them."""

import gzip
import io
import re
import sys
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from itertools import chain
from pathlib import Path

import polars as pl

from pellucid.data import limits, sources
from pellucid.data.batches.text import text_batches
from pellucid.data.formats.contents import Contents, reporting_damage
from pellucid.data.formats.detection import binary_format, text_format
from pellucid.data.formats.parquet import plain_contents
from pellucid.data.kinds.typer import type_cells
from pellucid.data.options import DEFAULTS, ReadOptions
from pellucid.data.reading import load_table
from pellucid.data.table import Column, Table
from pellucid.errors import InputError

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
    blocks = _blocks(source, name)
    start = next(blocks, b"")
    kind = binary_format(start, name) or text_format(start.removeprefix(b"\xef\xbb\xbf"), name)
    if options.header is None and not kind and _holds_header(start, names):
        options = replace(options, header=True)
    second = next(blocks, b"")
    if second and not kind and options.sheet is None and ".tab" not in name:
        yield from (
            untyped(part, name, options)
            for part in text_batches(chain([start, second], blocks), name, options)
        )
    elif second and kind == "parquet" and path.is_file() and not name.endswith(".gz"):
        yield from (untyped(part, name, options) for part in _parquet_batches(path, name))
    elif source != "-" and path.is_file():
        yield from slices(load_table(source, options))
    else:
        whole = bytearray()
        for block in chain([start, second], blocks):
            whole += block
            limits.check_bytes(name, len(whole))
        yield from slices(load_table(source, options, bytes(whole)))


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


def untyped(part: tuple[int, Contents], name: str, options: ReadOptions) -> Table:
    first_row, contents = part
    cells, columns = contents.cells, tuple(Column(column, "text") for column in contents.cells.columns)
    return Table(
        name, cells, cells, columns, tuple(contents.notes), options=options, header=contents.header,
        lines=contents.lines, first_row=first_row,
    )  # fmt: skip


def _holds_header(start: bytes, names: Sequence[str]) -> bool:
    lines = start[: 1 << 16].decode(errors="ignore").replace("\0", "").casefold().splitlines()[:40]
    rows = ({cell.strip('" \ufeff') for cell in re.split(r"[,;|\t]", line)} for line in lines)
    return any(2 * sum(name.casefold() in row for name in names) > len(names) for row in rows)


def _blocks(source: str | Path, name: str) -> Iterator[bytes]:
    """The unpacked bytes."""
    try:
        with ExitStack() as stack:
            stream = (
                sys.stdin.buffer
                if source == "-"
                else stack.enter_context(Path(source).expanduser().open("rb"))
            )
            block = stream.read(BLOCK_BYTES)
            read = stream.read
            if block.startswith(b"\x1f\x8b"):
                read = gzip.GzipFile(fileobj=_Rejoined(block, read)).read  # type: ignore[call-overload]
                block = read(BLOCK_BYTES)
            while block:
                yield block
                block = read(BLOCK_BYTES)
    except gzip.BadGzipFile, EOFError, zlib.error:
        raise InputError(f"{name} is a damaged or incomplete gzip file. Fetch or pack it again.") from None
    except OSError as error:
        raise InputError(f"Cannot read {source}: {error.strerror}. Check the name and the folder.") from None


class _Rejoined:
    """A stream with its start put back, since a pipe cannot be rewound."""

    def __init__(self, start: bytes, read_rest: Callable[[int], bytes]) -> None:
        self.start, self.read_rest = io.BytesIO(start), read_rest

    def read(self, size: int) -> bytes:
        data = self.start.read(size)
        return data + self.read_rest(size - len(data))


def scan_parquet(path: Path) -> pl.LazyFrame:
    return pl.scan_parquet(path.resolve(), glob=False, hive_partitioning=False)


def _parquet_batches(path: Path, name: str) -> Iterator[tuple[int, Contents]]:
    with reporting_damage(name, "Parquet file"):
        frame = scan_parquet(path)
        rows, step = (
            frame.select(pl.len()).collect().item(),
            max(BATCH_CELLS // len(frame.collect_schema()), 1),
        )
    for start in range(0, rows, step):
        with reporting_damage(name, "Parquet file"):
            contents = plain_contents(frame.slice(start, step).collect(), name)
        yield start, contents
