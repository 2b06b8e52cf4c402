"""The application: its parts' routes, behind one guard.

A part is a module with `routes`, and with `lifespan(app)`: an async context manager for what it keeps running.
Handlers find the workspace and the access settings on `request.app.state`.
"""

import sqlite3
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, HTMLResponse, JSONResponse, Response
from starlette.routing import Route

import pellucid.render
from pellucid.app import joining, learning, sketches, tables
from pellucid.app.access import CLASS_PATH, Access, Guard
from pellucid.errors import InputError
from pellucid.store.workspace import Workspace

PARTS = (tables, learning, sketches)
LARGEST_BODY = 2 << 30
SCRIPT = Path(pellucid.render.__file__).with_name("static") / "app.js"
PAGE = f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>pellucid</title>
<link rel="icon" href="data:,">
<body style="margin:0"><noscript>pellucid needs JavaScript.</noscript><script src="{CLASS_PATH}app.js"></script>
"""


def create_app(workspace: Workspace, access: Access) -> Guard:
    @asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[None]:
        async with AsyncExitStack() as stack:
            for part in PARTS:
                await stack.enter_async_context(part.lifespan(app))
            yield

    pages = [
        joining.route,
        *(Route(path, lambda _: HTMLResponse(PAGE)) for path in ("/", CLASS_PATH)),
        Route(f"{CLASS_PATH}app.js", lambda _: FileResponse(SCRIPT, media_type="text/javascript")),
    ]
    app = Starlette(
        routes=[*pages, *(route for part in PARTS for route in part.routes)],
        exception_handlers=dict.fromkeys(
            (InputError, HTTPException, OSError, sqlite3.OperationalError), _error
        ),
        lifespan=lifespan,
        max_body_size=LARGEST_BODY,
    )
    app.state.workspace, app.state.access = workspace, access
    return Guard(app, access)


def _error(_: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return JSONResponse({"error": error.detail}, error.status_code)
    if isinstance(error, InputError):
        return JSONResponse({"error": str(error)}, 422)
    reason = getattr(error, "strerror", None) or error
    return JSONResponse({"error": f"The workspace could not be used ({reason}). Nothing was saved."}, 507)
