"""The routes beside Streamlit's own: sign-in, the widgets' scripts, the workbench's calls, and downloads."""

from collections.abc import Callable
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct
from starlette.concurrency import run_in_threadpool
from starlette.requests import HTTPConnection, Request
from starlette.responses import FileResponse, JSONResponse, PlainTextResponse, RedirectResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from core.annotating import queue
from core.annotating.answers import Message
from core.annotating.practice import practice_round
from core.annotating.saving import save
from core.problems import UserError
from core.store.datasets import find_dataset
from core.store.users import User, signed_in

from ..widgets import FOLDER
from .downloads import offered
from .session import SIGN_IN, cookie_name, owner_key, store, user_with

PRIVATE = {"Cache-Control": "no-store", "Referrer-Policy": "no-referrer", "X-Content-Type-Options": "nosniff"}
COOKIE_DAYS = 180
MAX_REQUEST = 5_000_000  # bytes
Id = Annotated[int, Meta(ge=0, lt=2**31)]


class Call(Struct):
    dataset: str = ""
    count: Annotated[int, Meta(ge=0, le=20)] = 1
    have: Annotated[list[Id], Meta(max_length=20_000)] = []
    pair: Id = 0
    messages: list[Message] = []


CALLS: dict[str, Callable[[User, Call], Any]] = {
    "save": lambda user, c: save(store(), user, c.messages),
    "next": lambda user, c: queue.next_tasks(store(), user, find_dataset(store(), c.dataset), c.count, c.have),
    "reopen": lambda user, c: queue.reopen(store(), user, find_dataset(store(), c.dataset), c.pair),
    "progress": lambda user, c: queue.progress(store(), user, find_dataset(store(), c.dataset)),
    "history": lambda user, c: queue.history(store(), user, find_dataset(store(), c.dataset)),
    "practice": lambda user, c: practice_round(),
}


def sign_in(request: Request) -> Response:
    token = request.query_params.get("token", "")
    if not (user := signed_in(store(), token)):
        return PlainTextResponse(
            "This link is wrong or has been revoked. Ask the researcher for a new one.", 403, PRIVATE
        )
    response = RedirectResponse("/" if user.is_researcher else "/annotate", 303, PRIVATE)
    secure = "https" in (request.url.scheme, request.headers.get("x-forwarded-proto"))
    response.set_cookie(cookie_name(), token, COOKIE_DAYS * 86_400, httponly=True, samesite="lax", secure=secure)
    return response


def script(request: Request) -> Response:
    path = FOLDER / f"{request.path_params['name']}.js"
    found = path in FOLDER.glob("*.js")
    return (
        FileResponse(path, media_type="text/javascript", headers={"Cache-Control": "no-cache"})
        if found
        else Response(status_code=404)
    )


async def call(request: Request) -> Response:
    try:
        user = await run_in_threadpool(user_with, request.cookies)
        # Another site's page cannot send this header, and a tab left open by someone else sends the wrong one.
        if not user or request.headers.get("x-paralens-owner") != owner_key(user):
            return JSONResponse({"error": SIGN_IN}, 403)
        if (name := request.path_params["name"]) not in CALLS:
            return JSONResponse({"error": "There is no such call."}, 404)
        if int(request.headers.get("content-length", MAX_REQUEST)) >= MAX_REQUEST:
            return JSONResponse({"error": "The request is too large."}, 413)
        result = await run_in_threadpool(CALLS[name], user, msgspec.json.decode(await request.body(), type=Call))
    except (UserError, msgspec.DecodeError) as error:
        return JSONResponse({"error": str(error)}, 400)
    return Response(msgspec.json.encode(result), media_type="application/json", headers=PRIVATE)


def download(request: Request) -> Response:
    user, name = user_with(request.cookies), request.path_params["name"]
    if not user or not user.is_researcher:
        return PlainTextResponse("Only a signed-in researcher may download this.", 403, PRIVATE)
    try:
        content = offered(request.path_params["key"], name)
    except UserError as error:
        return PlainTextResponse(str(error), 404, PRIVATE)
    headers = PRIVATE | {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(content, media_type="application/octet-stream", headers=headers)


class ResearchersUpload:
    """Streamlit keeps whatever any visitor sends to its upload route."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and "/_stcore/upload_file" in scope["path"]:
            user = await run_in_threadpool(user_with, HTTPConnection(scope).cookies)
            if not user or not user.is_researcher:
                return await Response(status_code=403)(scope, receive, send)
        await self.app(scope, receive, send)


ROUTES = [
    Route("/signin", sign_in),
    Route("/widgets/{name}.js", script),
    Route("/api/{name}", call, methods=["POST"]),
    Route("/download/{key}/{name}", download),
]
