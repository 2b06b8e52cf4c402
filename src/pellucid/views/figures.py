"""Panels for showing an algorithm at work. Styles are those of `scene`."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from pellucid.views.scene import Axis, Panel


@dataclass(frozen=True)
class Dots:
    x: np.ndarray
    y: np.ndarray
    styles: np.ndarray | int = 0
    shape: Literal["own", "centre", "star", "ring"] = "own"  # "own" is the style's symbol
    size: np.ndarray | float = 1.0  # relative to the shape's usual size
    opacity: np.ndarray | float = 1.0
    labels: tuple[str, ...] = ()


@dataclass(frozen=True)
class Stroke:
    """A line through points; NaN lifts the pen. Ellipses and windows are strokes too."""

    x: np.ndarray
    y: np.ndarray
    style: int = 0
    dashed: bool = False
    filled: bool = False  # faintly
    width: float = 1.0


@dataclass(frozen=True)
class Regions:
    """A grid of styles, drawn faintly and unsmoothed behind the other marks. Row 0 is at the bottom."""

    styles: np.ndarray
    x: tuple[float, float]
    y: tuple[float, float]


@dataclass(frozen=True)
class Plot(Panel):
    x: Axis
    y: Axis
    marks: tuple[Dots | Stroke | Regions, ...]
    legend: tuple[tuple[str, int], ...] = ()  # (name, style)
    equal: bool = False  # a unit is as long on both axes, so that distances look true
    height: int | None = None  # of the area inside the axes, in pixels
    emoji: tuple[str, ...] = ()  # for each style, a character drawn in place of its symbol
    tinted: bool = False  # the emoji take their style's colour
    # In place of the y axis's numbers, names written above y = 0, -1, -2 and so on.
    lanes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Branch:
    parent: int | None  # a place in `Tree.nodes`
    edge: str  # the answer that leads here
    label: str
    detail: str = ""
    style: int = -1
    highlighted: bool = False


@dataclass(frozen=True)
class Tree(Panel):
    nodes: tuple[Branch, ...]  # parents first


@dataclass(frozen=True)
class Network(Panel):
    """Layers of units. Only the first few units of a wide layer are drawn, and the picture says so."""

    values: tuple[np.ndarray, ...]  # for each layer, a number on each unit
    links: tuple[np.ndarray, ...]  # for each pair of layers, (from, to): weights or gradients
    inputs: tuple[str, ...]
    outputs: tuple[str, ...]


@dataclass(frozen=True)
class Picture(Panel):
    pixels: np.ndarray  # bytes: (height, width) grey, or (height, width, 3 or 4)
    smooth: bool = True


@dataclass(frozen=True)
class Frame:
    sentence: str  # what happened, in plain words
    formula: str  # plain Unicode, with this step's numbers in it
    panels: tuple[Panel, ...]


@dataclass(frozen=True)
class Player(Panel):
    """Frames to play, step and scrub through; it prints as a table of steps.

    An array that several frames share is stored once. Plots with the same axis labels share their axes
    across all frames, so that these hold still.
    """

    frames: tuple[Frame, ...]
    labels: tuple[str, ...]  # for each frame, such as "Prepare" or "Step 12"
