import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

import pytest

from orchestration.demo import accidents


@pytest.fixture(scope="session")
def exports(tmp_path_factory):
    """Small synthetic GISIS exports: two legacy downloads, then an earlier and the latest current release."""
    files = accidents.write(tmp_path_factory.mktemp("exports"), seed=5, accidents=700)
    return [file for file in files if file.kind == "accidents"]


@pytest.fixture
def webhook():
    """A channel on loopback that keeps what it is sent, and fails while `status` is not 200 or it `refuses` one."""
    channel = SimpleNamespace(received=[], status=200, refuses=lambda message: False)

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            message = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            status = 400 if channel.refuses(message) else channel.status
            if status == 200:
                channel.received.append(message)
            self.send_response(status)
            self.end_headers()

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.05}, daemon=True).start()
        channel.setting = f"[alerts]\nchannels = ['json://127.0.0.1:{server.server_port}/s3cret']\n"
        yield channel
        server.shutdown()
