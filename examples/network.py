"""A hidden layer bends a boundary that a straight line cannot. The data is generated."""

from sklearn.datasets import make_moons

import pellucid

X, y = make_moons(400, noise=0.15, random_state=0)
train, test = slice(300), slice(300, None)

replay = pellucid.MLPClassifier((8,), "tanh", learning_rate_init=0.05).replay(X[train], y[train])
for step in (*replay[:3], replay[-1]):
    print(step.sentence, step.formula, sep="\n  ")
print(replay.estimator.explain(X[test][:1])[0])

line = pellucid.LogisticRegression().fit(X[train], y[train])
for name, model in (("A straight boundary", line), ("The network", replay.estimator)):
    print(f"{name}: {model.score(X[test], y[test]):.0%} of the test rows right")
