"""Judge a learner on rows that it has not seen, and find where its error comes from."""

import numpy as np
from sklearn.datasets import load_breast_cancer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import pellucid
from pellucid import evaluation, preparation

# In a pipeline, the scaler too learns from training rows alone.
X, y = load_breast_cancer(return_X_y=True)
model = make_pipeline(StandardScaler(), pellucid.LogisticRegression())
print(evaluation.hold_out(model, X, y, share=0.3))

# Ten folds test every row once, and show how much one split can mislead.
X, y = preparation.noisy_linear(rows=100, columns=10, noise=0.5)
print(evaluation.cross_validate(pellucid.LinearRegression(), X, y, folds=10))

# Generated data has a known truth, so bias can be told from noise: a line is too stiff, and degree 9 too loose.
x, truth = preparation.noisy_sine(rows=20, noise=0)
curve = evaluation.bias_variance_curve(
    pellucid.LinearRegression(), "degree", range(1, 10), x, truth, noise=0.3
)
print(curve)
print("Variance grows with the degree:", np.round(curve.variance, 3))

# Every suitable learner on the same folds, and then EM against k-means.
print(pellucid.compare("example:wine"))
print(pellucid.compare("example:iris", clusters=True))
