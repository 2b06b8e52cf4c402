"""How hot loops are compiled."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any

import numba
from numba.core import event

from pellucid.algorithms.machinery.kernel_cache import KernelCache

# Not all of fastmath: that would make NaN compare equal to itself.
_OPTIONS = {"nogil": True, "error_model": "numpy", "fastmath": {"contract", "arcp", "nsz"}}


def kernel(function: Callable[..., Any], creates_arrays: bool = True) -> Callable[..., Any]:
    """Compile on first use, and keep the result on disk if any cache folder is writable."""
    compiled = numba.njit(no_cfunc_wrapper=True, _nrt=creates_arrays, **_OPTIONS)(function)
    with suppress(RuntimeError):
        compiled._cache = KernelCache(function)
    return compiled


def lean_kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """A kernel that creates and returns no array. It counts no references, so it compiles and runs sooner."""
    return kernel(function, creates_arrays=False)


def inner(function: Callable[..., Any]) -> Callable[..., Any]:
    """A part of a kernel. Python cannot call it, which saves compiling its wrapper."""
    return numba.njit(no_cpython_wrapper=True, no_cfunc_wrapper=True, **_OPTIONS)(function)


@cache  # it tries the disk, and is asked at every compilation
def kernels_are_kept() -> bool:
    """False if no folder can hold them, so that every run compiles."""
    with suppress(RuntimeError):
        KernelCache(kernel)
        return True
    return False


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
