"""The class's join link, for the owner to put on a screen."""

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route
lazy import segno

from pellucid.app.access import CLASS_PATH


def _join_link(request: Request) -> Response:
    access = request.app.state.access
    if access.join_token is None:
        return JSONResponse({"link": None, "qr": None})
    address = request.url.replace(hostname=access.addresses[0], path=CLASS_PATH)
    link = str(address.replace_query_params(token=access.join_token))
    return JSONResponse({"link": link, "qr": segno.make(link, micro=False).png_data_uri(scale=8)})


route = Route("/api/sketch/join", _join_link)
