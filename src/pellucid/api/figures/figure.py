"""Panels that show themselves."""

from dataclasses import replace

from pellucid.api.report import Report
from pellucid.errors import InputError
from pellucid.render.terminal import scene_text
from pellucid.views.board import flattened
from pellucid.views.scene import Panel, Scene, Section
lazy from pellucid.api.figures.chart import Chart, overlay


class Figure(Report):
    """Prints as text, shows itself in a notebook, and saves as a page or a picture."""

    title = ""
    _frame_height = 720

    def panels(self) -> tuple[Panel, ...]:
        raise NotImplementedError

    def _scene(self, row_data: bool) -> Scene:
        if not row_data:
            raise InputError(
                "This figure may show single rows, and has no form without them. Leave out row_data."
            )
        return Scene(self.title, "", (Section("", self.panels()),))

    def __add__(self, other: Figure) -> Chart:
        """This figure's plot with the other's drawn over it."""
        return overlay(self, other) if isinstance(other, Figure) else NotImplemented

    def __str__(self) -> str:
        scene = self._scene(True)
        sections = tuple(replace(section, panels=flattened(section.panels)) for section in scene.sections)
        return scene_text(replace(scene, sections=sections))

    def __repr__(self) -> str:
        return f"<{type(self).__name__}{': ' * bool(self.title)}{self.title}>"


class Panels(Figure):
    def __init__(self, *panels: Panel, title: str = "") -> None:
        self._panels, self.title = panels, title

    def panels(self) -> tuple[Panel, ...]:
        return self._panels
