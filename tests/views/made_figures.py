"""Small figures whose right drawing is plain to see."""

import numpy as np

from pellucid.views.figures import Branch, Dots, Frame, Player, Plot, Tree
from pellucid.views.scene import Axis, Grid

TREE = Tree(
    (
        Branch(None, "", "Outlook", highlighted=True),
        Branch(0, "Sunny", "Humidity", "5 rows", highlighted=True),
        Branch(0, "Overcast", "Yes", style=0),
        Branch(0, "Rain", "Yes", style=0),
        Branch(1, "High", "No", style=1, highlighted=True),
        Branch(1, "Normal", "Yes", style=0),
    )
)


def plot_of(*marks):
    return Plot(Axis("x", (0, 10)), Axis("y", (0, 10)), marks, (("first", 0), ("second", 1)))


def walk(steps):
    """A centre that moves right, as its sentence and its table grow."""

    def frame(step):
        plot = Plot(Axis("x"), Axis("y"), (Dots(np.array([step]), np.zeros(1), shape="centre"),))
        table = Grid(("Visited",), tuple((f"place {place}",) for place in range(step + 1)))
        return Frame(f"Moved to {step}." + " And on." * step, f"x = {step}", (plot, table))

    return Player(tuple(map(frame, range(steps))), tuple(f"Step {step + 1}" for step in range(steps)))
