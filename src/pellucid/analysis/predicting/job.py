"""The whole job: a saved model's answers for a table that arrives in batches."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass

import numpy as np

from pellucid.analysis.learning.model import LearnerModel
from pellucid.analysis.predicting.cell_notes import MOST_NOTES, CellNotes
from pellucid.analysis.predicting.models import Answers, Model, kind_of
from pellucid.analysis.predicting.sample import Reservoir, Sample, joined
from pellucid.analysis.predicting.validation import Validation, validate
from pellucid.data.names import find_name, has_name
from pellucid.data.notes import counted, listed, quoted
from pellucid.data.schema import Schema
from pellucid.data.table import Table
from pellucid.errors import InputError

FIRST_ROWS = 10


@dataclass(frozen=True)
class Predictions:
    """Counts are of every row; the validation is of the sample, which is every row unless there are many."""

    model: Model
    rows: int
    mean: np.ndarray  # of the predictions
    classes: Counter[str]  # how many rows each was predicted for
    subgroups: Counter[int]
    unusual: int
    copies: int
    first: Sample
    sample: Sample
    id_columns: tuple[str, ...]
    validation: Validation | None
    warnings: tuple[str, ...]
    notes: tuple[str, ...]  # on how the file was read


def predict_batches(
    model: Model, batches: Iterable[Table], write: Callable[[Table, dict[str, np.ndarray]], None] | None = None,
    *, ids: tuple[str, ...] = (), group: str | None = None, threads: int = 1,
) -> Predictions:  # fmt: skip
    """`write` is given each batch with the columns to add to it."""
    check_threads(threads)
    tally = Tally(model, Reservoir(), (*ids, *([group] if group else [])))
    for table in batches:
        answers = tally.add(model, table, threads)
        if write:
            write(table, answers.columns)
    return tally.predictions(model, ids, group)


def check_threads(threads: int) -> None:
    if threads < 1:
        raise InputError("The number of threads must be a whole number from 1 up.")


class Tally:
    """All that is kept of a run of rows. It does not hold the model, so it is cheap to send."""

    def __init__(self, model: Model, reservoir: Reservoir, named: tuple[str, ...]) -> None:
        self.reservoir, self.named, self.cells = reservoir, named, CellNotes(model)
        self.rows = self.unusual = self.copies = 0
        self.total = np.zeros(model.prediction.shape[1])
        self.classes, self.subgroups = Counter[str](), Counter[int]()
        self.first: list[Sample] = []
        self.notes: dict[str, None] = {}

    def add(self, model: Model, table: Table, threads: int = 1) -> Answers:
        kind, texts = kind_of(model), _text_reader(model)
        assert kind is not None
        if not self.rows:
            _check_columns(model.schema, table, self.named)
        answers = kind.answer(
            model, texts(table) if texts else self.cells.encode(model.schema, table), threads
        )
        batch = Sample(table, self.reservoir.next_row + np.arange(table.cells.height), answers)
        if len(first := np.flatnonzero(batch.rows < FIRST_ROWS)):
            self.first.append(batch.take(first))
        self.reservoir.add(batch)
        self.rows += len(batch.rows)
        self.total += answers.prediction.sum(axis=0)
        self.unusual += int(answers.unusual.sum())
        self.copies += int(answers.copies.sum())
        if model.outcome.classes:
            self.classes.update(answers.columns["prediction"].tolist())
        if "subgroup" in answers.columns:
            self.subgroups.update(answers.columns["subgroup"].tolist())
        self.note(table.notes)
        return answers

    def merge(self, later: Tally) -> None:
        """Take in the rows that come next."""
        self.reservoir.merge(later.reservoir)
        self.cells.merge(later.cells)
        self.first += later.first
        self.rows += later.rows
        self.total += later.total
        self.unusual += later.unusual
        self.copies += later.copies
        self.classes += later.classes
        self.subgroups += later.subgroups
        self.note(later.notes)

    def note(self, notes: Collection[str]) -> None:
        if len(self.notes) < MOST_NOTES:
            self.notes |= dict.fromkeys(notes)
        elif notes:
            self.notes["There are more notes like these on later rows."] = None

    def predictions(self, model: Model, ids: tuple[str, ...], group: str | None) -> Predictions:
        rows, first, sample = self.rows, joined(self.first), self.reservoir.sample()
        validation, warnings = validate(model, sample, group)
        if validation and len(sample.rows) < rows:
            warnings.append(f"The validation is of a random {len(sample.rows):,} of the {rows:,} rows.")
        if self.copies:
            caution = " If they are the same cases, this is no independent validation." if validation else ""
            warnings.insert(
                0,
                f"Copies of training rows: {self.copies:,} of {counted(rows, 'row')}, in every column that the "
                f"model uses.{caution}",
            )
        troubles = [] if _text_reader(model) else self.cells.sentences(model.schema, rows)
        id_columns = tuple(first.table.column(name).name for name in ids)
        return Predictions(
            model, rows, self.total / rows, self.classes, self.subgroups, self.unusual, self.copies, first,
            sample, id_columns, validation, (*troubles, *warnings), tuple(self.notes),
        )  # fmt: skip


def _text_reader(model: Model) -> Callable[[Table], np.ndarray] | None:
    return model.preparation.read if isinstance(model, LearnerModel) and model.texts else None


def _check_columns(schema: Schema, table: Table, also: tuple[str, ...]) -> None:
    present = set(table.cells.columns)
    lacking = [feature.name for feature in schema.features if not has_name(present, feature.name)]
    if lacking:
        others = sorted(present - {feature.name for feature in schema.features})
        raise InputError(
            f"{table.name} lacks {counted(len(lacking), 'column')} that the model needs: "
            f"{listed(map(quoted, lacking), 10)}. Rename or add them; a column may be left empty."
            + f" Its other columns are {listed(map(quoted, others), 10)}."
            * bool(others)
        )
    for name in also:
        find_name(name, present, table.name)
