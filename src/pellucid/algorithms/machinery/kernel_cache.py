"""Keeping compiled kernels on disk. This extends numba's cache, which is not a public interface."""

import hashlib
import os
import pickle
import re
import stat
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.core import caching
from numba.core.runtime import rtsys

_ALGORITHMS = Path(__file__).parents[1]
_IMPORT = re.compile(r"from pellucid\.algorithms([\w.]*) import (\([^)]*\)|.*)")


def private_folder() -> Path | None:
    """One in the temporary folder that no other user can write to or swap, since what it holds is run."""
    if sys.platform == "win32":
        return None
    with suppress(OSError):
        user = os.getuid()
        folder = Path(tempfile.gettempdir()).resolve() / f"pellucid-kernels-{user}"
        if all(_is_guarded(parent.stat(), user) for parent in folder.parents):
            folder.mkdir(mode=0o700, exist_ok=True)
            found = folder.lstat()
            if stat.S_ISDIR(found.st_mode) and found.st_uid == user and not found.st_mode & 0o077:
                return folder
    return None


def _is_guarded(folder: os.stat_result, user: int) -> bool:
    return folder.st_uid in (0, user) and bool(folder.st_mode & stat.S_ISVTX or not folder.st_mode & 0o022)


class _TemporaryLocator(caching.InTreeCacheLocator):
    """The last resort, when both the package and the home folder are read-only."""

    @classmethod
    def from_function(cls, function: Callable[..., Any], file: str) -> Any:
        if (folder := private_folder()) is None:
            return None
        locator = cls(function, file)
        locator._cache_path = str(folder / cls.get_suitable_cache_subpath(file))
        return locator


class _Storage(caching.CompileResultCacheImpl):
    _locator_classes = (*caching.CacheImpl._locator_classes, _TemporaryLocator)


class KernelCache(caching.FunctionCache):
    """A file for each signature, named by everything that it was compiled from.

    numba's own index misses a change to a callee in another file, and two processes that add to it at once
    can file one signature's code under another. Creating this raises RuntimeError if no folder is writable.
    """

    _impl_class = _Storage

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._sources = _fingerprint(Path(function.__code__.co_filename))

    def load_overload(self, signature: Any, context: Any) -> Any:
        # numba would ready its whole compiler here: a third of the command's time on a small table.
        rtsys.initialize(context)
        with suppress(OSError, EOFError, pickle.UnpicklingError):
            kept, code = self._cache_file._load_data(self._file_name(signature, context.codegen()))
            if kept == signature:
                return self._impl.rebuild(context, code)
        return None

    def save_overload(self, signature: Any, result: Any) -> None:
        if self._impl.check_cachable(result):
            with suppress(OSError):  # a full disk costs only the next run's time
                self._impl.locator.ensure_cache_path()
                name = self._file_name(signature, result.codegen)
                self._cache_file._save_data(name, (signature, self._impl.reduce(result)))

    def _file_name(self, signature: Any, codegen: Any) -> str:
        origin = repr((self._sources, numba.__version__, self._index_key(signature, codegen)))
        return f"{self._impl.filename_base}.{hashlib.sha256(origin.encode()).hexdigest()[:16]}.nbc"


@cache
def _fingerprint(file: Path) -> str:
    """Of the file and every algorithm that it imports, directly or not."""
    files = [file]
    for each in files:
        files += [imported for imported in _read(each)[1] if imported not in files]
    return hashlib.sha256(b"".join(_read(each)[0] for each in files)).hexdigest()


@cache
def _read(file: Path) -> tuple[bytes, list[Path]]:
    """The file's digest, and the algorithms that it imports."""
    source, imported = file.read_bytes(), set()
    for module, names in _IMPORT.findall(source.decode()):
        place = _ALGORITHMS.joinpath(*module.split("."))
        members = re.findall(r"\w+", names) if place.is_dir() else ()
        imported |= {place.with_suffix(".py"), *(place / f"{name}.py" for name in members)}
    return hashlib.sha256(source).digest(), sorted(filter(Path.is_file, imported))
