"""The classifiers that a recogniser can use. Each gives a function from rows to class shares."""

from collections.abc import Callable

import numpy as np

from pellucid.algorithms.learners import Data, knn, network
from pellucid.algorithms.replay import drain
from pellucid.algorithms.targets import Targets
from pellucid.analysis.predictor import Training, fit_predictor
from pellucid.analysis.settings import MapSettings

Shares = Callable[[np.ndarray], np.ndarray]

CLASSIFIERS = ("knn", "network", "forest")
NETWORK_UPDATES, BATCH = 600, 128


def fit_neighbours(data: Data, k: int, weighted: bool) -> knn.Model:
    settings = knn.Settings(min(k, len(data.X)), "distance" if weighted else "uniform")
    return knn.finish(data, settings, next(knn.steps(data, settings)))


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
