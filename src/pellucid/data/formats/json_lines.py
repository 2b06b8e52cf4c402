"""JSON Lines, and a JSON list of records."""

import json
import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

import numpy as np
import polars as pl

from pellucid.data import limits
from pellucid.data.contents import Contents
from pellucid.data.formats import mixed
from pellucid.data.names import distinct_names
from pellucid.data.notes import listed, quoted
from pellucid.errors import InputError

_BETWEEN = re.compile(r"[\s,\x1e]*")
_RECORDS_PER_BATCH = 5_000


def read_json(data: bytes, name: str) -> Contents:
    lists: dict[str, None] = {}
    records = _records(data.decode(), name, lists)
    lines: list[int] = []
    parts: dict[str, list[tuple[pl.Series, np.ndarray]]] = {}
    while batch := list(islice(records, _RECORDS_PER_BATCH)):
        keys = dict.fromkeys(chain(parts, *(record for _, record in batch)))
        limits.check_shape(name, len(lines) + len(batch), len(keys))
        for key in keys:
            if key not in parts:
                parts[key] = [mixed.spell([None] * len(lines))]
            try:
                parts[key].append(mixed.spell([record.get(key) for _, record in batch]))
            except UnicodeError:
                raise InputError(
                    f"{name}: {key!a} holds half of an escaped character. Export it again."
                ) from None
        lines += [line for line, _ in batch]
    names, notes = distinct_names(list(parts))
    columns = [
        mixed.settle(
            pl.concat([x for x, _ in part], rechunk=True), np.concatenate([x for _, x in part])
        ).alias(label)
        for label, part in zip(names, parts.values(), strict=True)
    ]
    texts = [label for label, key in zip(names, parts, strict=True) if key in lists]
    if texts and len(lines) == 1:
        raise InputError(f"{name} is one JSON object, not rows. Save it with one object for each row.")
    if texts:
        notes.append(f"Kept the lists in {listed(map(quoted, texts))} as text.")
    places = np.array(lines) if len(set(lines)) == len(lines) else None
    return Contents(pl.DataFrame(columns), notes, places, tuple(parts), kinds=dict.fromkeys(texts, "text"))


def _records(text: str, name: str, lists: dict[str, None]) -> Iterator[tuple[int, dict[str, Any]]]:
    decode = json.JSONDecoder(object_pairs_hook=_distinct).raw_decode
    start, end = _skip(text, 0), len(text.rstrip())
    if text[start] == "[":
        if text[end - 1] != "]":
            raise InputError(f"{name} is incomplete: its JSON list is never closed. Fetch it again.")
        start, end = start + 1, end - 1
    line, counted_to = 1, 0
    while (start := _skip(text, start)) < end:
        line, counted_to = line + text.count("\n", counted_to, start), start
        try:
            record, start = decode(text, start)
            if not isinstance(record, dict):
                raise ValueError("it is not an object in braces")
            if not {dict, list}.isdisjoint(map(type, record.values())):
                record = _distinct(list(_flat(record, "", lists)))
        except (ValueError, RecursionError) as error:
            reason = getattr(error, "msg", error)
            raise InputError(
                f"{name}, line {line}: not a JSON record ({reason}). Correct or remove it."
            ) from None
        yield line, record


def _skip(text: str, start: int) -> int:
    match = _BETWEEN.match(text, start)
    return match.end() if match else start


def _distinct(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    record = dict(pairs)
    if len(record) < len(pairs):
        raise ValueError("a name occurs twice")
    return record


def _flat(record: dict[str, Any], prefix: str, lists: dict[str, None]) -> Iterator[tuple[str, Any]]:
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _flat(value, f"{prefix}{key}.", lists)
        elif isinstance(value, list):
            lists[prefix + key] = None
            yield prefix + key, json.dumps(value, ensure_ascii=False)
        else:
            yield prefix + key, value
