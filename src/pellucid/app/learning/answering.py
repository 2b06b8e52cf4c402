"""The work behind each request. It runs in the worker's process, and returns the reply's JSON text."""

import json

from pellucid.analysis.learning.job import Testing, learn
from pellucid.analysis.learning.preparation import Recipe
from pellucid.analysis.learning.problem import Question, pose
from pellucid.analysis.learning.registry import LEARNERS
from pellucid.app.learning.asking import Asked
from pellucid.app.learning.sources import Source
from pellucid.data.table import Table
from pellucid.errors import InputError
from pellucid.render.html import page_answers
from pellucid.views.learn_export import learned_dict
from pellucid.views.learn_report import learned_scene

MOST_CELLS = 2_000_000


def columns(source: Source) -> str:
    table = _small_table(source)
    return json.dumps({"name": table.name, "columns": [column.name for column in table.columns]})


def replay(source: Source, asked: Asked) -> str:
    learner, option = LEARNERS[asked.algorithm], asked.options.get
    positive, cases = ((option(name),) if option(name) else () for name in ("positive", "case"))
    question = Question(option("target"), ignore=asked.ignore, positive=positive)
    problem = pose(_small_table(source), learner, question)
    testing = Testing(split=option("split"), folds=option("folds"))
    learned = learn(problem, learner, asked.settings, Recipe(option("scale")), testing, cases)
    reply = {
        "command": asked.command(source.words),
        "inputs": [feature.name for feature in problem.schema.features],
        "csv": source.painted,
        "result": learned_dict(learned),
    }
    # The answers are JSON text already, and can be megabytes long.
    answers = page_answers(learned_scene(learned, on_page=True))
    return f'{json.dumps(reply, allow_nan=False)[:-1]}, "answers": {answers}}}'


def _small_table(source: Source) -> Table:
    table = source.load()
    if (cells := table.cells.height * table.cells.width) > MOST_CELLS:
        raise InputError(
            f"{table.name} has {cells:,} cells, and this page takes up to {MOST_CELLS:,}. "
            "Choose a smaller table, or run pellucid learn in a terminal."
        )
    return table
