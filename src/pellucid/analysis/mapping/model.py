"""A fitted map together with the names of its columns, classes and subgroups."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from pellucid.algorithms.machinery.workers import blocks
from pellucid.algorithms.values import Values, dense_rows
from pellucid.analysis.mapping.fit import MapFit, fit_map
from pellucid.analysis.mapping.forest_map import ODD_COMBINATION, USUAL, ForestMap, Placement
from pellucid.analysis.mapping.result import Hierarchy, Outcome, Score
from pellucid.analysis.mapping.settings import MapSettings
from pellucid.analysis.mapping.subgroup_figures import describe_subgroups
from pellucid.analysis.study.outcome import targets_of
from pellucid.analysis.study.preparing import Study
from pellucid.data.schema import Schema
from pellucid.errors import InputError
from pellucid.progress import Progress, silently


@dataclass(frozen=True)
class Explanation:
    """Why one row got its prediction."""

    prediction: str | float  # a class, or a number
    probabilities: dict[str, float]  # empty for a number
    explained: str | None  # the class whose probability `value` is; None for a number
    value: float  # both `weights @ outcomes` and `baseline + sum(pushes.values())`
    rows: np.ndarray  # every training row that counts, by its place in the training table, heaviest first
    weights: np.ndarray  # they add up to 1
    outcomes: np.ndarray  # of those rows: 1 or 0 for being of the explained class, or the number
    baseline: float
    pushes: dict[str, float]  # largest first
    position: tuple[float, float]
    subgroup: int
    unusual: bool
    unusual_reason: str | None


class MapModel(NamedTuple):
    schema: Schema
    outcome: Outcome
    arrays: ForestMap
    hierarchy: Hierarchy
    score: Score
    signal: bool
    importance: np.ndarray
    position: np.ndarray  # per row of the table that it was fitted on
    prediction: np.ndarray  # likewise, out of bag
    decision_weights: np.ndarray  # the predicted class has the greatest probability times weight
    settings: MapSettings

    def decide(self, probabilities: np.ndarray) -> np.ndarray:
        return (probabilities * self.decision_weights).argmax(axis=1)

    def labelled_rows(self) -> np.ndarray:
        """Each training row's place in the table that it came from."""
        return np.flatnonzero(~np.isnan(self.outcome.values))

    def explained_output(self) -> int | None:
        return self.outcome.positive if self.outcome.classes else 0

    def oddity_reason(self, oddity: int) -> str | None:
        if oddity == USUAL:
            return None
        if oddity == ODD_COMBINATION:
            return "No training row has a combination of values close to this one"
        feature = self.schema.features[oddity]
        if feature.kind == "category":
            return f"Its {feature.name} is a category that no training row has"
        return f"Its {feature.name} is far outside the range of the other rows"

    def explain(self, values: Values, seen: np.ndarray | None = None) -> list[Explanation]:
        """`seen` says which training row each row is, or -1; by default they are recognised by their values."""
        labelled = self.labelled_rows()
        return [
            self._explanation(dense_rows(values, row), None if seen is None else seen[row], labelled)
            for row in blocks(len(values), 1)
        ]

    def _explanation(self, values: np.ndarray, seen: np.ndarray | None, labelled: np.ndarray) -> Explanation:
        placed, evidence = self.arrays.examine(values, seen, self.explained_output())
        position, oddity = placed.position[0], int(placed.oddity[0])
        prediction, output, rows, weights, baseline, pushes = (array[0] for array in evidence)
        classes, value = self.outcome.classes, float(prediction[output])
        rows, largest = labelled[rows], np.argsort(-np.abs(pushes), kind="stable")[: np.count_nonzero(pushes)]
        outcomes = self.outcome.values[rows]
        return Explanation(
            prediction=classes[self.decide(evidence.prediction)[0]] if classes else value,
            probabilities=dict(zip(classes, prediction.tolist(), strict=False)),
            explained=classes[output] if classes else None,
            value=value,
            rows=rows,
            weights=weights,
            outcomes=(outcomes == output) * 1.0 if classes else outcomes,
            baseline=float(baseline),
            pushes=dict(zip(self.schema.names[largest].tolist(), pushes[largest].tolist(), strict=True)),
            position=(float(position[0]), float(position[1])),
            subgroup=int(self.hierarchy.lift(placed.finest)[0]),
            unusual=oddity != USUAL,
            unusual_reason=self.oddity_reason(oddity),
        )


class TableFit(NamedTuple):
    """A model, and what was learnt about its table on the way."""

    model: MapModel
    study: Study
    fit: MapFit
    oddity: np.ndarray  # per row of the table


def fit_model(
    study: Study[Any],
    settings: MapSettings,
    given_leaves: np.ndarray | None = None,
    progress: Progress = silently,
) -> TableFit:
    """Rows with no outcome stay out of the fit, and are then answered as new rows."""
    schema, values, outcome = study.schema, study.values, study.outcome
    known, targets = ~np.isnan(outcome.values), targets_of(outcome)
    class_weights = _class_weights(settings, outcome.classes, targets.mean())
    fit = fit_map(
        values if known.all() else values[known],
        study.is_category(),
        targets,
        None if study.subjects is None else study.subjects.of_row[known],
        outcome.positive,
        settings,
        class_weights if settings.class_weight else None,
        None if given_leaves is None else given_leaves[known],
        progress,
    )
    prediction, placed = fit.out_of_bag, fit.model.training
    if not known.all():
        back = np.argsort(np.argsort(~known, kind="stable"))
        prediction = np.concatenate([prediction, fit.model.predict(values[~known], settings.threads)])[back]
        others = fit.model.place(values[~known], settings.threads)
        placed = Placement._make(array[back] for array in Placement.joined([placed, others]))
    model = MapModel(
        schema=schema,
        outcome=outcome,
        arrays=fit.model,
        hierarchy=describe_subgroups(fit, schema, values, outcome, placed.finest),
        score=fit.score,
        signal=fit.signal,
        importance=fit.importance,
        position=placed.position,
        prediction=prediction,
        decision_weights=class_weights,
        settings=settings,
    )
    return TableFit(model, study, fit, placed.oddity)


def _class_weights(settings: MapSettings, classes: tuple[str, ...], shares: np.ndarray) -> np.ndarray:
    wanted = settings.class_weight
    if not wanted:
        return np.ones(len(shares))
    if not classes:
        raise InputError("Class weights need classes, and the outcome is taken as a number.")
    if not isinstance(wanted, Mapping):
        return 1 / (shares * len(shares))
    weights = {str(name): weight for name, weight in wanted.items()}
    if unknown := sorted(set(weights) - set(classes)):
        raise InputError(
            f"A class weight is given for {unknown[0]!r}, but the classes are {', '.join(classes)}."
        )
    return np.array([weights.get(name, 1.0) for name in classes])
