"""What the fake web services share: a server on loopback, routes, one ordered request log, and faults."""

import contextlib
import copy
import json
import re
import socket
import threading
import time
import traceback
from collections.abc import Callable
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import parse_qsl, unquote

Json = dict[str, Any]
ALWAYS = 10**9


@dataclass
class Request:
    service: str
    method: str
    target: str  # as it was sent, with the query
    headers: Message
    body: bytes
    route: str = ""  # such as "DELETE /servers/{id}"
    status: int | None = None  # None until it is answered
    time: float = field(default_factory=time.monotonic)

    @property
    def path(self) -> str:
        return self.target.partition("?")[0]

    @property
    def query(self) -> dict[str, str]:
        return dict(parse_qsl(self.target.partition("?")[2], keep_blank_values=True))

    @property
    def json(self) -> Any:
        return json.loads(self.body)

    @property
    def token(self) -> str | None:
        scheme, _, token = self.headers.get("Authorization", "").partition(" ")
        return token if scheme.lower() in ("bearer", "token") else None


@dataclass
class Reply:
    status: int = 200
    body: Any = b""  # bytes, or a value to send as JSON
    headers: dict[str, str] = field(default_factory=dict)


class Refusal(Exception):
    """Ends the handling of a request with that reply."""

    def __init__(self, reply: Reply) -> None:
        self.reply = reply


BAD_GATEWAY = Reply(502, b"<html><h1>502 Bad Gateway</h1></html>", {"Content-Type": "text/html"})

# A fault is given a function that carries the request out. What it returns is sent; None hangs up.
Fault = Callable[[Callable[[], Reply]], Reply | None]


@dataclass
class Rule:
    route: str
    fault: Fault
    skip: int
    times: int
    seen: int = 0

    @property
    def fired(self) -> bool:
        return self.seen > self.skip

    def claims(self, request: Request) -> bool:
        if self.route not in ("*", request.route):
            return False
        self.seen += 1
        return self.skip < self.seen <= self.skip + self.times


def route(name: str) -> Callable:
    """Marks a method as the handler of, say, "GET /servers/{id}". `{name*}` may hold slashes."""

    def mark(handler: Callable) -> Callable:
        handler.routes = [*getattr(handler, "routes", []), name]
        return handler

    return mark


def route_pattern(name: str) -> re.Pattern:
    return re.compile(re.sub(r"\{\w+\}", "([^/]+)", re.sub(r"\{\w+\*\}", "(.+)", name.replace(".", r"\."))))


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self) -> None:
        with contextlib.suppress(ConnectionError):  # clients are killed on purpose
            super().handle()

    def serve(self) -> None:
        service, size = self.server.service, int(self.headers.get("Content-Length", 0))
        request = Request(service.name, self.command, self.path, self.headers, self.rfile.read(size))
        reply = service.receive(request) if len(request.body) == size else None
        if reply is None:
            self.close_connection = True
            return
        request.status, raw = reply.status, isinstance(reply.body, bytes)
        body = reply.body if raw else json.dumps(reply.body).encode()
        self.send_response(reply.status)
        for name, value in (({} if raw else {"Content-Type": "application/json"}) | reply.headers).items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(b"" if self.command == "HEAD" else body)

    def date_time_string(self, timestamp: float | None = None) -> str:
        return super().date_time_string(self.server.service.now())

    do_GET = do_HEAD = do_POST = do_PUT = do_PATCH = do_DELETE = serve

    def log_message(self, *_: object) -> None:
        pass


class Service:
    """Listens at `origin` at once. Services that are given the same `log` note their requests in one order.

    The methods that inject faults take a route (or "*"), let `skip` such requests pass, and then apply `times` times.
    """

    name = "web"

    def __init__(self, log: list[Request] | None = None) -> None:
        self.log = [] if log is None else log
        self.rules: list[Rule] = []
        self.crashes: list[str] = []
        self.clock_offset = 0.0  # how many seconds its clock is ahead of this machine's
        self.lock, self.closing = threading.RLock(), threading.Event()
        methods = [getattr(self, name) for name in dir(type(self)) if hasattr(getattr(type(self), name), "routes")]
        self.routes = {name: (route_pattern(name), method) for method in methods for name in method.routes}
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.server.service = self
        self.server.socket.listen(64)
        self.origin = f"http://127.0.0.1:{self.server.server_port}"
        threading.Thread(target=self.server.serve_forever, daemon=True).start()

    def close(self) -> None:
        self.closing.set()
        self.server.socket.shutdown(socket.SHUT_RDWR)  # wakes the listening thread
        self.server.shutdown()
        self.server.server_close()
        assert not self.crashes, "\n".join(self.crashes)

    def __enter__(self) -> "Service":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def now(self) -> float:
        return time.time() + self.clock_offset

    def requests(self, name: str | None = None) -> list[Request]:
        return [each for each in self.log if each.service == self.name and name in (None, each.route)]

    def inject(self, name: str, fault: Fault, skip: int = 0, times: int = 1) -> Rule:
        assert name == "*" or name in self.routes, f"no route {name}; there are {sorted(self.routes)}"
        self.rules.append(rule := Rule(name, fault, skip, times))
        return rule

    def refuse(self, name: str, reply: Reply = BAD_GATEWAY, **when: int) -> Rule:
        """Does nothing, and sends that reply."""
        return self.inject(name, lambda _: reply, **when)

    def lose_reply(self, name: str, reply: Reply | None = None, **when: int) -> Rule:
        """Does the work, and then hangs up or sends that reply instead."""
        return self.inject(name, lambda work: work() and reply, **when)

    def stall(self, name: str, **when: int) -> Rule:
        """Does nothing, and stays silent."""
        return self.inject(name, lambda _: self.closing.wait() and None, **when)

    def delay(self, name: str, seconds: float, **when: int) -> Rule:
        """Does the work late, even if the client has given up by then."""
        return self.inject(name, lambda work: None if self.closing.wait(seconds) else work(), **when)

    def before(self, name: str, action: Callable[[], object], **when: int) -> Rule:
        """Calls `action`, and then serves the request as usual."""
        return self.inject(name, lambda work: (action(), work())[1], **when)

    def heal(self) -> None:
        self.rules.clear()

    def local_path(self, request: Request) -> str:
        """The part of the path that routes are matched against."""
        return request.path

    def admit(self, request: Request) -> None:
        """Raises a Refusal unless the request may go on."""

    def common_headers(self) -> dict[str, str]:
        return {}

    def not_found(self) -> Reply:
        return Reply(404)

    def receive(self, request: Request) -> Reply | None:
        line = f"{request.method} {self.local_path(request)}"
        request.route, handler, arguments = line, lambda _: self.not_found(), ()
        for name, (pattern, method) in self.routes.items():
            if match := pattern.fullmatch(line):
                request.route, handler, arguments = name, method, map(unquote, match.groups())
        with self.lock:
            self.log.append(request)
            claims = [rule for rule in self.rules if rule.claims(request)]

        def work() -> Reply:
            with self.lock:
                try:
                    self.admit(request)
                    reply = handler(request, *arguments)
                except Refusal as refusal:
                    reply = refusal.reply
                # A copy, since the service's state may change before the reply is sent.
                return Reply(reply.status, copy.deepcopy(reply.body), self.common_headers() | reply.headers)

        try:
            return claims[0].fault(work) if claims else work()
        except Exception:
            self.crashes.append(traceback.format_exc())
            return Reply(500)


def timestamp(seconds: float | None = None) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(seconds))


def wait_until(condition: Callable[[], Any], seconds: float = 60) -> Any:
    """The condition's first true value. The limit is generous, since it only keeps a failing test from hanging."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.01)
    return value
