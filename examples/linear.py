"""Fit a line by gradient descent, judge its slope, and explain one prediction. The data is generated."""

import numpy as np
import polars as pl

import pellucid

random = np.random.default_rng(0)
cars = pl.DataFrame({"age": random.uniform(1, 17, 40)})
speed = pl.Series("speed", 104 - 1.8 * cars["age"] + random.normal(0, 5, 40))

# The line turns towards the rows, and the last step lands on the exact answer.
replay = pellucid.LinearRegression(solver="gd", learning_rate=0.4, max_iter=6).replay(cars, speed)
print(replay)
print(replay.estimator.explain(pl.DataFrame({"age": [10.0]}))[0])

# More terms always fit the training rows better. Here the highest term's p-value says if it earns its place.
for degree in (1, 2, 3):
    model = pellucid.LinearRegression(degree=degree).fit(cars, speed)
    print(f"Degree {degree}: R² {model.r2_:.3f}, p {model.p_values_[-1]:.2g}")
