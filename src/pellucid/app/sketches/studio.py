"""Keeps recognisers ready, so that a guess waits for neither retraining nor a chart."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import lru_cache
from threading import Lock
from typing import Any, NamedTuple

from pellucid.algorithms.learners import knn
from pellucid.analysis.sketch.evaluation import Evaluation, score
from pellucid.analysis.sketch.features import DEFAULT
from pellucid.analysis.sketch.recogniser import Recogniser, train
from pellucid.analysis.sketch.validation import Curve, accuracy_by_k, suspects
from pellucid.app.sketches.chart import Chart, draw_chart, nearest_guess
from pellucid.app.sketches.material import FEWEST, Material, example
from pellucid.errors import InputError
from pellucid.store.drawings import DrawingStore, Stored

KEPT = 8  # of each costly thing


class Choice(NamedTuple):
    features: tuple[str, ...]
    classifier: str
    k: int | None
    source: str | None  # None: the workspace's own drawings, if there are enough


USUAL = Choice(DEFAULT, "knn", None, None)


@dataclass(frozen=True)
class Ready:
    revision: int
    material: Material
    untaught: Recogniser  # the one that is scored
    taught: Recogniser
    corrections: list[Stored]

    def knowing(self, corrections: list[Stored]) -> Ready:
        known = len(self.corrections)
        if [row.id for row in corrections[:known]] != [row.id for row in self.corrections]:
            known = 0
        taught = self.taught if known else self.untaught
        for row in corrections[known:]:
            taught = taught.with_drawing(row.drawing)
        return replace(self, taught=taught, corrections=corrections)

    def thumbnail(self, place: int) -> dict[str, Any]:
        training = self.material.training
        if place < len(training):
            return training[place].thumbnail()
        return self.corrections[place - len(training)].thumbnail() | {"id": None}


class Studio:
    def __init__(self, store: DrawingStore) -> None:
        self.store = store
        self._ready: dict[Choice, Ready] = {}
        self._charts: dict[tuple[str, tuple[str, ...]], tuple[Material, Chart]] = {}
        self._waiting: set[Choice] = set()
        self._training, self._teaching, self._charting, self._reviewing = Lock(), Lock(), Lock(), Lock()
        self._background = ThreadPoolExecutor(1)
        self._own = lru_cache(1)(lambda revision: Material.of("own", store.usable()))
        self._train = lru_cache(KEPT)(_train)
        self._score = lru_cache(KEPT)(_score)
        self._curve = lru_cache(KEPT)(accuracy_by_k)
        self._suspects = lru_cache(2)(lambda material: suspects(self._train(material, USUAL)))
        self._shading: tuple[Recogniser, Chart, knn.Model] | None = None

    def close(self) -> None:
        self._background.shutdown(wait=False, cancel_futures=True)

    def latest(self, choice: Choice) -> Ready:
        """What is at hand. If the drawings have changed, its successor is trained meanwhile."""
        ready = self._ready.get(choice)
        if ready is None:
            return self.current(choice)
        if ready.revision != self.store.revision():
            self.prepare(choice)
        return ready

    def prepare(self, choice: Choice) -> None:
        def refresh() -> None:
            self._waiting.discard(choice)
            try:
                self.current(choice)
            except InputError:  # the next guess then says what is wrong
                with self._teaching:
                    self._ready.pop(choice, None)

        if choice not in self._waiting:
            self._waiting.add(choice)
            self._background.submit(refresh)

    def current(self, choice: Choice) -> Ready:
        """A recogniser of the drawings as they are now, which may have to be trained first."""
        with self._training:
            revision = self.store.revision()
            material = self._material(choice.source, revision)
            recogniser = self._train(material, choice._replace(source=None))
            ready = self._ready.get(choice)
            if ready is None or ready.untaught is not recogniser:
                ready = Ready(revision, material, recogniser, recogniser, [])
            with self._teaching:
                ready = replace(ready, revision=revision).knowing(self.store.corrections())
                for name in (choice, choice._replace(source=material.source)):
                    _keep(self._ready, name, ready)
        return ready

    def learn_corrections(self) -> None:
        with self._teaching:
            corrections = self.store.corrections()
            self._ready = {choice: ready.knowing(corrections) for choice, ready in self._ready.items()}

    def assess(self, ready: Ready) -> tuple[Evaluation, Chart]:
        material = ready.material
        with self._charting:
            name = material.source, ready.untaught.features
            drawn_from, chart = self._charts.get(name, (None, None))
            if chart is None or drawn_from is not material:
                chart = draw_chart(ready.untaught, [row.drawing.strokes for row in material.test])
            _keep(self._charts, name, (material, chart))
            return self._score(ready.untaught, material), chart

    def map_shading(self, ready: Ready) -> knn.Model:
        evaluation, chart = self.assess(ready)
        kept = self._shading
        if kept is None or kept[0] is not ready.untaught or kept[1] is not chart:
            kept = self._shading = ready.untaught, chart, nearest_guess(chart, evaluation)
        return kept[2]

    def review(self, ready: Ready) -> tuple[Curve, dict[int, str]]:
        with self._reviewing:
            curve, material = self._curve(ready.untaught), ready.material
            return curve, {} if material.generated else self._suspects(material)

    def last_chart(self, ready: Ready) -> Chart | None:
        """The one that the page is showing."""
        drawn = self._charts.get((ready.material.source, ready.untaught.features))
        return drawn[1] if drawn else None

    def _material(self, source: str | None, revision: int) -> Material:
        if source != "example" and (own := self._own(revision)).is_enough:
            return own
        if source == "own":
            raise InputError(
                f"Learning needs {FEWEST} drawings that are not flagged, from two contributors or more, "
                "with two labels in the training half. Add some, or use the generated ones."
            )
        return example()


def _train(material: Material, choice: Choice) -> Recogniser:
    return train([row.drawing for row in material.training], choice.features, choice.classifier, choice.k)


def _score(recogniser: Recogniser, material: Material) -> Evaluation:
    return score(recogniser, [row.drawing for row in material.test])


def _keep(kept: dict[Any, Any], name: object, thing: object) -> None:
    kept[name] = thing
    if len(kept) > 2 * KEPT:
        del kept[next(other for other in kept if other != name)]
