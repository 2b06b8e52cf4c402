"""Saving a fitted model, and loading it back checked. docs/models.md describes the format."""

import re
import zipfile
import zlib
from dataclasses import dataclass, field
from pathlib import Path
from tokenize import TokenError
from typing import IO, Any

import numpy as np

from pellucid.algorithms.forest.binning import Bins
from pellucid.algorithms.forest.calibration import Calibration, Stretch
from pellucid.algorithms.forest.nodes import Nodes
from pellucid.algorithms.forest.trees import Forest
from pellucid.algorithms.maps.novelty import Ranges, Surroundings
from pellucid.algorithms.maps.proximity import LeafIndex
from pellucid.algorithms.scores import Estimate
from pellucid.algorithms.subgroups.conditions import Test
from pellucid.algorithms.subgroups.routing import Router
from pellucid.algorithms.targets import Targets
from pellucid.analysis.learning.model import records_of
from pellucid.analysis.mapping.atlas import Atlas
from pellucid.analysis.mapping.forest_map import ForestMap, Memory, Placement
from pellucid.analysis.mapping.predictor import Predictor
from pellucid.analysis.mapping.result import Condition, FollowUp, Hierarchy, Outcome, Rule, Score, Subgroup
from pellucid.analysis.mapping.settings import MapSettings
from pellucid.analysis.model_files.archive import DOCUMENT, ArchiveReader, ArchiveWriter
from pellucid.analysis.model_files.checks import check_schema
from pellucid.analysis.model_files.records import DamagedError, Decoder, NewerError, encode, require
from pellucid.analysis.predicting.models import MODELS, kind_of
from pellucid.data.schema import Feature, Schema
from pellucid.data.table import Reading
from pellucid.data.writing import write_atomically
from pellucid.errors import InputError
from pellucid.version import __version__

FORMAT, VERSION = "pellucid model", 1
_LABEL_TYPE = re.compile(r"\|O|[<>|][biuf]\d\d?|[<>]U\d{1,5}|[<>]M8\[\w+\]")
# What zipfile, json and NumPy raise on bytes that they cannot make sense of.
_UNREADABLE = (
    zipfile.BadZipFile, zlib.error, EOFError, OSError, LookupError, ValueError, TypeError, OverflowError,
    RuntimeError, SyntaxError, TokenError,
)  # fmt: skip


@dataclass(frozen=True)
class Wrapping:
    """What an estimator knows beyond its model."""

    columns: tuple[str, ...]  # every column that it was given, used or not
    named: bool  # false if it was given an array
    label_type: str = "|O"  # the NumPy type of `classes_`
    parameters: dict[str, Any] = field(default_factory=dict)

    def labels(self, classes: tuple[str, ...]) -> np.ndarray:
        names = np.array(classes, object)
        return names == "True" if self.label_type == "|b1" else names.astype(self.label_type)


@dataclass(frozen=True)
class Saved:
    model: Any  # one of MODELS
    wrapping: Wrapping | None = None
    notes: tuple[str, ...] = ()


# These names and the records' field names are in users' files, so they never change.
_PARTS: dict[str, type] = {
    "saved": Saved, "wrapping": Wrapping, "schema": Schema, "feature": Feature, "reading": Reading,
    "outcome": Outcome, "follow-up": FollowUp, "score": Score, "estimate": Estimate, "targets": Targets,
    "bins": Bins, "forest": Forest, "nodes": Nodes, "predictor": Predictor, "calibration": Calibration,
    "stretch": Stretch, "forest-map": ForestMap, "atlas": Atlas, "leaf-index": LeafIndex,
    "surroundings": Surroundings, "ranges": Ranges, "memory": Memory, "placement": Placement, "router": Router,
    "test": Test, "hierarchy": Hierarchy, "subgroup": Subgroup, "rule": Rule, "condition": Condition,
    "map-settings": MapSettings,
}  # fmt: skip


def _kinds(learner: str | None = None) -> dict[str, type]:
    """Only the named learner's module is imported."""
    kinds = _PARTS | ({} if learner is None else records_of(learner))
    for name, kind in MODELS.items():
        kinds |= {name: kind.record, **kind.parts}
    return kinds


def write_model(path: str | Path, saved: Saved) -> None:
    writer = ArchiveWriter()
    content = encode(saved, _kinds(getattr(saved.model, "learner", None)), writer.store)
    document = {"format": FORMAT, "version": VERSION, "written_by": __version__, "content": content}
    write_atomically(path, writer.finish(document))


def read_model(path: str | Path) -> Saved:
    try:
        stream = Path(path).expanduser().open("rb")
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the name and the folder.") from None
    try:
        with stream:
            saved = _read(stream)
        if saved is not None:
            _check(saved)
    except NewerError as error:
        raise InputError(
            f"{path} was written by a newer pellucid: it has {error}. Upgrade pellucid to open it."
        ) from None
    except MemoryError:
        raise InputError(f"{path} is damaged, or too large for this computer's memory.") from None
    except (DamagedError, *_UNREADABLE) as error:
        problem = str(error) if isinstance(error, DamagedError) else "it is incomplete or was altered"
        raise InputError(f"{path} is damaged: {problem}. Copy it again, or save the model again.") from None
    if saved is None:
        raise InputError(f"{path} is not a pellucid model. Make one with: pellucid map TABLE --model FILE")
    return saved


def _read(stream: IO[bytes]) -> Saved | None:
    """None for a file of another kind."""
    start, size = stream.read(64), stream.seek(0, 2)
    if DOCUMENT.encode() not in start and not zipfile.is_zipfile(stream):
        return None
    with zipfile.ZipFile(stream) as archive:
        if DOCUMENT not in archive.namelist():
            return None
        reader = ArchiveReader(archive, size)
        document = reader.document()
        if not isinstance(document, dict) or document.get("format") != FORMAT:
            return None
        version = document["version"]
        require(type(version) is int and version >= 1, "it has no version")
        if version > VERSION:
            raise NewerError(f"format version {version}, and this release reads up to {VERSION}")
        match document["content"]:
            case {"fields": {"model": {"fields": {"learner": str(learner)}}}}:
                kinds = _kinds(learner)
            case _:
                kinds = _kinds()
        saved: Saved = Decoder(kinds, reader.fetch).decode(document["content"], Saved, "content")
        return saved


def _check(saved: Saved) -> None:
    model, wrapping, kind = saved.model, saved.wrapping, kind_of(saved.model)
    if kind is None:
        raise DamagedError("it holds no model")
    check_schema(model.schema)
    kind.check(model)
    if wrapping:
        columns, used = set(wrapping.columns), {feature.name for feature in model.schema.features}
        require(used <= columns and len(columns) == len(wrapping.columns), "its column names do not agree")
        require(_LABEL_TYPE.fullmatch(wrapping.label_type), "its classes are of an unknown type")
        wrapping.labels(model.outcome.classes)
