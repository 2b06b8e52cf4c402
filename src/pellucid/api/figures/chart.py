"""Layers of marks on one pair of axes. Colours are dealt out last, so that layers agree on their classes."""

from dataclasses import replace
from typing import NamedTuple, TypedDict

import numpy as np

from pellucid.api.figures.figure import Figure
from pellucid.api.figures.layout import sized
from pellucid.errors import InputError
from pellucid.views.figures import Dots, Plot, Stroke
from pellucid.views.scene import Axis, Panel
from pellucid.views.styles import COLOURS, SYMBOLS, style_of

STYLES = len(COLOURS) * len(SYMBOLS)


class Look(TypedDict, total=False):
    title: str
    xlabel: str
    ylabel: str
    xlim: tuple[float, float]
    ylim: tuple[float, float]
    legend: bool
    equal: bool
    figsize: tuple[float, float]  # width and height, in pixels


class Layer(NamedTuple):
    mark: Dots | Stroke
    label: str = ""
    colour: int | None = None  # None takes the next free one
    symbol: int | None = None
    classes: tuple[str, ...] = ()  # if any, dots' styles are places in it, or -1; a stroke has one
    emoji: tuple[str, ...] = ()  # for each class, or one
    tinted: bool = False


BLANK = Plot(Axis(""), Axis(""), ())


class Chart(Figure):
    """Lines and points on shared axes. `a + b` draws `b` over `a`."""

    def __init__(
        self, layers: tuple[Layer, ...], look: Look, names: tuple[str, str] = ("", ""), base: Plot = BLANK
    ) -> None:
        if unknown := sorted(set(look) - set(Look.__annotations__)):
            raise TypeError(
                f"A plot has no option {unknown[0]!r}. Choose from {', '.join(Look.__annotations__)}."
            )
        for limits in (look.get("xlim"), look.get("ylim")):
            if limits is not None and (
                len(limits) != 2 or not np.isfinite(limits).all() or limits[0] == limits[1]
            ):
                raise InputError(f"xlim and ylim are two different numbers, not {limits!r}.")
        self.layers, self.look, self.names, self.base = layers, look, names, base
        self._panels = sized(self._plot(), look.get("figsize"))

    def panels(self) -> tuple[Panel, ...]:
        return self._panels

    def _plot(self) -> Plot:
        base, look = self.base, self.look
        classes, legend, marks = dict(base.legend), list(base.legend), list(base.marks)
        taken = {style for _, style in legend} | {each.colour for each in self.layers}

        def free_style() -> int:
            style = next((style for style in range(STYLES) if style not in taken), 0)
            taken.add(style)
            return style

        # The layer with the most classes goes first, so that one marked point does not reorder them.
        for layer in sorted(self.layers, key=lambda layer: -len(layer.classes)):
            classes |= {name: free_style() for name in layer.classes if name not in classes}
        emoji = dict(enumerate(base.emoji))
        for layer in self.layers:
            hues = [classes[name] for name in layer.classes] or [
                free_style() if layer.colour is None else layer.colour
            ]
            styles = [hue if layer.symbol is None else style_of(hue, layer.symbol) for hue in hues]
            marks += _styled(layer, styles)
            legend += (
                entry for entry in zip(layer.classes or [layer.label], styles, strict=True) if entry[0]
            )
            emoji |= zip(styles, layer.emoji, strict=False)
        return replace(
            base,
            x=Axis(look.get("xlabel", base.x.label or self.names[0]), look.get("xlim", base.x.domain)),
            y=Axis(look.get("ylabel", base.y.label or self.names[1]), look.get("ylim", base.y.domain)),
            marks=tuple(marks),
            legend=tuple(dict.fromkeys(legend)) if look.get("legend", True) else (),
            equal=look.get("equal", base.equal),
            title=look.get("title", base.title),
            emoji=tuple(emoji.get(style, "") for style in range(max(emoji, default=-1) + 1)),
            tinted=base.tinted or any(layer.tinted for layer in self.layers),
            width="full",
        )


def _styled(layer: Layer, styles: list[int]) -> list[Dots | Stroke]:
    mark, style = layer.mark, styles[0]
    if isinstance(mark, Dots):
        each = np.array([*styles, -1], np.int16)[mark.styles] if layer.classes else style
        return [replace(mark, styles=each)]
    known = ~np.isnan(mark.x + mark.y)
    markers = [] if layer.symbol is None else [Dots(mark.x[known], mark.y[known], style)]
    return [replace(mark, style=style), *markers]


def overlay(under: Figure, over: Figure) -> Chart:
    """Where both set an option, the first wins."""
    first, second = _as_chart(under), _as_chart(over)
    if first.base is not BLANK and second.base is not BLANK:
        legend = first.base.legend + second.base.legend
        base = replace(first.base, marks=first.base.marks + second.base.marks, legend=legend)
    else:
        base = second.base if first.base is BLANK else first.base
    names = first.names[0] or second.names[0], first.names[1] or second.names[1]
    return Chart(first.layers + second.layers, second.look | first.look, names, base)


def _as_chart(figure: Figure) -> Chart:
    if isinstance(figure, Chart):
        return figure
    plot = next((panel for panel in figure.panels() if isinstance(panel, Plot)), None)
    if plot is None:
        raise InputError("Only figures of lines and points overlay with +. Place others with pellucid.grid.")
    return Chart((), {}, base=plot)
