"""Writing outputs without harming inputs, earlier outputs or the person who opens them."""

import os
import secrets
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any
lazy from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import numpy as np
import polars as pl

from pellucid.data.names import free_name
from pellucid.data.row_formats import FORMATS, Rows, check_fits_excel
from pellucid.data.table import Table
from pellucid.errors import InputError

Added = Mapping[str, np.ndarray | list[Any]]


def write_atomically(path: str | Path, content: bytes | str) -> None:
    """Write beside the file and then swap, so that an interrupted run leaves the old one whole."""
    with _replacing(path) as stream:
        stream.write(content.encode() if isinstance(content, str) else content)


def write_files(path: str | Path, files: Iterable[tuple[str, bytes]]) -> None:
    """A zip if the name ends so, and otherwise a new folder. It appears whole or not at all."""
    if Path(path).suffix.lower() == ".zip":
        with _replacing(path) as stream:
            pack(stream, files)
        return
    with new_folder(path, "Name a new folder, or a .zip.") as draft:
        for name, content in files:
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            (draft / name).write_bytes(content)


@contextmanager
def new_folder(path: str | Path, remedy: str = "Name a new folder.") -> Iterator[Path]:
    """Yields a draft that takes the name if the block succeeds. Whatever is put beside the draft is removed."""
    target = Path(os.path.realpath(path))
    with _reporting(path):
        if target.exists() and (not target.is_dir() or any(target.iterdir()) or target == Path.cwd()):
            raise InputError(f"Cannot write {path}: it is already in use. {remedy}")
        with TemporaryDirectory(
            prefix=".pellucid-", dir=target.parent, ignore_cleanup_errors=True
        ) as waiting:
            draft = Path(waiting, "draft")
            draft.mkdir()
            yield draft
            if target.exists():
                shutil.copymode(target, draft)
                target.rmdir()
            draft.rename(target)


def pack(stream: IO[bytes], files: Iterable[tuple[str, bytes]]) -> None:
    """A zip with no dates in it, so that the same files give the same bytes."""
    with ZipFile(stream, "w") as archive:
        for name, content in files:
            archive.writestr(ZipInfo(name), content, ZIP_DEFLATED, 1)


@contextmanager
def _reporting(path: str | Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}. Choose another place.") from None


def _is_device(path: str | Path) -> bool:
    return Path(path).exists() and not Path(path).is_file()


@contextmanager
def _replacing(path: str | Path) -> Iterator[IO[bytes]]:
    with _reporting(path):
        if _is_device(path):  # a device or pipe cannot be swapped
            with Path(path).open("wb") as stream:
                yield stream
            return
        target = Path(os.path.realpath(path))
        draft = target.with_name(f".pellucid-{secrets.token_hex(6)}.tmp")
        try:
            with draft.open("xb") as stream:
                if target.exists():
                    shutil.copymode(target, draft)
                yield stream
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
        if not _is_device(output) and not os.access(path.parent, os.W_OK):
            raise InputError(f"Cannot write {output}: the folder {path.parent} is read-only. Name another.")
        written[identity] = output


def _identity(path: Path) -> object:
    try:
        status = path.stat()
    except OSError:
        return os.path.normcase(path)
    return status.st_dev, status.st_ino


def check_rows_output(path: str | Path | None, table: Table | None = None) -> None:
    """Refuse, before any work is done, a format that cannot be written or cannot hold the table."""
    if path is not None and _ending(path) == ".xlsx" and table is not None:
        check_fits_excel(str(path), *table.cells.shape)


def _ending(path: str | Path) -> str:
    name = Path(path).name.lower()
    for ending in FORMATS:
        if name.endswith(ending):
            return ending
    if not Path(path).suffix:
        return ".csv"
    raise InputError(
        f"Cannot write rows to {path}: {Path(path).suffix} is not a format that pellucid writes. "
        f"End the name in one of {', '.join(FORMATS)}."
    )


@contextmanager
def rows_writer(path: str | Path) -> Iterator[Callable[[Table, Added], None]]:
    """Yields `write(table, added)`, to be called for each batch of rows, always with the same columns.

    Batches wait on disk. The file appears, in the format that its name ends in, only if the block succeeds.
    """
    start = FORMATS[_ending(path)]
    with _reporting(path):
        beside = None if _is_device(path) else Path(os.path.realpath(path)).parent
        waiting = TemporaryDirectory(prefix=".pellucid-", dir=beside)
    with waiting as folder, closing(start(str(path), Path(folder))) as sink:

        def write(table: Table, added: Added) -> None:
            with _reporting(path):
                sink.add(with_added(table, added))

        yield write
        with _replacing(path) as stream:
            sink.finish(stream)


def write_rows(path: str | Path, table: Table, added: Added) -> None:
    """Every input row, its cells as they were, followed by the added columns."""
    with rows_writer(path) as write:
        write(table, added)


def with_added(table: Table, added: Added) -> Rows:
    columns = []
    taken = set(table.cells.columns)
    for wanted, values in added.items():
        name = free_name(wanted, taken if wanted not in taken else taken | set(added))
        taken.add(name)
        listed = values.tolist() if isinstance(values, np.ndarray) and values.dtype == object else values
        column = pl.Series(name, listed, strict=False)
        columns.append(column.fill_nan(None) if column.dtype.is_float() else column)
    header = [*(table.header or table.cells.columns), *(column.name for column in columns)]
    return Rows(header, pl.DataFrame([*table.cells.get_columns(), *columns]), table.frame)
