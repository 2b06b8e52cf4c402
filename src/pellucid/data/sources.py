"""A path or standard input to bytes, unpacked."""

import gzip
import io
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, cast
lazy from zipfile import ZipFile

from pellucid.data import limits
from pellucid.data.damage import reporting_damage
from pellucid.errors import InputError

_GZIP, _ZIP = b"\x1f\x8b", b"PK\x03\x04"
_BLOCK = 1 << 22
_UNPACKED_ON_TRUST = 1 << 27


def source_name(source: str | Path) -> str:
    return "standard input" if source == "-" else Path(source).name or str(source)


def read_bytes(source: str | Path) -> bytes:
    name = source_name(source)
    with _opened(source) as stream:
        size = 0 if source == "-" else Path(source).expanduser().stat().st_size  # 0 for any pipe
        limits.check_bytes(name, size)
        return stream.read() if size else joined(iter(partial(stream.read, _BLOCK), b""), name)


def joined(blocks: Iterable[bytes], name: str) -> bytes:
    content = io.BytesIO()
    for block in blocks:
        content.write(block)
        limits.check_bytes(name, content.tell())
    return content.getvalue()


def unpack(data: bytes, name: str) -> bytes:
    """The content of a gzip file, or of a zip archive of one table. A workbook stays as it is."""
    if data.startswith(_GZIP):
        data = _gunzip(data, name)
    return _unzip(data, name) if data.startswith(_ZIP) else data


def read_blocks(source: str | Path, size: int) -> Iterator[bytes]:
    """A file of any length, out of its gzip, in blocks that end with a line where they can."""
    with _opened(source) as stream:
        if not stream.peek().startswith(_GZIP):
            yield from _blocks(stream, size)
            return
        with reporting_damage(source_name(source), "gzip file"), gzip.open(stream) as content:
            yield from _blocks(content, size)


def _blocks(stream: io.BufferedIOBase, size: int) -> Iterator[bytes]:
    while block := stream.read(size):
        yield block + stream.readline(size)


@contextmanager
def _opened(source: str | Path) -> Iterator[io.BufferedReader[Any]]:
    try:
        if source == "-":
            stream = io.BufferedReader(cast(io.RawIOBase, sys.stdin.buffer))  # its stand-ins cannot peek
            try:
                yield stream
            finally:
                stream.detach()
        elif (path := Path(source).expanduser()).is_dir():
            raise InputError(f"{source} is a folder. Name a table in it.")
        else:
            with path.open("rb") as file:
                yield file
    except OSError as error:
        raise InputError(f"Cannot read {source}: {error.strerror}. Check the name and the folder.") from None


def _gunzip(data: bytes, name: str) -> bytes:
    with reporting_damage(name, "gzip file"), gzip.open(io.BytesIO(data)) as stream:
        content = stream.read(min(_UNPACKED_ON_TRUST, limits.MAX_BYTES))
        if not stream.peek(1):
            return content
        size = stream.seek(limits.MAX_BYTES + 1)  # measures it without taking the memory
        limits.check_bytes(name, size)
        stream.seek(0)
        return stream.read(size)


def _unzip(data: bytes, name: str) -> bytes:
    """A workbook is a zip archive too. zipfile unpacks no more than the directory declares."""
    with reporting_damage(name, "workbook or zip archive"), ZipFile(io.BytesIO(data)) as archive:
        members = archive.infolist()
        limits.check_bytes(name, sum(member.file_size for member in members))
        if any(x.filename.startswith("xl/") or x.filename == "content.xml" for x in members):
            return data
        files = [x for x in members if not x.is_dir() and not x.filename.startswith("__MACOSX/")]
        if len(files) != 1 or files[0].flag_bits & 1:
            raise InputError(
                f"{name} is a locked archive, or one of several files. Unpack it and name the table."
            )
        with archive.open(files[0]) as stream:
            content = stream.read(files[0].file_size)
        return _unzip(content, name) if content.startswith(_ZIP) else content
