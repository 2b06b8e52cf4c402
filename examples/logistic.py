"""Find a boundary between benign and malignant tumours, and see what the penalty does to it."""

import polars as pl
from sklearn.datasets import load_breast_cancer

import pellucid

table = load_breast_cancer()
columns = table.feature_names[:2].tolist()
X, y = pl.DataFrame(table.data[:, :2], columns), table.target_names[table.target]

replay = pellucid.LogisticRegression(penalty=None).replay(X, y)
case = pl.DataFrame([[17.0], [20.0]], columns)
print(replay)
print(replay.estimator.explain(case)[0])

# A smaller C pulls the coefficients towards zero, and the probabilities towards the classes' shares.
for C in (1, 0.01, 0.0001):
    model = pellucid.LogisticRegression(C=C).fit(X, y)
    print(f"C = {C}: coefficients {model.coef_[0].round(3)}, {model.predict_proba(case)[0, 1]:.0%} malignant")
