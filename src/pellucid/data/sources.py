"""A path or standard input to bytes, and bytes to text."""

import gzip
import io
import re
import sys
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO
lazy from zipfile import ZipFile

lazy import chardet

from pellucid.data import limits
from pellucid.data.formats.contents import reporting_damage
from pellucid.errors import InputError

_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# East Asian code pages are not offered: a lone Western accent is often mistaken for them.
_WINDOWS = ("cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256")
_BEST_PACKING = 1032  # deflate cannot shrink anything further
_UNPACKED_ON_TRUST = 1 << 27
_PRINTABLE, _LOOKED_AT = bytes([9, 10, 13, *range(32, 127)]), 1 << 22
_OTHER_FORMATS = {
    b"%PDF-": "a PDF file",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"BZh91AY": "a bzip2 archive",
    b"\xfd7zXZ": "an xz archive",
    b"\x28\xb5\x2f\xfd": "a Zstandard archive",
    b"SQLite format 3": "an SQLite database",
    b"ARROW1\0": "an Arrow file",
    b"RDX3\n": "an R workspace",
    b"X\n\0\0\0": "an R object",
}


def source_name(source: str | Path) -> str:
    return "standard input" if source == "-" else Path(source).name or str(source)


def read_bytes(source: str | Path) -> bytes:
    name = source_name(source)
    if source == "-":
        return _drain(sys.stdin.buffer, name)
    try:
        path = Path(source).expanduser()
        if path.is_dir():
            raise InputError(f"{source} is a folder. Name a table in it.")
        limits.check_bytes(name, path.stat().st_size)
        with path.open("rb") as stream:
            return _drain(stream, name)
    except OSError as error:
        raise InputError(f"Cannot read {source}: {error.strerror}. Check the name and the folder.") from None


def unpack(data: bytes, name: str) -> bytes:
    """The content of a gzip file, or of a zip archive of one table. A workbook stays as it is."""
    if data.startswith(b"\x1f\x8b"):
        data = _gunzip(data, name)
    return _unzip(data, name) if data.startswith(b"PK\x03\x04") else data


def _gunzip(data: bytes, name: str) -> bytes:
    if limits.MAX_BYTES < int.from_bytes(data[-4:], "little") <= _BEST_PACKING * len(data):
        raise InputError(
            f"{name} is incomplete, or unpacks to more than the limit of {limits.MAX_BYTES:,} bytes. "
            "Fetch it again, or save a part of it."
        )
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(data)) as stream:
            content = io.BytesIO()
            for block in _blocks(stream, name):
                if stream.tell() <= _UNPACKED_ON_TRUST:  # beyond that, measure before taking the memory
                    content.write(block)
            if stream.tell() == content.tell():
                return content.getvalue()
            stream.seek(0)
            return _drain(stream, name)
    except OSError, EOFError, zlib.error:
        raise InputError(f"{name} is a damaged or incomplete gzip file. Fetch or pack it again.") from None


def _unzip(data: bytes, name: str) -> bytes:
    with reporting_damage(name, "workbook or zip archive"), ZipFile(io.BytesIO(data)) as archive:
        limits.check_bytes(name, sum(member.file_size for member in archive.infolist()))
        if any(x.startswith("xl/") or x == "content.xml" for x in archive.namelist()):
            return data
        files = [x for x in archive.infolist() if not x.is_dir() and not x.filename.startswith("__MACOSX/")]
        if len(files) != 1 or files[0].flag_bits & 1:
            raise InputError(
                f"{name} is a locked archive, or one of several files. Unpack it and name the table."
            )
        with archive.open(files[0]) as stream:
            content = _drain(stream, name)
        if content.startswith(b"PK\x03\x04"):
            limits.check_bytes(
                name, sum(member.file_size for member in ZipFile(io.BytesIO(content)).infolist())
            )
        return content


def to_utf8(data: bytes, name: str, encoding: str | None) -> tuple[bytes, list[str]]:
    """The text as UTF-8 without a byte-order mark, and a note if its encoding was a guess."""
    for start, what in _OTHER_FORMATS.items():
        if data.startswith(start):
            raise InputError(f"{name} is {what}, not a table that pellucid reads. Save the table as CSV.")
    used = encoding or detect_encoding(data)
    if used is None:
        raise InputError(f"{name} does not look like text. Save the table as CSV, or give --encoding.")
    try:
        text = data if used == "ascii" and data.isascii() else data.decode(used).encode()
    except LookupError:
        raise InputError(f"{name}: --encoding {used} is unknown. Try utf-8, cp1252 or utf-16.") from None
    except UnicodeError as error:
        line = data[: getattr(error, "start", 0)].decode(used, "replace").count("\n") + 1
        raise InputError(
            f"{name}, line {line}: the text is not valid {used}. Give its --encoding, such as cp1252."
        ) from None
    notes = []
    if encoding is None and used.lower() not in ("ascii", "utf-8", "utf-8-sig"):
        notes.append(f"Read the text as {used}. If letters look wrong, give --encoding.")
    return text.removeprefix(b"\xef\xbb\xbf"), notes


def detect_encoding(data: bytes) -> str | None:
    if data.isascii() and not data[:_LOOKED_AT].translate(None, _PRINTABLE):
        return "ascii"
    return chardet.detect(data, max_bytes=max(len(data), 1), include_encodings=_UNICODE + _WINDOWS)[
        "encoding"
    ]


def _drain(stream: IO[bytes] | gzip.GzipFile, name: str) -> bytes:
    content = io.BytesIO()
    content.writelines(_blocks(stream, name))
    return content.getvalue()


def _blocks(stream: IO[bytes] | gzip.GzipFile, name: str) -> Iterator[bytes]:
    """The stream in pieces, up to the first that crosses a limit."""
    size = lines = 0
    while block := stream.read(1 << 22):
        if not size:
            plain = b"\0" not in block and not re.match(rb"(\xef\xbb\xbf)?\s*[\[{]", block)
            first_line = block.partition(b"\n")[0].partition(b"\r")[0]
            if plain:
                limits.check_shape(name, 0, max(map(first_line.count, b",;\t|")) + 1)
        size, lines = size + len(block), lines + block.count(b"\n")
        limits.check_bytes(name, size)
        if plain:
            limits.check_shape(name, lines - 1, 1)
        yield block
