"""A case typed as text, read as a row of the table would be."""

import csv

import numpy as np
import polars as pl

from pellucid.analysis.learning.problem import Problem
from pellucid.data.kinds.typer import type_cells
from pellucid.data.names import find_name, has_name
from pellucid.data.notes import counted, listed, quoted
from pellucid.errors import InputError


def read_case(text: str, problem: Problem) -> np.ndarray:
    """One row like those of `Problem.values`: from values in the inputs' order, NAME=VALUE pairs, or a text."""
    if problem.values.ndim == 1:
        return np.array([text], object)
    names = [feature.name for feature in problem.schema.features]
    cells = [cell.strip() for cell in next(csv.reader([" ".join(text.splitlines())], skipinitialspace=True))]
    pairs = [cell.partition("=") for cell in cells]
    if cells and all(equals for _, equals, _ in pairs) and any(has_name(names, name) for name, *_ in pairs):
        named = {find_name(name, names, "The case's input"): value.strip() for name, _, value in pairs}
        cells = [named.get(name, "") for name in names]
    if len(cells) != len(names):
        raise InputError(
            f"The case {quoted(text)} has {counted(len(cells), 'value')}. Give {len(names)}, with commas between, "
            f"for {listed(names, 12)}; or write NAME=VALUE pairs."
        )
    row = pl.DataFrame([cells], dict.fromkeys(names, pl.String), orient="row")
    values, unread = problem.schema.encode_with_notes(type_cells(row, "The case", find_ids=False))
    for feature, cell, value in zip(problem.schema.features, cells, values[0], strict=True):
        if np.isinf(value) or (unread and cell and np.isnan(value) and feature.kind != "category"):
            raise InputError(
                f"In the case, {quoted(feature.name)} takes a {feature.kind}, not {quoted(cell)}. "
                "Correct it, or leave it empty."
            )
    return values
