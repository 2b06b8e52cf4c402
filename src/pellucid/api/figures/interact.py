"""`interact`: controls that call a function again and show the figure it returns."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from pellucid.api.report import need_widgets
lazy from pellucid.api.figures.interaction import Interaction


class Fixed(NamedTuple):
    value: Any


def fixed(value: Any) -> Fixed:
    """An argument that `interact` passes on as it is, with no control."""
    return Fixed(value)


def interact(function: Callable[..., Any] | None = None, /, **arguments: Any) -> Any:
    """Show `function`'s figure under a control for each argument. Works as a decorator too.

    `(low, high)` or `(low, high, step)` is a slider, of integers if they all are. A list is a menu, and a
    dict is a menu of labels. True or False is a checkbox. Any ipywidgets control serves as it is. Arrays,
    tables and `fixed(value)` get no control. The function's own defaults are the starting values.
    """
    if function is None:
        return partial(interact, **arguments)
    need_widgets()
    return Interaction(function, arguments)
