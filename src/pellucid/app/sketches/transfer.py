"""The routes that import and export drawings."""

import json
import sqlite3
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby
from queue import SimpleQueue

from starlette.requests import Request
from starlette.responses import Response, StreamingResponse

from pellucid.analysis.sketch.export import data_set_files, feature_files, zipped
from pellucid.app.bodies import limited_body
from pellucid.app.sketches.answers import Answer
from pellucid.app.sketches.recognising import studio_of
from pellucid.data.sketches.drawings import MAX_BYTES, read_drawings
from pellucid.errors import InputError
from pellucid.store.drawings import DrawingStore

BATCH = 250  # drawings saved at a time, so that a class's saves get their turns


def export(request: Request) -> Response:
    query, drawings = request.query_params, studio_of(request).store.drawings()
    what = query.get("what", "drawings")
    if what == "drawings":
        files = data_set_files(drawings, names=query.get("names") == "1")
    elif what == "features":
        files = feature_files(drawings, query.get("features") or None)
    else:
        raise InputError("what must be drawings or features.")
    headers = {"Content-Disposition": f'attachment; filename="sketch-{what}.zip"'}
    return Response(zipped(files), headers=headers, media_type="application/zip")


async def import_file(request: Request) -> Response:
    name, data = request.query_params.get("name") or "The file", await limited_body(request, MAX_BYTES)
    return StreamingResponse(_lines(studio_of(request).store, name, data), media_type="application/x-ndjson")


def _lines(store: DrawingStore, name: str, data: bytes) -> Iterator[str]:
    news: SimpleQueue[Answer | None] = SimpleQueue()
    worker = ThreadPoolExecutor(1)
    job = worker.submit(_import, store, name, data, news.put)
    job.add_done_callback(lambda _: news.put(None))
    worker.shutdown(wait=False)
    for progress, _ in groupby(iter(news.get, None)):
        yield json.dumps(progress) + "\n"
    yield json.dumps(job.result()) + "\n"


def _import(store: DrawingStore, name: str, data: bytes, tell: Callable[[Answer], None]) -> Answer:
    found, problems = read_drawings(
        name, data, lambda _, share: tell({"stage": "reading", "done": int(100 * share), "total": 100})
    )
    real = [drawing for drawing in found if not drawing.generated]
    if len(real) < len(found):
        problems.append(f"{name} holds generated drawings, which are kept apart from real ones and left out.")
    added = done = 0
    try:
        while batch := real[done : done + BATCH]:
            added += store.add(batch)
            done += len(batch)
            tell({"stage": "saving", "done": done, "total": len(real)})
    except sqlite3.OperationalError as error:
        problems.append(
            f"{name}: {len(real) - done:,} drawings could not be saved ({error}). Import it again."
        )
    return {"finished": True, "added": added, "skipped": done - added, "problems": problems}
