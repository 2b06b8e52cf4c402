"""Trees and networks, as blocks of a still."""

import numpy as np

from pellucid.render.still.marks import DISC, GREY, INK, MUTED, SURFACE, colour_of, tint
from pellucid.render.still.sheet import SMALL, Block, Sheet, shortened, stacked, text_width, words
from pellucid.render.still.tables import first_of
from pellucid.views.board import number_text
from pellucid.views.figures import Branch, Network, Tree

MOST_NODES, MOST_UNITS = 150, 10
LEVEL, NODE, NARROWEST_NODE = 78, 36, 62


def tree_block(panel: Tree, width: float) -> Block:
    nodes = panel.nodes[:MOST_NODES]
    children: dict[int | None, list[int]] = {}
    for place, node in enumerate(nodes):
        children.setdefault(node.parent, []).append(place)
    depths: dict[int, int] = {}  # in reading order
    slots: dict[int, float] = {}
    leaves = 0

    def visit(place: int, depth: int) -> None:
        nonlocal leaves
        depths[place], below = depth, children.get(place, [])
        for child in below:
            visit(child, depth + 1)
        slots[place] = (slots[below[0]] + slots[below[-1]]) / 2 if below else leaves + 0.5
        leaves += not below

    for root in children.get(None, []):
        visit(root, 0)
    step = width / max(leaves, 1)
    body = (
        _branching(nodes, depths, slots, step) if step >= NARROWEST_NODE else _outline(nodes, depths, width)
    )
    return stacked([body, first_of(MOST_NODES, len(panel.nodes), "nodes", width)])


def _branching(
    nodes: tuple[Branch, ...], depths: dict[int, int], slots: dict[int, float], step: float
) -> Block:
    room = min(step - 8, 170)

    def draw(sheet: Sheet, left: float, top: float) -> None:
        for place, node in enumerate(nodes):
            x, y = left + slots[place] * step, top + depths[place] * LEVEL
            edge, thickness = (INK, 2) if node.highlighted else (GREY, 1)
            if node.parent is not None:
                start, fork = left + slots[node.parent] * step, y - LEVEL + NODE + 10
                sheet.line(
                    [start, start, x, x], [fork - 10, fork, fork, y], edge, thickness, zorder=thickness / 4
                )
                behind = {"fc": SURFACE, "ec": "none", "pad": 1}
                sheet.text(x, y - 16, shortened(node.edge, room, 9.5), 9.5, MUTED, ha="center", bbox=behind)
            sheet.box(x - room / 2, y, room, NODE, tint(node.style, 0.2), edgecolor=edge, linewidth=thickness)
            sheet.text(x, y + (12 if node.detail else NODE / 2), shortened(node.label, room - 6), ha="center")
            sheet.text(x, y + 26, shortened(node.detail, room - 6, 8.5), 8.5, MUTED, ha="center")

    return Block(max(depths.values(), default=0) * LEVEL + NODE + 2, draw)


def _outline(nodes: tuple[Branch, ...], depths: dict[int, int], width: float) -> Block:
    """A tree too wide to branch downwards takes a line for each node."""
    indent = min(16, 0.5 * width / (max(depths.values()) or 1))
    lines = {place: line for line, place in enumerate(depths)}

    def draw(sheet: Sheet, left: float, top: float) -> None:
        for place, line in lines.items():
            node, x, y = nodes[place], left + 5 + depths[place] * indent, top + 18 * line + 9
            if node.parent is not None:
                sheet.line([x - indent, x - indent, x], [top + 18 * lines[node.parent] + 9, y, y], GREY)
            sheet.shape(x, y, DISC, 4, colour_of(node.style))
            text = f"{node.edge} → " * bool(node.edge) + node.label + f" ({node.detail})" * bool(node.detail)
            weight = "bold" if node.highlighted else "normal"
            sheet.text(x + 9, y, shortened(text, 0.88 * (left + width - x - 9)), weight=weight)

    return Block(18 * len(lines), draw)


def network_block(panel: Network, width: float) -> Block:
    layers = [np.ravel(values)[:MOST_UNITS] for values in panel.values]
    height = 38 * max(map(len, layers))
    before, after = (
        min(max(map(text_width, names[:MOST_UNITS]), default=0), 0.22 * width) + 24
        for names in (panel.inputs, panel.outputs)
    )

    def draw(sheet: Sheet, left: float, top: float) -> None:
        xs = np.linspace(left + before, left + width - after, len(layers))
        ys = [top + height / 2 + 38 * (np.arange(len(layer)) - (len(layer) - 1) / 2) for layer in layers]
        for at, all_links in enumerate(panel.links):
            links = np.nan_to_num(all_links[:MOST_UNITS, :MOST_UNITS])
            for (start, end), share in np.ndenumerate(links / (np.abs(links).max() or 1)):
                ends, colour = [ys[at][start], ys[at + 1][end]], colour_of(int(share < 0))
                look = {"alpha": 0.2 + 0.6 * abs(share), "linestyle": "--" if share < 0 else "-"}
                sheet.line([xs[at], xs[at + 1]], ends, colour, 0.4 + 2.6 * abs(share), **look)
        for x, column, layer in zip(xs, ys, layers, strict=True):
            shares = np.nan_to_num(layer) / (np.abs(np.nan_to_num(layer)).max() or 1)
            for y, value, share in zip(column, layer, shares, strict=True):
                sheet.shape(x, y, DISC, 16, tint(int(share < 0), 0.4 * abs(share)), GREY)
                text = number_text(float(value), 2)
                sheet.text(x, y, text, min(9, 28 / text_width(text, 1)), ha="center")
        for y, name in zip(ys[0], panel.inputs, strict=False):
            sheet.text(xs[0] - 22, y, shortened(name, before - 24), ha="right")
        for y, name in zip(ys[-1], panel.outputs, strict=False):
            sheet.text(xs[-1] + 22, y, shortened(name, after - 24))

    note = "Solid blue links are positive and dashed orange ones negative; thicker is larger."
    if any(np.size(values) > MOST_UNITS for values in panel.values):
        note += f" Only the first {MOST_UNITS} units of a wider layer are drawn."
    return stacked([Block(height, draw), words(note, width, SMALL, MUTED)])
