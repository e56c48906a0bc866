"""The host's downloads of build tools and JDKs, from a server of the test's own."""

import hashlib
import http.server
import subprocess
import threading
from pathlib import Path

import pytest

TOOLS = Path(__file__).resolve().parents[2] / "templates" / "host" / "tools.sh"
ARCHIVE = b"a build tool"


@pytest.fixture
def fetch(tmp_path):
    """Downloads a release whose archive comes as the given replies, one for each attempt."""
    replies = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            status, body = {
                "/latest": lambda: (307, b""),
                "/tool.tar.gz": lambda: replies.pop(0),
                "/tool.tar.gz.sha256.txt": lambda: (
                    200,
                    hashlib.sha256(ARCHIVE).hexdigest().encode() + b"  tool.tar.gz",
                ),
            }[self.path]()
            self.send_response(status)
            self.send_header("Location", "/tool.tar.gz")
            self.end_headers()
            self.wfile.write(body)

    def run(*given):
        replies.extend(given)
        script = f'. "$0"; sleep() {{ :; }}; retry download_release http://127.0.0.1:{server.server_port}/latest "$1"'
        return subprocess.run(["sh", "-c", script, TOOLS, tmp_path / "tool"], capture_output=True, text=True)

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield run
        server.shutdown()


def test_a_failed_or_damaged_download_is_tried_again(fetch, tmp_path):
    assert fetch((503, b""), (200, ARCHIVE[:5]), (200, ARCHIVE)).returncode == 0
    assert (tmp_path / "tool").read_bytes() == ARCHIVE


def test_an_archive_with_another_checksum_is_never_kept(fetch, tmp_path):
    done = fetch(*[(200, b"forged")] * 4)
    assert done.returncode != 0 and "does not have the SHA-256" in done.stderr
    assert not (tmp_path / "tool").exists()
