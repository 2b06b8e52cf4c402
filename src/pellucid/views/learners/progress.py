"""The curve of what a learner improves, with a marker that follows the replay."""

from collections.abc import Sequence

import numpy as np

from pellucid.views.figures import Dots, Plot, Stroke
from pellucid.views.scene import Axis


def progress_plots(
    name: str, places: Sequence[int], values: Sequence[float], unit: str = "Step", loss: bool = False
) -> list[Plot]:
    """For each frame, the whole run's curve with that frame marked. A `loss` is drawn from zero."""
    x, y = np.array(places, np.float64), np.array(values)
    axes = Axis(unit), Axis(name, (0, float(y.max()) * 1.05 or 1) if loss else None)
    curve, title = Stroke(x, y, -1), "Loss" if loss else name
    return [
        Plot(*axes, (curve, Dots(x[[frame]], y[[frame]], size=1.6)), title=title, width="half")
        for frame in range(len(x))
    ]
