"""The Learn page's API: `pellucid learn` on a built-in table, an upload or painted points."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Route

from pellucid.analysis.learning.registry import LEARNERS
from pellucid.app.bodies import json_object
from pellucid.app.learning.asking import checked_options, reading_of
from pellucid.app.learning.catalogue import catalogue
from pellucid.app.learning.painted import READING, painted_csv
from pellucid.app.learning.worker import Worker
from pellucid.errors import InputError
from pellucid.store.analyses import Analyses, NotKeptError
lazy from pellucid.data.examples import EXAMPLES

LARGEST_REQUEST = 256 << 10


async def _columns(request: Request) -> Response:
    body = await json_object(request, LARGEST_REQUEST)
    source = await run_in_threadpool(_source, request, body.get("table"))
    return await _answer(request, source=source, reading=reading_of(body))


async def _replay(request: Request) -> Response:
    body = await json_object(request, LARGEST_REQUEST)
    options = checked_options(body)
    if "points" in body:
        painted = painted_csv(body["points"], LEARNERS[options["algorithm"]])
        return await _answer(request, source="points.csv", reading=READING, painted=painted, options=options)
    source = await run_in_threadpool(_source, request, body.get("table"))
    return await _answer(request, source=source, reading=reading_of(body), options=options)


def _source(request: Request, table: object) -> str:
    """A request names a built-in or an upload. Only the store turns that into a path."""
    if table in [f"example:{name}" for name in EXAMPLES]:
        return str(table)
    if not (isinstance(table, str) and table.isalnum()):
        raise InputError("table must be a built-in, such as example:iris, or the id of an upload.")
    store = Analyses(request.app.state.workspace)
    try:
        return store.source(store.upload(table))
    except NotKeptError as error:
        raise HTTPException(404, str(error)) from None


async def _answer(request: Request, **arguments: object) -> Response:
    text = await request.app.state.learning_worker.run(request.is_disconnected, **arguments)
    return Response(text, media_type="application/json")


routes: list[BaseRoute] = [
    Route("/api/learn", lambda _: JSONResponse(catalogue())),
    Route("/api/learn/columns", _columns, methods=["POST"]),
    Route("/api/learn/replay", _replay, methods=["POST"]),
]


@asynccontextmanager
async def lifespan(app: Starlette) -> AsyncIterator[None]:
    app.state.learning_worker = worker = Worker()
    try:
        yield
    finally:
        await worker.child.stop()
