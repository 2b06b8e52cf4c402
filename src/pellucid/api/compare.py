"""`compare`: several learners on one table."""

from typing import Any

from pellucid.analysis.comparing.clusters import ClusterComparison, ClusterOptions, compare_clusters
from pellucid.analysis.comparing.ranking import Ranking, rank_learners
from pellucid.analysis.learning.problem import Question
from pellucid.analysis.mapping.settings import MapOptions, MapSettings
from pellucid.api.report import Report, path_of
from pellucid.api.tables import names, table_from
from pellucid.errors import InputError
from pellucid.progress import Progress, silently
from pellucid.render.terminal import scene_text
from pellucid.views.comparing.clusters import clusters_dict, clusters_scene
from pellucid.views.comparing.ranking import ranking_dict, ranking_scene
from pellucid.views.flags import scene_without_flags
from pellucid.views.scene import Scene


class Comparison(Report):
    """Learners compared. It prints as a table, and in a notebook shows its report."""

    def __init__(self, result: Ranking | ClusterComparison, source: str | None = None) -> None:
        self.result, self._source = result, source

    def to_dict(self) -> dict[str, Any]:
        """What `pellucid compare --json` prints."""
        return ranking_dict(self.result) if isinstance(self.result, Ranking) else clusters_dict(self.result)

    @property
    def verdict(self) -> str:
        return self.to_dict()["verdict"]

    def summary(self) -> Scene:
        """The report without its pictures."""
        if isinstance(self.result, Ranking):
            return ranking_scene(self.result, on_page=False)
        return clusters_scene(self.result, on_page=False)

    def _scene(self, row_data: bool) -> Scene:
        if isinstance(self.result, Ranking):
            return scene_without_flags(ranking_scene(self.result, on_page=True))
        return scene_without_flags(clusters_scene(self.result, on_page=row_data))

    def __str__(self) -> str:
        return scene_text(self.summary())

    def __repr__(self) -> str:
        return f"<Comparison on {self.result.problem.table.name}: {self.verdict}>"


def compare(
    table: Any, target: str | None = None, *, clusters: bool = False, positive: Any = None, ignore: Any = None,
    keep: Any = None, group: str | None = None, time: str | None = None, horizon: float | None = None,
    task: str | None = None, folds: int | None = None, k: int | None = None, scale: str | None = None,
    starts: int | None = None, start_rows: Any = (), draw: Any = None, seed: int = 0,
    progress: Progress = silently,
) -> Comparison:  # fmt: skip
    """Rank the learners on a table: a path, a built-in such as "example:iris", or any data frame.

    With no target, or with `clusters`, compare EM with k-means; a target then only judges their clusters.
    The other options are those of `pellucid compare`, and `start_rows` puts the first centres on those rows.
    """
    read, settings = table_from(table), MapSettings(seed=seed)
    target = read.target if target is None else str(target)
    result: Ranking | ClusterComparison
    if clusters or target is None:
        _refuse("is for ranking learners on a target", folds=folds, keep=keep, time=time, horizon=horizon)
        if task == "regression":
            raise InputError("Clusters are compared with classes, not with a number. Leave out the task.")
        question = Question(target, (), names(ignore), names(positive), group, task)
        starts = ClusterOptions.starts if starts is None else starts
        chosen = ClusterOptions(
            k, scale or ClusterOptions.scale, starts, tuple(start_rows), names(draw), seed
        )
        result = compare_clusters(read, question, chosen, progress)
    else:
        given = {"k": k, "scale": scale, "starts": starts, "draw": draw, "start_rows": tuple(start_rows)}
        _refuse("is for comparing clusters (--clusters)", **given)
        options = MapOptions(
            target, names(positive), task, names(ignore), names(keep), group=group, time=time, horizon=horizon,
            settings=settings,
        )  # fmt: skip
        result = rank_learners(read, target, options, folds, progress)
    return Comparison(result, path_of(table))


def _refuse(why: str, **given: Any) -> None:
    for name, value in given.items():
        if names(value):
            raise InputError(f"The option {name} {why}. Leave it out.")
