"""Smooth a noisy sine, and see robustness passes shrug off outliers. The data is generated."""

import numpy as np

import pellucid

x = np.linspace(0, 2 * np.pi, 100)
y = np.sin(x) + np.random.default_rng(0).normal(0, 0.3, 100)
y[[20, 22, 70]] += 8

replay = pellucid.Lowess(frac=0.25, it=1).replay(x[:, None], y)
for step in replay[::5]:
    print(step.sentence, step.formula, sep="\n  ")
print(replay.estimator.explain([[1.5]])[0])

for passes in (0, 1, 3):
    curve = pellucid.Lowess(frac=0.25, it=passes).fit(x[:, None], y).fitted_
    print(f"it={passes}: at most {abs(curve - np.sin(x)).max():.2f} from the true sine")
