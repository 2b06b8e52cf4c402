"""Writing outputs without harming inputs, earlier outputs or the person who opens them."""

import os
import secrets
import shutil
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from pellucid.data.names import free_name
from pellucid.data.table import Table
from pellucid.errors import InputError

_FORMULA = r"^\s*[=+\-@]|^[\t\r]"
# Signed numbers however spelled, and a sign alone. They have no names or operators to run.
_HARMLESS = (
    r"^\s*(?:[-+]+|[-+](?i:inf)|"
    r"[-+]\p{Sc}? ?[0-9.,][0-9.,'’ \u00a0\u202f]*(?:[eE][-+]?[0-9]+)?\s?[%\p{Sc}]?)\s*$"
)


def write_atomically(path: str | Path, content: bytes | str) -> None:
    """Write beside the file and then swap, so that an interrupted run leaves the old one whole."""
    data = content.encode() if isinstance(content, str) else content
    try:
        if Path(path).exists() and not Path(path).is_file():  # a device or pipe cannot be swapped
            Path(path).write_bytes(data)
        else:
            _swap_in(Path(os.path.realpath(path)), data)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Choose another place.") from None


def _swap_in(target: Path, data: bytes) -> None:
    draft = target.with_name(f".pellucid-{secrets.token_hex(6)}.tmp")
    try:
        with draft.open("xb") as stream:
            stream.write(data)
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def check_outputs(outputs: Iterable[str | Path | None], inputs: Iterable[str | Path | None]) -> None:
    """Refuse, before any work is done, outputs that cannot or must not be written."""
    files = [Path("/dev/stdin" if path == "-" else path) for path in inputs if path is not None]
    read = {_identity(path): path for path in files if os.path.isfile(path)}  # noqa: PTH113
    written: dict[object, str | Path] = {}
    for output in outputs:
        if output is None:
            continue
        path = Path(os.path.realpath(output))
        identity = _identity(path)
        if identity in read:
            raise InputError(
                f"Writing {output} would replace the input {read[identity]}. Choose another name."
            )
        if identity in written:
            raise InputError(f"The outputs {written[identity]} and {output} are one file. Give each its own.")
        if os.path.isdir(path):  # noqa: PTH112 (pathlib raises on a name that is too long)
            raise InputError(f"Cannot write {output}: it is a folder. Name a file in it.")
        if not path.parent.is_dir():
            raise InputError(
                f"Cannot write {output}: the folder {path.parent} does not exist. Create it first."
            )
        written[identity] = output


def _identity(path: Path) -> object:
    try:
        status = path.stat()
    except OSError:
        return os.path.normcase(path)
    return status.st_dev, status.st_ino


def write_rows(path: str | Path, table: Table, added: Mapping[str, np.ndarray | list[Any]]) -> None:
    """Every input row as CSV, its cells as they were, followed by the added columns."""
    columns = table.cells.get_columns()
    taken = set(table.cells.columns)
    for wanted, values in added.items():
        name = free_name(wanted, taken if wanted not in taken else taken | set(added))
        taken.add(name)
        listed = values.tolist() if isinstance(values, np.ndarray) and values.dtype == object else values
        column = pl.Series(name, listed, strict=False)
        columns.append(column.fill_nan(None) if column.dtype.is_float() else column)
    frame = pl.DataFrame(columns)
    header = _defused(
        pl.Series([*(table.header or table.cells.columns), *frame.columns[table.cells.width :]])
    ).to_list()
    strings = [column for column in columns if column.dtype == pl.String]
    if strings:
        rows, cells = frame.height, _defused(pl.concat(strings, rechunk=True))
        safe = {x.name: cells.slice(place * rows, rows).alias(x.name) for place, x in enumerate(strings)}
        frame = pl.DataFrame([safe.get(column.name, column) for column in columns])
    text = ",".join(map(_quoted_if_needed, header)) + "\n" + frame.write_csv(include_header=False)
    # Without a byte-order mark, Excel shows accented letters wrongly.
    write_atomically(path, text if text.isascii() else "\ufeff" + text)


def _defused(cells: pl.Series) -> pl.Series:
    """An apostrophe in front makes a spreadsheet show a cell instead of running it."""
    cell = pl.first()
    runs = cell.str.contains(_FORMULA) & ~cell.str.contains(_HARMLESS)
    return cells.to_frame().select(pl.when(runs).then("'" + cell).when(cell != "").then(cell)).to_series()


def _quoted_if_needed(name: str | None) -> str:
    name = name or ""
    return '"' + name.replace('"', '""') + '"' if set(name) & set(',"\r\n') else name
