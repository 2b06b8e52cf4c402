"""Orange's headers: lines of types and roles under the names, or flags before each name, as in cD#name."""

import re
from dataclasses import dataclass, replace

import numpy as np

from pellucid.data.contents import Contents
from pellucid.data.grids.layout import find_body
from pellucid.data.grids.splitting import Grid
from pellucid.data.notes import listed, on_lines, quoted

_TYPES = {"c": "number", "continuous": "number", "d": "category", "discrete": "category"}
_TYPES |= {"s": "text", "string": "text", "text": "text", "t": "", "time": ""}
_ROLES = {"c": "class", "m": "meta", "i": "ignore", "w": "weight"}
_ROLES |= {role: role for role in _ROLES.values()}
_FLAGGED = re.compile(r"([cmiw][CDTS]?|[CDTS][cmiw]?)#(.+)")
_WORD = re.compile(r"(?:\\.|\S)+")
_TOP_ROWS = 10  # a title may stand above the names


@dataclass(frozen=True)
class _Header:
    grid: Grid  # with a plain header
    kinds: list[str]
    roles: list[str]
    note: str


def read_orange(grid: Grid, name: str) -> Contents | None:
    """None unless the text has one of Orange's headers."""
    top = [[(cell or "").strip() for cell in row] for row in grid.cells.head(_TOP_ROWS).rows()]
    named_so = name.lower().removesuffix(".gz").endswith(".tab")
    first = next((place for place, row in enumerate(top) if 2 * sum(map(bool, row)) > len(row)), 0)
    header = _three_lines(grid, top, first, named_so) or _one_line(grid, top[first], first, named_so)
    if header is None:
        return None
    body = find_body(header.grid, name, True)
    places = dict(zip(body.cells.columns, body.places, strict=True))
    kinds = {label: header.kinds[place] for label, place in places.items() if header.kinds[place]}
    roles = {label: header.roles[place] for label, place in places.items() if header.roles[place]}
    targets = [label for label, role in roles.items() if role == "class"]
    notes = [header.note, *body.notes]
    if len(targets) > 1:
        notes.append(
            f"The file marks several outcomes: {listed(map(quoted, targets))}. Leave out those not wanted (--ignore)."
        )
    set_aside = {label: f'the file marks it as "{role}"' for label, role in roles.items() if role != "class"}
    target = targets[0] if len(targets) == 1 else None
    return replace(body, notes=notes, target=target, kinds=kinds, set_aside=set_aside, missing=("~",))


def _three_lines(grid: Grid, top: list[list[str]], first: int, named_so: bool) -> _Header | None:
    rows = [place for place in range(first + 1, len(top)) if any(top[place])][:2]
    if not rows:
        return None
    types, flags = top[rows[0]], top[rows[-1]]
    if "class" in flags and 2 * sum(cell in _TYPES for cell in types) > len(types):
        for place, flag in enumerate(flags):  # a column added by hand declares nothing
            if _roles([flag]) is None:
                types[place] = flags[place] = ""
    typed = all(not cell or cell in _TYPES or " " in cell for cell in types)
    roles = _roles(flags if typed else types)
    if typed and roles and len(rows) == 2 and flags.count("c") > 1 and not named_so:
        return None
    spelled_out = any(len(cell) > 6 and cell in _TYPES for cell in types)
    has_class = roles is not None and any("class" in cell.split() for row in rows for cell in top[row])
    # Rows of data can look like types, so a file of another name must show more.
    if not (has_class or (typed and (spelled_out or named_so) and any(cell in _TYPES for cell in types))):
        return None
    last = rows[-1] if typed and roles else rows[0]
    if typed and not roles and last + 1 < len(top) and not any(top[last + 1]):
        last += 1
    kept = np.r_[: first + 1, last + 1 : grid.cells.height]
    return _Header(
        replace(grid, cells=grid.cells[kept], widths=grid.widths[kept], lines=grid.lines[kept]),
        [_TYPES.get(cell, "category") if cell and typed else "" for cell in types],
        roles or [""] * len(types),
        f"Took the columns' types and roles from Orange's header ({on_lines(grid.lines[first + 1 : last + 1])}).",
    )


def _roles(row: list[str]) -> list[str] | None:
    """None if the row holds anything but roles and key=value attributes."""
    flags = [[word for word in _WORD.findall(cell) if "=" not in word] for cell in row]
    if any(word not in _ROLES for words in flags for word in words):
        return None
    return [_ROLES[words[0]] if words else "" for words in flags]


def _one_line(grid: Grid, labels: list[str], row: int, named_so: bool) -> _Header | None:
    matches = [_FLAGGED.fullmatch(label) for label in labels]
    flags = [match[1] if match else "" for match in matches]
    if not any(flags) or not (named_so or all(flags) or any(len(flag) == 2 for flag in flags)):
        return None
    columns = [
        x.clone().scatter(row, match[2]) if match else x for x, match in zip(grid.cells, matches, strict=True)
    ]
    return _Header(
        replace(grid, cells=grid.cells.with_columns(columns)),
        [_TYPES.get(flag.strip("cmiw").lower(), "") for flag in flags],
        [_ROLES.get(flag.strip("CDTS"), "") for flag in flags],
        "Took the columns' types and roles from Orange's flags before their names.",
    )
