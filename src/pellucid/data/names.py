"""Column names: making them distinct, and finding the one a user means."""

import unicodedata
from collections.abc import Collection, Sequence
lazy from difflib import SequenceMatcher

from pellucid.data.notes import listed, quoted
from pellucid.errors import InputError


def numbered_names(count: int) -> list[str]:
    return [f"c{number}" for number in range(1, count + 1)]


def free_name(name: str, taken: Collection[str], start: int = 2) -> str:
    candidate = name
    while candidate in taken:
        candidate, start = f"{name}_{start}", start + 1
    return candidate


def distinct_names(header: Sequence[str | None]) -> tuple[list[str], list[str]]:
    """A usable name for each header cell, and notes. A name that occurs once is kept."""
    given = [" ".join((cell or "").replace("\ufeff", "").split()) for cell in header]
    taken, uses = set(given), dict.fromkeys(given, 0)
    names, unnamed, repeated = [], [], []
    for position, name in enumerate(given, 1):
        uses[name] += 1
        if not name:
            name = free_name(f"unnamed_{position}", taken)
            unnamed.append(quoted(name))
        elif uses[name] > 1:
            name = free_name(name, taken, uses[name])
            repeated.append(quoted(name))
        taken.add(name)
        names.append(name)
    notes = []
    if unnamed:
        notes.append(f"Named the columns that have no name: {listed(unnamed)}.")
    if repeated:
        notes.append(f"Renamed the columns whose name is repeated: {listed(repeated)}.")
    return names, notes


def has_name(names: Collection[str], name: str) -> bool:
    return name in names or _folded(name) in map(_folded, names)


def find_name(name: str, names: Collection[str], table: str) -> str:
    if name in names:
        return name
    wanted = _folded(name)
    folded = {other: _folded(other) for other in names}
    alike = [other for other in names if folded[other] == wanted]
    if len(alike) == 1:
        return alike[0]

    def closeness(other: str) -> float:
        return SequenceMatcher(None, wanted, folded[other]).ratio() + (wanted in folded[other]) / 2

    nearest = alike or sorted(names, key=closeness, reverse=True)[:5]
    raise InputError(
        f"{table} has no column {quoted(str(name))}. The nearest names are {listed(map(quoted, nearest))}."
    )


def _folded(name: object) -> str:
    return unicodedata.normalize("NFC", " ".join(str(name).split())).casefold()
