"""One of a map's predictions, with the columns and the rows behind it."""

from pellucid.analysis.mapping.model import Explanation
from pellucid.views.board import number_text
from pellucid.views.scene import Bar, Bars, Grid, Panel, Text
from pellucid.views.wording import counted, percent

MOST_SHOWN = 10


def case_panels(case: Explanation) -> tuple[Panel, ...]:
    is_class = case.explained is not None
    text = percent if is_class else number_text
    finding = f"Predicted: {case.prediction if is_class else number_text(case.value)}."
    measure = f"The probability of {case.explained}" if is_class else "The prediction"
    start = f"{measure} starts at {text(case.baseline)}, and the columns move it to {text(case.value)}."
    pushes = list(case.pushes.items())
    if rest := pushes[MOST_SHOWN:]:
        pushes[MOST_SHOWN:] = [(counted(len(rest), "other column"), sum(push for _, push in rest))]
    bars = tuple(
        Bar(name, abs(push), ("−" if push < 0 else "+") + text(abs(push)), int(push >= 0))
        for name, push in pushes
    )
    rows = tuple(
        (str(row), f"{weight:.1%}", ("Yes" if outcome else "No") if is_class else number_text(outcome))
        for row, weight, outcome in zip(case.rows[:MOST_SHOWN], case.weights, case.outcomes, strict=False)
    )
    header = "Training row, from 0", "Weight", f"Is {case.explained}" if is_class else "Outcome"
    heaviest = f"The heaviest {len(rows)} of {counted(len(case.rows), 'row')} that count."
    return (
        Text((finding, start), "lead"),
        *([Text((case.unusual_reason,), "warning", title="An unusual row")] if case.unusual_reason else []),
        Bars(bars, title="What moved it", width="half"),
        Grid(header, rows, (1, 2), title="Similar rows", caption=heaviest, width="half"),
    )
