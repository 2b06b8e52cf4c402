"""Finding a fitted map's subgroups, their rules and their stability, on arrays."""

from typing import NamedTuple

import numpy as np

from pellucid.algorithms.machinery.workers import spread
from pellucid.algorithms.maps.linkage import single_linkage
from pellucid.algorithms.scores import effective_count
from pellucid.algorithms.subgroups import hierarchy
from pellucid.algorithms.subgroups.conditions import Test
from pellucid.algorithms.subgroups.cuts import Cutter, Group
from pellucid.algorithms.subgroups.gaps import has_valley, measurements
from pellucid.algorithms.subgroups.grid import Grid
from pellucid.algorithms.subgroups.hierarchy import Nesting
from pellucid.algorithms.subgroups.islands import find_islands
from pellucid.algorithms.subgroups.rules import describe
from pellucid.algorithms.subgroups.stability import Matcher
from pellucid.algorithms.targets import Targets
from pellucid.analysis.mapping.atlas import MOST_COLUMNS, Survey
from pellucid.analysis.mapping.predictor import Training
from pellucid.analysis.mapping.settings import MapSettings

RULE_COLUMNS = 24
CUT_RESAMPLES = 20
ISLAND_RESAMPLES = 6
MOST_LINKED_GROUPS = 100  # smaller single-linkage clusters are left unassigned


class Grouping(NamedTuple):
    nesting: Nesting
    rules: dict[Group, tuple[Test, ...]]
    stability: dict[Group, float]
    resamples: int
    islands: np.ndarray  # per point of the map; empty when the groups are cuts alone
    gradient_columns: list[int]


class CutSearch:
    """The cuts of the whole table. They need no map, and the map takes in every column that they use."""

    def __init__(self, training: Training, importance: np.ndarray, threads: int) -> None:
        self.training, self.importance = training, importance
        # A forest ranks weak columns by luck, so a narrow table offers them all and no seed changes the cuts.
        offered = np.sort(np.argsort(-importance, kind="stable")[:RULE_COLUMNS])
        self.grid = Grid(training.values, training.is_category, offered, threads)
        self.targets = _for_cutting(training.targets, training.units)
        records = training.units.max() + 1
        self.min_size = max(min(records / 6, 10), records / 200)
        self.nesting = hierarchy.nest_cuts(self.cutter())

    def cutter(self, drawn: np.ndarray | int = 1) -> Cutter:
        targets = self.targets._replace(weight=self.targets.weight * drawn)
        return Cutter(self.grid, targets, self.min_size, len(self.training.is_category))

    def columns(self) -> list[int]:
        return [group.tests[0].column for group in self.nesting.splits[: self.nesting.default + 1]]


def find_grouping(
    search: CutSearch, survey: Survey, settings: MapSettings, picture: np.ndarray | None = None
) -> Grouping | None:
    """Given the points' places in the picture, the groups are its single-linkage clusters."""
    training = search.training
    finder = _Finder(search, survey, picture, settings.cut_height)
    nesting, islands = finder.choose()
    if not nesting.splits:
        return None
    matcher, units = Matcher(nesting), training.units.max() + 1
    # A rule claims empty cells only where training rows showed how they behave.
    gappy = {int(column) for column in search.grid.columns[(search.grid.codes == 0).any(axis=0)]}

    def overlaps(resample: int) -> list[float]:
        rng = np.random.default_rng([settings.seed, 3, resample])
        drawn = np.bincount(rng.integers(units, size=units), minlength=units)[training.units]
        return matcher.overlaps(finder.replicate(nesting, drawn))

    def rule(group: Group) -> tuple[Test, ...]:
        return tuple(t._replace(missing=t.missing and t.column in gappy) for t in finder.rule(group, nesting))

    resamples = ISLAND_RESAMPLES if len(islands) else CUT_RESAMPLES
    stability = np.mean(spread(overlaps, range(resamples), settings.threads), axis=0).tolist()
    return Grouping(
        nesting,
        dict(zip(matcher.groups, spread(rule, matcher.groups, settings.threads), strict=True)),
        dict(zip(matcher.groups, stability, strict=True)),
        resamples,
        islands,
        _gradient_columns(nesting, training),
    )


class _Finder:
    def __init__(
        self, search: CutSearch, survey: Survey, picture: np.ndarray | None, cut_height: float | None
    ) -> None:
        self.search, self.survey, self.picture, self.cut_height = search, survey, picture, cut_height
        is_category = search.training.is_category[survey.columns]
        places, self.measured = measurements(survey.surroundings.points, is_category)
        # Categories always make islands, and cuts describe those exactly.
        importance = search.importance[survey.columns]
        self.mostly_measured = importance[places].sum() > 0.7 * importance.sum()

    def islands(self, included: np.ndarray) -> np.ndarray:
        """Per point, numbered from the largest."""
        if self.picture is None or self.cut_height is None:
            found = find_islands(
                self.survey.graph, self.measured, included, int(min(self.search.min_size, 30))
            )
        else:
            order = np.argsort(~included, kind="stable")
            found = np.empty(len(order), int)
            found[order] = single_linkage(self.picture[order], self.cut_height, included.sum())
        sizes = np.bincount(found + 1)[1:]
        kept = np.argsort(-sizes, kind="stable")[: min(np.count_nonzero(sizes), MOST_LINKED_GROUPS)]
        names = np.full(len(sizes) + 1, -1)
        names[kept] = np.arange(len(kept))
        return names[found]

    def nest(self, islands: np.ndarray, cutter: Cutter | None) -> Nesting:
        space = self.measured if self.picture is None else self.picture
        rows = self.survey.point_of_row
        return hierarchy.nest_islands(islands[rows], space[rows], cutter if self.cut_height is None else None)

    def choose(self) -> tuple[Nesting, np.ndarray]:
        everyone = np.ones(len(self.survey.points), bool)
        if self.cut_height is not None:
            islands = self.islands(everyone)
            return self.nest(islands, None), islands
        cuts = self.search.nesting
        if self.mostly_measured and self.measured.shape[1] <= MOST_COLUMNS + RULE_COLUMNS:
            islands = self.islands(everyone)
            if hierarchy.islands_suffice(islands[self.survey.point_of_row], cuts, self.search.targets):
                return self.nest(islands, self.search.cutter()), islands
        return cuts, np.empty(0, int)

    def replicate(self, original: Nesting, drawn: np.ndarray) -> Nesting:
        """The same search on rows drawn with replacement. Rows that were not drawn are still assigned."""
        cutter = self.search.cutter(drawn)
        if original.island_groups:
            nesting = self.nest(self.islands(drawn[self.survey.points] > 0).clip(0), None)
            roots = nesting.island_groups
        else:
            root = Group(original.root.rows)
            nesting, roots = Nesting(root, [], -1, []), [root]
        merges = max(len(original.island_groups) - 1, 0)
        cuts = cutter.grow(roots, len(original.splits) - merges)
        return nesting._replace(
            splits=nesting.splits + cuts, default=nesting.default + original.default + 1 - merges
        )

    def rule(self, group: Group, nesting: Nesting) -> tuple[Test, ...]:
        if not nesting.island_groups:
            return group.path
        members = np.zeros(len(nesting.root.rows), bool)
        members[group.rows] = True
        return describe(self.search.grid, members)


def _for_cutting(targets: Targets, units: np.ndarray) -> Targets:
    """Copies of a record count once. A number is standardised, with its wildest values reined in."""
    weight = targets.weight / np.bincount(units)[units]
    targets = targets._replace(weight=weight * effective_count(weight, units) / weight.sum())
    if not targets.is_number:
        return targets
    tamed = targets.value.clip(*np.quantile(targets.value, [0.005, 0.995]))
    tamed -= tamed.mean()
    return targets._replace(value=tamed / (np.abs(tamed).max() or 1))


def _gradient_columns(nesting: Nesting, training: Training) -> list[int]:
    """Measurements that the default level cuts through where there is no gap."""
    found = []
    for group in nesting.splits[: nesting.default + 1]:
        if not group.tests or group.tests[0].op == "in":
            continue
        test = group.tests[0]
        cells = training.values[group.rows, test.column]
        cells = cells[np.isfinite(cells), None]
        places, measured = measurements(cells, np.zeros(1, bool))
        below = cells[:, 0] <= test.value
        if (
            len(places)
            and not below.all()
            and below.any()
            and not has_valley(measured[below, 0], measured[~below, 0])
        ):
            found.append(test.column)
    return list(dict.fromkeys(found))
