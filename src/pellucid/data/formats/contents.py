"""What a file holds before it is typed."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field

import numpy as np
import polars as pl

from pellucid.errors import InputError


@dataclass(frozen=True)
class Contents:
    cells: pl.DataFrame
    notes: list[str]
    lines: np.ndarray | None = None
    header: tuple[str, ...] | None = None
    delimiter: str | None = None
    target: str | None = None
    kinds: Mapping[str, str] = field(default_factory=dict)  # as the file declares them
    set_aside: Mapping[str, str] = field(default_factory=dict)  # columns that are no inputs, and why
    missing: tuple[str, ...] = ()  # the format's own marks


def damaged(name: str, what: str) -> InputError:
    return InputError(f"{name} is a damaged or incomplete {what}. Fetch it again, or save it again as CSV.")


@contextmanager
def reporting_damage(name: str, what: str) -> Iterator[None]:
    """Parsers fail on a damaged file in any way, and a panic in Rust is not even an Exception."""
    try:
        yield
    except InputError, MemoryError, KeyboardInterrupt, SystemExit:
        raise
    except BaseException as error:
        raise damaged(name, what) from error
