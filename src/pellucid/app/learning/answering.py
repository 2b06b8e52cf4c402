"""The work behind each request. Only the child process imports this."""

import json
from pathlib import PurePath
from typing import Any

from pellucid.analysis.learning.job import Learned, Testing, learn
from pellucid.analysis.learning.preparation import Recipe
from pellucid.analysis.learning.problem import Question, pose
from pellucid.analysis.learning.registry import LEARNERS
from pellucid.app.learning.asking import command
from pellucid.data.options import ReadOptions
from pellucid.data.reading import load_table
from pellucid.data.table import Table
from pellucid.errors import InputError
from pellucid.render.html import page_answers
from pellucid.views.learning.export import learned_dict
from pellucid.views.learning.report import learned_scene

MOST_CELLS = 2_000_000


def answer(
    source: str, reading: dict[str, Any], painted: str | None = None, options: dict[str, Any] | None = None
) -> dict[str, str]:
    """The replay, or without `options` the table's columns: as text, which the server passes on unparsed."""
    table = _small_table(source, ReadOptions(**reading), painted)
    if options is None:
        return {"json": json.dumps({"columns": table.frame.columns})}
    learned = _learned(table, options)
    reply = {
        "command": command(options, PurePath(source).name, reading),
        "inputs": [feature.name for feature in learned.problem.schema.features],
        "csv": painted,
        "result": learned_dict(learned),
    }
    answers = page_answers(learned_scene(learned, on_page=True))
    return {"json": f'{json.dumps(reply, allow_nan=False)[:-1]}, "answers": {answers}}}'}


def _learned(table: Table, options: dict[str, Any]) -> Learned:
    learner, option = LEARNERS[options["algorithm"]], options.get
    positive, cases = ((options[name],) if name in options else () for name in ("positive", "case"))
    ignore, keep = (tuple(option(name, ())) for name in ("ignore", "keep"))
    question = Question(option("target"), ignore=ignore, keep=keep, positive=positive, task=option("task"))
    recipe, testing = Recipe(option("scale")), Testing(split=option("split"), folds=option("folds"))
    return learn(pose(table, learner, question), learner, tuple(option("set", ())), recipe, testing, cases)


def _small_table(source: str, reading: ReadOptions, painted: str | None) -> Table:
    table = load_table(source, reading, painted.encode() if painted else None)
    if (cells := table.cells.height * table.cells.width) > MOST_CELLS:
        raise InputError(
            f"{table.name} has {cells:,} cells, and this page takes up to {MOST_CELLS:,}. "
            "Choose a smaller table, or run pellucid learn in a terminal."
        )
    return table
