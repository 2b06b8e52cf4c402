"""The routes of the model, its regions, guesses and corrections."""

from typing import Any

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from pellucid.analysis.sketch.features import chosen
from pellucid.app.bodies import json_object
from pellucid.app.sketches import answers
from pellucid.app.sketches.studio import Choice, Studio
from pellucid.data.sketches.drawings import Strokes, check_strokes, check_text
from pellucid.errors import InputError

USUAL = Choice(chosen(None), "knn", None, None)
MOST_K, MOST_CELLS, FARTHEST = 1000, 400, 1e6


def studio_of(request: Request) -> Studio:
    return request.app.state.studio


def source_of(request: Request) -> str | None:
    source = request.query_params.get("source") or None
    if source not in (None, "own", "example"):
        raise InputError("source must be own or example.")
    return source


def model(request: Request) -> Response:
    return JSONResponse(answers.model(studio_of(request), _choice(request)))


def regions(request: Request) -> Response:
    left, bottom = (_number(request, name, 0.0, -FARTHEST, FARTHEST) for name in ("left", "bottom"))
    right, top = (_number(request, name, 1.0, -FARTHEST, FARTHEST) for name in ("right", "top"))
    width, height = (_number(request, name, 100, 1, MOST_CELLS) for name in ("width", "height"))
    spans = (left, right), (bottom, top)
    return JSONResponse(answers.regions(studio_of(request), _choice(request), spans, (width, height)))


async def guess(request: Request) -> Response:
    strokes = _strokes(await json_object(request))
    return JSONResponse(await run_in_threadpool(answers.guess, studio_of(request), _choice(request), strokes))


async def class_guess(request: Request) -> Response:
    studio, body = studio_of(request), await json_object(request)

    def answer() -> answers.Answer:
        if not (request.state.is_owner or studio.store.settings().live):
            raise HTTPException(403, "The teacher has not turned on live recognition.")
        return answers.nameless_guess(studio, USUAL, _strokes(body))

    return JSONResponse(await run_in_threadpool(answer))


async def teach(request: Request) -> Response:
    studio, choice, body = studio_of(request), _choice(request), await json_object(request)
    label, strokes = check_text(body.get("label"), "label"), check_strokes(body.get("strokes"))

    def answer() -> answers.Answer:
        studio.latest(choice)  # a bad choice is refused before anything is kept
        studio.store.teach(label, strokes)
        studio.learn_corrections()
        return answers.guess(studio, choice, strokes)

    return JSONResponse(await run_in_threadpool(answer))


def forget(request: Request) -> Response:
    studio = studio_of(request)
    studio.store.forget_corrections()
    studio.learn_corrections()
    return JSONResponse({"taught": 0})


def _choice(request: Request) -> Choice:
    query = request.query_params
    k = _number(request, "k", 1, 1, MOST_K) if query.get("k") else None
    classifier = query.get("classifier") or ("knn" if k else USUAL.classifier)
    features = chosen(query.get("features") or None)
    return Choice(features, classifier, k if classifier == "knn" else None, source_of(request))


def _number(request: Request, name: str, default: float, low: float, high: float) -> Any:
    """Of the same type as the default."""
    try:
        if low <= (number := type(default)(request.query_params.get(name, default))) <= high:
            return number
    except ValueError:
        pass
    kind = "whole number" if isinstance(default, int) else "number"
    raise InputError(f"{name} must be a {kind} from {low:,.0f} to {high:,.0f}.")


def _strokes(body: dict[str, Any]) -> Strokes:
    raw = body.get("strokes")
    return () if isinstance(raw, list) and all(stroke == [] for stroke in raw) else check_strokes(raw)
