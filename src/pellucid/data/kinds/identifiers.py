"""Telling row numbers, identifiers and free text from measurements and categories."""

import re
from collections.abc import Mapping
from itertools import islice

import numpy as np

from pellucid.data.table import Kind

_FEW_LEVELS = 20
_ID_WORDS = {"id", "ids", "uid", "uuid", "guid", "identifier", "mrn", "ssn", "eid", "pid", "seqn", "barcode"}
_ENTITIES = (
    "patient|pat|pt|subject|subj|participant|person|individual|respondent|case|record|sample|specimen|row|"
    "obs|observation|customer|client|user|member|employee|student|passenger|account|order|serial|study|"
    "hospital|chart|nhs|entry|item|invoice|ticket|encounter|accession|registration|sl|sr|s|lfd|medical|code"
)
_COUNTERS = "id|no|nr|nbr|num|number|nummer|index|idx|key|code|names?"
_NUMBERED_ENTITY = re.compile(f"({_ENTITIES})+({_COUNTERS})")
_BARE_COUNTER = re.compile(f"{_ENTITIES}|{_COUNTERS}|seq|line|")
_UNNAMED = re.compile(r"unnamed[_:] ?\d+|\.\.\.1|level_0|__index_level_0__", re.IGNORECASE)
_PLACEHOLDER = re.compile(r"c1|V1|X|X1|column_?[01]|Column1")
_REMARKS = {"comment", "comments", "note", "notes", "remark", "remarks", "description", "text", "message"}
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+|\d+")


def words_of(name: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(name.replace("#", " no "))]


def named_as_id(name: str) -> bool:
    return _names_an_id(words_of(name))


def _names_an_id(words: list[str]) -> bool:
    ends = {*words[:1], *words[-1:]}
    return bool(ends & _ID_WORDS) or _NUMBERED_ENTITY.fullmatch("".join(words)) is not None


def may_be_id(name: str, position: int) -> bool:
    """A cheap test by name, so that most columns' values need no look."""
    words = words_of(name)
    return position == 0 or _names_an_id(words) or _counts_rows(name, words)


def counts_up(values: np.ndarray) -> bool:
    """Whether these are the numbers 0, 1, 2, ... or 1, 2, 3, ..., in any order."""
    return len(values) > 2 and values.min() in (0, 1) and bool((np.diff(np.sort(values)) == 1).all())


def why_numbers_are_ids(name: str, values: np.ndarray, position: int, width: int) -> str | None:
    values = values[~np.isnan(values)]
    if not len(values) or not np.isfinite(values).all() or (values != np.rint(values)).any():
        return None
    distinct = len(np.unique(values))
    all_differ = distinct >= max(0.95 * len(values), 2)
    if named_as_id(name) and (all_differ or distinct > _FEW_LEVELS):
        return "it numbers the rows" if counts_up(values) else "it is named like an identifier"
    if not all_differ or values.min() < 0:
        return None
    if position == 0 and _UNNAMED.fullmatch(name):
        return "it numbers the rows"
    if width <= 2:  # beside an outcome, it is the only input
        return None
    if _counts_rows(name, words_of(name)):
        return "it numbers the rows" if counts_up(values) else "it is named like an identifier"
    if position == 0 and _PLACEHOLDER.fullmatch(name) and len(values) >= 10 and counts_up(values):
        return "it numbers the rows"
    return None


def kind_of_words(name: str, counts: Mapping[str, int]) -> tuple[Kind, str | None]:
    """`counts` says how often each spelling occurs."""
    distinct, filled = len(counts), sum(counts.values())
    all_differ = distinct == filled > 1
    if distinct <= 4 and not all_differ:
        return "category", None
    if (all_differ or distinct > _FEW_LEVELS) and (named_as_id(name) or _UNNAMED.fullmatch(name)):
        return "id", "it is named like an identifier" if named_as_id(name) else "it names the rows"
    some = list(islice(counts, 1000))
    words = sum(len(spelling.split()) for spelling in some) / len(some)
    rare = sum(count == 1 for count in counts.values())
    if (words >= 6 and distinct > _FEW_LEVELS and 2 * rare > distinct) or (
        words >= 3 and _REMARKS.intersection(words_of(name))
    ):
        return "text", "it is free text"
    if all_differ and filled >= 10 and words == 1 and all(re.search(r"\d", spelling) for spelling in some):
        return "id", "every row has its own code"
    if (all_differ and filled >= 10) or (distinct > _FEW_LEVELS and 2 * distinct > filled):
        return "text", f"its values hardly repeat ({distinct:,} different in {filled:,} rows)"
    return "category", None


def _counts_rows(name: str, words: list[str]) -> bool:
    # NO is nitric oxide, and single letters are variables.
    word = "".join(words)
    return name != "NO" and len(word) > 1 and _BARE_COUNTER.fullmatch(word) is not None
