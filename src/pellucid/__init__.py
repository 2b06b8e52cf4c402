"""Machine learning you can see through.

>>> import pellucid
>>> result = pellucid.map_table("example:iris")
>>> result.to_dict()["score"]["metric"]
'accuracy'
"""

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
lazy from pellucid.api.learners.candidate_elimination import CandidateElimination
lazy from pellucid.api.learners.em import GaussianMixture
lazy from pellucid.api.learners.find_s import FindS
lazy from pellucid.api.learners.id3 import ID3Classifier
lazy from pellucid.api.learners.kmeans import KMeans
lazy from pellucid.api.learners.knn import KNeighborsClassifier, KNeighborsRegressor
lazy from pellucid.api.learners.linear import LinearRegression
lazy from pellucid.api.learners.logistic import LogisticRegression
lazy from pellucid.api.learners.lowess import Lowess
lazy from pellucid.api.learners.naive_bayes import TextNaiveBayes
lazy from pellucid.api.learners.network import MLPClassifier, MLPRegressor
lazy from pellucid.api.load import load
lazy from pellucid.api.mapping.estimators import ForestMapClassifier, ForestMapRegressor
lazy from pellucid.api.mapping.table import TableMap, map_table
lazy from pellucid.api.palette import Palette, palette
lazy from pellucid.api.predict import TablePrediction, predict_table
lazy from pellucid.api.sketch_features import sketch_feature
lazy from pellucid.api.tables import read_table

__all__ = [
    "CandidateElimination",
    "Comparison",
    "Figure",
    "FindS",
    "ForestMapClassifier",
    "ForestMapRegressor",
    "GaussianMixture",
    "ID3Classifier",
    "InputError",
    "KMeans",
    "KNeighborsClassifier",
    "KNeighborsRegressor",
    "LinearRegression",
    "LogisticRegression",
    "Lowess",
    "MLPClassifier",
    "MLPRegressor",
    "Palette",
    "TableMap",
    "TableOverview",
    "TablePrediction",
    "TextNaiveBayes",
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
    "load",
    "map_table",
    "palette",
    "plot",
    "predict_table",
    "preparation",
    "read_table",
    "sketch_feature",
]
