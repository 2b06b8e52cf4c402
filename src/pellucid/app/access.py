"""Who may ask for what. Everything is the owner's alone, except the paths under `CLASS_PATH`."""

import secrets
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

CLASS_PATH = "/class/"
LOOPBACK = ("127.0.0.1", "localhost", "::1")
SIGN_IN = "Open the address that pellucid printed, with its token. Each start prints a new one."
JOIN = "This join link is incomplete or out of date. Ask for the new link or QR code."
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'unsafe-inline'; img-src 'self' data: blob:; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}


@dataclass(frozen=True)
class Access:
    token: str = field(default_factory=lambda: secrets.token_urlsafe(24))
    # Works once. Other users of the machine can read it in the command that starts the browser.
    launch_token: str = field(default_factory=lambda: secrets.token_urlsafe(24))
    join_token: str | None = None  # only in classroom mode
    addresses: tuple[str, ...] = ()  # by which the class reaches this machine


class Guard:
    """Checks the Host, the Origin and the token, and sets `request.state.is_owner`."""

    def __init__(self, app: ASGIApp, access: Access) -> None:
        self.app, self.access = app, access
        self.launch_token: str | None = access.launch_token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        if scope["type"] == "lifespan":
            await self.app(scope, receive, send)
        elif scope["type"] == "http":
            await (self._intercept(Request(scope)) or self.app)(scope, receive, send_with_headers)

    def _intercept(self, request: Request) -> Response | None:
        host, path = request.headers.get("host", ""), request.scope["path"]
        if _host_name(host) not in (*LOOPBACK, *self.access.addresses):
            return _refusal(request, 400, "This server does not answer to that host name.")
        if request.headers.get("origin", f"http://{host}") != f"http://{host}":
            return _refusal(request, 403, "Requests from other sites are refused.")
        # Browsers share cookies among a host's ports.
        cookie = f"pellucid-{request.scope['server'][1]}"
        is_local = request.client is not None and request.client.host in LOOPBACK
        in_address = request.query_params.get("token")
        if is_local and _matches([in_address], self.launch_token):
            in_address, self.launch_token = self.access.token, None
        bearer = request.headers.get("authorization", "").removeprefix("Bearer ")
        offered = [in_address, bearer, request.cookies.get(cookie), request.cookies.get(f"{cookie}-class")]
        request.state.is_owner = is_local and _matches(offered, self.access.token)
        is_guest = _matches(offered, self.access.join_token)
        if not request.state.is_owner and not (is_guest and path.startswith(CLASS_PATH)):
            return _refusal(
                request, 403 if is_guest else 401, JOIN if path.startswith(CLASS_PATH) else SIGN_IN
            )
        if in_address and request.method == "GET" and path in ("/", CLASS_PATH):
            # The token moves from the address bar, which a projector may show, into a cookie.
            response = RedirectResponse(path, 303)
            if _matches([in_address], self.access.token):
                response.set_cookie(cookie, in_address, httponly=True)
            elif _matches([in_address], self.access.join_token):
                response.set_cookie(f"{cookie}-class", in_address, httponly=True)
            return response
        return None


def _host_name(host: str) -> str | None:
    try:
        return urlsplit(f"//{host}").hostname
    except ValueError:
        return None


def _matches(offered: list[str | None], token: str | None) -> bool:
    return token is not None and any(
        secrets.compare_digest(given.encode(errors="replace"), token.encode()) for given in offered if given
    )


def _refusal(request: Request, status: int, message: str) -> Response:
    if "text/html" in request.headers.get("accept", ""):  # a person is reading
        return PlainTextResponse(message, status)
    return JSONResponse({"error": message}, status)
