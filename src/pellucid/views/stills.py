"""A scene with each moving part replaced by what it shows at rest."""

from dataclasses import replace
from typing import cast

import numpy as np

from pellucid.views.board import Board, Shades, shades
from pellucid.views.fields import Field
from pellucid.views.figures import Player
from pellucid.views.mapping.pictures import by_subgroup
from pellucid.views.mapping.rows import Points
from pellucid.views.scene import (
    Explorer,
    Grid,
    Heatmap,
    Matrix,
    Panel,
    Scatter,
    Scene,
    Text,
    Threshold,
    Workbench,
)

OUTCOME_BANDS = 5
MOST_CLASSES = 30


def at_rest(scene: Scene) -> Scene:
    sections = (replace(section, panels=_resting(section.panels, scene)) for section in scene.sections)
    return replace(scene, sections=tuple(section for section in sections if section.panels))


def _resting(panels: tuple[Panel, ...], scene: Scene) -> tuple[Panel, ...]:
    return tuple(still for panel in panels for still in _stills(panel, scene))


def _stills(panel: Panel, scene: Scene) -> tuple[Panel, ...]:
    match panel:
        case Player():
            last = panel.frames[-1]
            return Text((last.sentence, last.formula), title=panel.labels[-1]), *_resting(last.panels, scene)
        case Board():
            cells = tuple(replace(cell, panels=_resting(cell.panels, scene)) for cell in panel.cells)
            return (replace(panel, cells=cells),)
        case Explorer():
            return _maps(panel, cast(Points, scene.data["points"]))
        case Workbench():
            return ()
        case Threshold():
            found, alarms = int(panel.true_positives[panel.start]), int(panel.false_positives[panel.start])
            names = panel.event, panel.non_event
            counts = [[found, panel.events - found], [alarms, panel.non_events - alarms]]
            predicted = f"Predicted, at a threshold of {panel.thresholds[panel.start]:.0%}"
            matrix = Matrix("Actual", predicted, names, names, counts, title=panel.title, width=panel.width)
            return _stills(matrix, scene)
        case Matrix():
            values = np.array(panel.counts, float)
            shares = values / values.sum(axis=1, keepdims=True).clip(1)
            texts = shades(values, panel.rows, panel.columns).texts
            still = Shades(
                panel.rows, panel.columns, texts, shares.tolist(), panel.row_axis, panel.column_axis
            )
        case Heatmap():
            values = np.array(panel.values, float)
            still = replace(shades(values.round(2), panel.names, panel.names), shares=values.tolist())
        case _:
            return (panel,)
    return (replace(still, title=panel.title, caption=panel.caption, width=panel.width),)


def _maps(panel: Explorer, points: Points) -> tuple[Panel, ...]:
    """The map by outcome and, if it has subgroups, by subgroup with their rules."""
    outcome = next(field for field in points.fields if field.role == "outcome")
    styles, legend = _outcome_styles(outcome)
    plain = Scatter(panel.x, panel.y, (points.x, points.y), styles, legend, stamp=panel.stamp)
    coloured = replace(plain, title=outcome.name, caption=panel.caption, width="half")
    if not panel.groups.groups:
        return (coloured,)
    groups = {group.id: group for group in panel.groups.groups}
    shown = sorted(panel.groups.levels[panel.groups.default])
    labels = np.full(len(points.finest), -1)
    for leaf in panel.groups.levels[-1]:
        holder: int | None = leaf
        while holder is not None and holder not in shown:
            holder = groups[holder].parent
        labels[points.finest == leaf] = -1 if holder is None else holder
    position = np.column_stack([points.x, points.y])
    grouped = replace(
        by_subgroup(position, labels, position, labels), title="Subgroups", stamp=panel.stamp, width="half"
    )
    rows = tuple(
        (str(group.id), f"{group.size:,}", group.rule, group.outcome, "; ".join(group.cautions))
        for group in map(groups.__getitem__, shown)
    )
    return (
        coloured,
        grouped,
        Grid(("Subgroup", "Rows", "Rule", f"{panel.groups.measure} (95% interval)", ""), rows),
    )


def _outcome_styles(field: Field) -> tuple[np.ndarray, tuple[tuple[str, int], ...]]:
    known = np.isfinite(field.values) & (field.values != field.missing)
    styles = np.full(len(known), -1)
    if field.levels is not None:
        order, names = field.styles or list(range(len(field.levels))), field.levels[:MOST_CLASSES]
        styles[known] = np.array(order)[field.values[known]]
    elif known.any():
        values = field.values[known] / field.divisor
        tops = np.unique(np.quantile(values, np.arange(1, OUTCOME_BANDS + 1) / OUTCOME_BANDS, method="lower"))
        bands, order = np.searchsorted(tops, values), [6, 0, 2, 4, 1]  # cool to warm
        names = [f"{values[bands == band].min():,.4g} to {top:,.4g}" for band, top in enumerate(tops)]
        styles[known] = np.array(order)[bands]
    else:
        order, names = [], []
    return styles, tuple(zip(names, order, strict=False)) + (("Unknown", -1),) * (not known.all())
