"""Naive Bayes: the word-count table filling, and each word's evidence."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from pellucid.algorithms.learners.naive_bayes import Model, Step
from pellucid.analysis.learning.lesson import Lesson, Run
from pellucid.data.notes import listed
from pellucid.views.figures import Frame
from pellucid.views.scene import Bar, Bars, Figure, Figures, Grid, Panel, Text
from pellucid.views.wording import counted, number, percent

_WORDS_IN_FRAME, _WORDS_IN_RESULT, _MOST_BARS, _MOST_CLASSES, _LONGEST_QUOTE = 15, 500, 20, 8, 100


def _largest(values: np.ndarray, most: int) -> np.ndarray:
    return np.argsort(-values, kind="stable")[:most]


def _shown_classes(documents: np.ndarray) -> np.ndarray:
    return np.sort(_largest(documents, _MOST_CLASSES))


def frames(run: Run) -> Iterator[Frame]:
    lesson, shown = run.lesson, _shown_classes(run.model.documents)
    classes, before = lesson.names.classes, np.zeros((0, len(run.model.documents)), int)
    for step in run.recording.steps:
        added = step.counts.copy()
        added[: len(before)] -= before
        # The words just counted come first, and the commonest among equals.
        order = np.lexsort((-step.counts.sum(axis=1), -added.sum(axis=1)))[:_WORDS_IN_FRAME]
        rows = tuple(
            (step.words[word], *(_raised(step.counts[word, each], added[word, each]) for each in shown))
            for word in order
        )
        table = Grid(
            ("Word", *(classes[each] for each in shown)),
            rows,
            tuple(range(1, len(shown) + 1)),
            title="Word counts",
            caption=f"{len(rows)} of the {counted(len(step.words), 'word')} so far, those just counted first.",
        )
        formula = (
            _formula(lesson, step, order[0], added[order[0]].argmax()) if added.any() else "No count changes."
        )
        yield Frame(_sentence(lesson, step, added, len(before)), formula, (_totals(lesson, step), table))
        before = step.counts


def _raised(count: int, added: int) -> str:
    return f"(+{added:,}) {count:,}" if added else f"{count:,}"


def _sentence(lesson: Lesson, step: Step, added: np.ndarray, known: int) -> str:
    words = f"{counted(int(added.sum()), 'word')}, {len(step.words) - known:,} of them new to the vocabulary"
    if step.stop - step.start > 1:
        return f"The next {step.stop - step.start:,} texts add {words}."
    text = " ".join(str(lesson.data.X[step.start]).split())
    quote = text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "…"
    label = lesson.names.classes[np.asarray(lesson.data.y)[step.start]]
    return f"Row {lesson.row_number(step.start):,}, “{quote}”, is {label} and adds {words}."


def _formula(lesson: Lesson, step: Step, word: int, label: int) -> str:
    alpha, count, total = lesson.settings.alpha, step.counts[word, label], step.counts[:, label].sum()
    return (
        f"P({step.words[word]} | {lesson.names.classes[label]}) = ({count} + {alpha:g}) / ({total} + {alpha:g} × "
        f"{len(step.words)}) = {number((count + alpha) / (total + alpha * len(step.words)))}"
    )


def _totals(lesson: Lesson, state: Step | Model) -> Figures:
    words, texts = state.counts.sum(axis=0).tolist(), state.documents
    each = (
        Figure(lesson.names.classes[label], counted(texts[label], "text"), counted(words[label], "word"))
        for label in _shown_classes(texts)
    )
    cut = f"The {_MOST_CLASSES} largest of {len(texts):,} classes." if len(texts) > _MOST_CLASSES else ""
    return Figures((Figure("Vocabulary", counted(len(state.words), "word")), *each), caption=cut)


def result(lesson: Lesson, model: Model) -> Iterator[Panel]:
    classes, shown, logs = lesson.names.classes, _shown_classes(model.documents), model.log_likelihoods()
    yield _totals(lesson, model)
    for label in shown if len(classes) > 1 else ():
        ratios = logs[:, label] - np.delete(logs, label, axis=1).max(axis=1)
        best = [word for word in _largest(ratios, 8) if ratios[word] > 0]
        yield Bars(
            tuple(
                Bar(model.words[at], float(ratios[at]), f"×{number(np.exp(ratios[at]))}", int(label))
                for at in best
            ),
            title=f"Words that point to {classes[label]}",
            caption="How many times likelier than in any other class.",
            width="half",
        )
    order = _largest(model.counts.sum(axis=1), _WORDS_IN_RESULT)
    header = ("Word", *(classes[each] for each in shown), *(f"P(word | {classes[each]})" for each in shown))
    rows = tuple(
        (
            model.words[at],
            *(f"{count:,}" for count in model.counts[at, shown]),
            *map(number, np.exp(logs[at, shown])),
        )
        for at in order
    )
    caption = (
        f"The commonest {len(rows)} of {len(model.words):,} words." if len(rows) < len(model.words) else ""
    )
    yield Grid(header, rows, tuple(range(1, len(header))), page=15, title="Word counts", caption=caption)


def explanation(lesson: Lesson, model: Model, row: str) -> Iterator[Panel]:
    classes, evidence = lesson.names.classes, model.explain(row)
    if len(classes) == 1:
        yield Text((f"{classes[0]} is the only class.",))
        return
    best, rival = _largest(evidence.scores, 2).tolist()
    pushes = evidence.log_likelihoods[:, best] - evidence.log_likelihoods[:, rival]
    order = _largest(abs(pushes), len(pushes))
    parts = [("(prior)", evidence.log_prior[best] - evidence.log_prior[rival])]
    for at in order[:_MOST_BARS]:
        parts.append(
            (evidence.words[at] + f" ×{evidence.times[at]:,}" * int(evidence.times[at] > 1), pushes[at])
        )
    if len(rest := order[_MOST_BARS:]):
        parts.append((f"({counted(len(rest), 'more word')})", pushes[rest].sum()))
    share, margin = (
        model.predict(np.array([row], object))[0, best],
        evidence.scores[best] - evidence.scores[rival],
    )
    ignored = (
        f" Never seen in training, so ignored: {listed(evidence.ignored, 10)}." if evidence.ignored else ""
    )
    bars = []
    for label, push in parts:
        side = best if push >= 0 else rival
        bars.append(
            Bar(label, float(abs(push)), f"{push:+.2f} {classes[side] if push else ''}".strip(), side)
        )
    yield Bars(
        tuple(bars),
        title=f"Each word's evidence for {classes[best]} ({percent(share)}) over {classes[rival]}",
        caption=f"Natural logarithms of odds, which add up to {margin:+.2f}.{ignored}",
    )


def figures(lesson: Lesson, model: Model) -> dict[str, Any]:
    classes = lesson.names.classes
    return {
        "vocabulary": len(model.words),
        "tokens": dict(zip(classes, model.counts.sum(axis=0).tolist(), strict=True)),
        "priors": dict(zip(classes, np.exp(model.log_prior()).tolist(), strict=True)),
        "word_counts": dict(zip(model.words, model.counts.tolist(), strict=True)),
    }
