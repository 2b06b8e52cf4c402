"""Learners of words and categories, which fit and then predict the same rows."""

from functools import partial

import numpy as np

import pellucid
from benchmarks.case import Case, Measured, Trial, faster, real
from benchmarks.checks import no_lower
from benchmarks.timing import timed


def messages(trial: Trial):
    lines = real("tables/SMSSpamCollection").read_text("utf-8").splitlines()
    labels, texts = zip(*(line.split("\t", 1) for line in lines), strict=True)
    return list(texts), np.array(labels)


def texts(trial: Trial):
    """Sixteen words each, with frequencies that fall off as a language's do, and differ a little by class."""
    rng, rows = trial.rng(), trial.scaled(100_000)
    words = np.array(["".join(rng.choice(list("etaoinshrdlu"), rng.integers(2, 9))) for _ in range(30_000)])
    y = rng.integers(2, size=rows)
    chosen = words[rng.zipf(1.2 + 0.1 * y[:, None], (rows, 16)) % len(words)]
    return [" ".join(text) for text in chosen.tolist()], y


def noisy_sum(trial: Trial):
    rng = trial.rng()
    X = rng.integers(4, size=(trial.scaled(100_000), 10))
    return X, (X[:, :3].sum(axis=1) > 4) ^ (rng.random(len(X)) < 0.1)


def conjunction(trial: Trial):
    X, _ = noisy_sum(trial)
    return X, (X[:, :2] == X[0, :2]).all(axis=1)


def side(make, data, trial: Trial) -> Measured:
    X, y = data(trial)
    return timed(lambda: make().fit(X, y).predict(X)).judged(lambda predicted: np.mean(predicted == y))


def ours(name: str):
    return getattr(pellucid, name)()


def bayes():
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.naive_bayes import MultinomialNB
    from sklearn.pipeline import make_pipeline

    return make_pipeline(CountVectorizer(), MultinomialNB())


def tree():
    from sklearn.tree import DecisionTreeClassifier

    return DecisionTreeClassifier(criterion="entropy")


def case(name: str, job: str, estimator: str, twin, data, **target) -> Case:
    peers = {"scikit-learn" if twin is bayes else "scikit-learn's tree": partial(side, twin, data)}
    return Case(
        name, job, partial(side, partial(ours, estimator), data), no_lower("accuracy"), peers, **target
    )


CASES = [
    case(
        "bayes-sms", "Naive Bayes, 5,574 real messages", "TextNaiveBayes", bayes, messages, target=faster(2)
    ),
    case("bayes-large", "Naive Bayes, 100,000 texts", "TextNaiveBayes", bayes, texts, target=faster(2)),
    case("id3", "ID3, 100,000 × 10", "ID3Classifier", tree, noisy_sum),
    case("find-s", "Find-S, 100,000 × 10", "FindS", tree, conjunction),
    case("candidates", "Candidate Elimination, 100,000 × 10", "CandidateElimination", tree, conjunction),
]
