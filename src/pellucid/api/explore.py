"""`explore`: a first look at a table."""

from os import PathLike, fspath
from typing import Any

import polars as pl

from pellucid.analysis.exploring.job import Exploration, exploration_dict, explore_table
from pellucid.api.report import Report, path_of
from pellucid.api.tables import names, table_from
from pellucid.data.writing import check_outputs, write_rows
from pellucid.views.exploring.findings import findings, shape
from pellucid.views.exploring.report import explore_scene
from pellucid.views.scene import Scene


class TableOverview(Report):
    """An explored table. In a notebook it shows its report."""

    def __init__(self, result: Exploration, source: str | None = None) -> None:
        self.result, self._source = result, source

    def to_dict(self) -> dict[str, Any]:
        """What `pellucid explore --json` prints."""
        return exploration_dict(self.result) | {"findings": list(findings(self.result))}

    def rows(self) -> pl.DataFrame:
        """The typed rows that were explored, in the table's order."""
        return self.result.table.frame

    def save_rows(self, path: str | PathLike[str]) -> None:
        """Write those rows, their cells as they were."""
        check_outputs([fspath(path)], [self._source])
        write_rows(fspath(path), self.result.table, {})

    def _scene(self, row_data: bool) -> Scene:
        return explore_scene(self.result, row_data)

    def __repr__(self) -> str:
        return f"<TableOverview of {self.result.table.name}: {shape(self.result)}>"


def explore(
    table: Any, target: str | None = None, *, id: Any = None, drop_duplicates: bool = False
) -> TableOverview:
    """Explore a table: a path, a built-in such as "example:iris", or any data frame.

    `id` names the identifier or text columns whose cells the report may hold.
    `drop_duplicates` keeps only the first of each set of identical rows.
    """
    result = explore_table(
        table_from(table), None if target is None else str(target), names(id), drop_duplicates
    )
    return TableOverview(result, path_of(table))
