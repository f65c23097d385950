"""The web application: its pages, its guards and the routers that it is made of."""

from collections.abc import Awaitable, Callable
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.trustedhost import TrustedHostMiddleware
from fastapi.responses import HTMLResponse, JSONResponse, RedirectResponse
from fastapi.staticfiles import StaticFiles

from modeling.errors import ModelError
from orchestration.errors import CheckFailed, InputError
from orchestration.home import Home
from orchestration.operations.versions import risk_beside
from orchestration.report import maps
from orchestration.report.render import report_of, title_of
from orchestration.web import api, casebook, risk, traffic
from orchestration.web.pages import compile_fragments, page, shared_style
from orchestration.web.served import Current, Degrees, Locate, follow

LOOPBACK = "127.0.0.1"
HEADERS = {
    # Bars are sized by style attributes; scripts, fonts and images come from this server or not at all.
    "Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


def create_app(home: Home, locate: Locate | None) -> FastAPI:
    """`locate` gives the path of the model to serve. Without it, only the other studies' pages are served."""
    # FastAPI's own documentation pages load scripts from outside.
    app = FastAPI(title="Highsea explorer", openapi_url="/api/openapi.json", docs_url=None, redoc_url=None)
    # A foreign name that resolves to loopback would let another site's scripts read the data.
    app.add_middleware(TrustedHostMiddleware, allowed_hosts=[LOOPBACK, "localhost"])
    app.middleware("http")(_add_headers)
    for error in (ModelError, InputError, CheckFailed, RequestValidationError):
        app.add_exception_handler(error, _refuse)
    app.mount("/static", StaticFiles(directory=Path(__file__).parent / "static"))
    app.add_api_route("/style.css", lambda: Response(shared_style(), media_type="text/css"), include_in_schema=False)
    app.add_api_route("/api/land", land)
    app.include_router(traffic.router(home))
    app.include_router(risk.router(home))
    compile_fragments()
    app.state.served = lambda: None
    if locate:
        app.state.served = follow(home, locate)
        app.add_api_route("/", explorer, include_in_schema=False)
        app.add_api_route("/report", report, include_in_schema=False)
        app.include_router(api.routes)
        app.include_router(casebook.routes)
    else:
        app.add_api_route("/", lambda: RedirectResponse("/traffic"), include_in_schema=False)
    return app


def land(west: Degrees = -180, south: Degrees = -90, east: Degrees = 180, north: Degrees = 90) -> dict[str, str]:
    """The land in a window, as an SVG path with x = longitude and y = -latitude."""
    if east - west < 1e-4 or north - south < 1e-4:
        raise InputError("The window is empty: west must lie before east, and south before north.")
    return {"path": maps.land_path(west, south, east, north)}


def explorer(served: Current) -> Response:
    return page("explorer.html", served, bundle=served.bundle, title=title_of(served.bundle))


def report(served: Current) -> Response:
    return HTMLResponse(report_of(served.bundle, risk_beside(served.home.refreshed(), served.bundle)))


async def _add_headers(request: Request, respond: Callable[[Request], Awaitable[Response]]) -> Response:
    response = await respond(request)
    response.headers.update(HEADERS)
    if edition := getattr(request.state, "edition", None):
        response.headers["X-Highsea-Edition"] = edition  # by which an open page notices a new champion
    return response


def _refuse(request: Request, error: Exception) -> Response:
    message = str(error)
    if isinstance(error, RequestValidationError):
        message = " ".join(f"{fault['loc'][-1]}: {fault['msg']}." for fault in error.errors())
    if request.url.path.startswith("/api/"):
        return JSONResponse({"error": message}, status_code=400)
    return HTMLResponse(page("refusal.html", None, message=message).body, status_code=400)
