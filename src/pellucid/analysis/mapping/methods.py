"""A map's methods, as a paragraph fit for a paper."""

from pellucid.analysis.mapping.model import TableFit
from pellucid.analysis.mapping.notes import exclusions, unlabelled_rows
from pellucid.analysis.mapping.predictor import column_share
from pellucid.analysis.mapping.settings import MapSettings
from pellucid.analysis.mapping.subgroup_figures import MOST_STRETCH, WIDENING
from pellucid.analysis.study.preparing import Study
from pellucid.data.notes import counted, exactly
from pellucid.data.table import Table
from pellucid.version import __version__


def methods(table: Table, fitted: TableFit, given_leaves: bool, optimistic: bool) -> str:
    reasons, settings = fitted.study.reasons, fitted.model.settings
    source = table.name + (f" (SHA-256 {table.sha256})" if table.sha256 else "")
    outcome, rows = fitted.model.outcome, len(fitted.fit.training.units)
    event = "" if outcome.positive is None else f", with {outcome.classes[outcome.positive]} as the event"
    left_out = "; ".join(
        f"{names}, as {reason}" for reason, names in exclusions(reasons, outcome.name).items()
    )
    unlabelled = unlabelled_rows(outcome)
    sentences = [
        f"The table {source} was analysed with pellucid {__version__} (seed {settings.seed}).",
        f"The outcome was {outcome.name}{event}; {counted(rows, 'row')} and "
        f"{counted(len(fitted.model.schema.features), 'column')} were used, with no imputation.",
        f"Rows excluded for having no outcome: {unlabelled:,}." if unlabelled else "No rows were excluded.",
        f"Columns excluded: {left_out}." if left_out else "No columns were excluded.",
        *_design_methods(fitted.study),
        *_forest_methods(fitted, settings),
        _map_methods(fitted, given_leaves, optimistic),
        *_subgroup_methods(fitted, settings),
    ]
    return " ".join(sentences)


def _design_methods(study: Study) -> list[str]:
    said = []
    if follow_up := study.outcome.follow_up:
        within = ", within bands of predicted loss to follow-up" if follow_up.stratified else ""
        said.append(
            f"The outcome was taken as the event by {follow_up.column} = {exactly(follow_up.horizon)}. "
            f"For the {counted(follow_up.lost(), 'row')} censored before then, the fit and the score weight the others "
            f"by the inverse probability of remaining uncensored{within}; subgroup risks are Kaplan-Meier estimates."
        )
    if study.subjects:
        said.append(
            f"Rows with the same {study.subjects.column} were treated as one record in every sample and interval."
        )
    return said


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
