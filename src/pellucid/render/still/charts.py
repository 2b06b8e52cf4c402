"""Panels with axes, and pictures, as blocks of a still."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.colors import to_rgb
from matplotlib.ticker import MaxNLocator, PercentFormatter
from matplotlib.transforms import IdentityTransform
from PIL import Image

from pellucid.render.still.emoji import sprite
from pellucid.render.still.marks import (
    DISC,
    INK,
    LINE,
    MUTED,
    STAR,
    SURFACE,
    WARNING,
    WASH,
    colour_of,
    colours_of,
    symbol_of,
)
from pellucid.render.still.sheet import SMALL, Block, Sheet, legend, shortened, stacked, writable
from pellucid.views.figures import Dots, Picture, Plot, Regions, Stroke
from pellucid.views.scene import Lines, Scatter

LEFT, BOTTOM, TOP, RIGHT = 64, 40, 14, 14
BAND = 72  # the height of a strip of colours
MOST_VECTOR_DOTS = 20_000  # more are stored as pixels, or an SVG or PDF would be too slow to open
RADII = {"centre": 8.5, "star": 9.0, "ring": 9.5}
EMOJI_RADII, EMOJI_PIXELS = 5.4, 3  # an emoji's side, in its dot's radii; its layer's pixels to a point


def plot_block(panel: Plot, width: float, height: float) -> Block:
    tints = (colour_of(style) if panel.tinted else None for style in range(len(panel.emoji)))
    drawn = (text and sprite(text, tint) for text, tint in zip(panel.emoji, tints, strict=True))
    sprites = {style: picture for style, picture in enumerate(drawn) if picture}
    pictured = {
        order: mark
        for order, mark in enumerate(panel.marks)
        if isinstance(mark, Dots) and mark.shape == "own" and np.isin(mark.styles, list(sprites)).any()
    }

    def draw(axes: Axes) -> None:
        for order, mark in enumerate(panel.marks):
            if isinstance(mark, Regions):
                _regions(axes, mark)
            elif isinstance(mark, Stroke):
                _stroke(axes, mark, 2 + order)
            elif order in pictured:
                _dots(axes, replace(mark, size=mark.size * ~np.isin(mark.styles, list(sprites))), 2 + order)
            else:
                _dots(axes, mark, 2 + order)

    def finish(axes: Axes) -> None:
        for order, mark in pictured.items():
            _emoji(axes, mark, sprites, 2 + order)
        if panel.lanes:
            axes.set_yticks([])
        for lane, name in enumerate(panel.lanes):
            text, place = writable(shortened(name, width - LEFT - RIGHT)), axes.get_yaxis_transform()
            axes.text(0.01, 0.25 - lane, text, transform=place, va="bottom", c=MUTED, clip_on=True)

    dotted = {int(s) for mark in panel.marks if isinstance(mark, Dots) for s in np.unique(mark.styles)}
    strokes = {m.style: m.dashed for m in panel.marks if isinstance(m, Stroke) and m.style not in dotted}
    height = panel.height + TOP + BOTTOM if panel.height else height
    return stacked(
        [_chart(panel, width, height, draw, finish), legend(panel.legend, width, strokes, sprites)]
    )


def lines_block(panel: Lines, width: float, height: float) -> Block:
    def draw(axes: Axes) -> None:
        for line in panel.lines:
            _stroke(axes, Stroke(line.x, line.y, line.style, line.dashed, width=0.7 if line.dashed else 1), 2)
            if line.interval is not None:
                axes.vlines(line.x, *line.interval, color=colour_of(line.style), alpha=0.5, linewidth=1.5)
            if line.interval is not None or len(line.x) == 1:
                _dots(axes, Dots(line.x, line.y, line.style), 3)

    names = [(line.name, line.style) for line in panel.lines if line.name]
    dashes = {line.style: line.dashed for line in panel.lines}
    return stacked([_chart(panel, width, height, draw), legend(names, width, dashes)])


def scatter_block(panel: Scatter, width: float, height: float) -> Block:
    size: np.ndarray | float = 0.85
    if panel.counts is not None and len(panel.counts) and panel.y.domain:
        widest = min(22, 0.42 * (height - 70) / panel.y.domain[1])
        size = np.maximum(2, widest * np.sqrt(panel.counts / panel.counts.max())) / _radius(
            "own", len(panel.counts)
        )

    def draw(axes: Axes) -> None:
        _dots(axes, Dots(*panel.points, panel.styles, size=size, opacity=0.8), 2)
        for label in panel.labels:
            badge = {"boxstyle": "round,pad=0.3", "fc": SURFACE, "ec": colour_of(label.style), "alpha": 0.9}
            text = writable(label.text)
            axes.text(label.x, label.y, text, ha="center", va="center", weight="bold", bbox=badge, zorder=4)
        if panel.stamp:
            stamp, badge = panel.stamp.replace(", ", ",\n"), {"fc": "#fff7e3", "ec": "#ecc66a"}
            axes.text(
                0.5,
                0.97,
                stamp,
                transform=axes.transAxes,
                ha="center",
                va="top",
                c=WARNING,
                bbox=badge,
                zorder=5,
            )

    return stacked([_chart(panel, width, height, draw), legend(panel.legend, width)])


def picture_block(panel: Picture, width: float, height: float) -> Block:
    rows, columns = panel.pixels.shape[:2]
    scale = min(width / columns, height / rows)
    across, down = (width, BAND) if rows == 1 else (columns * scale, rows * scale)

    def draw(sheet: Sheet, left: float, top: float) -> None:
        axes = sheet.axes(left + (width - across) / 2, top, across, down)
        smoothing = "antialiased" if panel.smooth else "none"
        axes.imshow(panel.pixels, cmap="gray", vmin=0, vmax=255, interpolation=smoothing, aspect="auto")
        axes.set_axis_off()

    return Block(down, draw)


def _chart(
    panel: Plot | Lines | Scatter,
    width: float,
    height: float,
    marks: Callable[[Axes], None],
    finish: Callable[[Axes], None] | None = None,
) -> Block:
    """`finish` draws what needs the axes' final limits."""
    inner = max(width - LEFT - RIGHT, 10), max(height - TOP - BOTTOM, 10)

    def draw(sheet: Sheet, left: float, top: float) -> None:
        axes = sheet.axes(left + LEFT, top + TOP, *inner)
        marks(axes)
        axes.autoscale_view()
        spans = np.array([panel.x.domain or axes.get_xlim(), panel.y.domain or axes.get_ylim()], float)
        lengths = spans[:, 1] - spans[:, 0]
        if isinstance(panel, Plot) and panel.equal:
            growth = np.sign(lengths) * np.abs(lengths / inner).max() * inner - lengths
        else:
            growth = lengths * 8 / inner  # keeps a mark on the edge whole
        spans += np.outer(growth, [-0.5, 0.5])
        axes.set(xlim=spans[0], ylim=spans[1])
        for axis, record, room in zip((axes.xaxis, axes.yaxis), (panel.x, panel.y), inner, strict=True):
            axis.set_label_text(writable(shortened(record.label, room + 30)), color=MUTED)
            axis.set_major_locator(MaxNLocator(int(np.clip(room / 55, 2, 7)), steps=[1, 2, 5, 10]))
            if record.percent:
                axis.set_major_formatter(PercentFormatter(1))
        axes.tick_params(length=0, pad=5, colors=MUTED)
        axes.grid(color=LINE, linewidth=0.8)
        axes.set_axisbelow(True)
        axes.spines[:].set_visible(False)
        if finish:
            finish(axes)

    return Block(height, draw)


def _regions(axes: Axes, mark: Regions) -> None:
    pixels = colours_of(mark.styles, 0.22)
    pixels[mark.styles < 0] = tuple(bytes.fromhex(WASH[1:]))
    axes.imshow(pixels, extent=(*mark.x, *mark.y), origin="lower", interpolation="none", aspect="auto")


def _stroke(axes: Axes, mark: Stroke, order: int) -> None:
    colour, dashes = colour_of(mark.style), (0, (3, 2.5)) if mark.dashed else "-"
    if mark.filled:
        axes.fill(mark.x, mark.y, color=colour, alpha=0.12, linewidth=0, zorder=order)
    axes.plot(mark.x, mark.y, color=colour, linewidth=2 * mark.width, linestyle=dashes, zorder=order)


def _emoji(axes: Axes, mark: Dots, sprites: dict[int, Image.Image], order: int) -> None:
    """All of a mark's emoji are one image, or a file would hold a copy for each point."""
    width, height = np.array(axes.bbox.size) * 72 / axes.figure.dpi * EMOJI_PIXELS
    layer, count = Image.new("RGBA", (round(width), round(height))), len(mark.x)
    shares = axes.transLimits.transform(np.column_stack([mark.x, mark.y]))
    sides = np.asarray(mark.size) * _radius("own", count) * EMOJI_RADII * EMOJI_PIXELS
    for (x, y), style, side, opacity in zip(
        shares, *(np.broadcast_to(v, count) for v in (mark.styles, sides, mark.opacity)), strict=True
    ):
        if style in sprites and side >= 1 and 0 <= x <= 1 and 0 <= y <= 1:
            picture = sprites[style].resize((round(side), round(side)))
            picture.putalpha(picture.getchannel("A").point(np.arange(256) * np.clip(opacity, 0, 1)))
            layer.alpha_composite(picture, (round(x * width - side / 2), round((1 - y) * height - side / 2)))
    axes.imshow(layer, extent=(*axes.get_xlim(), *axes.get_ylim()), aspect="auto", zorder=order)


def _radius(shape: str, count: int) -> float:
    return RADII.get(shape) or float(np.clip(11 / count**0.2, 1.4, 5))


def _dots(axes: Axes, mark: Dots, order: int) -> None:
    points = np.column_stack([mark.x, mark.y]).astype(float)
    if not len(points):
        return
    styles, size, opacity = (np.broadcast_to(v, len(points)) for v in (mark.styles, mark.size, mark.opacity))
    colours = np.column_stack([colours_of(styles.astype(int)), opacity.clip(0, 1)])
    if mark.shape == "ring":
        colours[styles < 0, :3] = to_rgb(INK)
    outline = {"star": STAR, "ring": DISC}.get(mark.shape)
    dots = PathCollection(
        [outline] if outline else [symbol_of(style) for style in styles.astype(int).tolist()],
        sizes=(_radius(mark.shape, len(points)) * size) ** 2,
        offsets=points,
        offset_transform=axes.transData,
        transform=IdentityTransform(),
        facecolors="none" if mark.shape == "ring" else colours,
        edgecolors={"own": "none", "ring": colours}.get(mark.shape, INK),
        linewidths=1.5,
        zorder=order,
        rasterized=len(points) > MOST_VECTOR_DOTS,
    )
    axes.add_collection(dots, autolim=False)
    axes.update_datalim(points[np.isfinite(points).all(axis=1)])
    for (x, y), label in zip(points, mark.labels, strict=False):
        text = writable(shortened(label, 120))
        axes.annotate(text, (x, y), (7, 6), textcoords="offset points", size=SMALL, zorder=order)
