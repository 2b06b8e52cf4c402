"""What a reader must be told about how a map was made: warnings, notes, and a methods paragraph."""

import numpy as np

from pellucid.analysis.map_model import TableFit
from pellucid.analysis.predictor import column_share
from pellucid.analysis.rule_text import listed
from pellucid.analysis.settings import MapSettings
from pellucid.analysis.subgroup_figures import MOST_STRETCH, WIDENING
from pellucid.data.notes import counted
from pellucid.data.table import Table
from pellucid.version import __version__

RARE_CLASS = 10  # rows


def warnings(fitted: TableFit, optimistic: bool) -> tuple[str, ...]:
    said = []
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
            f"There are too few rows to learn or to judge well the class{'es' * (len(rare) > 1)} {_some(rare)}."
        )
    return tuple(said)


def notes(fitted: TableFit, reasons: dict[str, str | None], settings: MapSettings) -> list[str]:
    fit, outcome, said = fitted.fit, fitted.model.outcome, []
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
            f"The data is a continuum in {listed(gradient)}: the subgroups are cuts along a gradient."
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
    said += [f"Left out {names}: {reason}." for reason, names in _exclusions(reasons, outcome.name).items()]
    if unlabelled := int(np.isnan(outcome.values).sum()):
        said.append(
            f"Left out of the fit, but still placed and predicted: {counted(unlabelled, 'row')} with no outcome."
        )
    if copies := len(fit.training.units) - int(fit.training.units.max()) - 1:
        said.append(
            f"Copies of other rows: {copies:,}. A copy is never used to predict its original, or the reverse."
        )
    return said


def methods(
    table: Table,
    fitted: TableFit,
    reasons: dict[str, str | None],
    settings: MapSettings,
    given_leaves: bool,
    optimistic: bool,
) -> str:
    source = table.name + (f" (SHA-256 {table.sha256})" if table.sha256 else "")
    outcome, rows = fitted.model.outcome, len(fitted.fit.training.units)
    event = "" if outcome.positive is None else f", with {outcome.classes[outcome.positive]} as the event"
    left_out = "; ".join(
        f"{names} ({reason})" for reason, names in _exclusions(reasons, outcome.name).items()
    )
    unlabelled = len(outcome.values) - rows
    sentences = [
        f"The table {source} was analysed with pellucid {__version__} (seed {settings.seed}).",
        f"The outcome was {outcome.name}{event}; {counted(rows, 'row')} and "
        f"{counted(len(fitted.model.schema.features), 'column')} were used, with no imputation.",
        f"Rows excluded for having no outcome: {unlabelled:,}." if unlabelled else "No rows were excluded.",
        f"Columns excluded: {left_out}." if left_out else "No columns were excluded.",
        *_forest_methods(fitted, settings),
        _map_methods(fitted, given_leaves, optimistic),
        *_subgroup_methods(fitted, settings),
    ]
    return " ".join(sentences)


def _forest_methods(fitted: TableFit, settings: MapSettings) -> list[str]:
    predictor = fitted.model.arrays.predictor
    kind = "extremely randomised trees" if settings.forest == "extra-trees" else "random-forest trees"
    bag = (
        "a bootstrap sample"
        if settings.bootstrap
        else f"a stratified {1 - predictor.forest.unseen.mean():.0%} sample"
    )
    leaf = "as set" if settings.leaf_size else "chosen by out-of-bag loss"
    weights = (
        ""
        if not settings.class_weight
        else f" Class weights ({settings.class_weight}) guided the splits but not the risks."
    )
    interval = {
        "auc": "a score interval on DeLong's variance, widened by 1.1 to 1.4",
        "accuracy": "Wilson's, widened by 1.2",
        "r2": "from the delta method on log(1 - R²), widened by 1.2",
    }[fitted.model.score.metric]
    return [
        f"Each of {len(predictor.forest.roots)} {kind} was grown on {bag} of the records, with "
        f"{column_share(settings, predictor.columns):.0%} of the columns offered at each split and at least "
        f"{counted(predictor.leaf_size, 'row')} a leaf ({leaf}).{weights}",
        "Each row was predicted only by trees that had seen neither it nor a copy of it, "
        "and the predictions were recalibrated.",
        f"The score's 95% interval is {interval} because the rows also train one another's trees.",
    ]


def _map_methods(fitted: TableFit, given_leaves: bool, optimistic: bool) -> str:
    if given_leaves or optimistic:
        source = "a supplied leaf matrix" if given_leaves else "that forest"
        source += ", including trees that had seen them (an optimistic, in-sample map)" if optimistic else ""
    else:
        columns = counted(len(fitted.model.arrays.atlas.columns), "column")
        source = f"a second forest on {columns}, counting only trees that had seen neither row"
    return f"The map is a force-directed layout of each row's 15 nearest neighbours by shared leaves in {source}."


def _subgroup_methods(fitted: TableFit, settings: MapSettings) -> list[str]:
    grouping = fitted.fit.grouping
    if grouping is None:
        if not fitted.fit.signal:
            finding = "the predictions did not beat chance (p ≥ 0.01)"
        elif settings.cut_height is None:
            finding = "no split passed its test"
        else:
            finding = f"single linkage at height {settings.cut_height:g} gave one cluster"
        return [f"No subgroups are reported, because {finding}."]
    if settings.cut_height is not None:
        found = f"single-linkage clusters of the map at height {settings.cut_height:g}"
    elif grouping.nesting.island_groups:
        found = "communities of the neighbour graph, merged unless a density gap parted them"
    else:
        found = "found by recursive partitioning with Bonferroni-corrected likelihood-ratio tests"
    interval = "Wilson's" if fitted.model.outcome.classes else "Student's"
    return [
        f"Subgroups were {found}; their stability is the mean Jaccard overlap when that search was repeated on "
        f"{grouping.resamples} bootstrap samples.",
        f"Their 95% intervals are {interval}, widened by {WIDENING} to {WIDENING + MOST_STRETCH:.2f} "
        "because the same rows chose the groups.",
    ]


def _exclusions(reasons: dict[str, str | None], outcome: str) -> dict[str, str]:
    by_reason: dict[str, list[str]] = {}
    for name, reason in reasons.items():
        if reason is not None and name != outcome:
            by_reason.setdefault(reason, []).append(name)
    return {"for each, " * (len(names) > 1) + reason: _some(names) for reason, names in by_reason.items()}


def _some(names: list[str], most: int = 12) -> str:
    return listed(names if len(names) <= most else [*names[:most], f"{len(names) - most:,} more"])
