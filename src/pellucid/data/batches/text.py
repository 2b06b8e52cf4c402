"""Delimited text in batches. Each is read below the file's first lines, so that it is laid out as they were."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, pairwise

import numpy as np
import polars as pl

from pellucid.data import limits
from pellucid.data.contents import Contents
from pellucid.data.decoding import to_utf8
from pellucid.data.grids.delimiters import sniff
from pellucid.data.grids.layout import NO_HEADER, find_body
from pellucid.data.grids.splitting import split, without_lone_returns
from pellucid.data.options import ReadOptions
from pellucid.errors import InputError

HEAD_ROWS = 50
LONGEST_RECORD = 64 * limits.MAX_CELL_LENGTH


def text_batches(blocks: Iterable[bytes], name: str, options: ReadOptions) -> Iterator[Contents]:
    notes: list[str] = []
    texts = to_utf8(blocks, name, options.encoding, notes)
    start = next(texts)
    delimiter = options.delimiter or sniff(without_lone_returns(start))[0]
    pieces = _whole_records(chain([start], texts), delimiter, name)
    first = next(pieces)
    grid = split(first, name, options.delimiter)
    model = find_body(grid, name, options.header)
    names, starts = model.cells.columns, np.asarray(model.lines)[: HEAD_ROWS + 1] - 1
    head_lines = int(starts[-1])
    lines = [line + b"\n" for line in first.split(b"\n", head_lines)[:-1]]
    head = b"".join(lines)
    # A row of data closes every batch but the last, so that none of its own is taken for a footer.
    closer = b"".join(lines[starts[0] : starts[:2][-1]])
    notes += [*grid.notes, *(note for note in model.notes if NO_HEADER in note)]  # no batch says these again
    passed, done = head_lines, 0  # the last lines before this piece, and of the previous batch
    for text, following in pairwise(chain([first[len(head) :]], pieces, [b""])):
        count, gap = text.count(b"\n"), (head_lines, passed - head_lines)
        grid = split(head + text + (closer if following else b""), name, delimiter, gap)
        body = find_body(grid, name, model.header is not None)
        if extra := set(body.cells.columns) - set(names):
            raise InputError(
                f"{name}: the unnamed column {min(extra)} is empty at first, and filled after line "
                f"{passed}. Name it in the header."
            )
        places = np.asarray(body.lines)
        own = (places > done) & ((places <= passed + count) | (not following))
        absent = [pl.lit(None, pl.String).alias(x) for x in names if x not in body.cells]
        cells = body.cells.filter(own).with_columns(absent).select(names)
        if cells.height:
            yield replace(model, cells=cells, notes=notes + body.notes, lines=places[own])
        passed = done = passed + count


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
