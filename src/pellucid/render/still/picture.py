"""A scene as one PNG, SVG or PDF picture. The same scene gives the same bytes."""

import io
from collections.abc import Sequence

import matplotlib.style

from pellucid.errors import InputError
from pellucid.render.still.charts import lines_block, picture_block, plot_block, scatter_block
from pellucid.render.still.diagrams import network_block, tree_block
from pellucid.render.still.marks import INK, MUTED
from pellucid.render.still.sheet import NORMAL, SMALL, Block, Sheet, in_rows, legend, placed, stacked, words
from pellucid.render.still.tables import (
    bars_block,
    card_block,
    figures_block,
    first_of,
    grid_block,
    shades_block,
    text_block,
)
from pellucid.views.board import Board, Shades
from pellucid.views.figures import Network, Picture, Plot, Tree
from pellucid.views.scene import Bars, Cards, Figures, Grid, Lines, Panel, Scatter, Scene, Text
from pellucid.views.stills import at_rest

WIDTH, LONE_WIDTH, CELL_WIDTH, MARGIN, GAP = 960, 640, 380, 16, 24
SIXTHS = {"full": 6, "two-thirds": 4, "half": 3, "third": 2}
MOST_CARDS = 48
MOST_PIXELS = 250_000_000
SETTINGS = {
    "text.parse_math": False,
    "text.color": INK,
    "text.hinting": "no_hinting",  # so that text is as wide as it was measured to be
    "font.size": SMALL,
    "axes.formatter.limits": (-4, 6),
    "svg.hashsalt": "pellucid",
    "svg.fonttype": "none",
    "pdf.fonttype": 42,
}
UNDATED: dict[str, dict[str, None]] = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}


def render_still(scene: Scene, kind: str, scale: float = 2) -> bytes:
    """`kind` is "png", "svg" or "pdf". A PNG has `scale` pixels for each of the figure's own."""
    scene = at_rest(scene)
    with matplotlib.style.context(["default", SETTINGS]):
        width = _natural_width([panel for section in scene.sections for panel in section.panels])
        heading = [words(scene.subtitle, width, color=MUTED), words(scene.title, width, 17, weight="bold")]
        blocks = [stacked(heading, 0)]
        for section in scene.sections:
            head = [words(section.title, width, 14.5, weight="bold"), words(section.lead, width, color=MUTED)]
            blocks.append(stacked([stacked(head, 2), _flow(section.panels, width)], 12))
        whole = stacked(blocks, 16)
        sheet = Sheet(round(width + 2 * MARGIN), round(whole.height + 2 * MARGIN))
        if not scale >= 0.25 or sheet.width * sheet.height * scale**2 > MOST_PIXELS:
            raise InputError(
                f"A picture of {sheet.width:,} × {sheet.height:,} cannot be drawn at scale {scale}. "
                f"Choose a scale of at least 0.25 that gives under {MOST_PIXELS:,} pixels."
            )
        whole.draw(sheet, MARGIN, MARGIN)
        content = io.BytesIO()
        sheet.figure.savefig(content, format=kind, dpi=72 * scale, metadata=UNDATED[kind])
    return content.getvalue()


def _natural_width(panels: Sequence[Panel]) -> float:
    match panels:
        case [Board() as board]:
            cell = board.cell_width or (CELL_WIDTH if board.columns > 1 else LONE_WIDTH)
            return board.columns * (cell + board.gaps[0]) - board.gaps[0]
        case [Plot() | Lines() | Scatter() | Picture() | Bars() | Shades()]:
            return LONE_WIDTH
    return WIDTH


def _flow(panels: Sequence[Panel], width: float, plot_height: float | None = None) -> Block:
    """Panels side by side as on the page, each row stretched to the full width."""
    rows: list[list[Panel]] = []
    for panel in panels:
        if not rows or width < LONE_WIDTH or sum(SIXTHS[each.width] for each in (*rows[-1], panel)) > 6:
            rows.append([])
        rows[-1].append(panel)
    blocks = []
    for row in rows:
        unit = (width + GAP) / sum(SIXTHS[panel.width] for panel in row)
        parts, left = [], 0.0
        for panel in row:
            room = unit * SIXTHS[panel.width]
            parts.append((left, 0.0, _titled(panel, room - GAP, plot_height)))
            left += room
        blocks.append(placed(parts))
    return stacked(blocks, GAP)


def _titled(panel: Panel, width: float, plot_height: float | None) -> Block:
    body = _body(panel, width, plot_height or min(max(0.8 * width, 240), 420))
    return stacked(
        [words(panel.title, width, NORMAL, weight="bold"), body, words(panel.caption, width, color=MUTED)]
    )


def _body(panel: Panel, width: float, height: float) -> Block:
    match panel:
        case Plot():
            return plot_block(panel, width, height)
        case Lines():
            return lines_block(panel, width, height)
        case Scatter():
            return scatter_block(panel, width, height)
        case Picture():
            return picture_block(panel, width, height)
        case Text():
            return text_block(panel, width)
        case Figures():
            return figures_block(panel, width)
        case Grid():
            return grid_block(panel, width)
        case Bars():
            return bars_block(panel, width)
        case Shades():
            return shades_block(panel, width)
        case Tree():
            return tree_block(panel, width)
        case Network():
            return network_block(panel, width)
        case Cards():
            return _cards(panel, width)
        case Board():
            return _board(panel, width)
    raise TypeError(f"a still cannot hold a {type(panel).__name__}")


def _cards(panel: Cards, width: float) -> Block:
    columns = max(int(width // 230), 1)
    step = (width + GAP) / columns
    styles = [style for _, style in panel.legend]
    cards = [card_block(card, styles, step - GAP) for card in panel.cards[:MOST_CARDS]]
    note = first_of(MOST_CARDS, len(panel.cards), "columns", width)
    return stacked([legend(panel.legend, width), in_rows(cards, columns, step, GAP), note])


def _board(board: Board, width: float) -> Block:
    step = (width + board.gaps[0]) / board.columns
    room = max(step - board.gaps[0], 40)
    cells = [
        stacked([words(cell.title, room, NORMAL, weight="bold"), _flow(cell.panels, room, board.plot_height)])
        for cell in board.cells
    ]
    return in_rows(cells, board.columns, step, board.gaps[1])
