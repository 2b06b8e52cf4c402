"""Bytes to text. The readers take it as UTF-8, which is what polars reads."""

import codecs
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise

lazy import chardet

from pellucid.errors import InputError

_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# East Asian code pages are not offered: a lone Western accent is often mistaken for them.
_WINDOWS = ("cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256")
_SET_IT = "set the encoding (--encoding)"


def to_utf8(blocks: Iterable[bytes], name: str, encoding: str | None, notes: list[str]) -> Iterator[bytes]:
    """A whole file is one block. Of several, the first that is not ASCII settles the encoding."""
    decoder, line = None, 1
    for block, following in pairwise(chain(blocks, [b""])):
        try:
            if decoder is None:
                used = encoding or _detected(block, name, notes)
                decoder = codecs.getincrementaldecoder(used)() if encoding or used != "ascii" else None
            text = decoder.decode(block, not following).encode() if decoder else block
        except LookupError:
            raise InputError(f"{name}: {used} is unknown; {_SET_IT} to utf-8, cp1252 or the like.") from None
        except UnicodeError as error:
            line += block[: getattr(error, "start", 0)].decode(used, "replace").count("\n")
            raise InputError(f"{name}, line {line}: the text is not valid {used}; {_SET_IT}.") from None
        yield text.removeprefix(codecs.BOM_UTF8)
        line += text.count(b"\n") if following else 0


def _detected(data: bytes, name: str, notes: list[str]) -> str:
    found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_UNICODE + _WINDOWS)
    encoding = found["encoding"]
    if encoding is None:
        raise InputError(
            f"{name} is not a table that pellucid reads: it looks like {found['mime_type']}. "
            f"Save the table as CSV, or if it is text, {_SET_IT}."
        )
    if encoding.lower() not in ("ascii", "utf-8", "utf-8-sig"):
        notes.append(f"Read the text as {encoding}. If letters look wrong, {_SET_IT}.")
    return encoding
