"""The whole job: a saved model's answers for a table that arrives in batches."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from pellucid.analysis.learning.model import LearnerModel
from pellucid.analysis.predict_models import Model, kind_of
from pellucid.analysis.predict_sample import Reservoir, Sample
from pellucid.analysis.predict_validation import Validation, validate
from pellucid.data.names import find_name, has_name
from pellucid.data.notes import counted, listed, quoted
from pellucid.data.schema import UNSEEN, Schema
from pellucid.data.table import Table
from pellucid.errors import InputError

FIRST_ROWS, MOST_NOTES = 10, 30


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
    kind, reservoir, cells = kind_of(model), Reservoir(), _CellNotes(model.schema)
    assert kind is not None
    texts = model.preparation.read if isinstance(model, LearnerModel) and model.texts else None
    if threads < 1:
        raise InputError("The number of threads must be a whole number from 1 up.")
    rows = unusual = copies = 0
    total, classes, subgroups = np.zeros(model.prediction.shape[1]), Counter[str](), Counter[int]()
    notes: dict[str, None] = {}
    for table in batches:
        if not rows:
            _check_columns(model.schema, table, (*ids, *([group] if group else [])))
        answers = kind.answer(model, texts(table) if texts else cells.encode(table), threads)
        batch = Sample(table, rows + np.arange(table.cells.height), answers)
        if not rows:
            first = batch.take(batch.rows[:FIRST_ROWS])
        if write:
            write(table, answers.columns)
        reservoir.add(batch)
        rows, total = rows + len(batch.rows), total + answers.prediction.sum(axis=0)
        unusual, copies = unusual + int(answers.unusual.sum()), copies + int(answers.copies.sum())
        if model.outcome.classes:
            classes.update(answers.columns["prediction"].tolist())
        if "subgroup" in answers.columns:
            subgroups.update(answers.columns["subgroup"].tolist())
        if len(notes) < MOST_NOTES:
            notes |= dict.fromkeys(table.notes)
        elif table.notes:
            notes["There are more notes like these on later rows."] = None

    sample = reservoir.sample()
    validation, warnings = validate(model, sample, group)
    if validation and len(sample.rows) < rows:
        warnings.append(f"The validation is of a random {len(sample.rows):,} of the {rows:,} rows.")
    if copies:
        caution = " If they are the same cases, this is no independent validation." if validation else ""
        warnings.insert(
            0,
            f"Copies of training rows: {copies:,} of {counted(rows, 'row')}, in every column that the model "
            f"uses.{caution}",
        )
    id_columns = tuple(first.table.column(name).name for name in ids)
    return Predictions(
        model, rows, total / rows, classes, subgroups, unusual, copies, first, sample, id_columns, validation,
        (*([] if texts else cells.sentences(rows)), *warnings), tuple(notes),
    )  # fmt: skip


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


class _CellNotes:
    """Encodes batches, and keeps one example of each column's trouble."""

    def __init__(self, schema: Schema) -> None:
        self.schema = schema
        self.categories = np.flatnonzero([feature.kind == "category" for feature in schema.features])
        self.unread: dict[str, tuple[str, bool]] = {}  # by its subject: the first note, and whether more came
        self.unseen, self.examples = Counter[str](), dict[str, str]()
        self.filled, self.blank_rows = np.zeros(len(schema.features), bool), 0

    def encode(self, table: Table) -> np.ndarray:
        values, notes = self.schema.encode_with_notes(table)
        for note in notes:
            subject = note.partition(": not a ")[0]
            self.unread[subject] = (
                (self.unread[subject][0], True) if subject in self.unread else (note, False)
            )
        filled = ~np.isnan(values)
        self.filled |= filled.any(axis=0)
        self.blank_rows += int(np.count_nonzero(~filled.any(axis=1)))
        unseen = values[:, self.categories] == UNSEEN
        for place in np.flatnonzero(unseen.any(axis=0)):
            name, row = (
                table.column(self.schema.features[self.categories[place]].name).name,
                int(unseen[:, place].argmax()),
            )
            self.unseen[name] += int(unseen[:, place].sum())
            self.examples.setdefault(name, f"{quoted(str(table.cells[name][row]))} in {table.place(row)}")
        return values

    def sentences(self, rows: int) -> list[str]:
        said = [note + " More follow in later rows." * more for note, more in self.unread.values()]
        said += [
            f"Column {quoted(name)}: a category that no training row has, in {counted(count, 'cell')} like "
            f"{self.examples[name]}. Such rows are flagged as unusual."
            for name, count in self.unseen.items()
        ]
        if len(said) > MOST_NOTES:
            said[MOST_NOTES:] = [f"There are {len(said) - MOST_NOTES:,} more notes like these."]
        empty = [quoted(self.schema.features[place].name) for place in np.flatnonzero(~self.filled)]
        if empty:
            said.append(f"No row has a value for {listed(empty)}, so the predictions do without.")
        if self.blank_rows:
            said.append(
                f"No value in any column that the model uses: {self.blank_rows:,} of {counted(rows, 'row')}."
            )
        return said
