"""One project of the Hetzner Cloud API, whose servers are real SSH servers. fakes/fixtures.py shows how to use it."""

import getpass
import itertools
import secrets
import socket
import threading
import time
import traceback
from collections.abc import Callable
from pathlib import Path

import yaml

from fakes import hetzner_rules as rules
from fakes.hetzner_rules import error, require
from fakes.sshd import Sshd, make_key, processes
from fakes.web import Json, Refusal, Reply, Request, Service, route, timestamp

NOT_FOUND = error(404, "not_found")
LOCKED = error(423, "locked", "the server is locked by another action")
HOURLY_REQUESTS = 3600


def injected_host_key(user_data: str) -> str | None:
    """As with cloud-init, user data that is malformed is ignored."""
    try:
        return yaml.safe_load(user_data)["ssh_keys"]["ed25519_private"] if user_data[:14] == "#cloud-config\n" else None
    except (yaml.YAMLError, KeyError, TypeError):
        return None


class FakeHetzner(Service):
    """Each server gets a loopback address of its own, and all share one port, which `config` names."""

    name = "hetzner"

    def __init__(self, folder: Path, log: list[Request] | None = None) -> None:
        super().__init__(log)
        self.folder, self.url, self.token = folder, f"{self.origin}/v1", secrets.token_hex(32)
        self.env = {"HCLOUD_ENDPOINT": self.url, "HCLOUD_TOKEN": self.token}
        self._reserved = socket.socket()
        self._reserved.bind(("127.0.0.1", 0))
        self.ssh_port = self._reserved.getsockname()[1]
        self.config = {"hetzner": {"ssh_user": getpass.getuser(), "ssh_port": self.ssh_port}}
        self.host_options: Json = {}  # `path` and `env` of each Sshd
        self.on_boot: Callable[[Sshd], object] = lambda _: None
        self.read_only, self.server_limit, self.currency = False, 200, "EUR"
        self.sold_out: set[str] = set()  # locations that refuse the create
        self.failing: set[str] = set()  # locations in which the create's action fails
        self.failing_deletes = 0  # so many delete actions fail
        self.ignores_user_data = False  # so that the server has another host key
        self.action_seconds, self.age = 0.02, 0  # `age` backdates new servers
        self.remaining, self._refilled = float(HOURLY_REQUESTS), time.monotonic()
        self.servers: dict[int, Json] = {}
        self.firewalls: dict[int, Json] = {}
        self.ssh_keys: dict[int, Json] = {}
        self.created: list[Json] = []  # every server that was ever made through the API
        self.hosts: list[Sshd] = []  # their SSH servers; the files stay after a deletion
        self._host_of: dict[int, Sshd] = {}
        self._actions: dict[int, Json] = {}
        self._planted: set[int] = set()
        self._ids = itertools.count(5_000_000_001)

    def close(self) -> None:
        with self.lock:
            self.closing.set()
            for host in self.hosts:
                host.stop()
        self._reserved.close()
        super().close()

    def plant(self, kind: str, name: str, labels: dict[str, str] | None = None, protected: bool = False) -> Json:
        """Adds to "servers", "firewalls" or "ssh_keys" something that was there before."""
        with self.lock:
            item = self._add(kind, name, labels or {})
            self._planted.add(item["id"])
            if kind == "servers":
                item |= self._server_facts("ccx33", "fsn1", []) | {"status": "running"}
                item["protection"]["delete"] = protected
            return item

    def leftovers(self) -> list[str]:
        """What was made through the API and is still there."""
        with self.lock:
            items = [(kind, item) for kind in ("servers", "firewalls", "ssh_keys") for item in self._all(kind)]
            return [f"{kind}/{item['name']}" for kind, item in items if item["id"] not in self._planted]

    def watchdogs(self) -> list[int]:
        """The watchdog processes that were started for this very project."""
        mark = f"HCLOUD_TOKEN={self.token}".encode()
        named = {pid for pid, words in processes("cmdline") if words.split(b"\0")[1:2] == [b"watchdog"]}
        return [pid for pid, variables in processes("environ") if pid in named and mark in variables.split(b"\0")]

    def local_path(self, request: Request) -> str:
        return request.path[3:] if request.path.startswith("/v1/") else f"outside {request.path}"

    def admit(self, request: Request) -> None:
        if request.token != self.token:
            raise Refusal(error(401, "unauthorized", "unable to authenticate"))
        now = time.monotonic()
        self.remaining, self._refilled = min(HOURLY_REQUESTS, self.remaining + now - self._refilled), now
        if self.remaining < 1:
            raise Refusal(error(429, "rate_limit_exceeded", "limit of 3600 requests per hour reached"))
        self.remaining -= 1
        if self.read_only and request.method != "GET":
            raise Refusal(error(401, "token_readonly", "the token is read-only"))

    def common_headers(self) -> dict[str, str]:
        full = time.time() + HOURLY_REQUESTS - self.remaining
        figures = {"Limit": HOURLY_REQUESTS, "Remaining": int(self.remaining), "Reset": int(full)}
        headers = {f"RateLimit-{name}": str(value) for name, value in figures.items()}
        return headers | {"X-Correlation-Id": secrets.token_hex(8)}

    def not_found(self) -> Reply:
        return NOT_FOUND

    def _all(self, kind: str) -> list[Json]:
        return list(getattr(self, kind).values())

    def _kind(self, request: Request) -> str:
        return request.path.split("/")[2]

    def _find(self, items: dict[int, Json], id: object) -> Json:
        if not str(id).isdigit() or int(id) not in items:
            raise Refusal(NOT_FOUND)
        return items[int(id)]

    def _body(self, request: Request) -> Json:
        try:
            if request.headers.get_content_type() == "application/json" and isinstance(request.json, dict):
                return request.json
        except ValueError:
            pass
        raise Refusal(error(400, "json_error", "invalid JSON"))

    def _unique(self, kind: str, key: str, value: object, field: str) -> None:
        if any(item.get(key) == value for item in self._all(kind)):
            raise Refusal(error(409, "uniqueness_error", f"{field} is already used", fields=[{"name": field}]))

    def _add(self, kind: str, name: object, labels: Json | None) -> Json:
        require(isinstance(name, str) and 0 < len(name) <= 128, "name")
        rules.check_labels(labels or {})
        self._unique(kind, "name", name, "name")
        item = {"id": next(self._ids), "name": name, "labels": labels or {}, "created": timestamp()}
        getattr(self, kind)[item["id"]] = item
        return item

    def _page(self, request: Request, kind: str, items: list[Json]) -> Reply:
        query = request.query
        rules.selects(query.get("label_selector", ""), {})
        items = [item for item in items if rules.selects(query.get("label_selector", ""), item.get("labels", {}))]
        for key in query.keys() & {"name", "fingerprint", "status"}:
            items = [item for item in items if item.get(key) == query[key]]
        size, page = min(int(query.get("per_page", 25)), 50), max(1, int(query.get("page", 1)))
        last = max(1, -(-len(items) // size))
        pagination = {"page": page, "per_page": size, "last_page": last, "total_entries": len(items)}
        pagination |= {"previous_page": page - 1 or None, "next_page": page + 1 if page < last else None}
        return Reply(200, {kind: items[(page - 1) * size : page * size], "meta": {"pagination": pagination}})

    def _act(self, command: str, server: Json, steps: int, work: Callable[[], str | None]) -> Json:
        """An action that does its work after so many steps of time. The work returns an error's code, or None."""
        action = {"id": next(self._ids), "command": command, "status": "running", "progress": 0, "error": None}
        action |= {"started": timestamp(), "finished": None, "resources": [{"id": server["id"], "type": "server"}]}
        self._actions[action["id"]] = action

        def finish() -> None:
            self.closing.wait(steps * self.action_seconds)
            with self.lock:
                try:
                    code = None if self.closing.is_set() else work()
                except Exception:
                    code = "server_error"
                    self.crashes.append(traceback.format_exc())
                action.update(status="error" if code else "success", progress=100, finished=timestamp())
                action["error"] = code and {"code": code, "message": code.replace("_", " ")}

        threading.Thread(target=finish, daemon=True).start()
        return dict(action)

    def _server_facts(self, type: str, location: str, firewalls: list[int]) -> Json:
        address = ".".join(["127", *(str(1 + secrets.randbelow(254)) for _ in range(3))])
        network = {"ipv4": {"id": next(self._ids), "ip": address, "blocked": False}, "ipv6": None}
        return {
            "status": "initializing",
            "locked": False,
            "server_type": rules.server_type(type),
            "location": rules.location(location),
            "protection": {"delete": False, "rebuild": False},
            "public_net": network | {"firewalls": [{"id": id, "status": "applied"} for id in firewalls]},
        }

    def _admits_ssh(self, server: Json) -> bool:
        applied = [self.firewalls[each["id"]] for each in server["public_net"]["firewalls"]]
        opened = [(rule["direction"], rule["protocol"], rule.get("port")) for each in applied for rule in each["rules"]]
        return not applied or ("in", "tcp", str(self.ssh_port)) in opened

    def _boot(self, server: Json, user_data: str, keys: list[str]) -> str | None:
        if server["location"]["name"] in self.failing:
            server["status"] = "off"
            return "resource_unavailable"
        server["status"] = "running"
        if self._admits_ssh(server):
            folder = self.folder / f"server-{server['id']}"
            folder.mkdir(parents=True)
            host_key = not self.ignores_user_data and injected_host_key(user_data) or make_key(folder / "own_key")[0]
            address = server["public_net"]["ipv4"]["ip"]
            host = self._host_of[server["id"]] = Sshd(
                folder, host_key, keys, address, self.ssh_port, **self.host_options
            )
            self.hosts.append(host)
            self.on_boot(host)
        return None

    def _remove(self, server: Json) -> str | None:
        if self.failing_deletes > 0:
            self.failing_deletes -= 1
            server["status"] = "running"
            return "server_error"
        if host := self._host_of.pop(server["id"], None):
            host.stop()
        del self.servers[server["id"]]
        return None

    @route("GET /pricing")
    def _get_pricing(self, _: Request) -> Reply:
        address = {"type": "ipv4", "prices": [rules.price(name, rules.ADDRESS_PRICE) for name in rules.LOCATIONS]}
        return Reply(200, {"pricing": {"currency": self.currency, "vat_rate": "19.00", "primary_ips": [address]}})

    @route("GET /server_types")
    def _list_types(self, request: Request) -> Reply:
        return self._page(request, "server_types", [*map(rules.server_type, rules.TYPES)])

    @route("GET /images")
    def _list_images(self, request: Request) -> Reply:
        return self._page(request, "images", [*map(rules.image, rules.IMAGES)])

    @route("GET /actions/{id}")
    def _get_action(self, _: Request, id: str) -> Reply:
        return Reply(200, {"action": self._find(self._actions, id)})

    @route("GET /actions")
    def _list_actions(self, request: Request) -> Reply:
        ids = [pair[3:] for pair in request.target.partition("?")[2].split("&") if pair.startswith("id=")]
        if not ids:
            return error(410, "deprecated_api_endpoint")
        return self._page(request, "actions", [self._find(self._actions, id) for id in ids])

    @route("GET /servers")
    @route("GET /firewalls")
    @route("GET /ssh_keys")
    def _list(self, request: Request) -> Reply:
        return self._page(request, self._kind(request), self._all(self._kind(request)))

    @route("GET /servers/{id}")
    @route("GET /firewalls/{id}")
    @route("GET /ssh_keys/{id}")
    def _get(self, request: Request, id: str) -> Reply:
        kind = self._kind(request)
        return Reply(200, {kind[:-1]: self._find(getattr(self, kind), id)})

    @route("PUT /servers/{id}")
    @route("PUT /firewalls/{id}")
    @route("PUT /ssh_keys/{id}")
    def _relabel(self, request: Request, id: str) -> Reply:
        item = self._find(getattr(self, self._kind(request)), id)
        labels = self._body(request).get("labels", item["labels"])
        rules.check_labels(labels)
        item["labels"] = labels
        return self._get(request, id)

    @route("POST /ssh_keys")
    def _create_key(self, request: Request) -> Reply:
        body = self._body(request)
        fingerprint = rules.fingerprint(body.get("public_key"))
        self._unique("ssh_keys", "fingerprint", fingerprint, "public_key")
        key = self._add("ssh_keys", body.get("name"), body.get("labels"))
        key |= {"fingerprint": fingerprint, "public_key": body["public_key"]}
        return Reply(201, {"ssh_key": key})

    @route("POST /firewalls")
    def _create_firewall(self, request: Request) -> Reply:
        body = self._body(request)
        for rule in body.get("rules") or []:
            rules.check_rule(rule)
        firewall = self._add("firewalls", body.get("name"), body.get("labels"))
        firewall["rules"] = body.get("rules") or []
        return Reply(201, {"firewall": firewall, "actions": []})

    @route("POST /servers")
    def _create_server(self, request: Request) -> Reply:
        body = self._body(request)
        rules.check_host_name(str(body.get("name", "")))
        type = rules.named({name: row[0] for name, row in rules.TYPES.items()}, body.get("server_type"), "server_type")
        image = rules.named(rules.IMAGES, body.get("image"), "image")
        location = rules.named(rules.LOCATIONS, body.get("location") or "nbg1", "location")
        require(location in rules.TYPES[type][4], "location", "unsupported location for server type")
        user_data, key_ids = body.get("user_data", ""), body.get("ssh_keys") or []
        require(isinstance(user_data, str) and len(user_data.encode()) <= 32768, "user_data")
        require(all(id in self.ssh_keys for id in key_ids), "ssh_keys", "SSH key not found")
        firewalls = [each.get("firewall") for each in body.get("firewalls") or []]
        require(all(id in self.firewalls for id in firewalls), "firewalls", "firewall not found")
        self._unique("servers", "name", body["name"], "name")
        if len(self.servers) >= self.server_limit:
            return error(403, "resource_limit_exceeded", limits=[{"name": "dedicated_core_limit"}])
        if location in self.sold_out:
            return error(412, "resource_unavailable", "server location disabled")

        server = self._add("servers", body["name"], body.get("labels"))
        server |= self._server_facts(type, location, firewalls)
        server |= {"image": rules.image(image), "created": timestamp(self.now() - self.age)}
        self.created.append(server)
        keys = [self.ssh_keys[id]["public_key"] for id in key_ids]
        create = self._act("create_server", server, 1, lambda: None)
        start = self._act("start_server", server, 2, lambda: self._boot(server, user_data, keys))
        password = None if keys else secrets.token_hex(10)
        return Reply(201, {"server": server, "action": create, "next_actions": [start], "root_password": password})

    @route("DELETE /servers/{id}")
    def _delete_server(self, _: Request, id: str) -> Reply:
        server = self._find(self.servers, id)
        if server["protection"]["delete"]:
            return error(423, "protected", "server deletion is protected")
        if server["status"] in ("initializing", "deleting"):
            return LOCKED
        server["status"] = "deleting"
        return Reply(200, {"action": self._act("delete_server", server, 1, lambda: self._remove(server))})

    @route("DELETE /firewalls/{id}")
    @route("DELETE /ssh_keys/{id}")
    def _delete(self, request: Request, id: str) -> Reply:
        items = getattr(self, self._kind(request))
        item = self._find(items, id)
        if any(
            each["id"] == item["id"] for server in self._all("servers") for each in server["public_net"]["firewalls"]
        ):
            return error(422, "resource_in_use", "firewall is still in use")
        del items[item["id"]]
        return Reply(204)
