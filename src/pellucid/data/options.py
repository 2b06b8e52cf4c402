"""What a user can tell the reader. Whatever is left unset is inferred."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from pellucid.data.notes import listed
from pellucid.errors import InputError

KINDS = ("number", "category", "date", "text", "id")
_DELIMITER_NAMES = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}


@dataclass(frozen=True)
class ReadOptions:
    encoding: str | None = None
    delimiter: str | None = None  # one character, or tab, space, comma or semicolon
    header: bool | None = None
    decimal: str | None = None  # "." or ","
    date_format: str | None = None  # as for strptime, such as %d/%m/%Y
    missing: tuple[str, ...] = ()  # marks that mean "no value", beside the usual ones
    kinds: Mapping[str, str] = field(default_factory=dict, hash=False)
    sheet: str | int | None = None  # a name, or a number counted from 1

    def __post_init__(self) -> None:
        marks = (self.missing,) if isinstance(self.missing, str) else self.missing
        object.__setattr__(self, "missing", tuple(str(mark).strip() for mark in marks))
        if self.delimiter is not None:
            delimiter = _DELIMITER_NAMES.get(self.delimiter.lower(), self.delimiter)
            if len(delimiter) != 1 or delimiter in '"\r\n':
                raise InputError(
                    f"The separator (--delimiter) is one character, or tab or space, not {delimiter!r}."
                )
            object.__setattr__(self, "delimiter", delimiter)
        if self.decimal not in (None, ".", ","):
            raise InputError(f"The decimal mark (--decimal) is '.' or ',', not {self.decimal!r}.")
        if self.date_format is not None and "%" not in self.date_format:
            raise InputError(f"The date pattern (--date-format) is like %d/%m/%Y, not {self.date_format!r}.")
        for column, kind in self.kinds.items():
            if kind not in KINDS:
                raise InputError(
                    f"The kind (--kind {column}={kind}) is {listed(KINDS, joint='or')}, not {kind!r}."
                )


DEFAULTS = ReadOptions()
