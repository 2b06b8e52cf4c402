"""Blocks that know their height before they are drawn, and the sheet they are drawn on.

Lengths are in points, from the top left.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.patches import PathPatch, Rectangle
from matplotlib.path import Path
from matplotlib.textpath import text_to_path
from numpy.typing import ArrayLike

from pellucid.render.still.marks import INK, MUTED, colour_of, symbol_of

SMALL, NORMAL = 10.5, 12.0
LEADING = 1.45
UNWRITABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")  # in XML, or in any font


class Sheet:
    def __init__(self, width: float, height: float) -> None:
        self.width, self.height = width, height
        self.figure = Figure(figsize=(width / 72, height / 72))
        self.paper = self.figure.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(height, 0), zorder=1)
        self.paper.set_axis_off()

    def axes(self, left: float, top: float, width: float, height: float) -> Axes:
        bottom = 1 - (top + height) / self.height
        return self.figure.add_axes((left / self.width, bottom, width / self.width, height / self.height))

    def text(self, x: float, y: float, text: str, size: float = SMALL, color: str = INK, **look: Any) -> None:
        """`y` is the middle of the line."""
        look.setdefault("va", "center_baseline")
        self.paper.text(x, y, writable(text), size=size, color=color, **look)

    def box(self, x: float, y: float, width: float, height: float, fill: Any, **look: Any) -> None:
        self.paper.add_artist(Rectangle((x, y), width, height, facecolor=fill, **look))

    def line(self, x: ArrayLike, y: ArrayLike, color: Any, width: float = 1, **look: Any) -> None:
        look.setdefault("zorder", 0.5)
        self.paper.plot(x, y, color=color, linewidth=width, **look)

    def shape(self, x: float, y: float, outline: Path, radius: float, fill: Any, edge: str = "none") -> None:
        placed = Path(np.asarray(outline.vertices) * [radius, -radius] + [x, y], outline.codes)
        self.paper.add_artist(PathPatch(placed, facecolor=fill, edgecolor=edge))


class Block(NamedTuple):
    height: float
    draw: Callable[[Sheet, float, float], None]  # on the sheet, at this left and top


NOTHING = Block(0, lambda sheet, left, top: None)


def placed(parts: Sequence[tuple[float, float, Block]]) -> Block:
    """Blocks, each at its own distance from the left and the top."""

    def draw(sheet: Sheet, left: float, top: float) -> None:
        for x, y, block in parts:
            block.draw(sheet, left + x, top + y)

    return Block(max((y + block.height for _, y, block in parts), default=0), draw)


def stacked(blocks: Iterable[Block], gap: float = 6) -> Block:
    parts, top = [], 0.0
    for block in blocks:
        if block.height:
            parts.append((0.0, top, block))
            top += block.height + gap
    return placed(parts)


def in_rows(blocks: list[Block], columns: int, step: float, gap: float) -> Block:
    rows = (blocks[start : start + columns] for start in range(0, len(blocks), columns))
    return stacked((placed([(at * step, 0, block) for at, block in enumerate(row)]) for row in rows), gap)


def writable(text: str) -> str:
    return UNWRITABLE.sub(" ", text)


@lru_cache(maxsize=4096)
def _letter_width(letter: str, weight: str) -> float:
    font = FontProperties(size=100, weight=weight)
    pair, bars = (
        text_to_path.get_text_width_height_descent(text, font, False)[0] for text in (f"|{letter}|", "||")
    )
    return (pair - bars) / 100


def text_width(text: str, size: float = SMALL, weight: str = "normal") -> float:
    return size * sum(_letter_width(letter, weight) for letter in writable(text))


def shortened(text: str, width: float, size: float = SMALL) -> str:
    if text_width(text, size) <= width + 0.01:
        return text
    return text[: _letters_within(text, width - size, size, "normal")] + "…"


def _letters_within(text: str, width: float, size: float, weight: str) -> int:
    ends = np.cumsum([text_width(letter, size, weight) for letter in text[:1000]])
    return max(int(np.searchsorted(ends, width + 0.01)), 1)


def wrapped(text: str, width: float, size: float = SMALL, weight: str = "normal") -> list[str]:
    lines = []
    for rest in text.splitlines():
        while rest:
            end = _letters_within(rest, width, size, weight)
            if end < len(rest) and " " in rest[1 : end + 1]:
                end = rest.rindex(" ", 1, end + 1)
            lines.append(rest[:end])
            rest = rest[end:].lstrip()
    return lines


def words(
    text: str,
    width: float,
    size: float = SMALL,
    color: str = INK,
    weight: str = "normal",
    right: bool = False,
) -> Block:
    lines = wrapped(text, width, size, weight)

    def draw(sheet: Sheet, left: float, top: float) -> None:
        for place, line in enumerate(lines):
            y = top + (place + 0.5) * size * LEADING
            sheet.text(
                left + width * right, y, line, size, color, weight=weight, ha="right" if right else "left"
            )

    return Block(len(lines) * size * LEADING, draw)


def legend(
    entries: Iterable[tuple[str, int]],
    width: float,
    strokes: dict[int, bool] | None = None,
    sprites: dict[int, Any] | None = None,
) -> Block:
    """`strokes` holds the styles to show as lines, and whether each is dashed; `sprites`, those with a picture."""

    def entry(name: str, style: int) -> Block:
        def draw(sheet: Sheet, left: float, top: float) -> None:
            if strokes and style in strokes:
                dashes = (0, (2, 1.5)) if strokes[style] else "-"
                sheet.line([left, left + 16], [top + 8] * 2, colour_of(style), 2, linestyle=dashes)
            elif sprites and style in sprites:
                icon = sheet.axes(left, top - 2, 20, 20)
                icon.imshow(sprites[style])
                icon.set_axis_off()
            else:
                sheet.shape(left + 10, top + 8, symbol_of(style), 4, colour_of(style))
            sheet.text(left + 21, top + 8, name, color=MUTED)

        return Block(16, draw)

    parts, x, y = [], 0.0, 0.0
    for whole_name, style in entries:
        name = shortened(whole_name, width - 21)
        if x and x + 21 + text_width(name) > width:
            x, y = 0, y + 16
        parts.append((x, y, entry(name, style)))
        x += 33 + text_width(name)
    return placed(parts)
