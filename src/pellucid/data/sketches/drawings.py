"""Drawings as data, and reading them from a pad's JSON, Quick, Draw! lines, zips and folders."""

import hashlib
import io
import json
import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any
lazy from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

import numpy as np

from pellucid.errors import InputError
from pellucid.progress import Progress, silently
lazy from pellucid.data.damage import reporting_damage
lazy from pellucid.data.sketches.generating import generate_sketches

PROMPTS = ("car", "fish", "house", "tree", "bicycle", "guitar", "pencil", "clock")
EXAMPLE = "example:sketches"
EXPORTED = "pellucid-drawings.ndjson"  # the part of an export that is read back
PSEUDONYM = "pseudonym-"  # starts the id of a contributor whom an export has disguised
MAX_STROKES = 2_000
MAX_POINTS = 50_000  # in one drawing
MAX_COORDINATE = 100_000
MAX_TEXT = 200  # characters in a label, a name or a contributor's id
MAX_BYTES = 500_000_000  # of a file, or of a zip once unpacked
MAX_RECORD_BYTES = 20_000_000  # of one JSON file or line, which takes far more room once parsed
MAX_BAD_LINES = 100

Strokes = tuple[np.ndarray, ...]
Reading = tuple[list["Drawing"], list[str]]  # the drawings, and a message for each thing left out
_Found = Iterator["Drawing | str"]
_TEXT_ENDINGS = (".json", ".ndjson")
_FOR_OTHER_TOOLS = re.compile(r"(.*?)(json/\d+|samples|features|training|testing|scaling)\.json")


@dataclass(frozen=True, eq=False)
class Drawing:
    label: str
    strokes: Strokes  # each (points, 2), with y downwards
    contributor: str  # an id, the same for all of one sitting's drawings
    name: str  # what the contributor is called
    generated: bool = False

    def key(self) -> str:
        """The same for the same strokes under the same label, whoever drew them."""
        head = json.dumps([self.label, [len(stroke) for stroke in self.strokes]])
        points = np.concatenate(self.strokes) + 0.0  # -0.0 becomes 0.0
        return hashlib.sha256(head.encode() + points.astype("<f8").tobytes()).hexdigest()[:32]


def may_be_one_person(contributor: str, other: str) -> bool:
    """If so, their drawings with one key are one drawing. A copy must not be tested against itself."""
    return contributor == other or contributor.startswith(PSEUDONYM) or other.startswith(PSEUDONYM)


def check_strokes(raw: Any) -> Strokes:
    """Lists of [x, y] as arrays. Empty strokes are dropped, and a blank drawing is refused."""
    shape = "A drawing must be a list of strokes, each a list of [x, y] numbers."
    if not isinstance(raw, list | tuple) or not all(isinstance(x, list | tuple | np.ndarray) for x in raw):
        raise InputError(shape)
    if len(raw) > MAX_STROKES or sum(map(len, raw)) > MAX_POINTS:
        raise InputError(
            f"A drawing may have {MAX_STROKES:,} strokes and {MAX_POINTS:,} points at most. Draw a simpler one."
        )
    try:
        strokes = [np.array(stroke) for stroke in raw if len(stroke)]
    except ValueError:
        raise InputError(shape) from None
    if not strokes:
        raise InputError("The drawing is blank. Draw something first.")
    if any(stroke.dtype.kind not in "iuf" or stroke.shape[1:] != (2,) for stroke in strokes):
        raise InputError(shape)
    if not np.abs(np.concatenate(strokes, dtype=float)).max() <= MAX_COORDINATE:
        raise InputError(f"Coordinates must be finite numbers within {MAX_COORDINATE:,} of zero.")
    return tuple(stroke.astype(float) for stroke in strokes)


def check_text(value: Any, what: str) -> str:
    """A label, name or id, without the space around it."""
    text = str(value).strip() if type(value) in (str, int) else ""
    if not 0 < len(text) <= MAX_TEXT or any(sign < " " or "\ud800" <= sign <= "\udfff" for sign in text):
        raise InputError(f"The {what} must be one line of 1 to {MAX_TEXT} characters.")
    return text


def kept_apart(drawings: Sequence[Drawing]) -> list[Drawing]:
    """Without the generated drawings, if there are any real ones."""
    return [drawing for drawing in drawings if not drawing.generated] or list(drawings)


def read_drawings(name: str, data: bytes, progress: Progress = silently) -> Reading:
    """The drawings in a pad's JSON file, an .ndjson file or a zip of those. Bad input is only reported."""
    return _gather(_in_file(name, data, progress))


def load_drawings(source: str | Path, progress: Progress = silently) -> Reading:
    """The drawings in a file, a folder or the example. It is an InputError if there are none."""
    if source == EXAMPLE:
        return generate_sketches(), []
    if str(source).startswith("example:"):
        raise InputError(f"{source} holds no drawings. The built-in drawings are {EXAMPLE}.")
    path = Path(source).expanduser()
    if path.is_dir():
        files = {
            x.relative_to(path).as_posix(): partial(_bytes_of, x) for x in path.rglob("*") if x.is_file()
        }
        drawings, problems = _gather(_in_files(files, (*_TEXT_ENDINGS, ".zip"), "", progress))
    else:
        drawings, problems = read_drawings(path.name, _bytes_of(path), progress)
    if not drawings:
        remedy = "Name files saved from the pad, Quick, Draw! .ndjson files, or a folder or zip of them."
        raise InputError(f"{source} holds no usable drawings. {problems[0] if problems else remedy}")
    kept = kept_apart(drawings)
    if len(kept) < len(drawings):
        problems.append(f"{source}: {len(drawings) - len(kept):,} generated drawings among the real ones.")
    return kept, problems


def _gather(found: _Found) -> Reading:
    drawings, problems = [], []
    drawn_by: dict[str, list[str]] = {}
    for item in found:
        if isinstance(item, str):
            problems.append(item.encode(errors="replace").decode())
            continue
        earlier = drawn_by.setdefault(item.key(), [])
        if not any(may_be_one_person(item.contributor, other) for other in earlier):
            earlier.append(item.contributor)
            drawings.append(item)
    return drawings, problems


def _check_size(name: object, size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(f"{name} holds more than the limit of {MAX_BYTES:,} bytes. Use a part of it.")


def _bytes_of(path: Path) -> bytes:
    try:
        with path.open("rb") as stream:
            _check_size(path, path.stat().st_size)
            data = stream.read(MAX_BYTES + 1)  # a pipe has no size
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the name and the folder.") from None
    _check_size(path, len(data))
    return data


def _worth_reading(names: Collection[str], endings: tuple[str, ...]) -> list[str]:
    return sorted(
        name
        for name in names
        if name.lower().endswith(endings)
        and not any(part.startswith((".", "__MACOSX")) for part in PurePosixPath(name).parts)
        and not ((match := _FOR_OTHER_TOOLS.fullmatch(name)) and match[1] + EXPORTED in names)
    )


def _in_files(
    files: Mapping[str, Callable[[], bytes]], endings: tuple[str, ...], prefix: str, progress: Progress
) -> _Found:
    names = _worth_reading(files, endings)
    for number, name in enumerate(names):
        progress("Reading drawings", number / len(names))
        try:
            yield from _in_file(prefix + name, files[name](), silently, ".zip" in endings)
        except InputError as error:
            yield str(error)
    progress("Reading drawings", 1)


def _in_file(name: str, data: bytes, progress: Progress, may_be_zip: bool = True) -> _Found:
    try:
        if may_be_zip and (data.startswith(b"PK") or name.lower().endswith(".zip")):
            yield from _in_zip(name, data, progress)
        elif name.lower().endswith(".ndjson"):
            yield from _in_lines(name, data, progress)
        else:
            yield from _in_record(name, data, name)
    except InputError as error:
        yield str(error)


def _in_zip(name: str, data: bytes, progress: Progress) -> _Found:
    def unpack(member: ZipInfo) -> bytes:
        place = f"{name}/{member.filename}"
        # Other methods unpack without bound, whatever size they declare.
        if member.flag_bits & 1 or member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise InputError(f"{place} is locked or packed in an unusual way. Unpack the zip first.")
        with reporting_damage(place, "file"), archive.open(member) as stream:
            return stream.read(member.file_size)

    with reporting_damage(name, "zip archive"):
        archive = ZipFile(io.BytesIO(data))
    files: dict[str, Callable[[], bytes]] = {x.filename: partial(unpack, x) for x in archive.infolist()}
    wanted = _worth_reading(files, _TEXT_ENDINGS)
    _check_size(name, sum(archive.getinfo(file).file_size for file in wanted))
    if not wanted:
        raise InputError(f"{name} has no .json or .ndjson files. Pack the drawings' own files.")
    yield from _in_files(files, _TEXT_ENDINGS, f"{name}/", progress)


def _in_lines(name: str, data: bytes, progress: Progress) -> _Found:
    stream, bad = io.BytesIO(data), 0
    for number, line in enumerate(stream, 1):
        if number % 200 == 1:
            progress("Reading drawings", stream.tell() / len(data))
        try:
            if line.strip():
                yield from _in_record(f"{name}, line {number}", line, name)
        except InputError as error:
            yield str(error)
            if (bad := bad + 1) == MAX_BAD_LINES:
                raise InputError(
                    f"{name}: stopped at line {number}, after {bad} bad lines. Mend them."
                ) from None
    if not data.strip():
        yield f"{name} is empty. Save it again."
    progress("Reading drawings", 1)


def _in_record(place: str, data: bytes, file: str) -> _Found:
    if len(data) > MAX_RECORD_BYTES:
        raise InputError(f"{place} is over the limit of {MAX_RECORD_BYTES:,} bytes. Split it up.")
    try:
        record = json.loads(data)
    except (ValueError, RecursionError) as error:
        line = f", line {error.lineno}" if isinstance(error, json.JSONDecodeError) and place == file else ""
        raise InputError(f"{place}{line}: this is not valid JSON. Save it again.") from None
    try:
        if isinstance(record, dict) and isinstance(record.get("drawings"), dict) and record["drawings"]:
            yield from _in_sitting(place, record)
        elif isinstance(record, dict) and "drawing" in record:
            yield _from_quick_draw(record, file)
        else:
            raise InputError('There are no "drawings" in it. Use a file from the pad or from Quick, Draw!')
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def _in_sitting(place: str, record: dict[str, Any]) -> _Found:
    contributor = check_text(record.get("session"), '"session"')
    student = record.get("student")
    name = check_text(student, '"student"') if str(student or "").strip() else "Unnamed"
    for label, raw in record["drawings"].items():
        try:
            strokes = check_strokes(raw)
            yield Drawing(
                check_text(label, "label"), strokes, contributor, name, record.get("generated") is True
            )
        except InputError as error:
            yield f"{place}, drawing {label[:40]!r}: {error}"


def _from_quick_draw(record: dict[str, Any], file: str) -> Drawing:
    try:
        raw = [list(zip(xs, ys, strict=True)) for xs, ys, *_ in record["drawing"]]
    except TypeError, ValueError:
        raise InputError("Each stroke must be a list of x values and as long a list of y values.") from None
    strokes = check_strokes(raw)
    label = check_text(record.get("word", PurePosixPath(file).stem), '"word"')
    # The game does not say who drew what, so each drawing has a contributor of its own.
    player = record.get("key_id") or Drawing(label, strokes, "", "").key()
    return Drawing(label, strokes, check_text(player, '"key_id"'), "Quick, Draw!")
