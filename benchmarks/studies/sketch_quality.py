"""The recogniser on real drawings. It prints the figures of docs/sketch-recognition.md."""

from functools import partial

import numpy as np

from benchmarks.case import real
from benchmarks.timing import once
from pellucid.analysis.sketch.classifiers import CLASSIFIERS
from pellucid.analysis.sketch.evaluation import evaluate, split
from pellucid.analysis.sketch.recogniser import train
from pellucid.data.sketches.drawings import EXAMPLE, load_drawings


def show(job, result):
    print(f"{job}: {result.right}/{result.total} = {result.accuracy:.1%}", flush=True)


def seconds(call, *arguments):
    return once(partial(call, *arguments)).seconds


def recognition(seed):
    folder = real("drawings")
    course, players = (load_drawings(folder / name)[0] for name in ("course.zip", "quickdraw/simplified"))
    training, test = split(course)
    for k in (10, 50):
        show(f"Width and height, k = {k}", evaluate(training, test, "width,height", k=k))
    show("Pixels, network", evaluate(training, test, "pixels", "network"))
    for classifier in CLASSIFIERS:
        show(f"Directions, {classifier}", evaluate(training, test, classifier=classifier))
    show("Tested on Quick, Draw!", evaluate(training, players))
    show("Tested on raw Quick, Draw!", evaluate(training, load_drawings(folder / "quickdraw/raw")[0]))
    show("Trained on generated drawings", evaluate(load_drawings(EXAMPLE)[0], test))

    recogniser, random = train(training), np.random.default_rng(seed)
    right = np.array(recogniser.predict(test)) == [drawing.label for drawing in test]
    sure = np.array([recogniser.guess(drawing.strokes).sure for drawing in test])
    print(f"Sure of {sure.mean():.1%} of the test drawings, and right on {right[sure].mean():.1%} of those")
    scribbles = *random.uniform(0, 400, (100, 40, 2)), *random.normal(0, 15, (100, 200, 2)).cumsum(axis=1)
    print(f"Sure of {sum(recogniser.guess([one]).sure for one in scribbles)} of 200 generated scribbles")

    for classifier in CLASSIFIERS:
        training_time, recogniser = seconds(train, course, None, classifier), train(course, None, classifier)
        guesses = [seconds(recogniser.guess, drawing.strokes) for drawing in players]
        print(
            f"{classifier} on {len(course):,} drawings: trains in {training_time:.2f} s, "
            f"guesses in {1000 * np.quantile(guesses, 0.95):.1f} ms (95th percentile), "
            f"is taught in {1000 * seconds(recogniser.with_drawing, players[0]):.0f} ms"
        )
