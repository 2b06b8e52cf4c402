"""What any report says, and leaves unsaid, so that it is safe to pass on."""

import re

QUOTED_CELL = re.compile(r'"[^"]*"(?= in (?:line|row) \d)')
WITH_ROWS = "This file holds row-level data. Share it as you would the table itself."
NOTES_WITHHELD = "Notes on how the file was read are left out, because they can quote its cells."


def without_cells(text: str) -> str:
    """An example cell may come from a column that must stay out of the file; its place is enough."""
    return QUOTED_CELL.sub("the cell", text)


def file_stem(table_name: str) -> str:
    return re.sub(r"\W+", "-", table_name.split(".")[0]).strip("-")[:60] or "table"
