"""The sketch studio's HTTP API, which docs/sketch-api.md describes."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from functools import partial
from typing import get_args

from starlette.applications import Starlette
from starlette.routing import Route

from pellucid.app.access import CLASS_PATH
from pellucid.app.sketches import collecting, recognising, transfer
from pellucid.app.sketches.studio import Studio
from pellucid.store.drawings import DrawingStore, Kind

CLASS, OWNER = f"{CLASS_PATH}api", "/api/sketch"

routes = [
    Route(f"{CLASS}/settings", collecting.settings),
    Route(f"{CLASS}/drawings", collecting.save, methods=["POST"]),
    Route(f"{CLASS}/guess", recognising.class_guess, methods=["POST"]),
    Route(f"{OWNER}/settings", collecting.configure, methods=["PUT"]),
    Route(f"{OWNER}/drawings", collecting.gallery),
    Route(f"{OWNER}/revision", collecting.revision),
    *(
        route
        for kind in get_args(Kind)
        for route in (
            Route(f"{OWNER}/{kind}/{{id}}", partial(collecting.delete, kind), methods=["DELETE"]),
            Route(f"{OWNER}/{kind}/{{id}}/flag", partial(collecting.flag, kind), methods=["PUT"]),
        )
    ),
    Route(f"{OWNER}/import", transfer.import_file, methods=["POST"]),
    Route(f"{OWNER}/export", transfer.export),
    Route(f"{OWNER}/model", recognising.model),
    Route(f"{OWNER}/review", recognising.review),
    Route(f"{OWNER}/regions", recognising.regions),
    Route(f"{OWNER}/regions.png", recognising.regions_picture),
    Route(f"{OWNER}/guess", recognising.scored_guess),
    Route(f"{OWNER}/guess", recognising.guess, methods=["POST"]),
    Route(f"{OWNER}/teach", recognising.teach, methods=["POST"]),
    Route(f"{OWNER}/teach", recognising.forget, methods=["DELETE"]),
]


@asynccontextmanager
async def lifespan(app: Starlette) -> AsyncIterator[None]:
    with closing(Studio(DrawingStore(app.state.workspace))) as studio:
        app.state.studio, app.state.saving = studio, asyncio.Lock()
        yield
