"""The widget that `interact` returns."""

import inspect
from collections.abc import Callable, Mapping
from typing import Any

import ipywidgets

from pellucid.api.figures.interact import Fixed
from pellucid.api.report import Report
from pellucid.errors import InputError
from pellucid.render.widget import SceneWidget
from pellucid.views.scene import Scene


class Interaction(ipywidgets.VBox):
    """`controls` holds the controls by name, and `figure` what the function last returned."""

    def __init__(self, function: Callable[..., Any], arguments: dict[str, Any]) -> None:
        parameters = inspect.signature(function).parameters
        self.function = function
        self.controls: dict[str, Any] = {}
        self._fixed: dict[str, Any] = {}
        for name, given in arguments.items():
            if isinstance(given, Fixed | ipywidgets.fixed):
                self._fixed[name] = given.value
            elif isinstance(
                given, tuple | list | range | Mapping | int | float | str | ipywidgets.ValueWidget
            ):
                default = parameters[name].default if name in parameters else inspect.Parameter.empty
                self.controls[name] = _control(name, given, default)
            else:
                self._fixed[name] = given
        self._view, self._messages = SceneWidget(Scene("", "", ())), ipywidgets.Output()
        bar = ipywidgets.HBox(list(self.controls.values()), layout={"flex_flow": "row wrap"})
        super().__init__([bar, self._view, self._messages])
        self.figure: Any = None
        self._draw()  # a mistake at the starting values is raised where the call was made
        for control in self.controls.values():
            control.observe(self._redraw, "value")

    def _draw(self) -> None:
        values = {name: control.get_interact_value() for name, control in self.controls.items()}
        self.figure = self.function(**self._fixed, **values)
        if isinstance(self.figure, Report):
            self._view.show(self.figure._scene(True))
        elif self.figure is not None:
            self._messages.append_display_data(self.figure)
        self._view.layout.display = None if isinstance(self.figure, Report) else "none"

    def _redraw(self, change: Any) -> None:
        self._messages.outputs = ()
        try:
            self._draw()
        except Exception as error:  # the old figure must not stand for the new values
            self.figure, self._view.layout.display = None, "none"
            self._messages.append_stderr(f"{type(error).__name__}: {error}\n")


def _control(name: str, given: Any, default: Any) -> Any:
    if isinstance(given, Mapping):
        given = [(str(label), value) for label, value in given.items()]
    control = ipywidgets.interactive.widget_from_abbrev(given, default)
    if control is None:
        raise InputError(
            f"{name}={given!r} is no control. Give (low, high), (low, high, step), a list, a dict, "
            "True or False, or pellucid.fixed(value)."
        )
    if control is not given:
        control.style.description_width = "initial"
    control.description = control.description or name
    return control
