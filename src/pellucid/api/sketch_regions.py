"""A recogniser's decision regions."""

import numpy as np

from pellucid.analysis.sketch.recogniser import Recogniser
from pellucid.api.figures.regions import DecisionRegions
from pellucid.errors import InputError


def sketch_regions(recogniser: Recogniser, resolution: int) -> DecisionRegions:
    """The guess across the square that the scaled training drawings fill."""
    if (count := len(recogniser.columns)) != 2:
        raise InputError(
            f"Decision regions need two numbers for each drawing, and these features give {count}. "
            "Try --features width,height."
        )
    grid, styles = recogniser.regions(((0, 1), (0, 1)), resolution), recogniser.neighbours.y.astype(int)
    columns = tuple(f"{name}, scaled" for name in recogniser.columns)
    figure = DecisionRegions(grid, columns, np.array(recogniser.labels), recogniser.points, styles)
    figure.title += " of generated drawings" * recogniser.drawings[0].generated
    return figure
