"""The routes of the model, its review, its regions, guesses and corrections."""

import io
import re
from typing import Any

import numpy as np
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
lazy from PIL import Image

from pellucid.analysis.learning.regions import Span
from pellucid.analysis.sketch.features import chosen
from pellucid.app.bodies import json_object
from pellucid.app.sketches import answers
from pellucid.app.sketches.studio import USUAL, Choice, Studio
from pellucid.data.sketches.drawings import Strokes, check_strokes, check_text
from pellucid.errors import InputError

MOST_K, MOST_CELLS, MOST_PIXELS, FARTHEST = 1000, 400, 5000, 1e6


def studio_of(request: Request) -> Studio:
    return request.app.state.studio


def source_of(request: Request) -> str | None:
    source = request.query_params.get("source") or None
    if source not in (None, "own", "example"):
        raise InputError("source must be own or example.")
    return source


def model(request: Request) -> Response:
    return JSONResponse(answers.model(studio_of(request), _choice(request)))


def review(request: Request) -> Response:
    return JSONResponse(answers.review(studio_of(request), _choice(request)))


def regions(request: Request) -> Response:
    labels, cells = answers.regions(studio_of(request), _choice(request), *_viewport(request, MOST_CELLS))
    return JSONResponse({"labels": labels, "cells": cells.ravel().tolist()})


def regions_picture(request: Request) -> Response:
    colours = request.query_params.get("colours", "")
    if not re.fullmatch("[0-9a-fA-F]{6}(,[0-9a-fA-F]{6})*", colours):
        raise InputError("colours must be a list such as e0312f,2f62e8, in the order of the labels.")
    labels, cells = answers.regions(studio_of(request), _choice(request), *_viewport(request, MOST_PIXELS))
    inks = np.resize(np.frombuffer(bytes.fromhex(colours.replace(",", "")), np.uint8), (len(labels), 3))
    stream = io.BytesIO()
    Image.fromarray(inks[cells]).save(stream, "PNG", compress_level=3)
    return Response(stream.getvalue(), media_type="image/png")


def scored_guess(request: Request) -> Response:
    answer = answers.scored_guess(
        studio_of(request), _choice(request), _number(request, "id", 0, -1e18, 1e18)
    )
    if answer is None:
        raise HTTPException(404, "No test drawing has that id.")
    return JSONResponse(answer)


async def guess(request: Request) -> Response:
    strokes = _strokes(await json_object(request))
    return JSONResponse(await run_in_threadpool(answers.guess, studio_of(request), _choice(request), strokes))


async def class_guess(request: Request) -> Response:
    studio, body = studio_of(request), await json_object(request)

    def answer() -> answers.Answer:
        if not (request.state.is_owner or studio.store.settings().live):
            raise HTTPException(403, "The teacher has not turned on live recognition.")
        return answers.nameless_guess(studio, _strokes(body))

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


def _viewport(request: Request, most: int) -> tuple[tuple[Span, Span], tuple[int, int]]:
    left, bottom = (_number(request, name, 0.0, -FARTHEST, FARTHEST) for name in ("left", "bottom"))
    right, top = (_number(request, name, 1.0, -FARTHEST, FARTHEST) for name in ("right", "top"))
    width, height = (_number(request, name, 100, 1, most) for name in ("width", "height"))
    return ((left, right), (bottom, top)), (width, height)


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
