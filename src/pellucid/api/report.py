"""What every result with a report can do."""

import html
from abc import ABC, abstractmethod
from os import PathLike, fspath

from pellucid.data.writing import check_outputs, write_atomically
from pellucid.render.html import render_page
from pellucid.views.scene import Scene


class Report(ABC):
    """A result that saves itself as a page, and shows itself in a notebook."""

    _source: str | None = None  # the file that was read, which no output may replace

    @abstractmethod
    def _scene(self, row_data: bool) -> Scene: ...

    def to_html(self, row_data: bool = True) -> str:
        """The report. Without `row_data` it holds nothing about any one row."""
        return render_page(self._scene(row_data))

    def save(self, path: str | PathLike[str], row_data: bool = True) -> None:
        """Write the report."""
        check_outputs([fspath(path)], [self._source])
        write_atomically(fspath(path), self.to_html(row_data))

    def _repr_html_(self) -> str:
        return (
            f'<iframe title="pellucid report" srcdoc="{html.escape(self.to_html())}" '
            'sandbox="allow-scripts allow-downloads" style="width:100%;height:900px;border:0"></iframe>'
        )
