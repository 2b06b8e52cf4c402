"""A recogniser's score and its guesses."""

from collections import Counter
from collections.abc import Sequence

from pellucid.analysis.sketch.evaluation import Evaluation
from pellucid.analysis.sketch.recogniser import Guess, Recogniser
from pellucid.analysis.sketch.summary import score_notes
from pellucid.analysis.sketch.validation import Curve
from pellucid.data.sketches.drawings import Drawing
from pellucid.views.scene import Figure, Figures, Grid, Matrix, Panel, Scene, Section, Text

SHOWN_K = (1, 3, 5, 10, 20, 50, 100)
MOST_LABELS = 12  # in a table of mistakes


def score_scene(result: Evaluation, curve: Curve) -> Scene:
    labels, counts = result.confusion()
    figures = (
        Figure("Accuracy", f"{result.accuracy:.2%}", f"{result.right}/{result.total} test drawings"),
        Figure("Guessing", f"{result.baseline:.2%}", "a label picked at random"),
    )
    panels: list[Panel] = [Figures(figures)]
    if len(labels) <= MOST_LABELS:
        panels.append(Matrix("Drawn", "guessed", labels, labels, counts))
    if curve.best_k:
        panels.append(_curve_grid(curve))
    if notes := score_notes(result):
        panels.append(Text(tuple(notes), "list", title="Notes"))
    return Scene("Sketch recognition", _method(result.recogniser), (Section("", tuple(panels)),))


def _curve_grid(curve: Curve) -> Grid:
    shown = {k: share for k, share in enumerate(curve.accuracy, 1) if k in (*SHOWN_K, curve.best_k)}
    row = ("Validation", *(f"{share:.1%}" for share in shown.values()))
    caption = f"Each training drawing guessed from other contributors'. The best k is {curve.best_k}."
    return Grid(("k", *map(str, shown)), (row,), tuple(range(1, len(row))), caption=caption)


def guesses_scene(recogniser: Recogniser, drawings: Sequence[Drawing], guesses: Sequence[Guess]) -> Scene:
    rows = tuple(
        (
            str(number),
            drawing.label,
            guess.label if guess.sure else f"not sure. {guess.doubt}",
            ", ".join(
                f"{label} {share:.0%}" for label, share in list(guess.shares.items())[:3] if share >= 0.005
            ),
            ", ".join(
                f"{count} {label}"
                for label, count in Counter(recogniser.drawings[at].label for at in guess.nearest).items()
            ),
        )
        for number, (drawing, guess) in enumerate(zip(drawings, guesses, strict=True), 1)
    )
    grid = Grid(("Drawing", "Saved as", "Guess", "Shares", "Nearest drawings"), rows, (0,))
    return Scene("Guesses", _method(recogniser), (Section("", (grid,)),))


def _method(recogniser: Recogniser) -> str:
    classifier = (
        f"k-NN (k = {recogniser.neighbours.k})" if recogniser.classifier == "knn" else recogniser.classifier
    )
    drawings = "generated drawings" if recogniser.drawings[0].generated else "drawings"
    return f"{classifier} on {', '.join(recogniser.features)}, from {len(recogniser.drawings):,} {drawings}"
