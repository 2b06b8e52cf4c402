"""The routes that add, list, flag and delete drawings, and the studio's settings."""

from typing import Any

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from pellucid.app.bodies import json_object
from pellucid.app.sketches.material import example_gallery
from pellucid.app.sketches.recognising import source_of, studio_of
from pellucid.app.sketches.studio import USUAL
from pellucid.data.sketches.drawings import Drawing, check_strokes, check_text
from pellucid.errors import InputError
from pellucid.store.drawings import Kind

MOST_LABELS = 100


def settings(request: Request) -> Response:
    studio = studio_of(request)
    found = studio.store.settings()
    if found.live:
        studio.prepare(USUAL)  # a pad has just opened, and will soon ask
    return JSONResponse(found._asdict())


async def configure(request: Request) -> Response:
    body = await json_object(request)
    labels = _labels(body["labels"]) if "labels" in body else None
    live = _switch(body, "live") if "live" in body else None
    await run_in_threadpool(studio_of(request).store.configure, labels, live)
    return await run_in_threadpool(settings, request)


async def save(request: Request) -> Response:
    body = await json_object(request)

    def keep() -> bool:
        label, contributor, name, receipt = (
            check_text(body.get(field), field) for field in ("label", "contributor", "name", "id")
        )
        drawing = Drawing(label, check_strokes(body.get("strokes")), contributor, name)
        return studio_of(request).store.save(drawing, receipt)

    # Saves queue here, where waiting takes none of the threads that guesses need.
    async with request.app.state.saving:
        return JSONResponse({"saved": True, "added": await run_in_threadpool(keep)})


def gallery(request: Request) -> Response:
    store = studio_of(request).store
    changes, own = store.revision(), store.count()
    source = source_of(request) or ("own" if own else "example")
    contributors = store.gallery() if source == "own" else example_gallery()
    return JSONResponse(
        {
            "source": source,
            "generated": source == "example",
            "count": sum(len(contributor["drawings"]) for contributor in contributors),
            "own": own,
            "revision": changes,
            "contributors": contributors,
        }
    )


def revision(request: Request) -> Response:
    return JSONResponse({"revision": studio_of(request).store.revision()})


async def flag(kind: Kind, request: Request) -> Response:
    flagged = _switch(await json_object(request), "flagged")
    if not await run_in_threadpool(studio_of(request).store.flag, kind, _id(request), flagged):
        raise _unknown()
    return JSONResponse({"flagged": flagged})


def delete(kind: Kind, request: Request) -> Response:
    if not studio_of(request).store.delete(kind, _id(request)):
        raise _unknown()
    return JSONResponse({"deleted": True})


def _id(request: Request) -> int:
    text = request.path_params["id"]
    if not (text.isdecimal() and len(text) < 19):
        raise _unknown()
    return int(text)


def _unknown() -> HTTPException:
    return HTTPException(404, "Nothing in the workspace has that id. It may have been deleted.")


def _switch(body: dict[str, Any], name: str) -> bool:
    if not isinstance(body.get(name), bool):
        raise InputError(f"{name} must be true or false.")
    return body[name]


def _labels(raw: Any) -> list[str]:
    if not isinstance(raw, list) or not 1 <= len(raw) <= MOST_LABELS:
        raise InputError(f"Give a list of 1 to {MOST_LABELS} labels.")
    return list(dict.fromkeys(check_text(label, "label") for label in raw))
