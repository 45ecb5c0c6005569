"""What stands between the network and the routes: who may ask, and how much."""

import json
import re
import secrets
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import asdict
from typing import Any
from urllib.parse import quote

from starlette.datastructures import MutableHeaders
from starlette.requests import ClientDisconnect, Request
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from wsdmeta.errors import WsdmetaError

MOST_MEGABYTES = 10
OWN_HOST = re.compile(r"(?i)(?:127\.0\.0\.1|localhost|\[::1\])(?::\d+)?")
PUBLIC = ("/v1/health", "/openapi.json")
PUBLIC_FOLDER = "/web/"  # the page's code, which has nothing of the user's
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'",
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


class Refusal(Exception):
    """An error, with the status of HTTP that it is answered with."""

    def __init__(self, status: int, cause: str, remedy: str) -> None:
        self.status = status
        self.error = WsdmetaError(cause, remedy)


def json_response(content: object, status: int = 200) -> Response:
    """In ASCII, so that any text can be sent, even half a surrogate pair."""
    body = json.dumps(content, default=_fields_of, separators=(",", ":"))
    return Response(body, status, media_type="application/json")


def _fields_of(value: Any) -> object:
    return vars(value) if hasattr(value, "__dict__") else asdict(value)


def error_response(error: WsdmetaError, status: int) -> Response:
    cause, remedy, place = error.args
    response = json_response({"cause": cause, "remedy": remedy, "place": str(place)}, status)
    if status == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    if status == 503:
        response.headers["Retry-After"] = "1"
    return response


class Guard:
    """Middleware. A browser is started with the `ticket`, which buys the token once.

    The token itself would show in the machine's list of processes.
    """

    def __init__(self, app: ASGIApp, token: str, ticket: str) -> None:
        self._app = app
        self._token = token
        self._ticket: str | None = ticket

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        request = Request(scope, receive)
        answer = self._app
        try:
            _require_own_origin(request)
            if self._ticket and _matches(request.query_params.get("ticket"), self._ticket):
                self._ticket = None
                answer = RedirectResponse(page_of(self._token))
            else:
                self._require_token(request)
                receive = await _with_whole_body(request)
                # Every body is JSON, whatever a client such as curl calls it by default.
                MutableHeaders(scope=scope)["Content-Type"] = "application/json"
        except Refusal as refusal:
            answer = error_response(refusal.error, refusal.status)
        await answer(scope, receive, send_with_headers)
        return None

    def _require_token(self, request: Request) -> None:
        path = request.scope["path"]
        scheme, _, given = request.headers.get("authorization", "").partition(" ")
        is_bearer = scheme.lower() == "bearer" and _matches(given.strip(), self._token)
        is_page = path == "/" and _matches(request.query_params.get("token"), self._token)
        if not (is_bearer or is_page or path in PUBLIC or path.startswith(PUBLIC_FOLDER)):
            remedy = (
                "Open the whole address that `wsdmeta serve` printed. From a program, send the "
                "token in it as `Authorization: Bearer TOKEN`."
            )
            raise Refusal(401, "the token is missing or wrong.", remedy)


def page_of(token: str) -> str:
    return f"/?token={quote(token, safe='')}"


def _matches(given: str | None, secret: str) -> bool:
    return secrets.compare_digest((given or "").encode(), secret.encode())


def _require_own_origin(request: Request) -> None:
    """Another site's page could reach us under its own name, by pointing that at this machine."""
    host = request.headers.get("host", "")
    if not OWN_HOST.fullmatch(host):
        raise Refusal(403, "this server has another name.", "Use the address that it printed.")
    if request.headers.get("origin", f"http://{host}") != f"http://{host}":
        raise Refusal(
            403, "another site's page may not use this server.", "Call it from a program."
        )


async def _with_whole_body(request: Request) -> Callable[[], Awaitable[Message]]:
    """Read the body, unless it is too large, and return what hands it on."""
    limit = MOST_MEGABYTES * 10**6
    too_large = Refusal(
        413, f"this request is over the limit of {MOST_MEGABYTES} MB.", "Send it in several parts."
    )
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large
    body = bytearray()
    with suppress(ClientDisconnect):  # then the route finds no JSON, and nobody hears of it
        async for chunk in request.stream():
            body += chunk
            if len(body) > limit:
                raise too_large
    messages: list[Message] = [{"type": "http.request", "body": bytes(body)}]

    async def receive() -> Message:
        return messages.pop() if messages else await request.receive()

    return receive
