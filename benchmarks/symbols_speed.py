"""ID3 and naive Bayes against scikit-learn, fitting and then predicting, on generated data.

Find-S and Candidate Elimination have no twin, so they are held against the tree.
"""

import numpy as np
from timing import call_time, report

SETUP = """
import pellucid, symbols_speed
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OrdinalEncoder
from sklearn.tree import DecisionTreeClassifier
X, y = symbols_speed.{data}({rows})
"""
TREE = "DecisionTreeClassifier(criterion='entropy')"
CASES = (
    ("ID3Classifier", "codes", TREE),
    ("ID3Classifier", "strings", f"make_pipeline(OrdinalEncoder(), {TREE})"),
    ("FindS", "concept", TREE),
    ("CandidateElimination", "concept", TREE),
    ("TextNaiveBayes", "texts", "make_pipeline(CountVectorizer(), MultinomialNB())"),
)


def codes(rows):
    random = np.random.default_rng(0)
    X = random.integers(0, 4, (rows, 10))
    return X, (X[:, :3].sum(axis=1) > 4) ^ (random.random(rows) < 0.1)


def strings(rows):
    X, y = codes(rows)
    return np.array(["north", "east", "south", "west"], object)[X], y


def concept(rows):
    X, _ = codes(rows)
    return X, (X[:, :2] == X[0, :2]).all(axis=1)


def texts(rows):
    """Sixteen words each, with frequencies that fall off as a language's do."""
    random = np.random.default_rng(0)
    words = np.array(
        ["".join(random.choice(list("etaoinshrdlu"), random.integers(2, 9))) for _ in range(30_000)]
    )
    chosen = words[random.zipf(1.2, (rows, 16)) % len(words)]
    return [" ".join(text) for text in chosen.tolist()], random.choice(["ham", "spam"], rows)


if __name__ == "__main__":
    for name, data, twin in CASES:
        for rows, repeats in ((150, 51), (100_000, 3)):
            setup = SETUP.format(data=data, rows=rows)
            ours, theirs = (
                call_time(setup, f"{model}.fit(X, y).predict(X)", repeats)
                for model in (f"pellucid.{name}()", twin)
            )
            report(f"{name}, {rows:,} rows of {data}", ours, theirs)
