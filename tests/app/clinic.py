"""A generated clinic's table, whose names would do harm if they were taken for HTML or by a shell."""

import numpy as np

NAME = "-it's <b>$HOME & ward.csv"
AGE, OUTCOME, WARD = "<img src=x onerror=alert(1)>", "<i>ill</i>", "it's $(ward)"


def clinic_csv(rows=150, seed=0):
    """Semicolons and decimal commas. The dose is 999 where it is not known."""
    random = np.random.default_rng(seed)
    lines = [f"{AGE};dose;{WARD};seen;room;span;{OUTCOME}"]
    for row in range(rows):
        age = random.uniform(20, 90)
        dose = "999" if row % 10 == 0 else f"{random.uniform(0, 3):.2f}"
        ward, seen = random.choice(["<b>east</b>", "west"]), f"{random.integers(1, 29):02}/03/2024"
        ill = "yes" if age + random.normal(0, 5) > 60 else "no"
        cells = f"{age:.1f};{dose};{ward};{seen};{random.integers(1, 4)};{random.uniform(1, 60):.1f};{ill}"
        lines.append(cells.replace(".", ","))
    return "\n".join(lines).encode()
