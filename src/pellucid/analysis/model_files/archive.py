"""The container of a model file: a zip of one JSON document and NumPy arrays."""

import io
import json
import zipfile
import zlib
from typing import Any

import numpy as np

from pellucid.analysis.model_files.records import require

DOCUMENT = "model.json"
MOST_BYTES = 16_000_000_000  # unpacked
MOST_DOCUMENT_BYTES = 500_000_000
# Past this size, a file may not unpack to more than our own packing could have made it.
ANY_RATIO_BELOW, MOST_RATIO = 50_000_000, 400
_TYPES = {np.dtype(code).name: np.dtype(code).newbyteorder("<") for code in "?bBhHiIqQfd"}


class ArchiveWriter:
    def __init__(self) -> None:
        self.arrays: dict[int, tuple[str, np.ndarray]] = {}  # by identity, so a shared array is kept once

    def store(self, array: np.ndarray) -> dict[str, Any]:
        name, _ = self.arrays.setdefault(id(array), (str(len(self.arrays)), array))
        return {"array": name, "type": array.dtype.name}

    def finish(self, document: dict[str, Any]) -> bytes:
        content = io.BytesIO()
        with zipfile.ZipFile(content, "w") as archive:

            def add(name: str, data: bytes | memoryview) -> None:
                # A bare ZipInfo has a fixed date, so that one model always gives the same bytes.
                packing = zipfile.ZIP_DEFLATED if _shrinks(data) else zipfile.ZIP_STORED
                archive.writestr(zipfile.ZipInfo(name), data, packing, compresslevel=1)

            add(DOCUMENT, json.dumps(document, allow_nan=False, separators=(",", ":")).encode())
            for name, array in self.arrays.values():
                member = io.BytesIO()
                np.save(member, _packed(array), allow_pickle=False)
                add(f"{name}.npy", member.getbuffer())
        return content.getvalue()


def _shrinks(data: bytes | memoryview) -> bool:
    """Judged by a few stretches. Packing measured floats takes long, and saves next to nothing."""
    if len(data) < 1 << 20:
        return True
    some = b"".join(data[start : start + 8192] for start in range(0, len(data), len(data) // 16))
    return len(zlib.compress(some, 1)) < 0.9 * len(some)


def _packed(array: np.ndarray) -> np.ndarray:
    """Whole numbers become planes of bytes, lowest first, which pack smaller and faster."""
    array = np.asarray(array, _TYPES[array.dtype.name], order="C")
    if array.dtype.kind not in "iu":
        return array
    planes = np.moveaxis(array[..., None].view(np.uint8), -1, 0)
    used = len(planes) if array.min(initial=0) < 0 else -(-int(array.max(initial=1)).bit_length() // 8)
    return np.ascontiguousarray(planes[:used])


class ArchiveReader:
    def __init__(self, archive: zipfile.ZipFile, size: int) -> None:
        self.archive = archive
        self.arrays: dict[tuple[str, str], np.ndarray] = {}
        members = archive.infolist()
        unpacked = sum(member.file_size for member in members)
        require(
            unpacked <= min(max(ANY_RATIO_BELOW, MOST_RATIO * size), MOST_BYTES)
            and archive.getinfo(DOCUMENT).file_size <= MOST_DOCUMENT_BYTES,
            f"it would unpack to {unpacked:,} bytes",
        )
        plain = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
        require(all(member.compress_type in plain for member in members), "it is packed in an unknown way")

    def document(self) -> Any:
        return json.loads(self._read(DOCUMENT))

    def fetch(self, reference: dict[str, Any]) -> np.ndarray:
        """A C-ordered, writable array in this machine's byte order, as the kernels take."""
        key = reference["array"], reference["type"]
        if key not in self.arrays:
            self.arrays[key] = self._unpacked(key[0], _TYPES[key[1]])
        return self.arrays[key]

    def _unpacked(self, name: str, dtype: np.dtype) -> np.ndarray:
        stored = np.lib.format.read_array(io.BytesIO(self._read(f"{name}.npy")), allow_pickle=False)
        whole, wrong = dtype.kind in "iu", f"array {name} is not of its stated type, order or shape"
        require(stored.dtype == (np.uint8 if whole else dtype) and stored.flags.c_contiguous, wrong)
        if whole:
            require(stored.ndim > 0 and 0 < len(stored) <= dtype.itemsize, wrong)
            cells = np.zeros((*stored.shape[1:], dtype.itemsize), np.uint8)
            for place, plane in enumerate(stored):
                cells[..., place] = plane
            stored = cells.view(dtype).reshape(stored.shape[1:])
        require(dtype.kind != "b" or stored.view(np.uint8).max(initial=0) <= 1, wrong)
        return np.require(stored, np.dtype(dtype.name), ["C", "A", "W"])

    def _read(self, name: str) -> bytes:
        """Never more than the directory declares. Reading to the end verifies the checksum."""
        with self.archive.open(name) as member:
            return member.read(self.archive.getinfo(name).file_size)
