"""Which character separates the cells."""

import re
from collections import Counter

# Commas come last: they also occur inside numbers and sentences, so they lose a tie.
_CANDIDATES = "\t;|,"
_QUOTED = re.compile(r'(?:^|(?<=[\t;|, ]))"(?:[^"]|"")*+"(?=[\t;|, \r\n]|$)', re.MULTILINE)
_DECLARED = re.compile(r'"?sep=(.)"?\s*$', re.IGNORECASE)
_ONE_NUMBER = re.compile(r"\s*[-+]?[\d.]+(,\d+)*\s*")
_NUMBER_OR_QUOTED = re.compile(r'"|[-+]?[\d.,]+(e[-+]?\d+)?')
_SAMPLE_LINES = 200


def sniff(text: bytes) -> tuple[str, int]:
    """The delimiter that gives the most lines the same number of cells, and that number."""
    lines = _sample(text)
    if not lines:
        return ",", 1
    if declared := _DECLARED.match(lines[0]):
        return declared[1], usual_width(text, declared[1])
    best, width, agreement = ",", 1, 0.0
    for candidate in _CANDIDATES:
        counts = [line.count(candidate) for line in lines]
        count, agreeing = _commonest(counts)
        # Half credit for ragged lines, so that a file whose rows stop early is still split.
        score = agreeing + (sum(map(bool, counts)) - agreeing) / 2
        if 2 * sum(map(bool, counts)) >= len(lines) and score > agreement:
            best, width, agreement = candidate, count + 1, score
    if best == "," and width > 1 and _one_column_of_numbers(lines):
        return ";", 1
    if width == 1 and _aligned_by_spaces(lines):
        return " ", len(lines[-1].split())
    return best, width


def usual_width(text: bytes, delimiter: str) -> int:
    lines = _sample(text)
    return 1 + _commonest([len(x.split()) - 1 if delimiter == " " else x.count(delimiter) for x in lines])[0]


def _sample(text: bytes) -> list[str]:
    """The first lines that hold anything, with each quoted cell reduced to one sign."""
    size = 1 << 16
    while size < min(len(text), 1 << 23) and text.count(b"\n", 0, size) < 10:
        size *= 2
    head = text[:size].decode(errors="ignore")
    lines = (head if _DECLARED.match(head[:40].partition("\n")[0]) else _QUOTED.sub('"', head)).split("\n")
    if size < len(text) and len(lines) > 1:
        lines.pop()
    lines = [line for line in lines if line.strip()]
    return ([line for line in lines if not line.startswith("# ")] or lines)[:_SAMPLE_LINES]


def _commonest(counts: list[int]) -> tuple[int, int]:
    tally = Counter(count for count in counts if count)
    return max(tally.items(), key=lambda entry: (entry[1], entry[0]), default=(0, 0))


def _one_column_of_numbers(lines: list[str]) -> bool:
    return "," not in lines[0] and all(_ONE_NUMBER.fullmatch(line) for line in lines[1:])


def _aligned_by_spaces(lines: list[str]) -> bool:
    """Spaces also part the words of a single column, so they count only between numbers or quotes."""
    rows = [line.split() for line in lines]
    width = len(rows[-1])
    if width < 2 or len(rows[0]) < 2 or sum(len(row) == width for row in rows[1:]) < 0.9 * (len(rows) - 1):
        return False
    return 2 * sum(any(map(_NUMBER_OR_QUOTED.fullmatch, row)) for row in rows) >= len(rows)
