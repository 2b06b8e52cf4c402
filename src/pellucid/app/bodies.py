"""Reading a request's body."""

import json
from typing import Any

from starlette.exceptions import HTTPException
from starlette.requests import Request

from pellucid.errors import InputError

LARGEST_JSON = 4 << 20


async def limited_body(request: Request, largest: int) -> bytes:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > largest:
            raise HTTPException(413, f"The request is larger than the limit of {largest:,} bytes.")
    return bytes(body)


async def json_object(request: Request, largest: int = LARGEST_JSON) -> dict[str, Any]:
    body = await limited_body(request, largest)
    try:
        parsed = json.loads(body)
    except ValueError, RecursionError:
        parsed = None
    if not isinstance(parsed, dict):
        raise InputError("The request's body must be one JSON object.")
    return parsed
