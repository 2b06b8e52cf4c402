"""Weka's attribute-relation file format."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np
import polars as pl

from pellucid.data import limits
from pellucid.data.contents import Contents
from pellucid.data.formats.arff_dates import read_java_dates
from pellucid.data.formats.mixed import CELLS_PER_BATCH, NUMBER, settle
from pellucid.data.names import distinct_names
from pellucid.data.notes import listed, quoted
from pellucid.errors import InputError

_TOKEN = re.compile(r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|%.*|[{},]|[^\s{},%]+""")
_NOT_PLAIN = re.compile(r"""['"{%\s]|,,""")
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|[0-3][0-7]{2}|.)")
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t"}
_KINDS = {"numeric": "number", "real": "number", "integer": "number", "date": "date", "{": "category"}
_KINDS |= {"string": "string", "relational": "text"}


@dataclass(frozen=True)
class _Attribute:
    name: str
    kind: str
    details: list[str]  # a nominal attribute's values, or a date's pattern

    @property
    def zero(self) -> str | None:
        """What a sparse row leaves out."""
        return self.details[0] if self.kind == "category" and self.details else {"number": "0"}.get(self.kind)


def read_arff(data: bytes, name: str) -> Contents:
    return _Reader(data, name).contents()


class _Reader:
    def __init__(self, data: bytes, name: str) -> None:
        self.name, self.line, self.weighted = name, 0, False
        self.texts = self._texts(data)
        self.lines: list[int] = []
        self.attributes = self._attributes()
        self.zeros = [attribute.zero for attribute in self.attributes]

    def _texts(self, data: bytes) -> Iterator[str]:
        for line, text in enumerate(io.TextIOWrapper(io.BytesIO(data), "utf-8"), 1):
            self.line = line
            if (text := text.strip()) and not text.startswith("%"):
                yield text

    def _fault(self, problem: str, line: int | None = None) -> InputError:
        return InputError(
            f"{self.name}, line {line or self.line}: {problem}. Correct that line of the ARFF file."
        )

    def _tokens(self, text: str) -> list[str]:
        tokens = [token for token in _TOKEN.findall(text) if token[0] != "%"]
        if any(x[0] in "'\"" and (len(x) < 2 or x[-1] != x[0]) for x in tokens):
            raise self._fault("a quotation mark is not closed")
        return tokens

    def _attributes(self) -> list[_Attribute]:
        attributes: list[_Attribute] = []
        depth = 0
        for text in self.texts:
            keyword, *rest = self._tokens(text)
            keyword = keyword.lower()
            if keyword == "@data" and attributes:
                return attributes
            if keyword == "@attribute":
                while rest[1:2] == ["{"] and "}" not in rest and (more := next(self.texts, None)):
                    rest += self._tokens(more)
                kind = _KINDS.get(rest[1].lower()) if len(rest) > 1 else None
                if kind is None:
                    raise self._fault("an attribute must be numeric, string, date, relational or a {list}")
                if not depth:
                    details = [_unquoted(x) for x in rest[2:] if x not in (",", "}")]
                    attributes.append(_Attribute(_unquoted(rest[0]), kind, details))
                    limits.check_shape(self.name, 0, len(attributes))
                depth += kind == "text"
            elif keyword == "@end" and depth:
                depth -= 1
            elif keyword != "@relation":
                raise self._fault(f"{quoted(text)} stands where an @attribute or @data belongs")
        raise self._fault("the file ends before @data")

    def _row(self, text: str) -> list[str | None]:
        self.lines.append(self.line)
        if _NOT_PLAIN.search(text):
            tokens = self._tokens(text)
            if len(tokens) > 3 and tokens[-3] == "{" and tokens[-1] == "}":
                tokens, self.weighted = tokens[:-3], True
            tokens = [token for token in tokens if token != ","]
            if tokens[:1] == ["{"]:
                return self._sparse_row(tokens)
        else:
            tokens = text.removesuffix(",").split(",")
        if len(tokens) != len(self.attributes):
            raise self._fault(
                f"{len(tokens)} values for {len(self.attributes)} attributes; "
                "a missing value is ?, and one with a space or comma needs quotation marks"
            )
        return [None if token == "?" else _unquoted(token) for token in tokens]

    def _sparse_row(self, tokens: list[str]) -> list[str | None]:
        if tokens[-1] != "}" or len(tokens) % 2:
            raise self._fault("a sparse row must be pairs of an index and a value, in braces")
        row, previous = self.zeros.copy(), -1
        for index, token in zip(tokens[1:-1:2], tokens[2:-1:2], strict=True):
            if not (index.isdecimal() and len(index) < 10 and previous < int(index) < len(row)):
                raise self._fault(f"{quoted(index)} is not a rising index from 0 to {len(row) - 1}")
            previous = int(index)
            row[previous] = None if token == "?" else _unquoted(token)
        return row

    def contents(self) -> Contents:
        header = tuple(attribute.name for attribute in self.attributes)
        names, notes = distinct_names(header)
        batches = [pl.Series(dtype=pl.String)]
        while rows := [self._row(text) for text in islice(self.texts, CELLS_PER_BATCH // len(names) + 1)]:
            limits.check_shape(self.name, len(self.lines), len(names))
            batches.append(pl.Series([cell for row in rows for cell in row], dtype=pl.String))
        flat = pl.concat(batches)
        cells = pl.DataFrame(
            [
                self._checked(flat.gather_every(len(names), i), x).alias(names[i])
                for i, x in enumerate(self.attributes)
            ]
        )
        kinds = {
            x: y.kind for x, y in zip(names, self.attributes, strict=True) if y.kind in ("category", "text")
        }
        if nested := [quoted(label) for label, kind in kinds.items() if kind == "text"]:
            notes.append(f"Kept the relational attributes as text: {listed(nested)}.")
        if self.weighted:
            notes.append("The rows' weights are not used.")
        target = next((label for label in reversed(names) if label.lower() == "class"), names[-1])
        return Contents(cells, notes, np.array(self.lines), header, ",", target=target, kinds=kinds)

    def _checked(self, cells: pl.Series, attribute: _Attribute) -> pl.Series:
        if attribute.kind == "number":
            wrong, wanted = cells.cast(pl.Float64, strict=False).is_null(), "a number"
        elif attribute.kind == "category":
            wrong, wanted = ~cells.is_in(attribute.details), "one of the declared values"
        elif attribute.kind == "date":
            pattern = " ".join(attribute.details) or "yyyy-MM-dd'T'HH:mm:ss"
            moments = read_java_dates(cells, pattern)
            wrong, wanted = moments.is_null(), f"a date like {pattern}"
        else:
            return cells
        if len(rows := (wrong & cells.is_not_null()).arg_true()):
            problem = f"{quoted(cells[rows[0]])} is not {wanted}, as {quoted(attribute.name)} needs"
            raise self._fault(problem, self.lines[rows[0]])
        if attribute.kind == "number":
            return settle(cells, np.array([NUMBER]))
        return moments if attribute.kind == "date" else cells


def _unquoted(token: str) -> str:
    if token[:1] not in ("'", '"'):
        return token
    text = _ESCAPE.sub(_unescaped, token[1:-1])
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _unescaped(match: re.Match[str]) -> str:
    code = match[1]
    if len(code) == 1:
        return _ESCAPED.get(code, code)
    return chr(int(code[1:], 16) if code[0] == "u" else int(code, 8))
