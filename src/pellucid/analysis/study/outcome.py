"""Reading the outcome column: classes or a number, and which class is the event."""

import re
from dataclasses import replace

import numpy as np

from pellucid.algorithms.targets import Targets
from pellucid.analysis.mapping.result import Outcome
from pellucid.data.notes import exactly, listed
from pellucid.data.schema import Feature, Schema
from pellucid.data.table import Table
from pellucid.errors import InputError

MOST_CODES = 10  # whole numbers with no more values than this are classes
MOST_CLASSES = 100
_YES_LIKE = re.compile("y|yes|t|true|1|pos|positive|present|case|event|dead|died|deceased|ja|oui|s[ií]|sim")
_NO_LIKE = re.compile("n|no|false|neg|negative|absent|control|healthy|normal|benign|alive|nein|non")
_OPPOSITES = {
    "yes": "no",
    "y": "n",
    "true": "false",
    "t": "f",
    "1": "0",
    "positive": "negative",
    "pos": "neg",
}
_OPPOSITES |= {no: yes for yes, no in _OPPOSITES.items()}


def read_outcome(
    table: Table, name: str, task: str | None, positive: tuple[str, ...], one_will_do: bool = False
) -> tuple[Outcome, list[str]]:
    """The outcome, and notes on what was decided about it. With `one_will_do`, a lone class gains a second."""
    column = table.column(name)
    schema = Schema.of(table, [column.name])
    feature, values = schema.features[0], schema.encode(table)[:, 0]
    where = f"{table.name}: the outcome {column.name!r}"
    distinct = np.unique(values[~np.isnan(values)])
    if len(distinct) == 0:
        raise InputError(f"{where} is empty. Name another column (--target).")
    if feature.kind == "date":
        raise InputError(f"{where} holds dates. Name a column of classes or numbers (--target).")
    if np.isinf(distinct).any():
        raise InputError(
            f"{where} is infinite in {table.place(int(np.isinf(values).argmax()))}. Correct or empty that cell."
        )
    if column.kind == "text" and len(distinct) > MOST_CODES and task is None and not positive:
        raise InputError(
            f"{where} cannot be used: {column.reason}. Name another, or change its kind (--kind)."
        )
    notes = []
    if feature.kind == "number":
        coded = len(distinct) <= 2 or (len(distinct) <= MOST_CODES and (distinct == distinct.round()).all())
        if task == "regression" or not (coded or task or positive):
            if positive:
                raise InputError(
                    "An event (--positive) is a class, so the outcome cannot be a number (--task)."
                )
            if len(distinct) == 1:
                raise InputError(
                    f"{where} is {exactly(distinct[0])} in every row, so there is nothing to predict."
                )
            note = f"{column.name} is taken as a number. It can be taken as classes (--task classification)."
            return Outcome(column.name, (), None, values), [] if task else [note]
        names = [exactly(value) for value in distinct]
        if not task and not positive and len(names) > 2:
            notes.append(
                f"{column.name} holds {len(names)} whole numbers, taken as classes. "
                "It can be taken as a number (--task regression)."
            )
    elif task == "regression":
        raise InputError(
            f"{where} holds words such as {feature.levels[0]!r}, so it cannot be taken as a number."
        )
    else:
        names = [feature.levels[int(place)] for place in distinct]
    if len(names) == 1 and one_will_do:
        return _lone_class(column.name, names[0], positive, values)
    if len(names) == 1:
        raise InputError(f"{where} has only one class, {names[0]!r}. At least two are needed.")
    spelled, (names, event) = names, _pooled(names, positive, where)
    class_of = dict(zip(spelled, names, strict=True)) if spelled != names else {}
    classes = sorted(set(names))
    if len(classes) > MOST_CLASSES:
        raise InputError(
            f"{where} has {len(classes):,} different values, and the limit is {MOST_CLASSES} classes. "
            "Name another column (--target), or pool some values as the event (--positive)."
        )
    places = np.array([*map(classes.index, names), np.nan])[np.searchsorted(distinct, values)]
    chosen = default_event(classes, places) if event is None else classes.index(event)
    return Outcome(column.name, tuple(classes), chosen, places, class_of), notes


def default_event(classes: list[str], places: np.ndarray) -> int | None:
    """Of two classes, the one that reads as a yes, or else the rarer."""
    if len(classes) != 2:
        return None
    words = [name.lower() for name in classes]
    leaning = [
        bool(_YES_LIKE.fullmatch(word) and "2" not in words) - bool(_NO_LIKE.fullmatch(word))
        for word in words
    ]
    if leaning[0] != leaning[1]:
        return int(leaning[1] > leaning[0])
    return int(np.count_nonzero(places == 1) <= np.count_nonzero(places == 0))


def targets_of(outcome: Outcome) -> Targets:
    """For the rows that have an outcome."""
    known = ~np.isnan(outcome.values)
    values = outcome.values[known]
    targets = (
        Targets.of_classes(values, len(outcome.classes)) if outcome.classes else Targets.of_numbers(values)
    )
    return targets._replace(weight=outcome.weights()[known])


def reread_outcome(trained: Outcome, table: Table) -> Outcome:
    """A model's outcome in another table. A cell that is none of its classes is NaN."""
    spellings = trained.class_of or {name: name for name in trained.classes}
    column = table.column(trained.name)
    if not trained.classes:
        values = Schema((Feature(column.name, "number", reading=column.reading),)).encode_with_notes(table)[
            0
        ][:, 0]
        return replace(trained, values=np.where(np.isfinite(values), values, np.nan))
    schema = Schema.of(table, [column.name])
    distinct, which = np.unique(schema.encode_with_notes(table)[0][:, 0], return_inverse=True)
    levels = schema.features[0].levels
    names = [
        "" if np.isnan(value) else levels[int(value)] if levels else exactly(value) for value in distinct
    ]
    alike = [_alike(name, list(spellings)) for name in names]
    places = [trained.classes.index(spellings[found[0]]) if len(found) == 1 else np.nan for found in alike]
    return replace(trained, values=np.array(places, float)[which], follow_up=None)


def _lone_class(
    column: str, name: str, positive: tuple[str, ...], values: np.ndarray
) -> tuple[Outcome, list[str]]:
    """Beside a class that has no rows, so that a prediction can still go either way."""
    opposite = _OPPOSITES.get(name.lower(), "")
    other = (
        opposite.title() if name.istitle() else opposite.upper() if name.isupper() else opposite
    ) or f"not {name}"
    if positive:
        is_event = any(_alike(wanted, [name]) for wanted in positive)
        other = other if is_event else listed(sorted(set(positive)), None, "or")
    else:
        is_event = not (_NO_LIKE.fullmatch(name.lower()) or _YES_LIKE.fullmatch(opposite))
    classes = sorted((name, other))
    places = np.where(np.isnan(values), np.nan, classes.index(name))
    note = (
        f"{column} is always {name}, so {'every' if is_event else 'no'} row is positive. "
        f"The other class is called {other}. You can name the positive one (--positive)."
    )
    return Outcome(column, tuple(classes), classes.index(name if is_event else other), places), [note]


def _pooled(names: list[str], positive: tuple[str, ...], where: str) -> tuple[list[str], str | None]:
    """Each value's class once the events are pooled, and the event's name."""
    if not positive:
        return names, None
    events = sorted({_find_class(wanted, names, where) for wanted in positive})
    others = [name for name in names if name not in events]
    if not others:
        raise InputError(
            f"{where} would have only one class: the event (--positive) has all of its values. Leave one out."
        )
    event = listed(events, None, "or")
    rest = listed(sorted(others), None, "or") if len(others) <= 3 else f"not {event}"
    return [event if name in events else rest for name in names], event


def _alike(wanted: str, names: list[str]) -> list[str]:
    plain = wanted.strip().lower().removesuffix(".0")
    return (
        [wanted] if wanted in names else [name for name in names if name.lower().removesuffix(".0") == plain]
    )


def _find_class(wanted: str, names: list[str], where: str) -> str:
    alike = _alike(wanted, names)
    if len(alike) != 1:
        raise InputError(
            f"{where} has no value {wanted!r}. As the event (--positive), name one of: {', '.join(sorted(names)[:20])}."
        )
    return alike[0]
