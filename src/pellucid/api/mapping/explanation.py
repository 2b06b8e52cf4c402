"""The evidence behind one of a map's predictions, as a figure."""

from pellucid.analysis.mapping.model import Explanation
from pellucid.api.figures.figure import Figure
from pellucid.views.mapping.case import case_panels
from pellucid.views.scene import Panel


class MapExplanation(Explanation, Figure):
    title = "One prediction"

    def panels(self) -> tuple[Panel, ...]:
        return case_panels(self)
