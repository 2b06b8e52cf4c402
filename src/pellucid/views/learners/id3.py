"""ID3: the tree as it grows, with each node's entropy and gains."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from pellucid.algorithms.learners.id3 import LEAF, Model, Step, entropy
from pellucid.analysis.learning.lesson import Lesson, Names, Run
from pellucid.data.notes import listed
from pellucid.views.figures import Branch, Frame, Tree
from pellucid.views.learners.hypotheses import level_name
from pellucid.views.scene import Bar, Bars, Grid, Panel, Text
from pellucid.views.wording import counted, percent

_NODES_AT_A_GLANCE = 16
_MOST_NODES, _MOST_BARS, _MOST_TERMS, _MOST_RULES = 40, 25, 6, 200


def frames(run: Run) -> Iterator[Frame]:
    names, previous = run.lesson.names, -1
    for step in run.recording.steps:
        between, previous = step.node - previous - 1, step.node
        place = f"where {listed(_conditions(names, step.tree, step.node), 6)}" if step.node else "at the root"
        opening = (
            f"After {counted(between, 'more node')}, {place}" if between else place[0].upper() + place[1:]
        )
        drawn = _tree(names, step.tree, (step.node,), "The tree so far")
        yield Frame(
            f"{opening}, {_decision(names, step)}.", _formula(names, step), (drawn, *_gains(names, step))
        )


def _answer(names: Names, tree: Model, node: int) -> str:
    return names.classes[tree.counts[node].argmax()]


def _edge(names: Names, tree: Model, node: int) -> str:
    return level_name(names, tree.column[tree.parents(node)], tree.value[node]) if node else ""


def _conditions(names: Names, tree: Model, node: int) -> list[str]:
    path = tree.path(node)[1:]
    return [
        f"{names.columns[tree.column[tree.parents(each)]]} is {_edge(names, tree, each)}" for each in path
    ]


def _mix(names: Names, counts: np.ndarray) -> str:
    order = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    parts = [_counted_class(counts[each], names.classes[each]) for each in order[:3]]
    return ", ".join(parts + ["…"] * (len(order) > 3))


def _counted_class(count: int, name: str) -> str:
    """Two numbers side by side would read as one."""
    return f"{count:,} {name}" if name[:1].isalpha() else f"{count:,} of “{name}”"


def _decision(names: Names, step: Step) -> str:
    tree, node = step.tree, step.node
    rows, answer = counted(int(tree.counts[node].sum()), "row"), _answer(names, tree, node)
    if tree.column[node] != LEAF:
        return (
            f"{names.columns[tree.column[node]]} gains the most ({tree.gain[node]:.3f} bits), so it splits the "
            f"{rows} into {tree.first[node + 1] - tree.first[node]:,} branches"
        )
    if np.count_nonzero(tree.counts[node]) == 1:
        return f"every row is {answer}, so this is a leaf of {rows}"
    return f"the {rows} disagree but no split is left or allowed, so the leaf takes the commonest class, {answer}"


def _formula(names: Names, step: Step) -> str:
    tree, node = step.tree, step.node
    counts, rows = tree.counts[node], tree.counts[node].sum()
    terms = [f"{count}/{rows}·log₂({count}/{rows})" for count in counts[counts > 0]]
    formula = f"H = −{_joined(terms, ' − ')} = {step.entropy:.3f}"
    if tree.column[node] == LEAF:
        return formula
    children = tree.counts[tree.first[node] : tree.first[node + 1]][: _MOST_TERMS + 1]
    left = _joined([f"{child.sum()}/{rows}·{entropy(child):.3f}" for child in children], " + ")
    column = names.columns[tree.column[node]]
    return f"{formula}; Gain({column}) = {step.entropy:.3f} − ({left}) = {tree.gain[node]:.3f}"


def _joined(terms: list[str], sign: str) -> str:
    return sign.join(terms[:_MOST_TERMS] + ["…"] * (len(terms) > _MOST_TERMS))


def _gains(names: Names, step: Step) -> Iterator[Bars]:
    order = np.argsort(-step.gains, kind="stable")[: np.isfinite(step.gains).sum()]
    if len(order):
        chosen, gains = step.tree.column[step.node], step.gains.tolist()
        bars = (
            Bar(names.columns[at], gains[at], f"{gains[at]:.3f}", 0 if at == chosen else -1) for at in order
        )
        cut = (
            f" The best {_MOST_BARS} of {len(order):,} columns are shown." if len(order) > _MOST_BARS else ""
        )
        caption = f"Out of this node's entropy of {step.entropy:.3f} bits.{cut}"
        yield Bars(tuple(bars)[:_MOST_BARS], title="Information gain", caption=caption)


def _tree(names: Names, tree: Model, marked: tuple[int, ...], title: str) -> Tree:
    """The top of the tree. If it is large and has marked nodes, just the way to the last and its branches."""
    total = len(tree.value)
    shown = list(range(min(total, _MOST_NODES)))
    if marked and total > _NODES_AT_A_GLANCE:
        below = range(tree.first[marked[-1]], tree.first[marked[-1] + 1])
        shown = [*tree.path(marked[-1]), *below[:_NODES_AT_A_GLANCE]]
    branches = []
    for node in shown:
        label, style, counts = "?", -1, tree.counts[node]
        if node < len(tree.column) and tree.column[node] == LEAF:
            label, style = _answer(names, tree, node), int(counts.argmax())
        elif node < len(tree.column):
            cut = any(child not in shown for child in range(tree.first[node], tree.first[node + 1]))
            label = names.columns[tree.column[node]] + " …" * cut
        parent = shown.index(int(tree.parents(node))) if node else None
        detail = f"{_mix(names, counts)}; H {entropy(counts):.2f}"
        branches.append(Branch(parent, _edge(names, tree, node), label, detail, style, node in marked))
    caption = (
        f"{len(shown)} of {total:,} nodes are drawn; … marks hidden branches." if len(shown) < total else ""
    )
    return Tree(tuple(branches), title=title, caption=caption)


def result(lesson: Lesson, model: Model) -> Iterator[Panel]:
    names, leaves = lesson.names, np.flatnonzero(model.column == LEAF)
    sizes, depth = model.counts[leaves].sum(axis=1), model.depth
    count = "1 leaf" if len(leaves) == 1 else f"{len(leaves):,} leaves"
    yield Text((f"The tree has {count} and asks at most {counted(depth, 'question')}.",), "lead")
    if len(leaves) > 10 and (lone := np.mean(sizes == 1)) > 0.5:
        warning = (
            f"{percent(lone)} of the leaves rest on one row, so the tree is memorising. Set max_depth or "
            "min_samples_split, and leave out columns with a value for almost every row."
        )
        yield Text((warning,), "warning")
    yield _tree(names, model, (), "The tree")
    rules = tuple(
        (
            " and ".join(_conditions(names, model, at)) or "always",
            _answer(names, model, at),
            _mix(names, model.counts[at]),
        )
        for at in leaves[np.argsort(-sizes, kind="stable")[:_MOST_RULES]]
    )
    caption = f"The {_MOST_RULES} largest leaves." if len(leaves) > _MOST_RULES else ""
    yield Grid(
        ("If", f"Then {names.target}", "Training rows"), rules, page=15, title="As rules", caption=caption
    )


def explanation(lesson: Lesson, model: Model, row: np.ndarray) -> Iterator[Panel]:
    names, evidence = lesson.names, model.explain(row)
    node = evidence.path[-1]
    facts = _conditions(names, model, node)
    if evidence.stopped_early:
        facts.append(f"no branch has its value of {names.columns[model.column[node]]}")
    reason = f"As {listed(facts, 30)}, the" if facts else "The"
    yield Text(
        (
            f"{reason} answer is {_answer(names, model, node)} (training rows: {_mix(names, evidence.counts)}).",
        )
    )
    yield _tree(names, model, evidence.path, "Its path")


def nested(names: Names, tree: Model, node: int = 0) -> Any:
    """{column: {value: subtree or class}}"""
    if tree.column[node] == LEAF:
        return _answer(names, tree, node)
    column, children = tree.column[node], range(tree.first[node], tree.first[node + 1])
    branches = {names.levels[column][tree.value[child]]: nested(names, tree, child) for child in children}
    return {names.columns[column]: branches}


def figures(lesson: Lesson, model: Model) -> dict[str, Any]:
    return {
        "entropy": float(entropy(model.counts[0])),
        "leaves": int((model.column == LEAF).sum()),
        "tree": nested(lesson.names, model),
    }
