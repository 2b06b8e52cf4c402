"""The HTTP JSON API of tables and analyses."""

import shutil
from asyncio import to_thread
from collections.abc import Awaitable, Callable
from dataclasses import asdict
from typing import Any

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Route

from pellucid.app.bodies import json_object
from pellucid.app.tables import choices, recipes
from pellucid.app.tables.choices import OBJECT, SWITCH, TEXT, Shape, checked
from pellucid.app.tables.files import MODEL, download_name, files_of
from pellucid.app.tables.jobs import Jobs
from pellucid.errors import InputError
from pellucid.store.analyses import Analysis, NotKeptError
lazy from pellucid.data.examples import EXAMPLES
lazy from pellucid.views.flags import without_flags

Handler = Callable[[Request, Jobs], Awaitable[Any]]
MOST_TYPED_CASES = 100
routes: list[Route] = []


def _route(method: str, path: str, status: int = 200) -> Callable[[Handler], Handler]:
    def add(handler: Handler) -> Handler:
        async def endpoint(request: Request) -> Response:
            try:
                answer = await handler(request, request.app.state.table_jobs)
            except NotKeptError as error:
                raise HTTPException(404, str(error)) from None
            except InputError as error:
                raise InputError(without_flags(str(error))) from None
            return answer if isinstance(answer, Response) else JSONResponse(answer, status)

        routes.append(Route(f"/api{path}", endpoint, methods=[method]))
        return handler

    return add


def _examples() -> list[str]:
    return list(EXAMPLES)


@_route("GET", "/tables")
async def list_tables(_: Request, jobs: Jobs) -> Any:
    return {"tables": [asdict(upload) for upload in await to_thread(jobs.store.uploads)]}


@_route("POST", "/tables", 201)
async def add_table(request: Request, jobs: Jobs) -> Any:
    if example := request.query_params.get("example"):
        if example not in (known := await to_thread(_examples)):
            raise InputError(f"There is no example {example!r}. Choose from {', '.join(known)}.")
        return asdict(await to_thread(jobs.store.add_upload, f"example:{example}", None))
    name = request.query_params.get("name", "").rpartition("/")[2]
    if not name or len(name) > 255:
        raise InputError("Give the file's name as ?name=heart.csv, or a built-in table as ?example=iris.")
    path = await to_thread(jobs.store.place_for_upload, name)
    try:
        with path.open("xb") as file:
            async for chunk in request.stream():
                await to_thread(file.write, chunk)
            if not file.tell():
                raise InputError(f"{name} is empty. A table needs a header and some rows.")
        return asdict(await to_thread(jobs.store.add_upload, name, path))
    except Exception:
        await to_thread(shutil.rmtree, path.parent)
        raise


@_route("GET", "/tables/{id}")
async def get_table(request: Request, jobs: Jobs) -> Any:
    return asdict(await to_thread(jobs.store.upload, request.path_params["id"]))


@_route("DELETE", "/tables/{id}")
async def delete_table(request: Request, jobs: Jobs) -> Any:
    await to_thread(jobs.store.delete_upload, request.path_params["id"])
    return {"deleted": request.path_params["id"]}


@_route("POST", "/tables/{id}/preview")
async def preview_table(request: Request, jobs: Jobs) -> Any:
    return await _ask_about_table("preview", request, jobs, {})


@_route("POST", "/tables/{id}/overview")
async def explore_table(request: Request, jobs: Jobs) -> Any:
    return await _ask_about_table("overview", request, jobs, {"page": SWITCH})


async def _ask_about_table(task: str, request: Request, jobs: Jobs, more: dict[str, Shape]) -> Any:
    upload = await to_thread(jobs.store.upload, request.path_params["id"])
    body = checked(await json_object(request), {"reading": OBJECT, "options": OBJECT} | more)
    body["reading"] = choices.checked_reading(body.get("reading", {}))
    body["options"] = checked(body.get("options", {}), choices.MAPPING)
    return await jobs.ask(task, source=jobs.store.source(upload), **body)


@_route("GET", "/analyses")
async def list_analyses(_: Request, jobs: Jobs) -> Any:
    return {"analyses": [_listed(analysis, jobs) for analysis in await to_thread(jobs.store.all)]}


@_route("POST", "/analyses", 202)
async def add_analysis(request: Request, jobs: Jobs) -> Any:
    shapes = {"table": TEXT, "model": TEXT, "reading": OBJECT, "options": OBJECT}
    body = checked(await json_object(request), shapes)
    if "table" not in body:
        raise InputError('Give "table": the id that POST /api/tables answered with.')
    reading = choices.checked_reading(body.get("reading", {}))
    options = checked(body.get("options", {}), choices.PREDICTING if "model" in body else choices.MAPPING)
    choices.map_options(options)
    analysis = await to_thread(jobs.store.add, body["table"], body.get("model"), reading, options)
    jobs.submit(analysis)
    return await _described(analysis, jobs)


@_route("GET", "/analyses/{id}")
async def get_analysis(request: Request, jobs: Jobs) -> Any:
    return await _described(await to_thread(jobs.store.get, request.path_params["id"]), jobs)


@_route("POST", "/analyses/{id}/cancel")
async def cancel_analysis(request: Request, jobs: Jobs) -> Any:
    await jobs.cancel(request.path_params["id"])
    return await get_analysis(request, jobs)


@_route("DELETE", "/analyses/{id}")
async def delete_analysis(request: Request, jobs: Jobs) -> Any:
    key = request.path_params["id"]
    for analysis in await to_thread(jobs.store.family, key):
        await jobs.cancel(analysis.id)
    await to_thread(jobs.store.delete, key)
    return {"deleted": key}


@_route("GET", "/analyses/{id}/{file}")
async def get_file(request: Request, jobs: Jobs) -> Any:
    analysis, file = await to_thread(jobs.store.get, request.path_params["id"]), request.path_params["file"]
    if file not in files_of(analysis) or not (path := jobs.store.folder(analysis.id) / file).is_file():
        raise HTTPException(404, "This analysis has no such file.")
    return FileResponse(path, filename=download_name(analysis, file))


@_route("POST", "/analyses/{id}/cases")
async def explain_cases(request: Request, jobs: Jobs) -> Any:
    analysis = await to_thread(jobs.store.finished_map, request.path_params["id"])
    some = f"a list of 1 to {MOST_TYPED_CASES} objects; upload more as a table"
    body = checked(await json_object(request), {"cases": (some, _are_cases), "scene": SWITCH})
    if "cases" not in body:
        raise InputError(f'Give "cases": {some}.')
    return await jobs.ask("cases", model=str(jobs.store.folder(analysis.id) / MODEL), **body)


def _are_cases(given: Any) -> bool:
    return isinstance(given, list) and len(given) <= MOST_TYPED_CASES and all(map(OBJECT[1], given))


def _listed(analysis: Analysis, jobs: Jobs) -> dict[str, Any]:
    progress = jobs.progress.get(analysis.id) if analysis.state == "running" else None
    return asdict(jobs.current(analysis)) | {
        "job": analysis.job,
        "progress": progress,
        "files": files_of(analysis),
    }


async def _described(analysis: Analysis, jobs: Jobs) -> dict[str, Any]:
    if analysis.job == "open":
        return _listed(analysis, jobs) | {"command": None, "python": None}
    parent = await to_thread(jobs.store.get, analysis.model) if analysis.model else None
    return _listed(analysis, jobs) | {
        "command": recipes.command(analysis, parent),
        "python": recipes.python(analysis, parent),
    }
