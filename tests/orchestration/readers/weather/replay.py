"""A stand-in for Open-Meteo on loopback."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlsplit


def locations(query):
    return list(zip(*(query[name].split(",") for name in ("latitude", "longitude", "start_date")), strict=True))


def synthetic(query, value=lambda latitude, hour: latitude / 10 + hour):
    """Replies shaped like the service's: an object for one location, a list for several."""
    variable = query["hourly"]
    unit = "m" if variable == "wave_height" else {"ms": "m/s"}.get(query.get("wind_speed_unit"), "km/h")
    replies = [
        {
            "latitude": float(north),
            "longitude": float(east),
            "utc_offset_seconds": 0,
            "hourly_units": {"time": "iso8601", variable: unit},
            "hourly": {
                "time": [f"{day}T{hour:02}:00" for hour in range(24)],
                variable: [value(float(north), hour) for hour in range(24)],
            },
        }
        for north, east, day in locations(query)
    ]
    return 200, replies if len(replies) > 1 else replies[0]


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        query = dict(parse_qsl(urlsplit(self.path).query))
        self.server.queries.append(query)
        if answer := self.server.answer(query):
            status, body = answer
            self.send_response(status)
            self.end_headers()
            self.wfile.write(body if isinstance(body, bytes) else json.dumps(body).encode())

    def log_message(self, *arguments):
        pass


@contextmanager
def serving(home):
    """Points the home's settings at a server whose `answer` gives a status and a body, or None to hang up."""
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.queries, server.answer = [], synthetic
        url = f"http://127.0.0.1:{server.server_port}"
        home.root.mkdir(exist_ok=True)
        settings = f'[weather]\nfetch = true\nfetch_minutes = 0.9\narchive_url = "{url}/a"\nmarine_url = "{url}/m"\n'
        (home.root / "highsea.toml").write_text(settings)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
