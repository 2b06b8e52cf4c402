"""A saved model's answers for a folder of Parquet parts, here or on a cluster.

Whoever takes a piece reads it, writes its answers, and hands back only counts and its share of the sample.
"""

import os
from contextlib import ExitStack
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

import polars as pl

from pellucid.algorithms.machinery.workers import distribute
from pellucid.analysis.predicting.job import Predictions, Tally, check_threads
from pellucid.analysis.predicting.models import Model
from pellucid.analysis.predicting.sample import FEWEST_ROWS, Reservoir
from pellucid.data.batches import folder as folders
from pellucid.data.batches.folder import Part, Piece, Survey
from pellucid.data.batches.reading import slices
from pellucid.data.options import DEFAULTS, ReadOptions
from pellucid.data.row_formats import FORMATS
from pellucid.data.writing import check_outputs, new_folder, with_added, write_atomically
from pellucid.errors import InputError

SAMPLE_BYTES = 1 << 27


class _Plan(NamedTuple):
    model: Model
    name: str
    columns: pl.Schema
    options: ReadOptions
    named: tuple[str, ...]  # columns that the user has named
    rows: int
    most_sampled: int
    waiting: Path | None  # where finished parts go


def check_folder_outputs(source: str, rows: str | None, report: str | None, model: str | None) -> None:
    """Refuse, before any work is done, outputs that would mix with or replace an input."""
    inputs = [model, *(part.path for part in folders.find_parts(source)[0])]
    check_outputs([report, None if folders.is_folder(rows) else rows], inputs)
    if rows is None:
        return
    if Path(os.path.realpath(rows)).is_relative_to(Path(source).expanduser().resolve()):
        raise InputError(
            f"Writing {rows} would put answers among the input's parts. Name a folder elsewhere."
        )
    if rows.lower().endswith(tuple(set(FORMATS) - {".parquet"})):
        raise InputError(
            f"Cannot write {rows}: a folder's rows are written as Parquet parts. Name a new folder."
        )


def predict_folder(
    model: Model, source: str, rows: str | None = None, options: ReadOptions = DEFAULTS, *,
    ids: tuple[str, ...] = (), group: str | None = None, threads: int = 1,
) -> Predictions:  # fmt: skip
    """`rows` names a new folder for the answers. It appears whole or not at all."""
    check_threads(threads)
    parts, notes = folders.find_parts(source)
    with ExitStack() as stack:
        draft = stack.enter_context(new_folder(rows)) if rows else None
        # Beside the draft, so that nothing that a dying worker leaves behind is published.
        waiting = draft and draft.parent
        surveys = [found for found in distribute(_survey, waiting, parts, threads) if found.rows]
        if not surveys:
            raise InputError(f"The parts in {source} have no rows. A table needs some.")
        columns, mixed = folders.common_columns(surveys)
        pieces, total = folders.pieces(surveys), sum(found.rows for found in surveys)
        decoded = sum(found.rows * found.row_bytes for found in surveys)
        most_sampled = max(SAMPLE_BYTES * total // decoded, FEWEST_ROWS)
        name, named = Path(source).expanduser().resolve().name, (*ids, *([group] if group else []))
        plan = _Plan(model, name, columns, options, named, total, most_sampled, waiting)
        digits = max(len(str(len(pieces))), 5)
        jobs = [(piece, f"part-{number:0{digits}}.parquet") for number, piece in enumerate(pieces)]
        tally = Tally(model, Reservoir(0, total, most_sampled), named)
        tally.note([*notes, *mixed])
        for later in distribute(_predict_piece, plan, jobs, threads):
            tally.merge(later)
        result = tally.predictions(model, ids, group)
        if draft:
            for _, file in jobs:
                (draft.parent / file).rename(draft / file)
    return result


def _survey(waiting: Path | None, part: Part) -> Survey:
    found = folders.survey(part)
    _check_reachable(waiting)
    return found


def _check_reachable(waiting: Path | None) -> None:
    if waiting and not os.access(waiting, os.W_OK):
        raise InputError(f"A worker cannot write in {waiting.parent}. {folders.SHARE_IT}")


def _predict_piece(plan: _Plan, job: tuple[Piece, str]) -> Tally:
    """Safe to do twice: the same part is written again."""
    piece, file = job
    _check_reachable(plan.waiting)
    table = folders.read_piece(piece, plan.columns, plan.name, plan.options)
    tally = Tally(plan.model, Reservoir(piece.first_row, plan.rows, plan.most_sampled), plan.named)
    answered = [with_added(batch, tally.add(plan.model, batch).columns).cells for batch in slices(table)]
    if plan.waiting:
        pl.concat(answered).write_parquet(content := BytesIO())
        write_atomically(plan.waiting / file, content.getvalue())
    return tally
