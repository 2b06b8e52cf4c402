"""Generated tables with a known truth, and checks that use only what a user is given."""

import csv
import datetime as dt
import math
import re

import numpy as np
import polars as pl
import pytest
from sklearn.metrics import roc_auc_score
from sklearn.neighbors import NearestNeighbors


def patients(rows=400, seed=0, outcome="two"):
    """Numbers, a category, a date and empty cells. The outcome `y` is "two" classes, "many" or a "number"."""
    rng = np.random.default_rng(seed)
    age, ward = rng.integers(20, 90, rows), rng.choice(["east", "north", "south", "west"], rows)
    marker, day, untested = (
        rng.normal(size=rows).round(2),
        rng.integers(900, size=rows),
        rng.random(rows) < 0.2,
    )
    level = 2.0 * (age > 60) + 2 * (ward == "east") + np.where(untested, 2, marker) + 1.5 * (day > 500)
    level += rng.normal(0, 0.6, rows)
    y = {
        "two": np.where(level > 3, "yes", "no"),
        "many": np.array(["low", "mid", "top"])[np.digitize(level, [1.5, 3.5])],
        "number": level.round(3),
    }[outcome]
    return pl.DataFrame(
        {
            "age": age,
            "ward": [
                None if gone else str(name) for name, gone in zip(ward, rng.random(rows) < 0.1, strict=True)
            ],
            "marker": pl.Series(np.where(untested, np.nan, marker), nan_to_null=True),
            "seen": [dt.date(2020, 1, 1) + dt.timedelta(int(days)) for days in day],
            "noise": rng.normal(size=rows).round(3),
            "y": y,
        }
    )


def frame(X, y):
    return pl.DataFrame({**{f"x{place}": column for place, column in enumerate(X.T)}, "y": y})


def map_vote(position, events):
    """The AUC of a vote among each row's 15 nearest on the map."""
    nearest = NearestNeighbors(n_neighbors=15).fit(position).kneighbors(return_distance=False)
    return roc_auc_score(events, events[nearest].mean(axis=1))


def read_rows(path, delimiter=","):
    with path.open(newline="") as file:
        return list(csv.DictReader(file, delimiter=delimiter))


def holds(condition, cell):
    cell, value = cell.strip(), condition["value"]
    if cell in ("", "NA"):
        return condition["missing"]
    if condition["op"] == "in":
        return cell in value
    read = dt.datetime.fromisoformat if isinstance(value, str) else float
    return read(cell) <= read(value) if condition["op"] == "<=" else read(cell) > read(value)


def reads_true(clause, row):
    """One clause of a printed rule, read as a person would."""
    column, said = clause.split(" is ", 1)
    cell, or_empty, said = row[column].strip(), said.endswith(" (or empty)"), said.removesuffix(" (or empty)")
    if cell in ("", "NA"):
        return or_empty or said == "empty"
    if said in ("empty", "filled in"):
        return said == "filled in"
    if " but " in said:
        return all(reads_true(f"{column} is {part}", row) for part in said.split(" but "))
    for words, op, read in [
        ("over ", ">", float),
        ("at most ", "<=", float),
        ("after ", ">", str),
        ("on or before ", "<=", str),
    ]:
        if said.startswith(words):
            return holds({"op": op, "value": read(said.removeprefix(words))}, cell)
    named = said.removeprefix("not ").replace(" or ", ", ").split(", ")
    return (cell in named or cell.removesuffix(".0") in named) != said.startswith("not ")


def check_rules(found, rows):
    """Recount every subgroup's figures from the cells of the file that --rows wrote."""
    target, groups = found["target"], found["subgroups"] + found["hierarchy"]["other_subgroups"]
    assigned = np.array([int(row["subgroup"]) for row in rows])

    def outcome(chosen, name):
        cells = [row[target] for row, wanted in zip(rows, chosen, strict=True) if wanted and row[target]]
        return math.fsum(float(cell) if name is None else cell == name for cell in cells) / len(cells)

    assert found["subgroups"]
    for group in groups:
        tests, name = group["conditions"], group["outcome"]["class"]
        matches = np.array([all(holds(test, row[test["column"]]) for test in tests) for row in rows])
        assert len(tests) <= 5
        assert matches.sum() == group["matched"]["size"]
        assert outcome(matches, name) == pytest.approx(group["matched"]["value"])
        if group["rule_fits"]:
            clauses = re.split(",? and ", group["rule"])
            assert [all(reads_true(clause, row) for clause in clauses) for row in rows] == matches.tolist()
        if group in found["subgroups"]:
            members = assigned == group["id"]
            assert members.sum() == group["size"]
            assert members[matches].mean() == pytest.approx(group["precision"])
            assert matches[members].mean() == pytest.approx(group["recall"])
            assert outcome(members, name) == pytest.approx(group["outcome"]["value"])
            assert group["outcome"]["low"] <= group["outcome"]["value"] <= group["outcome"]["high"]
            assert 0 <= group["stability"] <= 1
