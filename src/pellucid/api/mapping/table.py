"""`map_table`: the whole job in one call."""

from os import PathLike, fspath
from typing import Any

import numpy as np
import polars as pl

from pellucid.analysis.mapping.export import added_columns, result_dict
from pellucid.analysis.mapping.job import MapRun, map_with_model
from pellucid.analysis.mapping.settings import MapOptions, MapSettings
from pellucid.api.mapping.explanation import MapExplanation
from pellucid.api.mapping.selection import Selectable
from pellucid.api.report import path_of
from pellucid.api.tables import names, table_from
from pellucid.data.writing import check_outputs, write_rows
from pellucid.views.mapping.report import map_picture, map_scene
from pellucid.views.scene import Scene
lazy from pellucid.analysis.model_files.saving import Saved, write_model
lazy from pellucid.api.mapping.estimators import ForestMapClassifier, ForestMapRegressor, estimator_of


class TableMap(Selectable):
    """A mapped table. In a notebook it shows its report."""

    def __init__(self, run: MapRun, source: str | None = None) -> None:
        super().__init__(run.result.table.frame)
        self._run, self._source = run, source
        self.result = run.result

    @property
    def model(self) -> ForestMapClassifier | ForestMapRegressor:
        """The fitted estimator, for new rows."""
        return estimator_of(self._run.model, notes=self.result.notes)

    def to_dict(self) -> dict[str, Any]:
        """What `pellucid map --json` prints."""
        return result_dict(self.result)

    def _scene(self, row_data: bool) -> Scene:
        return map_scene(self.result, row_data)

    def _pictured(self, row_data: bool) -> Scene:
        return map_picture(self.result, row_data)

    def rows(self) -> pl.DataFrame:
        """Each row's position, subgroup and out-of-bag prediction, in the table's order."""
        return pl.DataFrame({name: list(cells) for name, cells in self._added().items()})

    def leaves(self) -> np.ndarray:
        """The (rows, trees) leaf matrix; NaN where a tree saw the row, unless the map is in-sample."""
        return self._run.leaves()

    def explain(self, row: int) -> MapExplanation:
        """The evidence behind the prediction for one of the table's rows, counted from 0."""
        return MapExplanation(**vars(self._run.explain(row)))

    def save_rows(self, path: str | PathLike[str]) -> None:
        """Write every row as it was, followed by the columns of `rows`."""
        check_outputs([fspath(path)], [self._source])
        write_rows(fspath(path), self.result.table, self._added())

    def save_model(self, path: str | PathLike[str]) -> None:
        """Write the model, for `pellucid.load` and `pellucid predict`. It holds training rows."""
        check_outputs([fspath(path)], [self._source])
        write_model(fspath(path), Saved(self._run.model))

    def _added(self) -> dict[str, np.ndarray | list[Any]]:
        """The columns of `rows`, as arrays."""
        result = self.result
        return added_columns(self._run.model, result.position, result.hierarchy.labels(), result.prediction)

    def __repr__(self) -> str:
        result, groups = self.result, max(self.result.hierarchy.labels().max(), 0)
        value, low, high = result.score.estimate
        score = f"{result.score.metric} {value:.2f} ({low:.2f} to {high:.2f})"
        finding = f"{groups} subgroups" if result.signal else "no signal"
        return f"<TableMap of {result.outcome.name}: {score}, {finding}>"


def map_table(
    table: Any,
    target: str | None = None,
    *,
    positive: Any = None,
    task: str | None = None,
    ignore: Any = None,
    keep: Any = None,
    id: Any = None,
    group: str | None = None,
    time: str | None = None,
    horizon: float | None = None,
    threshold: float | None = None,
    leaves: Any = None,
    compare_forests: bool = False,
    **settings: Any,
) -> TableMap:
    """Map a table: a path, a built-in such as "example:iris", or any data frame.

    The arguments are the options of `pellucid map`. `settings` may be `seed`, `threads`, `forest`, `trees`,
    `leaf_size`, `columns_per_split`, `bootstrap`, `class_weight`, `in_sample` and `cut_height`.
    `leaves` is any forest's (rows, trees) leaf matrix, with NaN where a tree saw the row.
    """
    options = MapOptions(
        target=None if target is None else str(target),
        positive=names(positive),
        task=task,
        ignore=names(ignore),
        keep=names(keep),
        ids=names(id),
        threshold=threshold,
        compare_forests=compare_forests,
        group=group,
        time=time,
        horizon=horizon,
        settings=MapSettings(**settings),
    )
    run = map_with_model(table_from(table), options, None if leaves is None else np.asarray(leaves, float))
    return TableMap(run, path_of(table))
