"""What a reader must be told about the cells of new rows."""

from collections import Counter

import numpy as np

from pellucid.analysis.mapping.model import MapModel
from pellucid.analysis.predicting.models import Model
from pellucid.data.notes import counted, listed, quoted
from pellucid.data.schema import UNSEEN, Schema
from pellucid.data.table import Table

MOST_NOTES = 30
MOST_LACKING = 0.25  # of the model's skill; a row that lacks more gets a warning
OFTEN_EMPTY = 0.05  # of the training rows; the model has then learnt what an empty cell means


def _reliance(model: Model) -> np.ndarray:
    """Each column's importance, if the model counts on its being filled in."""
    reliance = np.zeros(len(model.schema.features))
    if isinstance(model, MapModel):
        atlas = model.arrays.atlas
        reliance[:] = model.importance
        reliance[atlas.columns[np.isnan(atlas.surroundings.points).mean(axis=0) >= OFTEN_EMPTY]] = 0
    return reliance


class CellNotes:
    """Encodes batches, and keeps one example of each column's trouble."""

    def __init__(self, model: Model) -> None:
        self.unread: dict[str, tuple[str, bool]] = {}  # by its subject: the first note, and whether more came
        self.unseen, self.examples = Counter[str](), dict[str, str]()
        self.reliance, self.filled = _reliance(model), np.zeros(len(model.schema.features), bool)
        self.blank_rows, self.thin_rows, self.thin_example = 0, 0, ""

    def encode(self, schema: Schema, table: Table) -> np.ndarray:
        values, notes = schema.encode_with_notes(table)
        for note in notes:
            self._note_unread(note.partition(": not a ")[0], note, False)
        filled = ~np.isnan(values)
        self.filled |= filled.any(axis=0)
        self.blank_rows += int(np.count_nonzero(~filled.any(axis=1)))
        gappy = np.flatnonzero(~filled.all(axis=0))
        thin = np.flatnonzero(~filled[:, gappy] @ self.reliance[gappy] > MOST_LACKING)
        self.thin_rows += len(thin)
        if len(thin) and not self.thin_example:
            self.thin_example = f"{table.place(int(thin[0]))} lacks {self._named(schema, ~filled[thin[0]])}"
        categories = np.flatnonzero([feature.kind == "category" for feature in schema.features])
        unseen = values[:, categories] == UNSEEN
        for place in np.flatnonzero(unseen.any(axis=0)):
            name, row = (
                table.column(schema.features[categories[place]].name).name,
                int(unseen[:, place].argmax()),
            )
            self.unseen[name] += int(unseen[:, place].sum())
            self.examples.setdefault(name, f"{quoted(str(table.cells[name][row]))} in {table.place(row)}")
        return values

    def merge(self, later: CellNotes) -> None:
        for subject, (note, more) in later.unread.items():
            self._note_unread(subject, note, more)
        self.unseen += later.unseen
        self.examples = later.examples | self.examples
        self.filled |= later.filled
        self.blank_rows += later.blank_rows
        self.thin_rows += later.thin_rows
        self.thin_example = self.thin_example or later.thin_example

    def _named(self, schema: Schema, chosen: np.ndarray) -> str:
        """The most important first."""
        places = np.argsort(-self.reliance, kind="stable")
        return listed(quoted(schema.features[place].name) for place in places[chosen[places]])

    def _note_unread(self, subject: str, note: str, more: bool) -> None:
        self.unread[subject] = (self.unread[subject][0], True) if subject in self.unread else (note, more)

    def sentences(self, schema: Schema, rows: int) -> list[str]:
        said = [note + " More follow in later rows." * more for note, more in self.unread.values()]
        said += [
            f"Column {quoted(name)}: a category that no training row has, in {counted(count, 'cell')} like "
            f"{self.examples[name]}. Such rows are flagged as unusual."
            for name, count in self.unseen.items()
        ]
        if len(said) > MOST_NOTES:
            said[MOST_NOTES:] = [f"There are {len(said) - MOST_NOTES:,} more notes like these."]
        if self.thin_rows:
            said.append(
                f"Columns that matter are empty in {self.thin_rows:,} of {counted(rows, 'row')}: {self.thin_example}. "
                "Such a prediction is rough, and the model's score does not hold for it."
            )
        if not self.filled.all() and (rows > 1 or not self.thin_rows):
            said.append(
                f"No row has a value for {self._named(schema, ~self.filled)}, so the predictions do without."
            )
        if self.blank_rows:
            said.append(
                f"No value in any column that the model uses: {self.blank_rows:,} of {counted(rows, 'row')}."
            )
        return said
