"""`load`: a model file back to its estimator."""

from collections.abc import Callable
from os import PathLike, fspath
from typing import Any

from pellucid.analysis.learning.model import LearnerModel
from pellucid.analysis.mapping.model import MapModel
from pellucid.analysis.model_files.saving import Wrapping, read_model
from pellucid.api.learners.loading import learner_of
from pellucid.api.mapping.estimators import estimator_of
from pellucid.errors import InputError

_WRAPPERS: dict[type, Callable[[Any, Wrapping | None], Any]] = {
    MapModel: estimator_of,
    LearnerModel: learner_of,
}


def load(path: str | PathLike[str]) -> Any:
    """The fitted estimator in a file from `save` or a command's --model. No code in a file is ever run."""
    saved = read_model(fspath(path))
    try:
        estimator = _WRAPPERS[type(saved.model)](saved.model, saved.wrapping)
    except ValueError:
        raise InputError(
            f"{path} has a parameter that this pellucid does not know. Upgrade pellucid, or copy the file again."
        ) from None
    estimator.notes_ = list(saved.notes)
    return estimator
