"""One plain message for a damaged file, however its parser fails."""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
lazy from tempfile import TemporaryFile

from pellucid.errors import InputError


def damaged(name: str, what: str) -> InputError:
    return InputError(f"{name} is a damaged or incomplete {what}. Fetch it again, or save it again.")


@contextmanager
def reporting_damage(name: str, what: str) -> Iterator[None]:
    """Parsers fail on a damaged file in any way, and a panic in Rust is not even an Exception."""
    try:
        yield
    except InputError, MemoryError, KeyboardInterrupt, SystemExit, GeneratorExit:
        raise
    except BaseException as error:
        raise damaged(name, what) from error


@contextmanager
def hiding_panics() -> Iterator[None]:
    """Rust prints a panic straight to descriptor 2, so what goes there waits until the block has succeeded."""
    if threading.current_thread() is not threading.main_thread() or sys.__stderr__ is None:
        yield  # threads share the descriptor, so only one may swap it
        return
    with TemporaryFile() as held, os.fdopen(os.dup(2), "wb") as real:
        os.dup2(held.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(real.fileno(), 2)
        held.seek(0)
        real.write(held.read())
