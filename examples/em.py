"""EM beside k-means, on iris or on a table of your own. It writes two pages into the current folder.

    python examples/em.py [TABLE [COLUMN]]

COLUMN, by default the last, holds known classes. The clusters are only compared with it.

The public heart-disease table (Robert Detrano, Cleveland Clinic Foundation) is "Heart Disease" in the UCI
Machine Learning Repository, https://archive.ics.uci.edu/dataset/45/heart+disease, as processed.cleveland.data.
Heart.csv, which goes with "An Introduction to Statistical Learning", is the same table with named columns.
"""

import sys

import polars as pl
from sklearn.metrics import adjusted_rand_score
from sklearn.preprocessing import StandardScaler

import pellucid
from pellucid import plot

table = pellucid.read_table(sys.argv[1] if len(sys.argv) > 1 else "example:iris")
target = sys.argv[2] if len(sys.argv) > 2 else table.columns[-1]


def is_measurement(column):
    """A Gaussian suits neither a code with a few values nor the rows' own numbers."""
    return column.dtype.is_numeric() and column.n_unique() > 5 and not (column.diff() == 1).all()


names = [column.name for column in table.drop(target) if is_measurement(column)]
if not names:
    sys.exit("This lesson needs a table with a column of measurements.")
table = table.select(*names, target).drop_nulls()
X = pl.DataFrame(StandardScaler().fit_transform(table.select(names)), names, orient="row")
k = table[target].n_unique()
print(f"{len(X)} complete rows, standardised on {', '.join(names)}; {k} classes of {target}\n")

replay = pellucid.GaussianMixture(k, tol=1e-5, max_iter=500, n_init=5).replay(X)
for step in (replay[0], replay[1], replay[-1]):
    print(f"{step.number}. {step.sentence}\n   {step.formula}")
mixture, kmeans = replay.estimator, pellucid.KMeans(k, n_init=10).fit(X)

# A value that many rows repeat is a trap: the likelihood soars as a component shrinks onto it.
for name, variance in zip(names, mixture.covariances_.diagonal(axis1=1, axis2=2).min(axis=0), strict=True):
    if variance < 1e-4:
        print(
            f"\nA component has shrunk onto one value of {name}. Try reg_covar=0.1, or leave that column out."
        )

# Unlike k-means, EM says how sure it is.
doubtful = int(mixture.predict_proba(X).max(axis=1).argmin())
print(f"\n{mixture.explain(X[doubtful])[0]}\n")

groupings = {target: table[target], "k-means": kmeans.labels_, "EM": mixture.predict(X)}
for name in ("k-means", "EM"):
    agreement = adjusted_rand_score(table[target], groupings[name])
    print(f"{name} agrees with {target} at {agreement:.2f} (1 is perfect, 0 is chance)")

pictures = [plot.scatter(table[names[0]], table[names[-1]], classes=each) for each in groupings.values()]
pellucid.grid(pictures, columns=3, titles=list(groupings)).save("em-and-kmeans.html")
replay.save("em.html")
print("Wrote em.html and em-and-kmeans.html")
