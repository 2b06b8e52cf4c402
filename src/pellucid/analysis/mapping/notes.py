"""What a reader must be told about how a map was made: warnings first, then notes."""

import numpy as np

from pellucid.analysis.mapping.model import TableFit
from pellucid.analysis.mapping.result import METRIC_WORDS, Outcome, Score
from pellucid.analysis.mapping.settings import MapOptions
from pellucid.analysis.study.leaks import Suspects
from pellucid.analysis.study.preparing import Study
from pellucid.data.notes import counted, exactly, listed

MOST_NAMED = 6
RARE_CLASS = 10  # rows


def warnings(fitted: TableFit, optimistic: bool, suspects: Suspects | None) -> tuple[str, ...]:
    said = [_too_good(fitted, suspects)] if suspects else []
    said += [
        f"{name} is left out: {fitted.study.reasons[name]}. "
        "If it was known before the outcome, choose to always use it (--keep)."
        for name in fitted.study.telltales[:MOST_NAMED]
    ]
    if optimistic:
        said.append(
            "This map is drawn from trees that had seen its rows, so it is optimistic: such a map can separate "
            "even random labels. The score is still from unseen rows."
        )
    classes, targets = fitted.model.outcome.classes, fitted.fit.training.targets
    counts = np.bincount(targets.output)
    if rare := [
        f"{name} ({counted(int(n), 'row')})"
        for name, n in zip(classes, counts, strict=False)
        if n < RARE_CLASS
    ]:
        said.append(
            f"There are too few rows to learn or to judge well the class{'es' * (len(rare) > 1)} {listed(rare, 12)}."
        )
    return tuple(said)


def _too_good(fitted: TableFit, suspects: Suspects) -> str:
    def stated(score: Score) -> str:
        return f"{METRIC_WORDS[score.metric]} {score.estimate.value:.3f}"

    features = fitted.model.schema.features
    named = [f"{features[column].name} ({stated(score)})" for column, score in suspects.alone.items()]
    verb, it, was = ("predict", "them", "Were they") if named[1:] else ("predicts", "it", "Was it")
    without = f"Without {it} the score is {stated(suspects.without)}. " if suspects.without else ""
    return (
        f"{listed(named, None)} {verb} {fitted.model.outcome.name} almost perfectly alone. {without}"
        f"{was} known before the outcome? If not, leave {it} out (--ignore)."
    )


def unlabelled_rows(outcome: Outcome) -> int:
    """Rows that were lost to follow-up do not count: what is known of them is used."""
    return int(np.isnan(outcome.follow_up.event if outcome.follow_up else outcome.values).sum())


def _design_notes(study: Study, options: MapOptions, units: np.ndarray) -> list[str]:
    outcome, said = study.outcome, []
    if outcome.positive is not None and not options.positive:
        said.append(
            f"The event is {outcome.name} = {outcome.classes[outcome.positive]}. "
            "You can choose the other class (--positive)."
        )
    if follow_up := outcome.follow_up:
        said.append(
            f"The outcome is the event by the horizon {follow_up.column} = {exactly(follow_up.horizon)}, which can "
            f"be changed (--horizon). Censored before it: {counted(follow_up.lost(), 'row')}, "
            "which the fit and score allow for."
        )
    if subjects := study.subjects:
        remedy = "You can name another subject (--group), or always use this column (--keep)."
        said.append(
            f"Rows with the same {subjects.column} are taken as repeated measurements of one subject "
            f"({subjects.of_row.max() + 1:,} in all), and never predict one another. "
            + ("" if options.group else remedy)
        )
    elif repeats := len(units) - int(units.max()) - 1:
        said.append(
            f"Rows that repeat another row's inputs: {repeats:,}. Such copies never predict one another."
        )
    return [sentence.strip() for sentence in said]


def notes(fitted: TableFit, options: MapOptions) -> list[str]:
    fit, outcome, reasons, settings = fitted.fit, fitted.model.outcome, fitted.study.reasons, options.settings
    said = []
    if not fit.signal:
        said.append(
            "No signal: the columns do not predict the outcome better than chance, so there are no subgroups."
        )
    elif fit.grouping is None and settings.cut_height is None:
        said.append(
            "The signal is spread thinly: no one cut or gap parts the rows clearly, so there are no subgroups."
        )
    if gradient := fitted.model.hierarchy.gradient_columns:
        said.append(
            f"The data is a continuum in {listed(gradient, None)}: the subgroups are cuts along a gradient."
        )
    if settings.cut_height is not None and fit.signal:
        clusters = "one cluster, so there are no subgroups"
        if fit.grouping is not None:
            clusters = counted(len(fit.grouping.nesting.island_groups), "cluster")
            if (fit.grouping.islands < 0).any():
                clusters += ", and more small ones whose rows are left unassigned"
        said.append(
            f"Single linkage at height {settings.cut_height:g} gives {clusters}; the height depends on the map's scale."
        )
    said += [f"Left out {names}: {reason}." for reason, names in exclusions(reasons, outcome.name).items()]
    if unlabelled := unlabelled_rows(outcome):
        said.append(
            f"Left out of the fit, but still placed and predicted: {counted(unlabelled, 'row')} with no outcome."
        )
    return said + _design_notes(fitted.study, options, fit.training.units)


def exclusions(reasons: dict[str, str | None], outcome: str) -> dict[str, str]:
    by_reason: dict[str, list[str]] = {}
    for name, reason in reasons.items():
        if reason is not None and name != outcome:
            by_reason.setdefault(reason, []).append(name)
    return {
        "for each, " * (len(names) > 1) + reason: listed(names, 12) for reason, names in by_reason.items()
    }
