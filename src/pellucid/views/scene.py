"""What to show, as plain records that say nothing of who shows it or which algorithm made it.

A `style` is a place in the shared list of colour and symbol pairs; -1 is grey, for "none".
"""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np


@dataclass(frozen=True, kw_only=True)
class Panel:
    """The front end draws a panel with the function registered under its class's name."""

    title: str = ""
    caption: str = ""
    width: Literal["full", "two-thirds", "half", "third"] = "full"
    tall: bool = False  # the next two panels stack beside it


@dataclass(frozen=True)
class Text(Panel):
    paragraphs: tuple[str, ...]
    tone: Literal["plain", "lead", "warning", "list", "quotable"] = "plain"


@dataclass(frozen=True)
class Figure:
    label: str
    value: str
    detail: str = ""


@dataclass(frozen=True)
class Figures(Panel):
    figures: tuple[Figure, ...]


@dataclass(frozen=True)
class Grid(Panel):
    """A table of text."""

    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    numeric: tuple[int, ...] = ()  # the columns to align right
    export_name: str | None = None  # offers the table as CSV
    page: int | None = None  # shows so many rows at a time
    one_line: bool = False  # scrolls sideways rather than wrap a cell


@dataclass(frozen=True)
class Bar:
    label: str
    value: float
    text: str
    style: int = 0


@dataclass(frozen=True)
class Bars(Panel):
    bars: tuple[Bar, ...]


@dataclass(frozen=True)
class Axis:
    label: str
    domain: tuple[float, float] | None = None
    percent: bool = False


@dataclass(frozen=True)
class Line:
    name: str
    x: np.ndarray
    y: np.ndarray
    style: int = 0
    dashed: bool = False
    interval: tuple[np.ndarray, np.ndarray] | None = None  # draws each point, with its whiskers


@dataclass(frozen=True)
class Lines(Panel):
    x: Axis
    y: Axis
    lines: tuple[Line, ...]
    marker: str | None = None  # the channel on which another panel moves a point over this one


@dataclass(frozen=True)
class Matrix(Panel):
    row_axis: str
    column_axis: str
    rows: tuple[str, ...]
    columns: tuple[str, ...]
    counts: list[list[int]]


@dataclass(frozen=True)
class Label:
    text: str
    x: float
    y: float
    style: int


@dataclass(frozen=True)
class Scatter(Panel):
    """A still picture of up to a few thousand points."""

    x: Axis
    y: Axis
    points: tuple[np.ndarray, np.ndarray]
    styles: np.ndarray
    legend: tuple[tuple[str, int], ...] = ()  # (name, style)
    counts: np.ndarray | None = None  # the rows that each point stands for
    labels: tuple[Label, ...] = ()
    stamp: str | None = None  # a caution, drawn on the picture itself


@dataclass(frozen=True)
class Threshold(Panel):
    """A two-by-two table and its measures, at a threshold that the reader can move."""

    event: str
    non_event: str
    thresholds: np.ndarray
    true_positives: np.ndarray
    false_positives: np.ndarray
    events: int
    non_events: int
    start: int  # place in `thresholds`
    marker: str | None = None  # the channel that is told (1 - specificity, sensitivity)


@dataclass(frozen=True)
class Group:
    id: int
    parent: int | None
    size: int
    share: str
    rule: str
    rule_fits: bool
    outcome: str
    short_outcome: str
    estimate: tuple[float, float, float]  # value, low, high
    cautions: tuple[str, ...]
    details: tuple[str, ...]
    anchor: tuple[float, float] | None  # where its label belongs


@dataclass(frozen=True)
class Groups:
    """Nested groups of rows."""

    groups: tuple[Group, ...]
    levels: tuple[tuple[int, ...], ...]  # coarsest first
    default: int
    rows: int  # in the whole table, grouped or not
    measure: str  # what `Group.estimate` measures
    domain: tuple[float, float]
    overall: float | None
    empty: str  # what to say when there are none


@dataclass(frozen=True)
class Explorer(Panel):
    """A map linked to its groups, rows and cases. It asks for "points" and for each "case"."""

    heading: str
    x: Axis
    y: Axis
    groups: Groups
    guide: tuple[str, ...]
    export_name: str
    stamp: str | None = None


@dataclass(frozen=True)
class Heatmap(Panel):
    """A value between -1 and 1 for each pair of names; NaN where there is none."""

    names: tuple[str, ...]
    values: list[list[float]]


class Share(NamedTuple):
    """A bar of coloured parts. Lengths, and the gap before it, are shares of the whole track."""

    label: str
    text: str
    parts: list[float]
    gap: float = 0
    detail: str = ""


class Histogram(NamedTuple):
    edges: list[float]
    counts: list[int]
    dates: bool


@dataclass(frozen=True)
class Card:
    name: str
    badge: str
    summary: str
    histogram: Histogram | None = None
    shares: tuple[Share, ...] = ()
    facts: tuple[tuple[str, str], ...] = ()
    note: str = ""


@dataclass(frozen=True)
class Cards(Panel):
    """A small picture for each column, searchable and shown a page at a time."""

    cards: tuple[Card, ...]
    legend: tuple[tuple[str, int], ...] = ()  # (name, style) of each part of a bar
    against: str | None = None  # the column that a card is plotted with, when opened


@dataclass(frozen=True)
class Workbench(Panel):
    """Plots and a table of the rows that pass the reader's filters. It asks for "rows"."""

    target: str | None
    start: str  # the column plotted first
    export_name: str


@dataclass(frozen=True)
class Section:
    title: str
    panels: tuple[Panel, ...]
    lead: str = ""
    short_title: str = ""  # lists the section in the page's navigation


@dataclass(frozen=True)
class Scene:
    title: str
    subtitle: str
    sections: tuple[Section, ...]
    notice: str = ""  # what a reader must know before forwarding it
    data: dict[str, object] = field(default_factory=dict)  # bulk records that panels ask for by name
