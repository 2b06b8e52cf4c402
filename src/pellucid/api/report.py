"""What every result with a report can do."""

import html
from abc import ABC, abstractmethod
from os import PathLike, fspath
from pathlib import Path
from typing import Any

from pellucid.data.writing import check_outputs, write_atomically
from pellucid.errors import InputError
from pellucid.extras import has_extra, require_extra
from pellucid.render.html import render_page
from pellucid.views.scene import Scene
lazy from pellucid.render.still.picture import render_still
lazy from pellucid.render.widget import SceneWidget

PAGE_ENDINGS, PICTURE_ENDINGS = (".html", ".htm", ""), (".png", ".svg", ".pdf")


def path_of(given: Any) -> str | None:
    """None for a data frame, an estimator or anything else that is no file."""
    return fspath(given) if isinstance(given, str | PathLike) else None


def check_report_name(name: str | None) -> None:
    """Under any other ending, a page would pass for a table or a model, and might replace one."""
    if name and Path(name).suffix.lower() not in PAGE_ENDINGS + PICTURE_ENDINGS:
        raise InputError(f"Cannot write a report to {name}. End the name in .html, .png, .svg or .pdf.")


def need_widgets() -> None:
    require_extra("notebook", "A widget")


class Report(ABC):
    """A result that saves itself as a page or a picture, and shows itself in a notebook."""

    _source: str | None = None  # the file that was read, which no output may replace
    _other_sources: tuple[str | None, ...] = ()
    _frame_height = 900

    @abstractmethod
    def _scene(self, row_data: bool) -> Scene: ...

    def _pictured(self, row_data: bool) -> Scene:
        """The part of the report that a picture holds."""
        return self._scene(row_data)

    def to_html(self, row_data: bool = True) -> str:
        """The report. Without `row_data` it holds nothing about any one row."""
        return render_page(self._scene(row_data))

    def save(self, path: str | PathLike[str], row_data: bool = True, *, scale: float = 2) -> None:
        """Write the page (.html) or a picture (.png, .svg or .pdf).

        A PNG has `scale` pixels for each of the figure's own.
        """
        name, ending = fspath(path), Path(path).suffix.lower()
        check_outputs([name], [self._source, *self._other_sources])
        check_report_name(name)
        if ending in PICTURE_ENDINGS:
            write_atomically(name, render_still(self._pictured(row_data), ending[1:], scale))
        else:
            write_atomically(name, self.to_html(row_data))

    def widget(self) -> SceneWidget:
        """The report as a widget, to place among other ipywidgets."""
        need_widgets()
        return SceneWidget(self._scene(True))

    def _repr_mimebundle_(self, **options: Any) -> Any:
        if not has_extra("notebook"):
            return {}
        shown: Any = self.widget()._repr_mimebundle_(**options)
        return shown[0] | {"text/plain": repr(self)}

    def _repr_html_(self) -> str:
        """Serves without the notebook extra, and wherever a notebook is read without its kernel."""
        return (
            f'<iframe title="pellucid report" srcdoc="{html.escape(self.to_html())}" '
            'sandbox="allow-scripts allow-downloads" '
            f'style="width:100%;height:{self._frame_height}px;border:0"></iframe>'
        )
