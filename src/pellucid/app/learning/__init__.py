"""The Learn page's API: `pellucid learn` on a built-in table, an upload or painted points."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Route

from pellucid.analysis.learning.registry import LEARNERS
from pellucid.app.bodies import json_object
from pellucid.app.learning.asking import Asked
from pellucid.app.learning.catalogue import catalogue
from pellucid.app.learning.sources import named_source, painted_source
from pellucid.app.learning.worker import Worker

LARGEST_REQUEST = 256 << 10


async def _columns(request: Request) -> Response:
    source = await run_in_threadpool(
        named_source, request.app.state.workspace, request.query_params.get("table")
    )
    return await _answer(request, "columns", source)


async def _replay(request: Request) -> Response:
    body = await json_object(request, LARGEST_REQUEST)
    asked = Asked.of(body)
    if "points" in body:
        source = painted_source(body["points"], LEARNERS[asked.algorithm])
    else:
        source = await run_in_threadpool(named_source, request.app.state.workspace, body.get("table"))
    return await _answer(request, "replay", source, asked)


async def _answer(request: Request, job: str, *arguments: object) -> Response:
    text = await request.app.state.learning_worker.run(request.is_disconnected, job, *arguments)
    return Response(text, media_type="application/json")


routes: list[BaseRoute] = [
    Route("/api/learn", lambda _: JSONResponse(catalogue())),
    Route("/api/learn/columns", _columns),
    Route("/api/learn/replay", _replay, methods=["POST"]),
]


@asynccontextmanager
async def lifespan(app: Starlette) -> AsyncIterator[None]:
    app.state.learning_worker = worker = Worker()
    try:
        yield
    finally:
        worker.stop()
