"""The first frame of a replay: what was done to the table before the learner saw it."""

from dataclasses import replace

import numpy as np

from pellucid.analysis.learning.job import Learned
from pellucid.analysis.learning.preparation import MOST_INDICATORS, Scaling, Treatment, spelled
from pellucid.data.kinds.categories import as_text
from pellucid.data.notes import listed
from pellucid.data.schema import Feature
from pellucid.data.table import Table
from pellucid.views.figures import Frame
from pellucid.views.scene import Grid
from pellucid.views.wording import counted, number

SHOWN_ROWS, SHOWN_COLUMNS, DESCRIBED_COLUMNS, LONGEST_CELL = 6, 10, 60, 160
_VERBS = {
    "one-hot": "one-hot encoded",
    "dummy": "encoded as 0/1 columns against the first level",
    "ordinal": "numbered in sorted order",
    "bins": "cut into bins",
}


def preparation_frame(learned: Learned) -> Frame:
    preparation, table, rows = learned.fitted.preparation, learned.problem.table, learned.train.rows
    inputs = [feature.name for feature in preparation.schema.features]
    training = counted(len(rows), "training row")
    if preparation.takes == "text":
        documents = Grid(
            (inputs[0],), cells_of(table, inputs, rows[:SHOWN_ROWS]), title="The first documents"
        )
        sentence = f"Each of the {training} is one document: its cell in {inputs[0]}, and nothing else."
        return Frame(sentence, f"documents = {len(rows):,}", (documents,))
    values, treatments, names = learned.problem.values[rows], preparation.treatments, preparation.names
    gaps = ~np.isfinite(values)
    done = [f"{counted(int(gaps.sum()), 'gap')} filled"] if gaps.any() else []
    for how, verb in _VERBS.items():
        if which := [name for name, each in zip(inputs, treatments, strict=True) if each.how == how]:
            done.append(f"{listed(which, 4)} {verb}")
    scaled = [place for place, each in enumerate(treatments) if each.scaling != Scaling()]
    done += [f"{counted(len(scaled), 'column')} {names.units}"] if scaled else []
    formulas = [_formula(inputs[place], treatments[place].scaling) for place in scaled[:2]]
    if (outcome := learned.problem.outcome) and preparation.target != Scaling():
        done.append("the target scaled")
        formulas.append(_formula(outcome.name, preparation.target))
    sentence = f"Prepared from the {training} alone: {'; '.join(done)}."
    if not done:
        sentence = f"The {training} are used as they are."
    shape = f"{counted(len(inputs), 'column')} → {counted(len(names.columns), 'input')}"

    with_gaps = np.flatnonzero(gaps[:, :SHOWN_COLUMNS].any(axis=1))[:2]
    shown = np.union1d(np.arange(min(len(rows), SHOWN_ROWS - len(with_gaps))), with_gaps)
    after = tuple(
        tuple(names.levels[c][x] if names.levels else number(x, 4) for c, x in enumerate(row[:SHOWN_COLUMNS]))
        for row in learned.run.lesson.data.X[shown]
    )
    steps = tuple(
        (feature.name, said)
        for feature, treatment, count in zip(
            preparation.schema.features, treatments, gaps.sum(0), strict=True
        )
        if (said := _described(feature, treatment, int(count)))
    )
    before = cells_of(table, inputs[:SHOWN_COLUMNS], rows[shown])
    panels = (
        _sample("Before", tuple(inputs), before),
        _sample("After", names.columns, after),
        Grid(
            ("Column", "What is done"),
            steps[:DESCRIBED_COLUMNS],
            caption=_first(DESCRIBED_COLUMNS, len(steps)),
            page=10,
        ),
    )
    unchanged = replace(panels[0], title="The first rows", width="full")
    return Frame(sentence, "; ".join(formulas) or shape, panels if done else (unchanged,))


def cells_of(table: Table, names: list[str], rows: np.ndarray) -> tuple[tuple[str, ...], ...]:
    chosen = (table.cells[name].gather(rows) for name in names)
    columns = [as_text(x.round_sig_figs(10) if x.dtype.is_float() else x).fill_null("(gap)") for x in chosen]
    return tuple(
        tuple(cell if len(cell) <= LONGEST_CELL else cell[:LONGEST_CELL] + "…" for cell in row)
        for row in zip(*columns, strict=True)
    )


def _sample(title: str, header: tuple[str, ...], rows: tuple[tuple[str, ...], ...]) -> Grid:
    caption = _first(SHOWN_COLUMNS, len(header))
    return Grid(header[:SHOWN_COLUMNS], rows, one_line=True, title=title, caption=caption, width="half")


def _first(shown: int, columns: int) -> str:
    return f"The first {shown} of {columns:,} columns." if columns > shown else ""


def _formula(name: str, scaling: Scaling) -> str:
    centre, spread = scaling
    moved = f"({name} {'−' if centre > 0 else '+'} {number(abs(centre), 4)})" if centre else name
    return f"{name} → {moved} / {number(spread, 4)}"


def _described(feature: Feature, treatment: Treatment, gaps: int) -> str:
    said = []
    if gaps:
        usual = "median" if treatment.how in ("number", "bins") else "commonest value"
        said.append(f"{counted(gaps, 'gap')} filled with the {usual}, {spelled(feature, treatment.fill)}")
    if treatment.how != "number":
        said.append(f"{_VERBS.get(treatment.how, 'levels')}: {listed(treatment.labels, 8)}")
        if treatment.how in ("one-hot", "dummy") and len(feature.levels) > MOST_INDICATORS:
            said.append(f"only the {MOST_INDICATORS} commonest levels count")
    elif feature.kind == "date":
        said.append("days since 1970")
    if treatment.scaling != Scaling():
        said.append(_formula("x", treatment.scaling))
    return "; ".join(said)
