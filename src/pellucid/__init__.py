"""Machine learning you can see through.

>>> import pellucid
>>> result = pellucid.map_table("example:iris")
>>> result.to_dict()["score"]["metric"]
'accuracy'
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from pellucid.errors import InputError
from pellucid.version import __version__

if TYPE_CHECKING:
    from pellucid.api.choose_k import choose_k as choose_k
    from pellucid.api.cluster import cluster as cluster
    from pellucid.api.compare import Comparison as Comparison
    from pellucid.api.compare import compare as compare
    from pellucid.api.explore import TableOverview as TableOverview
    from pellucid.api.explore import explore as explore
    from pellucid.api.figure import Figure as Figure
    from pellucid.api.forest_map import ForestMapClassifier as ForestMapClassifier
    from pellucid.api.forest_map import ForestMapRegressor as ForestMapRegressor
    from pellucid.api.interact import fixed as fixed
    from pellucid.api.interact import interact as interact
    from pellucid.api.layout import grid as grid
    from pellucid.api.load import load as load
    from pellucid.api.map_table import TableMap as TableMap
    from pellucid.api.map_table import map_table as map_table
    from pellucid.api.palette import Palette as Palette
    from pellucid.api.palette import palette as palette
    from pellucid.api.predict import TablePrediction as TablePrediction
    from pellucid.api.predict import predict_table as predict_table
    from pellucid.api.regions import decision_regions as decision_regions
    from pellucid.api.sketch_features import sketch_feature as sketch_feature
    from pellucid.api.tables import read_table as read_table

# Each name is imported on first use, so that the command starts without numba or scikit-learn.
_HOMES = {
    "FindS": "learners.concepts",
    "CandidateElimination": "learners.concepts",
    "ID3Classifier": "learners.id3",
    "LinearRegression": "learners.linear",
    "LogisticRegression": "learners.logistic",
    "MLPClassifier": "learners.network",
    "MLPRegressor": "learners.network",
    "KNeighborsClassifier": "learners.knn",
    "KNeighborsRegressor": "learners.knn",
    "Lowess": "learners.lowess",
    "TextNaiveBayes": "learners.naive_bayes",
    "KMeans": "learners.kmeans",
    "GaussianMixture": "learners.em",
    "ForestMapClassifier": "forest_map",
    "ForestMapRegressor": "forest_map",
    "TableMap": "map_table",
    "TableOverview": "explore",
    "explore": "explore",
    "cluster": "cluster",
    "compare": "compare",
    "Comparison": "compare",
    "TablePrediction": "predict",
    "Figure": "figure",
    "fixed": "interact",
    "grid": "layout",
    "interact": "interact",
    "choose_k": "choose_k",
    "decision_regions": "regions",
    "load": "load",
    "map_table": "map_table",
    "Palette": "palette",
    "palette": "palette",
    "predict_table": "predict",
    "read_table": "tables",
    "sketch_feature": "sketch_features",
}
__all__ = ["InputError", "__version__", "plot"]
__all__.extend(_HOMES)


def __getattr__(name: str) -> Any:
    if name in ("evaluation", "plot", "preparation"):
        return import_module(f"pellucid.{name}")
    if name not in _HOMES:
        raise AttributeError(f"module 'pellucid' has no attribute {name!r}")
    return getattr(import_module(f"pellucid.api.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return list(__all__)
