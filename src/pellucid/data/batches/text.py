"""Delimited text in batches. Each is read below the file's first lines, so that it is laid out as they were."""

import codecs
import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, pairwise

import polars as pl

from pellucid.data import limits, sources
from pellucid.data.formats.contents import Contents
from pellucid.data.grids.delimiters import sniff
from pellucid.data.grids.layout import find_body
from pellucid.data.grids.splitting import split, without_lone_returns
from pellucid.data.options import ReadOptions
from pellucid.errors import InputError

HEAD_ROWS = 50
LONGEST_RECORD = 64 * limits.MAX_CELL_LENGTH


def text_batches(blocks: Iterable[bytes], name: str, options: ReadOptions) -> Iterator[tuple[int, Contents]]:
    """Each batch, after the number of rows before it."""
    notes: list[str] = []
    texts = _utf8(blocks, name, options.encoding, notes)
    start = next(texts)
    delimiter = options.delimiter or sniff(without_lone_returns(start))[0]
    pieces = _whole_records(chain([start], texts), delimiter, name)
    first = next(pieces)
    grid = split(first, name, options.delimiter)
    model = find_body(grid, name, options.header)
    notes += grid.notes
    starts, lines = (
        model.lines[: HEAD_ROWS + 1] - 1,
        first.split(b"\n", int(model.lines[: HEAD_ROWS + 1][-1])),
    )
    head_lines = int(starts[-1])
    head = b"".join(line + b"\n" for line in lines[:head_lines])
    # A row of data closes every batch but the last, so that none of its own is taken for a footer.
    closer = b"".join(line + b"\n" for line in lines[starts[0] : starts[:2][-1]])
    rows = shift = 0
    for text, following in pairwise(chain([first[len(head) :]], pieces, [None])):
        assert text is not None
        end = head_lines + text.count(b"\n")
        renumbered = partial(_renumbered, head_lines=head_lines, shift=shift)
        try:
            grid = split(head + text + (b"" if following is None else closer), name, delimiter)
            body = find_body(grid, name, model.header is not None)
        except InputError as error:
            raise InputError(renumbered(str(error))) from None
        if extra := set(body.cells.columns) - set(model.cells.columns):
            raise InputError(
                f"{name}: the unnamed column {min(extra)} is empty at first, and filled after line "
                f"{head_lines + shift}. Name it in the header."
            )
        own = (body.lines > (head_lines if rows else 0)) & ((body.lines <= end) | (following is None))
        absent = [pl.lit(None, pl.String).alias(x) for x in model.cells.columns if x not in body.cells]
        cells = body.cells.filter(own).with_columns(absent).select(model.cells.columns)
        said = [
            *notes,
            *model.notes[:1] * (model.header is None),
            *map(renumbered, (*grid.notes, *body.notes)),
        ]
        if cells.height:
            yield rows, Contents(cells, said, body.lines[own] + shift, model.header, delimiter)
        rows, shift = rows + cells.height, shift + end - head_lines


def _renumbered(message: str, head_lines: int, shift: int) -> str:
    def moved(number: re.Match[str]) -> str:
        return str(int(number[0]) + shift * (int(number[0]) > head_lines))

    return re.sub(r"\blines? \d+(?:, \d+)*", lambda lines: re.sub(r"\d+", moved, lines[0]), message)


def _utf8(blocks: Iterable[bytes], name: str, encoding: str | None, notes: list[str]) -> Iterator[bytes]:
    """The first block that is not ASCII settles the encoding."""
    decoder, line = None, 1
    for block in chain(blocks, [b""]):
        if decoder is None and (encoding or not block.isascii() or b"\0" in block):
            whole_lines = block if b"\0" in block else block[: block.rfind(b"\n") + 1]
            sample = block if whole_lines.isascii() else whole_lines
            used = encoding or ("utf-8" if _is_utf8(block) else sources.detect_encoding(sample))
            if used is None:
                raise InputError(f"{name} does not look like text. Save it as CSV, or give --encoding.")
            try:
                decoder = codecs.getincrementaldecoder(used)()
            except LookupError:
                raise InputError(f"{name}: --encoding {used} is unknown. Try utf-8 or cp1252.") from None
            if encoding is None and used != "utf-8":
                notes.append(f"Read the text as {used}. If letters look wrong, give --encoding.")
        try:
            text = decoder.decode(block, not block).encode() if decoder else block
        except UnicodeError as error:
            line += block.count(b"\n", 0, getattr(error, "start", 0))
            raise InputError(
                f"{name}, line {line}: the text is not valid {used}. Give its --encoding, such as cp1252."
            ) from None
        yield text.removeprefix(codecs.BOM_UTF8) if line == 1 else text
        line += text.count(b"\n")


def _is_utf8(block: bytes) -> bool:
    """A block may end within a letter."""
    try:
        return "\0" not in codecs.getincrementaldecoder("utf-8")().decode(block)
    except UnicodeError:
        return False


def _whole_records(texts: Iterable[bytes], delimiter: str, name: str) -> Iterator[bytes]:
    """Pieces that end where a record does. The last two are joined, which keeps a footer together."""
    mark = re.escape(delimiter.encode())
    cell = rb'(?: *"(?:[^"]++|"")*+"|(?! *"))[^\r\n' + mark + rb"]*+"
    records = re.compile(rb"(?:%s(?:%s%s)*+(?:\r*\n|\r++(?=[^\n])))*+" % (cell, mark, cell))
    ready: list[bytes] = []
    rest = b""
    for text in texts:
        rest += text
        end = max(rest.rfind(b"\n"), rest.rstrip(b"\r").rfind(b"\r")) + 1
        if b'"' in rest and (found := records.match(rest)) and end - found.end() <= limits.MAX_CELL_LENGTH:
            end = found.end()  # further back than that, the open quotation mark is a stray one
        if end:
            ready.append(without_lone_returns(rest[:end]))
            rest = rest[end:]
        elif len(rest) > LONGEST_RECORD:
            raise InputError(f"{name} has a line longer than {LONGEST_RECORD:,} bytes. Check its line ends.")
        if len(ready) > 2:
            yield ready.pop(0)
    yield b"".join(ready) + without_lone_returns(rest)
