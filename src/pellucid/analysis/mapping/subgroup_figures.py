"""Each subgroup's size, outcome and rule, counted on the whole table."""

import numpy as np

from pellucid.algorithms.scores import Estimate, effective_count, mean_estimate, widened, wilson
from pellucid.algorithms.subgroups.conditions import Test, all_hold
from pellucid.algorithms.subgroups.cuts import Group
from pellucid.algorithms.values import Values
from pellucid.analysis.mapping.fit import MapFit
from pellucid.analysis.mapping.result import FollowUp, Hierarchy, Outcome, Rule, Subgroup
from pellucid.analysis.mapping.rule_text import RuleWriter
from pellucid.data.schema import Schema

# Groups are chosen for differing in outcome, so they look further from their parent than they are. Every
# interval is widened, and then stretched towards the parent by up to a share of its plain width.
WIDENING, MOST_STRETCH = 1.12, 0.35
RULE_FITS_FROM = 0.7  # both precision and recall


def describe_subgroups(
    fit: MapFit, schema: Schema, values: Values, outcome: Outcome, finest: np.ndarray
) -> Hierarchy:
    """`values` and `finest` cover every row, with an outcome or not."""
    if fit.grouping is None:
        return Hierarchy({}, (), 0, finest, ())
    nesting, ids, writer = fit.grouping.nesting, fit.ids, RuleWriter(schema, values)
    targets, labelled = fit.training.targets, ~np.isnan(outcome.values)

    def estimate(rows: np.ndarray, output: int, parent: Group) -> Estimate:
        chosen = np.flatnonzero(rows[labelled])
        if len(chosen) == 0:
            return Estimate(np.nan, np.nan, np.nan)
        observed = targets.value[chosen] * (targets.output[chosen] == output)
        units, is_share = fit.training.units[chosen], not targets.is_number
        value, low, high = mean_estimate(observed, targets.weight[chosen], units, is_share, WIDENING)
        if outcome.follow_up:
            value, low, high = risk_by_horizon(outcome.follow_up, rows, units)
        doubt = min(1 - parent.surplus / parent.gain, 1) ** 0.5 if parent.tests else 0
        stretch = MOST_STRETCH * doubt * (high - low) / WIDENING
        if value < targets.take(parent.rows).mean()[output]:
            return Estimate(value, low, min(high + stretch, 1 if is_share else np.inf))
        return Estimate(value, max(low - stretch, 0 if is_share else -np.inf), high)

    def rule(tests: tuple[Test, ...], members: np.ndarray, output: int, parent: Group) -> Rule:
        matches = all_hold(tests, values)
        matched, hits = int(matches.sum()), int((matches & members).sum())
        precision, recall = hits / max(matched, 1), hits / int(members.sum())
        fits, text = bool(tests) and min(precision, recall) >= RULE_FITS_FROM, writer.text(tests)
        if not fits:
            text = "No simple rule fits" + (f"; the closest is: {text}" if tests else "")
        conditions = tuple(writer.condition(test) for test in tests)
        return Rule(text, conditions, matched, precision, recall, estimate(matches, output, parent), fits)

    members = {group: finest == ids[group] for group in nesting.level(len(nesting.splits))}
    subgroups = {}
    for split in reversed(nesting.splits):
        members[split] = members[split.children[0]] | members[split.children[1]]
        for group in split.children:
            commonest = int(targets.take(group.rows).mean().argmax())
            output = commonest if outcome.positive is None else outcome.positive
            subgroups[ids[group]] = Subgroup(
                ids[group],
                ids[split] or None,
                int(members[group].sum()),
                outcome.classes[output] if outcome.classes else None,
                estimate(members[group], output, split),
                fit.grouping.stability[group],
                rule(fit.grouping.rules[group], members[group], output, split),
            )
    levels = tuple(
        tuple(sorted(ids[group] for group in nesting.level(i))) for i in range(len(nesting.splits))
    )
    gradient = tuple(schema.features[column].name for column in fit.grouping.gradient_columns)
    return Hierarchy(dict(sorted(subgroups.items())), levels, nesting.default, finest, gradient)


def risk_by_horizon(follow_up: FollowUp, rows: np.ndarray, units: np.ndarray) -> Estimate:
    """From the group's own Kaplan-Meier curve, as a share of as many rows as Greenwood's variance is worth."""
    event_free, variance = follow_up.curve(rows).at(follow_up.horizon)
    count = event_free * (1 - event_free) / variance if variance > 0 else len(units)
    independent = effective_count(np.ones(len(units)), units) / len(units)
    return widened(wilson(1 - event_free, count * independent), WIDENING)
