"""Marks that stand for a missing value."""

_SPREADSHEET_ERRORS = ("#N/A", "#NULL!", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NV")

# These mean nothing else, so they are missing in any column.
CERTAIN_MARKS = frozenset({"?", "<NA>", "\\N", *_SPREADSHEET_ERRORS})

# These are missing among numbers and dates. Among words, NA may be a region and None a dose.
USUAL_MARKS = frozenset(
    {"na", "n/a", "n.a.", "nan", "nat", "null", "none", "missing", "unknown", ".", "..", "-", "--", "–", "—"}
    | {mark.lower() for mark in CERTAIN_MARKS}
)


def is_usual_mark(cell: str) -> bool:
    return cell.lower() in USUAL_MARKS
