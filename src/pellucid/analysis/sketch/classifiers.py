"""The classifiers that a recogniser can use. Each gives a function from rows to class shares."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from pellucid.algorithms.learners import Data, knn, network
from pellucid.algorithms.neighbours.search import nearest
from pellucid.algorithms.replay import drain
from pellucid.algorithms.targets import Targets
from pellucid.analysis.mapping.predictor import Training, fit_predictor
from pellucid.analysis.mapping.settings import MapSettings

Shares = Callable[[np.ndarray], np.ndarray]

CLASSIFIERS = ("knn", "network", "forest")
SHARPNESS = 6  # in a projection the k nearest are all about as far, so 1 / distance would hardly weigh them
NETWORK_UPDATES, BATCH = 600, 128


def fit_neighbours(data: Data, settings: knn.Settings) -> knn.Model:
    """With fewer rows than k, all of them vote."""
    settings = replace(settings, n_neighbors=min(settings.n_neighbors, len(data.X)))
    return knn.finish(data, settings, next(knn.steps(data, settings)))


def closeness(distances: np.ndarray) -> np.ndarray:
    """The weights of neighbours that are listed nearest first."""
    return ((distances[..., :1] + 1e-9) / (distances + 1e-9)) ** SHARPNESS


def weighted_votes(model: knn.Model, X: np.ndarray, most: int) -> Iterator[np.ndarray]:
    """The class shares at each k up to `most`, when nearer rows count for much more."""
    distances, rows = nearest(model.tree, X, most)
    votes = np.zeros((len(X), model.classes))
    for places, weight in zip(model.y[rows].astype(int).T, closeness(distances).T, strict=True):
        votes[np.arange(len(X)), places] += weight
        yield votes / votes.sum(axis=1, keepdims=True)


def fit_network(data: Data) -> Shares:
    """The count of updates is fixed, so that training takes about as long on any number of drawings."""
    centre = data.X.mean(axis=0)
    spread = (data.X - centre).std() or 1.0
    epochs = max(NETWORK_UPDATES // -(-len(data.X) // BATCH), 10)
    settings = network.Settings((128,), alpha=0.1, batch_size=BATCH, learning_rate_init=3e-3, max_iter=epochs)
    data = data._replace(X=(data.X - centre) / spread)
    model = network.finish(data, settings, drain(network.steps(data, settings)))
    return lambda X: model.predict((X - centre) / spread)


def fit_forest(data: Data) -> Shares:
    assert data.y is not None
    targets = Targets.of_classes(data.y, data.classes)
    bins, training = Training.of(data.X, np.zeros(data.X.shape[1], bool), targets, None, 0)
    predictor, _ = fit_predictor(training, MapSettings(trees=144, threads=1), None)
    return lambda X: predictor.predict(bins.codes(X), np.full(len(X), -1))
