"""Wording for what the reader inferred, kept short however wide the table is."""

from collections.abc import Iterable

_NOTES_PER_TOPIC = 12


def quoted(text: str) -> str:
    text = " ".join(text.split())
    return f'"{text}"' if len(text) <= 60 else f'"{text[:57]}..."'


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "s")


def listed(items: Iterable[object], most: int | None = 5, joint: str = "and") -> str:
    """As in "a, b and c". A longer list than `most` ends in "and 7 more"."""
    words = list(map(str, items))
    if most is not None and len(words) > most:
        words[most - 1 :] = [f"{len(words) - most + 1:,} more"]
    return f"{', '.join(words[:-1])} {joint} {words[-1]}" if len(words) > 1 else "".join(words)


def exactly(number: float) -> str:
    """The shortest text that reads back as this number."""
    return repr(float(number)).removesuffix(".0")


def on_lines(lines: Iterable[int]) -> str:
    lines = list(lines)
    return ("line " if len(lines) == 1 else "lines ") + listed(lines)


def read_as(column: str, kind: str) -> str:
    """A remedy that serves the app and Python as well as the command."""
    return f'read it as {"an" if kind == "id" else "a"} {kind} (--kind "{column}={kind}")'


class ColumnNotes:
    """Notes about columns. Columns with the same note share one sentence."""

    def __init__(self) -> None:
        self._topics: dict[str, dict[str, list[str]]] = {}

    def add(self, column: str, text: str, topic: str | None = None) -> None:
        """`topic` stands in for `text` once too many columns have a note on it."""
        self._topics.setdefault(topic or text, {}).setdefault(text, []).append(column)

    def sentences(self) -> list[str]:
        sentences = []
        for topic, notes in self._topics.items():
            entries = list(notes.items())
            if rest := [name for _, names in entries[_NOTES_PER_TOPIC:] for name in names]:
                entries[_NOTES_PER_TOPIC:] = [(topic, rest)]
            for text, names in entries:
                subject = "Column" if len(names) == 1 else "Columns"
                sentences.append(f"{subject} {listed(map(quoted, names))}: {text}.")
        return sentences
