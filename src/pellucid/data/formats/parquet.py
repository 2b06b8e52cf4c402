"""Parquet files."""

import io
import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import polars as pl

from pellucid.data import limits
from pellucid.data.contents import Contents
from pellucid.data.damage import hiding_panics, reporting_damage
from pellucid.data.frames import declared_kinds, is_simple, simplified
from pellucid.data.names import distinct_names
from pellucid.data.notes import listed, quoted

_ROWS, _ROW_GROUPS, _UNPACKED_BYTES = 3, 4, 2  # field numbers in the footer


@contextmanager
def reading_parquet(name: str) -> Iterator[None]:
    with hiding_panics(), reporting_damage(name, "Parquet file"):
        yield


def scan_parquet(path: Path) -> pl.LazyFrame:
    return pl.scan_parquet(path.resolve(), glob=False, hive_partitioning=False)


def read_parquet(data: bytes, name: str) -> Contents:
    with reading_parquet(name):
        length = int.from_bytes(data[-8:-4], "little")
        footer = _struct(io.BytesIO(data[-8 - length : -8]))
        limits.check_bytes(name, sum(group[_UNPACKED_BYTES] for group in footer[_ROW_GROUPS]))
        limits.check_shape(name, footer[_ROWS], len(pl.read_parquet_schema(data)))
        return plain_contents(pl.read_parquet(data), name)


def plain_contents(frame: pl.DataFrame, name: str) -> Contents:
    if is_simple(frame):
        header = tuple(frame.columns)
        names, notes = distinct_names(header)
        frame = frame.clone()
        frame.columns = names
        return Contents(frame, notes, header=header)
    columns = [leaf for column in frame for leaf in _leaves(column)]
    header = tuple(column.name for column in columns)
    names, notes = distinct_names(header)
    lists = [label for label, column in zip(names, columns, strict=True) if column.dtype.is_nested()]
    if lists:
        notes.append(f"Kept the lists in {listed(map(quoted, lists))} as text.")
    cells = pl.DataFrame([_single(x).alias(label) for label, x in zip(names, columns, strict=True)])
    kinds = declared_kinds(cells) | dict.fromkeys(lists, "text")
    return Contents(pl.DataFrame([simplified(x, name) for x in cells]), notes, header=header, kinds=kinds)


def _leaves(column: pl.Series) -> list[pl.Series]:
    if column.dtype != pl.Struct:
        return [column]
    return [leaf for x in column.struct.unnest() for leaf in _leaves(x.alias(f"{column.name}.{x.name}"))]


def _single(column: pl.Series) -> pl.Series:
    if isinstance(column.dtype, pl.Decimal) and not column.dtype.scale:  # a database's long ids
        return column.cast(pl.String)
    if not column.dtype.is_nested():
        return column
    spelled = [x if x is None else json.dumps(x, default=str, ensure_ascii=False) for x in column.to_list()]
    return pl.Series(spelled, dtype=pl.String)


def _struct(stream: io.BytesIO) -> dict[int, Any]:
    """A record in Thrift's compact protocol. polars does not say how large a file is when unpacked."""
    fields, number = {}, 0
    while head := stream.read(1)[0]:
        number = number + (head >> 4) if head >> 4 else _value(stream, 4)
        fields[number] = head & 15 == 1 if head & 15 < 3 else _value(stream, head & 15)
    return fields


def _value(stream: io.BytesIO, kind: int) -> Any:
    if kind in (4, 5, 6):
        zigzag = _varint(stream)
        return (zigzag >> 1) ^ -(zigzag & 1)
    if kind in (9, 10):
        head = stream.read(1)[0]
        return [_value(stream, head & 15) for _ in range(head >> 4 if head >> 4 < 15 else _varint(stream))]
    if kind == 12:
        return _struct(stream)
    size = _varint(stream) if kind == 8 else {1: 1, 2: 1, 3: 1, 7: 8, 13: 16}[kind]
    if len(content := stream.read(size)) < size:
        raise EOFError
    return content


def _varint(stream: io.BytesIO) -> int:
    value = 0
    for shift in range(0, 70, 7):
        byte = stream.read(1)[0]
        value |= (byte & 127) << shift
        if byte < 128:
            return value
    raise OverflowError
