"""A folder of Parquet parts as one table, in pieces that any process can read alone."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

import polars as pl

from pellucid.data.batches.reading import untyped
from pellucid.data.formats.parquet import plain_contents, reading_parquet, scan_parquet
from pellucid.data.notes import counted, listed, quoted
from pellucid.data.options import ReadOptions
from pellucid.data.table import Table
from pellucid.errors import InputError

ENDINGS = (".parquet", ".parq", ".pq")
PIECE_BYTES, PIECE_ROWS = 1 << 25, 250_000  # when decoded
ROWS_WEIGHED = 256
SHARE_IT = "Every worker needs the same folder at the same path, as on a shared drive."
_NO_VALUE = "__HIVE_DEFAULT_PARTITION__"


class Part(NamedTuple):
    path: Path  # absolute
    name: str  # for messages
    size: int
    keys: dict[str, str | None]  # the columns that its folders spell, as in year=2024


class Survey(NamedTuple):
    part: Part
    rows: int
    row_bytes: int
    empty: pl.DataFrame  # its columns


class Piece(NamedTuple):
    part: Part
    start: int  # in the part
    rows: int
    first_row: int  # in the whole table


def is_folder(source: str | None) -> bool:
    return source not in (None, "", "-") and os.path.isdir(os.path.expanduser(source))  # noqa: PTH111, PTH112


def find_parts(source: str) -> tuple[list[Part], list[str]]:
    """The parts at any depth, with part.2 before part.10, and a note on any other files."""
    folder, parts, others = Path(source).expanduser().resolve(), [], []
    try:
        for path in _files(folder):
            within = path.relative_to(folder)
            if path.suffix.lower() in ENDINGS:
                pairs = (name.split("=", 1) for name in within.parent.parts if "=" in name)
                keys = {unquote(key): None if value == _NO_VALUE else unquote(value) for key, value in pairs}
                parts.append(Part(path, str(folder.name / within), path.stat().st_size, keys))
            else:
                others.append(str(within))
    except OSError as error:
        raise InputError(f"Cannot read {error.filename}: {error.strerror}. Check or remove it.") from None
    if not parts:
        raise InputError(f"{source} is a folder with no .parquet files. Name a table, or a folder of parts.")
    note = f"Left out {counted(len(others), 'file')} not named .parquet: {listed(map(quoted, others))}."
    return parts, [note] if others else []


def _files(folder: Path) -> Iterator[Path]:
    """Names that start with . or _ are other programs' marks and unfinished work."""

    def by_number(path: Path) -> tuple[list[str | int], str]:
        runs = re.split(r"(\d+)", path.name)
        return [int(run) if at % 2 else run for at, run in enumerate(runs)], path.name

    for path in sorted(folder.iterdir(), key=by_number):
        if not path.name.startswith((".", "_")) or (path.is_dir() and "=" in path.name):
            yield from _files(path) if path.is_dir() else [path]


def survey(part: Part) -> Survey:
    frame = _scan(part)
    with reading_parquet(part.name):
        rows, head = frame.select(pl.len()).collect().item(), frame.head(ROWS_WEIGHED).collect()
    weights = (8 * head.width, head.estimated_size() // max(head.height, 1), part.size // max(rows, 1))
    return Survey(part, rows, int(max(weights)), head.clear())


def _scan(part: Part) -> pl.LazyFrame:
    try:
        with part.path.open("rb") as stream:
            size = stream.seek(0, os.SEEK_END)
    except OSError as error:
        raise InputError(f"Cannot read {part.path}: {error.strerror}. {SHARE_IT}") from None
    if size != part.size:
        raise InputError(f"{part.path} changed while it was being read, or differs on a worker. {SHARE_IT}")
    with reading_parquet(part.name):
        frame = scan_parquet(part.path)
        stored = frame.collect_schema()
    return frame.with_columns(
        pl.lit(value, pl.String).alias(key) for key, value in part.keys.items() if key not in stored
    )


def common_columns(surveys: Sequence[Survey]) -> tuple[pl.Schema, list[str]]:
    """The first part's columns, in types that hold every part's values, and a note if those differ."""
    first, empty, mixed = surveys[0].part.name, surveys[0].empty, dict[str, None]()
    for part, _, _, other in surveys:
        if odd := sorted(set(empty.columns) ^ set(other.columns)):
            raise InputError(
                f"{part.name} and {first} differ in their columns: only one has {listed(map(quoted, odd))}. "
                "Give every part the same columns."
            )
        ours, theirs = empty.schema, other.schema
        if differing := [name for name in ours if ours[name] != theirs[name]]:
            kinds = {name: {_family(x[name]) for x in (ours, theirs)} - {pl.Null} for name in differing}
            if clash := next((name for name in differing if len(kinds[name]) > 1), None):
                raise InputError(
                    f"{part.name}, column {quoted(clash)}: it holds {theirs[clash]}, but earlier parts hold "
                    f"{ours[clash]}. Save every part with the same types."
                )
            empty = pl.concat([empty, other.select(empty.columns)], how="vertical_relaxed")
            mixed |= dict.fromkeys(differing)
    note = f"The parts differ in the type of {listed(map(quoted, mixed))}, so the widest was taken."
    return empty.schema, [note] if mixed else []


def _family(dtype: pl.DataType) -> object:
    if dtype.is_numeric():
        return "number"
    if isinstance(dtype, pl.Datetime):
        return "time", dtype.time_zone
    return "text" if dtype in (pl.String, pl.Categorical, pl.Enum) else dtype


def pieces(surveys: Sequence[Survey]) -> list[Piece]:
    """They depend on the files alone, never on who reads them."""
    found, before = [], 0
    for part, rows, row_bytes, _ in surveys:
        step = min(max(PIECE_BYTES // row_bytes, 1), PIECE_ROWS)
        found += [Piece(part, at, min(step, rows - at), before + at) for at in range(0, rows, step)]
        before += rows
    return found


def read_piece(piece: Piece, columns: pl.Schema, name: str, options: ReadOptions) -> Table:
    frame = _scan(piece.part).slice(piece.start, piece.rows)
    with reading_parquet(piece.part.name):
        cells = frame.collect().select(pl.nth(frame.collect_schema().names().index(x)) for x in columns)
        contents = plain_contents(cells.cast(columns), piece.part.name)
    return untyped(contents, name, options, piece.first_row)
