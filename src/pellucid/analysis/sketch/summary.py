"""What must be said about a recogniser's score, and its plain form."""

from collections.abc import Sequence
from typing import Any

from pellucid.analysis.sketch.evaluation import Evaluation
from pellucid.analysis.sketch.features import DEFAULT, far_outside
from pellucid.analysis.sketch.recogniser import Guess, Recogniser
from pellucid.analysis.sketch.validation import Curve
from pellucid.data.sketches.drawings import Drawing

MOST_NAMED = 3


def score_record(result: Evaluation, curve: Curve) -> dict[str, Any]:
    recogniser, (labels, confusion) = result.recogniser, result.confusion()
    return {
        "right": result.right,
        "total": result.total,
        "accuracy": result.accuracy,
        "baseline": result.baseline,
        "training": len(recogniser.drawings),
        "features": list(recogniser.features),
        "classifier": recogniser.classifier,
        "k": recogniser.neighbours.k if recogniser.classifier == "knn" else None,
        "generated": any(drawing.generated for drawing in (*recogniser.drawings, *result.test)),
        "labels": list(labels),
        "confusion": confusion,
        "curve": [{"k": k, "accuracy": accuracy} for k, accuracy in enumerate(curve.accuracy, 1)],
        "best_k": curve.best_k,
        "outside_pad": sum(far_outside(one.strokes) for one in (*recogniser.drawings, *result.test)),
        "notes": score_notes(result),
    }


def guesses_record(
    recogniser: Recogniser, asked: Sequence[Drawing], guesses: Sequence[Guess]
) -> dict[str, Any]:
    """`nearest` holds places among the training drawings, from 0."""
    records = [
        {
            "saved_as": drawing.label,
            "label": guess.label,
            "sure": guess.sure,
            "doubt": guess.doubt,
            "shares": guess.shares,
            "nearest": [{"place": at, "label": recogniser.drawings[at].label} for at in guess.nearest],
        }
        for drawing, guess in zip(asked, guesses, strict=True)
    ]
    return {"generated": recogniser.drawings[0].generated, "guesses": records}


def score_notes(result: Evaluation) -> list[str]:
    recogniser, notes = result.recogniser, []
    for side, drawings in (("training", recogniser.drawings), ("test", result.test)):
        if any(drawing.generated for drawing in drawings):
            notes.append(f"The {side} drawings are generated, not drawn by people.")
    trained = {drawing.contributor for drawing in recogniser.drawings}
    if repeated := sum(drawing.contributor in trained for drawing in result.test):
        notes.append(
            f"Test drawings by contributors to the training set: {repeated:,}. They flatter the score."
        )
    if unknown := sorted({drawing.label for drawing in result.test}.difference(recogniser.labels)):
        notes.append(f"No training drawing is labelled {_some(unknown)}, so those count as wrong.")
    if recogniser.classifier == "knn" and recogniser.k > len(recogniser.drawings):
        notes.append(f"k is {recogniser.k}, more than there are training drawings, so all of them voted.")
    outside = [drawing for drawing in recogniser.drawings if far_outside(drawing.strokes)]
    if outside and recogniser.features != DEFAULT:
        # No names: a score is often passed on.
        examples = _some([f"{drawing.label} from {drawing.contributor}" for drawing in outside])
        notes.append(
            f"Training drawings that reach far outside the pad: {len(outside):,} ({examples}). They can "
            "stretch the scaling of sizes; --clean leaves them out of training."
        )
    return notes


def _some(names: list[str]) -> str:
    return ", ".join(names[:MOST_NAMED]) + ", ..." * (len(names) > MOST_NAMED)
