"""Decision regions, behind the samples."""

import numpy as np

from pellucid.analysis.learning.regions import RegionGrid
from pellucid.views.figures import Dots, Plot, Regions
from pellucid.views.mapping.pictures import sample_rows
from pellucid.views.scene import Axis

MOST_SAMPLES = 20_000


def regions_plot(
    grid: RegionGrid, columns: tuple[str, ...], classes: tuple[str, ...], X: np.ndarray, styles: np.ndarray
) -> Plot:
    """`X` holds the samples to draw, which may be none."""
    rows, (height, width) = sample_rows(len(X), MOST_SAMPLES), grid.places.shape
    dots = (Dots(X[rows, 0], X[rows, 1], styles[rows]),) if len(X) else ()
    drawn = f" A random {len(rows):,} of {len(X):,} rows are drawn." * (len(rows) < len(X))
    return Plot(
        Axis(columns[0], grid.spans[0]),
        Axis(columns[1], grid.spans[1]),
        (Regions(grid.places, *grid.spans), *dots),
        tuple((name, style) for style, name in enumerate(classes)),
        caption=f"The predicted class at the centre of each of {width:,} × {height:,} cells.{drawn}",
    )
