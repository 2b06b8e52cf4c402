"""How hot loops are compiled."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import numba
from numba.core import event
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys

# Not all of fastmath: that would make NaN compare equal to itself.
_OPTIONS = {"nogil": True, "error_model": "numpy", "fastmath": {"contract", "arcp", "nsz"}}


class _QuickCache(FunctionCache):
    """numba readies its whole compiler before it loads cached code: a third of the command's time on a
    small table. Loading needs only the runtime, and a miss readies the compiler anyway."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        rtsys.initialize(context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, context)


def kernel(function: Callable[..., Any], creates_arrays: bool = True) -> Callable[..., Any]:
    """Compile on first use, and keep the result on disk if any cache folder is writable."""
    compiled = numba.njit(no_cfunc_wrapper=True, _nrt=creates_arrays, **_OPTIONS)(function)
    with suppress(RuntimeError):
        compiled._cache = _QuickCache(function)
    return compiled


def lean_kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """A kernel that creates and returns no array. It counts no references, so it compiles and runs sooner."""
    return kernel(function, creates_arrays=False)


def inner(function: Callable[..., Any]) -> Callable[..., Any]:
    """A part of a kernel. Python cannot call it, which saves compiling its wrapper."""
    return numba.njit(no_cpython_wrapper=True, no_cfunc_wrapper=True, **_OPTIONS)(function)


@contextmanager
def on_compile(notify: Callable[[], None]) -> Iterator[None]:
    """Call `notify` whenever a kernel that is not yet on disk starts compiling."""

    class Listener(event.Listener):
        def on_start(self, _: Any) -> None:
            notify()

        def on_end(self, _: Any) -> None:
            pass

    with event.install_listener("numba:compile", Listener()):
        yield
