"""Panels that show themselves."""

from pellucid.api.report import Report
from pellucid.render.terminal import scene_text
from pellucid.views.scene import Panel, Scene, Section


class Figure(Report):
    """Prints as text, shows itself in a notebook, and saves as a page."""

    title = ""

    def panels(self) -> tuple[Panel, ...]:
        raise NotImplementedError

    def _scene(self, row_data: bool) -> Scene:
        return Scene(self.title, "", (Section("", self.panels()),))

    def __str__(self) -> str:
        return scene_text(self._scene(True))


class Panels(Figure):
    def __init__(self, *panels: Panel, title: str = "") -> None:
        self._panels, self.title = panels, title

    def panels(self) -> tuple[Panel, ...]:
        return self._panels
