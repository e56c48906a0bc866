"""Stands in for a Kubernetes cluster, for the real kubectl: a loopback API server that lists Pods and runs commands.

A container is a process in namespaces of its own, which `exec` enters with nsenter.
"""

import base64
import contextlib
import hashlib
import json
import struct
import subprocess
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import IO, Any
from urllib.parse import parse_qs, urlsplit

Json = dict[str, Any]
STDIN, STDOUT, STDERR, STATUS, CLOSE = 0, 1, 2, 3, 255
WEBSOCKET_SUFFIX = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"
PODS = {"name": "pods", "singularName": "pod", "namespaced": True, "kind": "Pod", "verbs": ["get", "list"]}
DISCOVERY = {
    "/api": {"kind": "APIVersions", "versions": ["v1"]},
    "/apis": {"kind": "APIGroupList", "groups": []},
    "/api/v1": {"kind": "APIResourceList", "groupVersion": "v1", "resources": [PODS]},
}


def ago(seconds: float) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(time.time() - seconds))


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def log_message(self, *_: object) -> None:
        pass

    def reply(self, status: int, body: Json) -> None:
        data = json.dumps({"apiVersion": "v1", **body}).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def do_GET(self) -> None:
        cluster, url = self.server, urlsplit(self.path)
        query = parse_qs(url.query, keep_blank_values=True)
        namespace, _, name, action = [*url.path.split("/")[4:], "", "", "", ""][:4]
        pods = {key: pod for key, pod in dict(cluster.pods).items() if pod["metadata"]["namespace"] == namespace}
        if url.path in DISCOVERY:
            self.reply(200, DISCOVERY[url.path])
        elif url.path == "/api/v1/namespaces/shop":
            self.reply(200, {"kind": "Namespace", "metadata": {"name": "shop"}})
        elif url.path.endswith("/pods"):
            wanted = {tuple(term.split("=")) for term in query["labelSelector"][0].split(",")}
            items = [pod for pod in pods.values() if wanted <= pod["metadata"]["labels"].items()]
            self.reply(200, {"kind": "PodList", "items": items})
        elif name not in pods:
            missing = {
                "reason": "NotFound",
                "code": 404,
                "details": {"name": name, "kind": "pods"},
                "message": f'pods "{name}" not found',
            }
            self.reply(404, {"kind": "Status", "status": "Failure", **missing})
        elif action == "exec":
            cluster.entered.add(name)
            self.run(cluster.pids[name, query["container"][0]], query["command"], "stdin" in query)
        else:
            self.reply(200, pods[name])

    def send(self, channel: int, data: bytes) -> None:
        size = len(data) + 1
        header = struct.pack("!BB", 0x82, size) if size < 126 else struct.pack("!BBH", 0x82, 126, size)
        with self.sending:
            self.wfile.write(header + bytes([channel]) + data)

    def relay_output(self, channel: int, stream: IO[bytes]) -> None:
        with stream, contextlib.suppress(OSError):
            while data := stream.read1(32768):
                self.send(channel, data)

    def relay_input(self, stream: IO[bytes]) -> None:
        message = b""
        with contextlib.suppress(OSError, struct.error), stream:
            while message[:1] != bytes([CLOSE]):
                first, size = struct.unpack("!BB", self.rfile.read(2))
                size = int.from_bytes(self.rfile.read({254: 2, 255: 8}[size]), "big") if size > 253 else size - 128
                mask = int.from_bytes((self.rfile.read(4) * (size // 4 + 1))[:size], "big")
                data = (int.from_bytes(self.rfile.read(size), "big") ^ mask).to_bytes(size, "big")
                if first & 8:  # a control frame
                    continue
                message = data if first & 15 else message + data
                if first & 0x80 and message[0] == STDIN:
                    stream.write(message[1:])

    def run(self, pid: int | None, command: list[str], with_input: bool) -> None:
        key = hashlib.sha1((self.headers["Sec-WebSocket-Key"] + WEBSOCKET_SUFFIX).encode()).digest()
        self.send_response(101)
        self.send_header("Upgrade", "websocket")
        self.send_header("Connection", "Upgrade")
        self.send_header("Sec-WebSocket-Accept", base64.b64encode(key).decode())
        self.send_header("Sec-WebSocket-Protocol", "v5.channel.k8s.io")
        self.end_headers()
        self.close_connection, self.sending = True, threading.Lock()
        outcome = {"status": "Failure", "message": 'exec: "sh": executable file not found in $PATH'}
        if pid:
            enter = ["nsenter", "--target", str(pid), "--pid", "--mount", "env", "-i", f"PATH={self.server.path}"]
            pipes = {"stdin": subprocess.PIPE if with_input else subprocess.DEVNULL, "stdout": -1, "stderr": -1}
            process = subprocess.Popen([*enter, *command], **pipes)
            if with_input:
                self.relay_input(process.stdin)
            errors = threading.Thread(target=self.relay_output, args=(STDERR, process.stderr))
            errors.start()
            self.relay_output(STDOUT, process.stdout)
            errors.join()
            causes = [{"reason": "ExitCode", "message": str(process.wait())}]
            failure = {"status": "Failure", "reason": "NonZeroExitCode", "details": {"causes": causes}}
            outcome = failure if process.returncode else {"status": "Success"}
        with contextlib.suppress(OSError):
            self.send(STATUS, json.dumps(outcome).encode())
            self.wfile.write(struct.pack("!BBH", 0x88, 2, 1000))
            self.rfile.read()  # closing first could reset the connection before the client has read it all


class FakeCluster(ThreadingHTTPServer):
    """Serves at once. `env` points kubectl at it, and `entered` names the Pods in which a command was run."""

    request_queue_size = 64

    def __init__(self, folder: Path) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.pods: dict[str, Json] = {}
        self.pids: dict[tuple[str, str], int | None] = {}
        self.entered: set[str] = set()
        self.path = "/usr/bin:/bin"
        config = {
            "clusters": [{"name": "fake", "cluster": {"server": f"http://127.0.0.1:{self.server_port}"}}],
            "contexts": [{"name": "fake", "context": {"cluster": "fake", "namespace": "shop"}}],
            "current-context": "fake",
        }
        (folder / "kubeconfig").write_text(json.dumps({"apiVersion": "v1", "kind": "Config", **config}))
        self.env = {"KUBECONFIG": str(folder / "kubeconfig"), "KUBECACHEDIR": str(folder / "kube-cache")}
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def add_pod(
        self, name: str, containers: dict[str, int | None], notes: dict[str, str], age: float = 3600, **labels: str
    ) -> Json:
        """A container with no process has no shell. `notes` are its annotations, without their "jmhwhy/"."""
        self.pids |= {(name, container): pid for container, pid in containers.items()}
        running = {"image": "shop:1", "state": {"running": {"startedAt": ago(age)}}}
        metadata = {"name": name, "namespace": "shop", "labels": {"app": "shop", **labels}}
        metadata["annotations"] = {f"jmhwhy/{key}": value for key, value in notes.items()}
        status = {"phase": "Running" if containers else "Pending", "startTime": ago(age)}
        status["containerStatuses"] = [{"name": container, **running} for container in containers]
        spec = {"containers": [{"name": container} for container in containers]}
        self.pods[name] = {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec, "status": status}
        return self.pods[name]
