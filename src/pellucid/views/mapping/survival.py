"""Each subgroup's Kaplan-Meier curve, when the outcome has a follow-up time."""

import numpy as np

from pellucid.algorithms.survival import Curve
from pellucid.analysis.mapping.result import Outcome
from pellucid.views.mapping.pictures import SMALLEST_BIN
from pellucid.views.scene import Axis, Grid, Line, Lines, Section
from pellucid.views.wording import number

STEPS, COARSE_STEPS = 300, 12


def survival_sections(outcome: Outcome, labels: np.ndarray, row_data: bool, remark: str) -> list[Section]:
    """`labels` holds each row's subgroup. Without `row_data`, one of very few rows has no curve."""
    follow_up = outcome.follow_up
    if follow_up is None:
        return []
    ids, sizes = np.unique(labels[(labels > 0) & ~np.isnan(follow_up.event)], return_counts=True)
    curves = {
        f"Subgroup {id_}": (follow_up.curve(labels == id_), id_ - 1)
        for id_ in ids[sizes >= (1 if row_data else SMALLEST_BIN)].tolist()
    }
    curves["All rows"] = (follow_up.curve(np.ones(len(labels), bool)), -1)
    end = float(curves["All rows"][0].time[-1])
    lines = [
        Line(name, *_steps(curve, end, row_data), style=style, dashed=style < 0)
        for name, (curve, style) in curves.items()
    ]
    horizon = Line("Horizon", np.full(2, follow_up.horizon), np.array([0.0, 1.0]), style=-1)
    chart = Lines(
        Axis(follow_up.column, (0, end)),
        Axis("Still without the event", (0, 1), True),
        (*lines, horizon),
        title="Kaplan-Meier curves",
        caption=f"A curve's right end rests on few rows. {remark}",
        width="half",
    )
    marks = [follow_up.horizon * part for part in (0, 0.5, 1, 1.5, 2) if follow_up.horizon * part <= end]
    at_risk = Grid(
        (follow_up.column, *map(number, marks)),
        tuple(
            (name, *(f"{n:,}" for n in np.append(curve.at_risk, 0)[np.searchsorted(curve.time, marks)]))
            for name, (curve, _) in curves.items()
        ),
        tuple(range(1, len(marks) + 1)),
        title="Rows still at risk",
        width="half",
    )
    lead = "Rows that were lost to follow-up count for as long as they were followed."
    return [Section("When does the event happen?", (chart, at_risk), lead, "Over time")]


def _steps(curve: Curve, end: float, row_data: bool) -> tuple[np.ndarray, np.ndarray]:
    """Every step is one row's time, so without row data the curve is read off a coarse grid."""
    times = curve.time
    if len(times) > STEPS or not row_data:
        grid = np.linspace(0, end, (STEPS if row_data else COARSE_STEPS) + 1)
        times = grid[grid <= times[-1]]
    level = np.append(1.0, curve.event_free)[np.searchsorted(curve.time, times, "right")]
    return np.append(0, times.repeat(2)), np.append(1.0, level).repeat(2)[:-1]
