"""A path or standard input to bytes, and bytes to text."""

import gzip
import io
import sys
import zlib
from pathlib import Path
from typing import IO

from pellucid.data import limits
from pellucid.errors import InputError

_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# East Asian code pages are not offered: a lone Western accent is often mistaken for them.
_WINDOWS = ("cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256")
_OTHER_FORMATS = {
    b"PK\x03\x04": "a workbook or a zip archive",
    b"\xd0\xcf\x11\xe0": "an Excel workbook",
    b"PAR1\x15": "a Parquet file",
    b"%PDF-": "a PDF file",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"$FL2": "an SPSS file",
    b"<stata_dta>": "a Stata file",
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
            return stream.read() if path.is_file() else _drain(stream, name)
    except OSError as error:
        raise InputError(f"Cannot read {source}: {error.strerror}. Check the name and the folder.") from None


def unpack(data: bytes, name: str) -> bytes:
    if not data.startswith(b"\x1f\x8b"):
        return data
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(data)) as stream:
            return _drain(stream, name)
    except (OSError, EOFError, zlib.error):
        raise InputError(f"{name} is a damaged or incomplete gzip file. Fetch or pack it again.") from None


def to_utf8(data: bytes, name: str, encoding: str | None) -> tuple[bytes, list[str]]:
    """The text as UTF-8 without a byte-order mark, and a note if its encoding was a guess."""
    for start, what in _OTHER_FORMATS.items():
        if data.startswith(start):
            raise InputError(f"{name} is {what}, not delimited text. Save the table as CSV.")
    used = encoding or _detect(data)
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


def _detect(data: bytes) -> str | None:
    import chardet

    return chardet.detect(data, max_bytes=max(len(data), 1), include_encodings=_UNICODE + _WINDOWS)[
        "encoding"
    ]


def _drain(stream: IO[bytes] | gzip.GzipFile, name: str) -> bytes:
    content = io.BytesIO()
    while block := stream.read(1 << 22):
        content.write(block)
        limits.check_bytes(name, content.tell())
    return content.getvalue()
