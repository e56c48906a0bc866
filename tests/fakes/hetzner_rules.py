"""What the Hetzner Cloud API sells, and what it accepts as names, labels, selectors, keys and firewall rules."""

import base64
import hashlib
import ipaddress
import re

from fakes.web import Json, Refusal, Reply

LOCATIONS = {"fsn1": 1, "nbg1": 2, "hel1": 3, "ash": 4}
IMAGES = {"ubuntu-24.04": 161547269, "debian-12": 114690387}
# Id, cores, memory, kind of CPU, and the gross price of an hour in each location that sells it.
TYPES = {
    "ccx33": (98, 8, 32, "dedicated", {"fsn1": 0.249, "nbg1": 0.249, "hel1": 0.299, "ash": 0.349}),
    "cx23": (114, 2, 4, "shared", {"nbg1": 0.009}),
}
ADDRESS_PRICE = 0.001
VAT = 1.19

WORD = r"[A-Za-z0-9](?:[A-Za-z0-9._-]{0,61}[A-Za-z0-9])?"
KEY = rf"(?:[a-z0-9.-]+/)?{WORD}"
HOST_PART = r"[A-Za-z0-9](?:[A-Za-z0-9-]*[A-Za-z0-9])?"


def error(status: int, code: str, message: str = "", **details: object) -> Reply:
    message = message or code.replace("_", " ")
    return Reply(status, {"error": {"code": code, "message": message, "details": details or None}})


def require(condition: object, field: str, message: str = "") -> None:
    if not condition:
        fields = [{"name": field, "messages": [message or "is invalid"]}]
        raise Refusal(error(422, "invalid_input", message or f"invalid input in field '{field}'", fields=fields))


def price(location: str, gross: float) -> Json:
    def amounts(value: float) -> Json:
        return {"net": f"{value / VAT:.10f}", "gross": f"{value:.10f}"}

    return {"location": location, "price_hourly": amounts(gross), "price_monthly": amounts(gross * 625)}


def location(name: str) -> Json:
    return {"id": LOCATIONS[name], "name": name}


def image(name: str) -> Json:
    return {"id": IMAGES[name], "name": name, "type": "system", "status": "available", "architecture": "x86"}


def server_type(name: str) -> Json:
    id, cores, memory, cpu, prices = TYPES[name]
    there = {"available": True, "recommended": False, "deprecation": None}
    facts = {"id": id, "name": name, "cores": cores, "memory": memory, "cpu_type": cpu, "architecture": "x86"}
    return facts | {
        "locations": [location(each) | there for each in prices],
        "prices": [price(each, gross) for each, gross in prices.items()],
    }


def named(ids: dict[str, int], value: object, field: str) -> str:
    """The API takes a name or an id."""
    found = [name for name, id in ids.items() if str(value) in (name, str(id))]
    require(found, field, f"{field.replace('_', ' ')} not found")
    return found[0]


def check_host_name(name: str) -> None:
    require(len(name) <= 63 and re.fullmatch(rf"{HOST_PART}(\.{HOST_PART})*", name), "name")


def check_labels(labels: object) -> None:
    require(isinstance(labels, dict), "labels")
    for key, value in labels.items():
        require(re.fullmatch(KEY, key) and not key.startswith("hetzner.cloud/"), "labels")
        require(isinstance(value, str) and re.fullmatch(f"({WORD})?", value), "labels")


def check_rule(rule: Json) -> None:
    require(rule.get("direction") in ("in", "out") and rule.get("protocol") in ("tcp", "udp", "icmp"), "rules")
    port = rule.get("port")
    require(rule["protocol"] == "icmp" or isinstance(port, str) and re.fullmatch(r"any|\d+(-\d+)?", port), "rules")
    try:
        networks = rule.get("source_ips" if rule["direction"] == "in" else "destination_ips", [])
        require([ipaddress.ip_network(each) for each in networks], "rules")
    except ValueError:
        require(False, "rules")


def fingerprint(public_key: object) -> str:
    match = isinstance(public_key, str) and re.match(r"(ssh|ecdsa)-\S+ ((?:[A-Za-z0-9+/=]{4})+)(\s|$)", public_key)
    require(match, "public_key")
    return hashlib.md5(base64.b64decode(match[2])).digest().hex(":")


def term_selects(term: str, labels: dict[str, str]) -> bool:
    if match := re.fullmatch(rf"(!?)({KEY})", term):
        return (match[2] in labels) != bool(match[1])
    if match := re.fullmatch(rf"({KEY}) *(==?|!=) *({WORD}|)", term):
        return (labels.get(match[1]) == match[3]) != (match[2] == "!=")
    match = re.fullmatch(rf"({KEY}) +(in|notin) *\((.*)\)", term)
    require(match, "label_selector")
    return (labels.get(match[1]) in map(str.strip, match[3].split(","))) == (match[2] == "in")


def selects(selector: str, labels: dict[str, str]) -> bool:
    terms = re.findall(r"(?:[^,(]|\([^)]*\))+", selector)
    return all([term_selects(term.strip(), labels) for term in terms])
