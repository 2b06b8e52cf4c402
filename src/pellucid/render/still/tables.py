"""Words, tables, bars and heat maps, as blocks of a still."""

import math
from itertools import chain, repeat

import numpy as np

from pellucid.render.still.marks import INK, LINE, MUTED, SURFACE, WARNING, WASH, colour_of, tint
from pellucid.render.still.sheet import (
    NORMAL,
    NOTHING,
    SMALL,
    Block,
    Sheet,
    in_rows,
    placed,
    shortened,
    stacked,
    text_width,
    words,
)
from pellucid.views.board import Shades
from pellucid.views.scene import Bars, Card, Figures, Grid, Text

MOST_ROWS = 60
MOST_NAMES = 100  # on one side of a heat map
ROW = 20


def text_block(panel: Text, width: float) -> Block:
    bullet = "• " if panel.tone in ("list", "warning") else ""
    colour = WARNING if panel.tone == "warning" else INK
    return stacked(
        words(
            bullet + text, width, NORMAL, colour, "bold" if panel.tone == "lead" and not place else "normal"
        )
        for place, text in enumerate(panel.paragraphs)
    )


def figures_block(panel: Figures, width: float) -> Block:
    across = max(min(len(panel.figures), int(width // 150)), 1)
    step = width / across
    blocks = [
        stacked(
            [
                words(figure.label, step - 12, color=MUTED),
                words(figure.value, step - 12, 17, weight="bold"),
                words(figure.detail, step - 12, color=MUTED),
            ],
            0,
        )
        for figure in panel.figures
    ]
    return in_rows(blocks, across, step, 10)


def grid_block(panel: Grid, width: float) -> Block:
    columns = min(len(panel.header), max(int(width // 64), 2))
    rows = [row[:columns] for row in (panel.header, *panel.rows[:MOST_ROWS])]
    wanted = np.array(
        [max(text_width(row[c][:200], SMALL, "bold") for row in rows) + 12 for c in range(columns)]
    )
    # Narrow columns get all they want, and the wide ones share the rest.
    cap = max(c for c in np.linspace(0, width, 200) if np.minimum(wanted, c).sum() <= width)
    widths = np.minimum(wanted, cap)
    widths *= width / (widths.sum() or 1)
    lefts = np.cumsum(widths) - widths
    rule = Block(1, lambda sheet, left, top: sheet.line([left, left + width], [top, top], LINE))

    def line(row: tuple[str, ...], colour: str) -> Block:
        cells = [
            words(shortened(text, 6 * widths[c]), widths[c] - 10, color=colour, right=c in panel.numeric)
            for c, text in enumerate(row)
        ]
        return stacked([placed([(lefts[c], 0, cell) for c, cell in enumerate(cells)]), rule], 3)

    lines = [line(row, INK if place else MUTED) for place, row in enumerate(rows)]
    notes = (
        first_of(MOST_ROWS, len(panel.rows), "rows", width),
        first_of(columns, len(panel.header), "columns", width),
    )
    return stacked([*lines, *notes], 2)


def first_of(shown: int, total: int, things: str, width: float) -> Block:
    note = f"The first {shown:,} of {total:,} {things} are drawn."
    return words(note, width, color=MUTED) if shown < total else NOTHING


def bars_block(panel: Bars, width: float) -> Block:
    bars = panel.bars[:MOST_ROWS]
    names = min(max((text_width(bar.label) for bar in bars), default=0), 0.4 * width)
    texts = min(max((text_width(bar.text) for bar in bars), default=0), 0.35 * width)
    track = width - names - texts - 20
    values = [bar.value if math.isfinite(bar.value) else 0 for bar in bars]
    low, high = min([0, *values]), max([0, *values])
    scale = track / (high - low or 1)

    def draw(sheet: Sheet, left: float, top: float) -> None:
        for place, (bar, value) in enumerate(zip(bars, values, strict=True)):
            y = top + (place + 0.5) * ROW
            sheet.text(left, y, shortened(bar.label, names))
            sheet.box(left + names + 10, y - 5, track, 10, WASH)
            sheet.box(left + names + 10 - low * scale, y - 5, value * scale, 10, colour_of(bar.style))
            sheet.text(left + width, y, shortened(bar.text, texts), ha="right")

    return stacked([Block(len(bars) * ROW, draw), first_of(MOST_ROWS, len(panel.bars), "bars", width)])


def shades_block(panel: Shades, width: float) -> Block:
    rows, columns = panel.rows[:MOST_NAMES], panel.columns[:MOST_NAMES]
    names = min(max(map(text_width, (*rows, panel.row_axis))), 0.3 * width) + 8
    across = min((width - names) / len(columns), 96)
    down, size = min(across, 34), min(SMALL, 0.8 * across)
    longest = max(text_width(name, size) for name in columns)
    upright = longest > across - 4
    head = (min(longest, 110) + 8 if upright else ROW) + ROW * bool(panel.column_axis)
    widest = max(text_width(text, 1) for row in panel.texts[:MOST_NAMES] for text in row[:MOST_NAMES])
    number_size = min(SMALL, (across - 4) / (widest or 1))

    def draw(sheet: Sheet, left: float, top: float) -> None:
        x, y = left + names, top + head
        sheet.text(x + across * len(columns) / 2, top + 8, panel.column_axis, color=MUTED, ha="center")
        sheet.text(x - 8, y - ROW / 2, shortened(panel.row_axis, names - 8), color=MUTED, ha="right")
        for c, name in enumerate(columns):
            text, turn = shortened(name, 110, size), 90 * upright
            sheet.text(x + (c + 0.5) * across, y - 4, text, size, ha="center", va="bottom", rotation=turn)
        for r, name in enumerate(rows):
            middle = y + (r + 0.5) * down
            sheet.text(x - 8, middle, shortened(name, names - 8, size), size, ha="right")
            for c, share in enumerate(panel.shares[r][:MOST_NAMES]):
                fill = WASH if math.isnan(share) else tint(int(share < 0), 0.04 + 0.6 * abs(share))
                sheet.box(x + c * across, y + r * down, across, down, fill, edgecolor=SURFACE)
                if number_size >= 4.5:
                    sheet.text(x + (c + 0.5) * across, middle, panel.texts[r][c], number_size, ha="center")

    notes = [
        first_of(MOST_NAMES, len(side), things, width)
        for side, things in ((panel.rows, "rows"), (panel.columns, "columns"))
    ]
    return stacked([Block(head + down * len(rows), draw), *notes])


def card_block(card: Card, styles: list[int], width: float) -> Block:
    """`styles` has one for each part of a bar."""

    def histogram(sheet: Sheet, left: float, top: float) -> None:
        assert card.histogram
        edges, counts, dates = card.histogram
        step, tallest = width / len(counts), max(counts) or 1
        for place, count in enumerate(counts):
            sheet.box(left + place * step, top + 56, 0.9 * step, -56 * count / tallest, colour_of(0))
        for x, edge, side in () if dates else ((left, edges[0], "left"), (left + width, edges[-1], "right")):
            sheet.text(x, top + 66, f"{edge:,.6g}", color=MUTED, ha=side)

    def shares(sheet: Sheet, left: float, top: float) -> None:
        for place, share in enumerate(card.shares):
            y, track = top + (place + 0.5) * ROW, 0.35 * width
            sheet.text(left, y, shortened(share.label, 0.36 * width))
            sheet.text(left + width, y, shortened(share.text, 0.25 * width), ha="right")
            x = left + 0.38 * width + share.gap * track
            for style, part in zip(chain(styles, repeat(0)), share.parts, strict=False):
                sheet.box(x, y - 5, part * track, 10, colour_of(style))
                x += part * track

    return stacked(
        [
            words(shortened(card.name, 2 * width), width, weight="bold"),
            words(card.summary, width, color=MUTED),
            Block(74, histogram) if card.histogram else NOTHING,
            Block(ROW * len(card.shares), shares),
            words(card.note, width, color=MUTED),
        ],
        3,
    )
