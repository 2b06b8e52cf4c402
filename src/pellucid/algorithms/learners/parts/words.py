"""Texts to words: runs of two or more letters, digits or underscores, in lower case.

That is the usual `\\b\\w\\w+\\b`, except that accents are composed and combining marks stay in their word.
"""

import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from pellucid.algorithms.machinery.kernels import kernel

_GAP, _LETTER, _MARK = 0, 1, 2  # a mark continues a word but never starts one


class Words(NamedTuple):
    vocabulary: tuple[str, ...]  # in order of first appearance
    tokens: np.ndarray  # every word of every text, as a place in the vocabulary
    starts: np.ndarray  # a text's tokens are starts[text] up to starts[text + 1]


def _kind(code: int) -> int:
    character = chr(code)
    if character.isalnum() or character == "_":
        return _LETTER
    return (
        _MARK if unicodedata.category(character) in ("Mn", "Mc") and code != 0xFE0F else _GAP
    )  # emoji style


_ASCII = np.array([_kind(code) for code in range(128)], np.uint8)


def split(texts: Iterable[str]) -> Words:
    lowered = [unicodedata.normalize("NFC", text.lower()) for text in texts]
    joined = " ".join([*lowered, ""])
    ends = np.cumsum(np.fromiter(map(len, lowered), np.int64, len(lowered)) + 1)
    characters = np.frombuffer(joined.encode("utf-32-le", "surrogatepass"), np.uint32)
    others = np.unique(characters[characters > 127])
    kinds = np.zeros(others.max(initial=127) + 1, np.uint8)
    kinds[:128], kinds[others] = _ASCII, [_kind(code) for code in others.tolist()]
    room = len(characters) // 3 + 1
    table = np.zeros(1 << (room * 3 // 2).bit_length(), np.int32)
    tokens, spans = np.empty(room, np.int32), np.empty((room, 2), np.int64)
    starts = np.zeros(len(lowered) + 1, np.int64)
    found = _scan(characters, kinds, ends, table, tokens, starts, spans)
    vocabulary = [joined[start:stop] for start, stop in zip(*spans[:found].T.tolist(), strict=True)]
    return Words(tuple(vocabulary), tokens[: starts[-1]], starts)


@kernel
def _scan(
    characters: np.ndarray,
    kinds: np.ndarray,
    ends: np.ndarray,
    table: np.ndarray,
    tokens: np.ndarray,
    starts: np.ndarray,
    spans: np.ndarray,
) -> int:
    """Fill `tokens` and `starts`, and `spans` with each word's first place. Returns the number of words.

    `table` is an open hash table of word numbers, from 1. Every text ends in a gap.
    """
    place = count = found = 0
    for text in range(len(ends)):
        while place < ends[text]:
            start, digest = place, 0
            if kinds[characters[place]] == _LETTER:
                while kinds[characters[place]] != _GAP:
                    digest = (digest + characters[place]) * 0x2545F4914F6CDD1D
                    place += 1
            if place - start > 1:
                slot = (digest >> 32) & (len(table) - 1)
                while table[slot]:
                    known, same = spans[table[slot] - 1, 0], 0
                    if spans[table[slot] - 1, 1] - known == place - start:
                        while same < place - start and characters[known + same] == characters[start + same]:
                            same += 1
                    if same == place - start:
                        break
                    slot = (slot + 1) & (len(table) - 1)
                if not table[slot]:
                    spans[found, 0], spans[found, 1] = start, place
                    found += 1
                    table[slot] = found
                tokens[count] = table[slot] - 1
                count += 1
            place += 1
        starts[text + 1] = count
    return found
