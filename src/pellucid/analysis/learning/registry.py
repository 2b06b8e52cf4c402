"""Every learner. A line here finds its modules in the `learners` folders of algorithms, views and api."""

from importlib import import_module
from types import ModuleType
from typing import Literal, NamedTuple


class Learner(NamedTuple):
    name: str
    title: str
    estimators: tuple[str, ...]  # offered as `pellucid.NAME`; one for each of `gives`
    takes: Literal["numbers", "categories", "text"]
    gives: tuple[Literal["two classes", "classes", "number", "clusters"], ...]
    scale: Literal["none", "standard"] = "none"  # what the command does to a table first
    scale_target: Literal["none", "standard"] = "none"
    encoding: Literal["one-hot", "dummy"] = "one-hot"  # "dummy" leaves the first level to the intercept

    @property
    def module(self) -> str:
        return self.name.replace("-", "_")

    @property
    def learns_a_concept(self) -> bool:
        """Such a learner has something to learn from positive or negative rows alone."""
        return self.gives == ("two classes",)

    @property
    def algorithm(self) -> ModuleType:
        return import_module(f"pellucid.algorithms.learners.{self.module}")


LEARNERS = {
    learner.name: learner
    for learner in (
        Learner("find-s", "Find-S", ("FindS",), "categories", ("two classes",)),
        Learner("candidate-elimination", "Candidate Elimination", ("CandidateElimination",),
                "categories", ("two classes",)),
        Learner("id3", "ID3", ("ID3Classifier",), "categories", ("classes",)),
        Learner("linear", "Linear regression", ("LinearRegression",), "numbers", ("number",), encoding="dummy"),
        Learner("logistic", "Logistic regression", ("LogisticRegression",), "numbers", ("classes",), encoding="dummy"),
        Learner("network", "Back-propagation network", ("MLPClassifier", "MLPRegressor"),
                "numbers", ("classes", "number"), "standard", "standard"),
        Learner("knn", "k-nearest neighbours", ("KNeighborsClassifier", "KNeighborsRegressor"),
                "numbers", ("classes", "number"), "standard"),
        Learner("lowess", "LOWESS", ("Lowess",), "numbers", ("number",)),
        Learner("naive-bayes", "Naive Bayes", ("TextNaiveBayes",), "text", ("classes",)),
        Learner("kmeans", "k-means", ("KMeans",), "numbers", ("clusters",), "standard"),
        Learner("em", "EM", ("GaussianMixture",), "numbers", ("clusters",), "standard"),
    )
}  # fmt: skip
