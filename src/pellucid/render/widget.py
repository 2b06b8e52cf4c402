"""A scene as a notebook widget, on the same front end as the page."""

import anywidget
import traitlets

from pellucid.render.html import bundle, page_answers
from pellucid.views.scene import Scene


class SceneWidget(anywidget.AnyWidget):
    """`selection` lists the rows selected on its map, counted from 0."""

    _esm = bundle() + "\nexport default { render: pellucid.renderWidget };"
    # The answers travel with the widget, so that it draws while the kernel is busy with a later cell.
    answers = traitlets.Unicode().tag(sync=True)
    selection: traitlets.List[int] = traitlets.List().tag(sync=True)

    def __init__(self, scene: Scene) -> None:
        super().__init__(answers=page_answers(scene))

    def show(self, scene: Scene) -> None:
        self.answers = page_answers(scene)
