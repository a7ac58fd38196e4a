"""`symbpgm serve`: the page over HTTP, for this machine's own browser and nobody else."""

import functools
import json
import mimetypes
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from symbpgm.runtime.stoppable import Stoppable, stoppable
from symbpgm.support.errors import SymbpgmError
from symbpgm.web import reviewing
from symbpgm.web.api import respond
from symbpgm.web.page import page_files
from symbpgm.web.requests import Host, Reply, Request

if TYPE_CHECKING:
    import flask

LOOPBACK = "127.0.0.1"
LARGEST_REQUEST = 20_000_000
# The page's own policy is in index.html, where a static host serves it too.
_HEADERS = {
    "Content-Security-Policy": "frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
_THREADS = 16
_USUAL_PORT = 8616


def application(host: Host, page: Mapping[str, bytes], engine: Stoppable, review: Path | None) -> "flask.Flask":
    import flask

    app = flask.Flask(__name__, static_folder=None)
    # A name that some other site has pointed at this machine is refused.
    app.config.update(TRUSTED_HOSTS=[LOOPBACK, "localhost"], MAX_CONTENT_LENGTH=LARGEST_REQUEST)

    def as_json(work: Callable[[], str | Reply]) -> flask.Response:
        try:
            reply = work()
        except SymbpgmError as error:
            reply = {"error": str(error)}
        return flask.Response(reply if isinstance(reply, str) else json.dumps(reply), mimetype="application/json")

    @app.before_request
    def refuse_other_sites() -> None:
        own = f"http://{flask.request.host}"
        if flask.request.headers.get("Origin", own) != own:
            flask.abort(403)
        if flask.request.method == "POST" and not flask.request.is_json:
            flask.abort(415)

    @app.after_request
    def add_headers(response: flask.Response) -> flask.Response:
        response.headers.update(_HEADERS)
        return response

    @app.get("/")
    @app.get("/<name>")
    def file(name: str = "index.html") -> flask.Response:
        if name not in page:
            flask.abort(404)
        # Windows may have .js down as plain text.
        kind = "text/javascript" if name.endswith(".js") else mimetypes.guess_type(name)[0]
        return flask.Response(page[name], mimetype=kind or "application/octet-stream")

    @app.post("/api")
    def api() -> flask.Response:
        return as_json(lambda: engine(flask.request.get_data(as_text=True)))

    @app.post("/stop")
    def stop() -> flask.Response:
        engine.stop()
        return as_json(dict)

    @app.post("/review")
    def marking() -> flask.Response:
        fields = flask.request.get_json()
        if review is None or not isinstance(fields, dict):
            flask.abort(404)
        return as_json(
            lambda: reviewing.save(review, Request(fields, host)) if "row" in fields else reviewing.rows_of(review)
        )

    return app


def serve(
    host: Host, model: str | None, review: Path | None, port: int | None, announce: Callable[[str], None]
) -> None:
    """Until it is interrupted. With no `port` it takes the usual one, where the browser keeps its progress, if that is free."""
    try:
        import flask  # noqa: F401
        from waitress.server import create_server
    except ImportError:
        raise SymbpgmError(
            "the page needs the extra 'web'. In the project's folder, run pip install \".[web]\"."
        ) from None
    if review:
        reviewing.rows_of(review)
    page = page_files(host, "server", model, review is not None)
    with stoppable(functools.partial(respond, host)) as engine:
        app = application(host, page, engine, review)
        listen = functools.partial(
            create_server, app, host=LOOPBACK, threads=_THREADS, max_request_body_size=LARGEST_REQUEST
        )
        try:
            server = listen(port=_USUAL_PORT if port is None else port)
        except OSError as error:
            if port is not None:
                raise SymbpgmError(
                    f"port {port} cannot be used: {error.strerror}. Choose another with --port."
                ) from None
            server = listen(port=0)
        announce(f"http://{LOOPBACK}:{getattr(server, 'effective_port', port)}/")
        server.run()
