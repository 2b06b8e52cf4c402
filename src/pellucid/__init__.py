"""Machine learning you can see through.

>>> import pellucid
>>> result = pellucid.map_table("example:iris")
>>> result.to_dict()["score"]["metric"]
'accuracy'
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from pellucid.analysis.learning.registry import LEARNERS
from pellucid.errors import InputError
from pellucid.version import __version__
lazy from pellucid import evaluation, plot, preparation
lazy from pellucid.api.choose_k import choose_k
lazy from pellucid.api.cluster import cluster
lazy from pellucid.api.compare import Comparison, compare
lazy from pellucid.api.explore import TableOverview, explore
lazy from pellucid.api.figures.figure import Figure
lazy from pellucid.api.figures.interact import fixed, interact
lazy from pellucid.api.figures.layout import grid
lazy from pellucid.api.figures.regions import decision_regions
lazy from pellucid.api.learn import Learning, learn
lazy from pellucid.api.load import load
lazy from pellucid.api.mapping.estimators import ForestMapClassifier, ForestMapRegressor
lazy from pellucid.api.mapping.table import TableMap, map_table
lazy from pellucid.api.palette import Palette, palette
lazy from pellucid.api.predict import TablePrediction, predict_table
lazy from pellucid.api.sketch_features import sketch_feature
lazy from pellucid.api.tables import read_table

if TYPE_CHECKING:  # only so that editors show signatures; a learner works without a line here
    from pellucid.api.learners.candidate_elimination import CandidateElimination as CandidateElimination
    from pellucid.api.learners.em import GaussianMixture as GaussianMixture
    from pellucid.api.learners.find_s import FindS as FindS
    from pellucid.api.learners.id3 import ID3Classifier as ID3Classifier
    from pellucid.api.learners.kmeans import KMeans as KMeans
    from pellucid.api.learners.knn import KNeighborsClassifier as KNeighborsClassifier
    from pellucid.api.learners.knn import KNeighborsRegressor as KNeighborsRegressor
    from pellucid.api.learners.linear import LinearRegression as LinearRegression
    from pellucid.api.learners.logistic import LogisticRegression as LogisticRegression
    from pellucid.api.learners.lowess import Lowess as Lowess
    from pellucid.api.learners.naive_bayes import TextNaiveBayes as TextNaiveBayes
    from pellucid.api.learners.network import MLPClassifier as MLPClassifier
    from pellucid.api.learners.network import MLPRegressor as MLPRegressor

_ESTIMATORS = {name: learner.module for learner in LEARNERS.values() for name in learner.estimators}

__all__ = [
    "Comparison",
    "Figure",
    "ForestMapClassifier",
    "ForestMapRegressor",
    "InputError",
    "Learning",
    "Palette",
    "TableMap",
    "TableOverview",
    "TablePrediction",
    "__version__",
    "choose_k",
    "cluster",
    "compare",
    "decision_regions",
    "evaluation",
    "explore",
    "fixed",
    "grid",
    "interact",
    "learn",
    "load",
    "map_table",
    "palette",
    "plot",
    "predict_table",
    "preparation",
    "read_table",
    "sketch_feature",
]
__all__ += _ESTIMATORS


def __getattr__(name: str) -> Any:
    if name not in _ESTIMATORS:
        raise AttributeError(f"module 'pellucid' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"pellucid.api.learners.{_ESTIMATORS[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
