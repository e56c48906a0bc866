"""demo.py [CASE...]: has jmhwhy find planted changes in a Jetty service under wrk. The default case is `lock`."""

import json
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass, field

from sample import job
from scenarios import repository


@dataclass
class Case:
    plant: str | None
    verdict: str
    method: str | None = None  # of the confirmed cause, or else of the first concern
    category: str | None = None
    scenario: dict = field(default_factory=dict)
    services: int = 1


CASES = {
    "lock": Case("lock", "regression", "shop.Stock.reserve", "lock_contention"),
    "cpu": Case("cpu", "regression", "shop.Orders.place"),
    "blocking": Case("blocking", "regression", "shop.Stock.reserve", "blocking"),
    "tail": Case("tail", "regression", "shop.Stock.reserve", "blocking", {"score": "p99"}),
    "memory": Case("memory", "any", "shop.Orders.place", "retained_memory", {"heap_dumps": ["peak", "end"]}),
    "harmless": Case(None, "no_regression"),
    "errors": Case("errors", "not_measured"),
    "second-service": Case("blocking", "regression", "shop.Stock.reserve", "blocking", services=2),
}


def shortfalls(case: Case, found: dict) -> list[str]:
    confirmed = [cause for cause in found["causes"] if cause["proof"]["outcome"] == "confirmed"]
    named = confirmed if case.verdict == "regression" else found["concerns"]
    first = named[0] if named else {}
    patch = first.get("patch") or ""
    checks = {
        f"the verdict is {found['verdict']}": case.verdict in ("any", found["verdict"]),
        f"it names {first.get('method')}": first.get("method") == case.method,
        f"the category is {first.get('category')}": case.category in (None, first.get("category")),
        "the patch is not the planted hunk alone": case.verdict != "regression" or (patch and "so far" not in patch),
        "there is no latency": case.verdict == "not_measured" or found["scenario"]["latency"]["head"],
    }
    return [shortfall for shortfall, passed in checks.items() if not passed]


def run(name: str) -> list[str]:
    case, folder = CASES[name], job.BUILD / "demo-service" / name
    shutil.rmtree(folder, ignore_errors=True)
    config = repository.usual_config() | {"triage": {"threshold": "20%", "time": "5m"}}
    config["scenarios"]["orders"] |= case.scenario
    config = repository.with_two_services(config) if case.services == 2 else config
    repo = repository.create(folder / "shop", filter(None, [case.plant]), config)
    command = [job.BUILD / "jmhwhy", "run", "--scenario", "orders", "--base", "main", "--out", folder / "run"]
    with job.environment(folder / "state") as env:
        subprocess.run([*command, "--no-post"], cwd=repo, env=env)
    return shortfalls(case, json.loads((folder / "run" / "report.json").read_text())["benchmarks"][0])


def main(names: list[str]) -> int:
    results = {}
    for name in CASES if names == ["all"] else names or ["lock"]:
        began = time.monotonic()
        results[name] = (run(name), time.monotonic() - began)
    for name, (problems, seconds) in results.items():
        print(f"{name}: {'; '.join(problems) or 'as planted'} ({seconds:.0f} s)", file=sys.stderr)
    return 1 if any(problems for problems, _ in results.values()) else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
