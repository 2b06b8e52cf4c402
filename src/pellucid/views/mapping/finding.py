"""A map's finding, in sentences that need no training in statistics."""

import numpy as np

from pellucid.analysis.mapping.notes import unlabelled_rows
from pellucid.analysis.mapping.result import METRIC_WORDS, Estimate, MapResult, Outcome, Score, Subgroup
from pellucid.data.notes import listed
from pellucid.views.scene import Figure, Figures, Text
from pellucid.views.wording import counted, digits_to_part, number, percent

UNSTABLE_BELOW = 0.6


def finding(result: MapResult) -> Text:
    paragraphs = [_verdict(result), f"{_outcome_sentence(result.outcome)} {_score_sentence(result)}"]
    if result.signal:
        paragraphs += _subgroup_paragraphs(result)
    else:
        paragraphs.append(
            "So no subgroups are reported, and shapes on the map should not be read as findings. "
            "A weak link could still show in a larger table."
        )
    return Text(tuple(paragraphs), "lead", width="two-thirds")


def headline_figures(result: MapResult) -> Figures:
    score, rows = result.score, len(result.position)
    unlabelled = unlabelled_rows(result.outcome)
    groups = default_subgroups(result)
    ungrouped = rows - sum(group.size for group in groups)
    coverage = f"{counted(ungrouped, 'row')} in none" if ungrouped else "every row is in one"
    used = counted(sum(column.used for column in result.columns), "column") + " used"
    figures = (
        Figure(
            metric_title(score),
            score_text(score, score.estimate.value),
            f"95% interval {score_interval(score)}; chance {score_text(score, score.chance)}",
        ),
        Figure("Subgroups", str(len(groups)), coverage if groups else "none found"),
        Figure("Rows", f"{rows:,}", f"{unlabelled:,} with no outcome; {used}" if unlabelled else used),
    )
    return Figures(figures, width="third")


def default_subgroups(result: MapResult) -> list[Subgroup]:
    hierarchy = result.hierarchy
    return [hierarchy.subgroups[id_] for id_ in sorted(hierarchy.default_ids())]


def event_name(outcome: Outcome) -> str:
    assert outcome.positive is not None
    follow_up = outcome.follow_up
    by = f" by {follow_up.column} {follow_up.horizon:,g}" if follow_up else ""
    return f"{outcome.name} = {outcome.classes[outcome.positive]}{by}"


def event_share(outcome: Outcome) -> float:
    return float(np.average(outcome.values == outcome.positive, weights=outcome.weights()))


def metric_title(score: Score) -> str:
    word = METRIC_WORDS[score.metric]
    return word[0].upper() + word[1:]


def score_text(score: Score, value: float) -> str:
    if score.metric == "accuracy":
        return percent(value)
    return f"{value:.3f}" if 0.99 < value < 1 else f"{round(value, 2) + 0.0:.2f}"


def score_interval(score: Score) -> str:
    return f"{score_text(score, score.estimate.low)} to {score_text(score, score.estimate.high)}"


def estimate_texts(outcome: Outcome, estimate: Estimate) -> tuple[str, str]:
    """A share or a mean, and its interval."""
    digits = digits_to_part(estimate.low, estimate.high)
    value, low, high = (percent(part) if outcome.classes else number(part, digits) for part in estimate)
    return value, f"{low} to {high}"


def _verdict(result: MapResult) -> str:
    name, score = result.outcome.name, result.score
    if not result.signal:
        return f"No signal: the other columns do not predict {name} reliably better than chance."
    skill = (score.estimate.value - score.chance) / max(1 - score.chance, 1e-9)
    grades = ((0.85, "very well"), (0.6, "well"), (0.35, "moderately well"), (-np.inf, "only weakly"))
    grade = next(words for floor, words in grades if skill >= floor)
    ranked = sorted(result.columns, key=lambda column: -column.importance)[:3]
    leading = [c.name for c in ranked if c.used and c.importance > 0.15 * ranked[0].importance]
    subject = "column that matters most is" if len(leading) == 1 else "columns that matter most are"
    drivers = f" The {subject} {listed(leading)}." if leading else ""
    if score.estimate.low <= score.chance and score.metric == "accuracy":
        return (
            f"The columns are linked to {name}, but do not name its class better than guessing does.{drivers}"
        )
    return f"This table predicts {name} {grade}.{drivers}"


def _outcome_sentence(outcome: Outcome) -> str:
    known = outcome.values[~np.isnan(outcome.values)]
    rows = counted(len(known), "row") + (" with an outcome" if len(known) < len(outcome.values) else "")
    if outcome.positive is not None:
        events = int((known == outcome.positive).sum())
        share = percent(event_share(outcome))
        if outcome.follow_up:
            return (
                f"The event is {event_name(outcome)}, seen in {counted(events, 'row')}. Allowing for the "
                f"{outcome.follow_up.lost():,} lost to follow-up before then, the risk is {share}."
            )
        return f"The event is {event_name(outcome)}, seen in {events:,} of {rows} ({share})."
    if outcome.classes:
        return f"{outcome.name} has {len(outcome.classes)} classes, over {rows}."
    return f"{outcome.name} is a number that averages {number(known.mean())} over {rows}."


def _score_sentence(result: MapResult) -> str:
    score = result.score
    value, interval = score.estimate.value, f"95% interval {score_interval(score)}"
    if score.metric == "auc":
        return (
            "Shown two rows it has not seen, one with the event and one without, the model gives the first "
            f"the higher risk {percent(value)} of the time (AUC {score_text(score, value)}, {interval}). "
            "Guessing gets 50%."
        )
    if score.metric == "accuracy":
        return (
            f"The model names the right class for {percent(value)} of rows it has not seen ({interval}). "
            f"Always guessing the commonest class gets {percent(score.chance)}."
        )
    explained = percent(value) if value > 0 else "none"
    return (
        f"In rows it has not seen, the model accounts for {explained} of the variation "
        f"(R² {score_text(score, value)}, {interval}). Always guessing the average accounts for none."
    )


def _subgroup_paragraphs(result: MapResult) -> list[str]:
    groups, outcome = default_subgroups(result), result.outcome
    if not groups:
        return ["The rows do not fall into distinct subgroups."]
    sentences = [f"The rows fall into {counted(len(groups), 'subgroup')}."]
    measured = [group for group in groups if np.isfinite(group.outcome.value)]
    if outcome.classes and outcome.positive is None:
        largest = max(groups, key=lambda group: group.size)
        share = percent(largest.outcome.value)
        commonest = f"{outcome.name} is {largest.outcome_class}"
        sentences.append(f"The largest is {_named(largest)}, where {commonest} in {share} of rows.")
    elif len(measured) > 1:
        ordered = sorted(measured, key=lambda group: group.outcome.value)
        low, high = (
            f"{estimate_texts(outcome, group.outcome)[0]} in {_named(group)}"
            for group in (ordered[0], ordered[-1])
        )
        measure = (
            f"The share with {event_name(outcome)}" if outcome.classes else f"The average {outcome.name}"
        )
        sentences.append(f"{measure} runs from {low} to {high}.")
    return [" ".join(sentences), _subgroup_cautions(groups, result.hierarchy.gradient_columns)]


def _subgroup_cautions(groups: list[Subgroup], gradient: tuple[str, ...]) -> str:
    sentences = ["Subgroups are leads to confirm in new data, not causes or diagnoses."]
    if gradient:
        sentences.append(
            f"Their borders include cuts along a gradient in {listed(gradient)}, with no natural gap: "
            "rows on either side of such a cut are much alike."
        )
    if unstable := [str(group.id) for group in groups if group.stability < UNSTABLE_BELOW]:
        which = f"Subgroups {listed(unstable, 8)} are" if unstable[1:] else f"Subgroup {unstable[0]} is"
        sentences.append(f"{which} unstable: another sample could be divided differently.")
    return " ".join(sentences)


def _named(group: Subgroup) -> str:
    return f"subgroup {group.id}" + (f" (“{group.rule.text}”)" if group.rule.fits else "")
