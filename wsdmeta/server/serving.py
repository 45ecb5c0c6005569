"""Put the routes together, and serve them on this machine alone."""

import os
import secrets
import socket
import webbrowser
from collections.abc import Callable
from contextlib import closing
from threading import Thread

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from wsdmeta import __version__
from wsdmeta.disambiguator import Disambiguator
from wsdmeta.errors import ConflictError, WsdmetaError
from wsdmeta.lexicography.page import WEB
from wsdmeta.lexicography.workbench.workbench import Workbench
from wsdmeta.server.api import api_routes
from wsdmeta.server.guard import Guard, Refusal, error_response, page_of
from wsdmeta.server.workbench_routes import workbench_routes

LOOPBACK = "127.0.0.1"
USUAL_PORT = 8765
MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
SEE_THE_API = "/openapi.json describes the API."


def serve(
    wsd: Disambiguator,
    workbench: Workbench,
    *,
    port: int | None = None,
    browser: bool = True,
    on_start: Callable[[str], None] = print,
) -> None:
    """Serve the workbench and the API until the process is interrupted.

    Args:
        port: 0 for a free one. By default 8765, or a free one if that is taken.
        on_start: is given the workbench's address, which has the token in it.
    """
    token = os.environ.get("WSDMETA_TOKEN", "").strip() or secrets.token_urlsafe(24)
    ticket = secrets.token_urlsafe(24)
    app = Guard(make_app(wsd, workbench), token, ticket)
    config = uvicorn.Config(app, log_level="error", lifespan="off", timeout_graceful_shutdown=2)
    with closing(workbench), _listen(port) as listener:
        origin = f"http://{LOOPBACK}:{listener.getsockname()[1]}"
        on_start(origin + page_of(token))
        if browser:
            Thread(target=webbrowser.open, args=[f"{origin}/?ticket={ticket}"], daemon=True).start()
        uvicorn.Server(config).run([listener])


def _listen(port: int | None) -> socket.socket:
    try:
        listener = socket.create_server((LOOPBACK, USUAL_PORT if port is None else port))
    except (OSError, OverflowError) as error:
        if port is None:
            return _listen(0)
        remedy = "Choose another with --port, or 0 for any that is free."
        raise WsdmetaError(f"port {port} is in use, or cannot be used.", remedy) from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or a reply waits 40 ms
    return listener


def make_app(wsd: Disambiguator, workbench: Workbench) -> FastAPI:
    # FastAPI's own pages of documentation would load scripts from the internet.
    app = FastAPI(title="wsdmeta", version=__version__, docs_url=None, redoc_url=None)
    app.include_router(api_routes(wsd))
    app.include_router(workbench_routes(workbench))
    files = {path.name: path for path in WEB.iterdir() if path.suffix in MEDIA_TYPES}

    @app.get("/", include_in_schema=False)
    async def page() -> Response:
        return Response((WEB / "index.html").read_bytes(), media_type="text/html")

    @app.get("/web/{name}", include_in_schema=False)
    async def part_of_page(name: str) -> Response:
        if name not in files:
            raise HTTPException(404)
        return Response(files[name].read_bytes(), media_type=MEDIA_TYPES[files[name].suffix])

    for kind in (Refusal, WsdmetaError, OSError, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, _refuse)
    return app


async def _refuse(request: Request, error: Exception) -> Response:
    match error:
        case Refusal():
            return error_response(error.error, error.status)
        case WsdmetaError():
            return error_response(error, 409 if isinstance(error, ConflictError) else 400)
        case RequestValidationError():
            return error_response(_invalid(error), 400)
        case HTTPException():
            cause = f"{request.method} {request.url.path}: {error.detail.lower()}."
            return error_response(WsdmetaError(cause, SEE_THE_API), error.status_code)
    remedy = "Check the file's permissions and the disk."
    return error_response(WsdmetaError(f"a file could not be used: {error}.", remedy), 500)


def _invalid(error: RequestValidationError) -> WsdmetaError:
    fault = error.errors()[0]
    path = ".".join(map(str, fault["loc"][1:]))
    if fault["type"] == "json_invalid":
        cause = f"the body is not valid JSON at character {path}."
    elif path:
        cause = f"{path}: {fault['msg'].lower()}."
    else:
        cause = "the body is not a JSON object."
    return WsdmetaError(cause, f'Send JSON such as {{"texts": ["a muddy bank"]}}. {SEE_THE_API}')
