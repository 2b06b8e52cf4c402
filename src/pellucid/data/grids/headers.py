"""Whether a row names the columns, judged by the rows under it."""

import re
from collections.abc import Sequence
from itertools import islice, pairwise

from pellucid.data.kinds.missing import is_usual_mark

Row = Sequence[str]

# Numbers, dates and times, however they are spelled.
_VALUE = re.compile(
    r"[-+−(<>≤≥=$€£¥ ]*[.,]?\d[\d.,:/'’ \u00a0\u202f+-]*(e[-+]?\d+|T[\d:.+-]+Z?|[ap]m)?[ %$€£¥)]*|[-+]?inf"
    r"|\d{1,2}[ -][a-z]{3,9}[ -]\d{2,4}|[a-z]{3,9} \d{1,2}, \d{4}",
    re.IGNORECASE,
)


def is_value(cell: str) -> bool:
    return _VALUE.fullmatch(cell) is not None


def holds_values(cells: Sequence[str]) -> bool:
    filled = list(islice((cell for cell in cells if cell and not is_usual_mark(cell)), 30))
    return bool(filled) and sum(map(is_value, filled)) >= 0.7 * len(filled)


def is_header(row: Row, below: Sequence[Row]) -> bool:
    if len(row) > 1:
        below = [other for other in below if other != row]  # files joined end to end repeat their header
    words_over_values = recurring = fresh = 0
    numbers: list[tuple[str, Sequence[str]]] = []
    for place, cell in enumerate(row):
        if not cell:
            continue
        column = [other[place] for other in below]
        if is_value(cell):
            numbers.append((cell, column))
        elif holds_values(column):
            words_over_values += not is_usual_mark(cell)
        elif cell in column:
            recurring += 1
        elif 2 * len(set(column)) <= len(column):
            fresh += 1
    if words_over_values and not numbers:
        return words_over_values + fresh >= recurring
    if words_over_values:
        # One stray word in a first row of data does not make it a header.
        return words_over_values + fresh > recurring and (
            3 * words_over_values >= len(numbers) or _label_columns(numbers) or not _typical(numbers)
        )
    if numbers:
        return not recurring and (_label_columns(numbers) or (not row[0] and not _typical(numbers)))
    return recurring <= fresh


def _label_columns(numbers: list[tuple[str, Sequence[str]]]) -> bool:
    """Numbers such as 0, 1, 2 or 2019, 2020: rising, and unlike the values under them."""
    if len(numbers) < 2 or not all(cell.isdecimal() and len(cell) < 10 for cell, _ in numbers):
        return False
    labels = [int(cell) for cell, _ in numbers]
    steps = {later - earlier for earlier, later in pairwise(labels)}
    if steps == {1} and labels[0] <= 1:
        return len(labels) > 4 or any(
            not cell.isdecimal() for _, column in numbers for cell in column if cell
        )
    return min(steps) > 0 and (
        len(labels) > 9 or (labels[0] >= 1800 and labels[-1] <= 2200 and not _typical(numbers))
    )


def _typical(numbers: list[tuple[str, Sequence[str]]]) -> bool:
    """Whether most of these cells have the shape of some cell under them."""
    digits = re.compile(r"\d")
    alike = sum(digits.sub("0", cell) in {digits.sub("0", x) for x in column} for cell, column in numbers)
    return 2 * alike > len(numbers)
