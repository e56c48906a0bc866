"""Each web request and each step on the host fails in turn, and in each way. Nothing may be left, and nothing lost."""

import json
import random
import re
import signal
import statistics
import time
from collections import Counter
from pathlib import Path

import pytest

from fakes.web import wait_until

# Service, route, and how many such requests a run sends. Of polls, only the first counts.
CALLS = [
    ("github", "GET /pulls", 1),
    ("github", "GET /issues/{n}/comments", 2),
    ("github", "GET /pulls/{n}/reviews", 1),
    ("github", "GET /user", 1),
    ("github", "POST /issues/{n}/comments", 1),
    ("s3", "GET /{bucket}/{key*}", 1),
    ("hetzner", "GET /server_types", 1),
    ("hetzner", "GET /pricing", 1),
    ("hetzner", "GET /servers", 3),
    ("hetzner", "GET /ssh_keys", 2),
    ("hetzner", "GET /firewalls", 2),
    ("hetzner", "POST /ssh_keys", 1),
    ("hetzner", "POST /firewalls", 1),
    ("hetzner", "POST /servers", 1),
    ("hetzner", "GET /actions/{id}", 1),
    ("hetzner", "GET /servers/{id}", 2),
    ("hetzner", "DELETE /servers/{id}", 1),
    ("hetzner", "DELETE /ssh_keys/{id}", 1),
    ("hetzner", "DELETE /firewalls/{id}", 1),
]
CALL_FAULTS = ["error", "refusal", "lost", "stall", "SIGTERM", "SIGKILL"]

# Words of a command on the host, and how many such commands go by first.
STEPS = {
    "open": ("open_run", 0),
    "turn": ("take_turn", 0),
    "set-up": ("set_up_server", 0),
    "inspect": ("host.sh inspect", 0),
    "sync": ("host.sh receive", 0),
    "build": ("start_job build", 0),
    "built": ("await_job build", 0),
    "classes": ("classes.sh ranges", 0),
    "data": ("download_data", 0),
    "placed": ("await_job place", 0),
    "triage": ("run_fork", 3),
    "profile": ("async:", 1),
}
STEP_FAULTS = ["error", "drop", "lost", "stall", "SIGTERM", "SIGKILL"]

# A signal may come too late to matter, and a final error may hit something that the run can do without.
EXITS = {"refusal": {0, 2, 3, 4}, "SIGTERM": {0, 130}, "SIGKILL": {-signal.SIGKILL}}


@pytest.fixture(autouse=True)
def impatient(jmhwhy):
    jmhwhy.binary = Path(__file__).resolve().parents[2] / "build" / "jmhwhy"  # hundreds of runs: no sanitizers
    jmhwhy.env |= {"JMHWHY_HTTP_TIMEOUT": "2", "JMHWHY_SSH_PATIENCE": "2"}


def assert_promises_kept(scene, code, forks_cut_short):
    scene.assert_nothing_left()
    assert len(scene.hetzner.created) <= 1 and len(scene.github.posted()) <= 1
    for fork in scene.forks():
        assert json.loads((fork / "result.json").read_text()) and (fork / "fork.log.zst").exists()
    assert 0 <= len(scene.java.forks()) - len(scene.forks()) <= forks_cut_short, scene.output
    if code >= 0 and scene.out.exists():
        assert code == 0 or re.search(r"^error: .*\[(?!failed)\w+\]\nhint: ", scene.output, re.M | re.S), scene.output
        assert len(scene.forks()) == sum(len(each.get("forks", [])) for each in scene.report["benchmarks"])
    if code == 0:
        assert scene.report["status"] == "complete" and scene.github.posted()


def test_the_table_names_every_call(scene, web_log):
    scene.prepare()
    scene.run()
    sent = Counter((request.service, request.route) for request in web_log)
    assert sent.keys() == {(service, route) for service, route, _ in CALLS}
    for service, route, count in CALLS:
        assert sent[service, route] == count or route.startswith("GET") and "{" in route, route


@pytest.mark.parametrize("fault", CALL_FAULTS)
@pytest.mark.parametrize(
    ("service", "route", "skip"), [(service, route, skip) for service, route, count in CALLS for skip in range(count)]
)
def test_a_call_fails(scene, service, route, skip, fault):
    scene.prepare()
    rule = scene.break_call(service, route, fault, skip=skip)
    scene.start()
    code = scene.finish(*EXITS.get(fault, {0}))
    assert rule.fired
    if code in (0, 130):  # the run has confirmed the delete, and leaves nothing to its watchdog
        assert len(scene.hetzner.servers) == 2
    assert_promises_kept(scene, code, forks_cut_short=0)


@pytest.mark.parametrize("fault", STEP_FAULTS)
@pytest.mark.parametrize("step", STEPS)
def test_a_step_fails(scene, step, fault):
    scene.prepare()
    words, skip = STEPS[step]
    fired = scene.break_command(words, fault, skip)
    scene.start()
    code = scene.finish({"error": 3, "SIGTERM": 130, "SIGKILL": -signal.SIGKILL}.get(fault, 0))
    assert fired()
    assert len(scene.forks()) >= skip
    assert_promises_kept(scene, code, forks_cut_short=fault.startswith("SIG"))


def test_the_host_vanishes(scene, jmhwhy):
    jmhwhy.env["JMHWHY_SSH_PATIENCE"] = "0.3"
    scene.prepare()
    scene.java.on("hang", skip=2)
    scene.start()
    scene.await_fork(3)
    scene.hetzner.hosts[0].stop()
    assert_promises_kept(scene, scene.finish(3), forks_cut_short=1)
    assert scene.report["status"] == "host_unreachable"


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(500))
def test_soak(scene, seed):
    """One to five faults at once, and in half the runs a signal at any moment."""
    dice = random.Random(seed)
    scene.prepare(dice.choice(["steady", "steady", "parse"]))
    for _ in range(dice.randint(1, 5)):
        service, route, count = dice.choice(CALLS)
        fault = dice.choice(["error", "error", "lost", "lost", "stall", "late", "refusal"])
        if (kind := dice.random()) < 0.55 and (fault, service) != ("late", "github"):
            times = dice.choice([1, 1, 2, 3, 8]) if fault in ("error", "lost", "refusal") else 1
            scene.break_call(service, route, fault, skip=dice.randrange(count), times=times)
        elif kind < 0.85:
            scene.break_command(
                "host.sh", dice.choice(["error", "drop", "drop", "lost", "lost", "stall"]), dice.randrange(35)
            )
        elif kind < 0.95:
            dice.choice([scene.hetzner.sold_out, scene.hetzner.failing]).add(dice.choice(["fsn1", "fsn1", "nbg1"]))
        else:
            scene.hetzner.failing_deletes += 1
    process = scene.start("--no-prove")
    if dice.random() < 0.5:
        events, number = dice.randrange(60), dice.choice([signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
        wait_until(lambda: scene.events() > events or process.poll() is not None, 200)
        time.sleep(dice.random() / 50)
        process.send_signal(number)
    code = scene.finish(0, 2, 3, 4, 130, -signal.SIGKILL)
    scene.assert_nothing_left()
    assert (
        len([server for server in scene.hetzner.created if server["location"]["name"] not in scene.hetzner.failing])
        <= 1
    )
    assert len(scene.github.posted()) <= 1
    assert len(scene.java.forks()) - len(scene.forks()) <= (code != 0)
    print(f"exit {code}, {len(scene.hetzner.created)} servers")


@pytest.mark.slow
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGKILL], ids=lambda n: n.name)
def test_time_from_signal_to_delete(jmhwhy, scene, number):
    """Prints it, with the real pauses between polls."""
    scene.prepare()
    del jmhwhy.env["JMHWHY_POLL_INTERVAL"]
    scene.java.on("hang")
    times = []
    for i in range(5):
        scene.out = scene.folder / f"run-{i}"
        process = scene.start()
        scene.await_fork(i + 1)
        sent = time.monotonic()
        process.send_signal(number)
        scene.finish(130, -signal.SIGKILL)
        scene.assert_nothing_left()
        times.append(
            min(each.time for each in scene.hetzner.requests("DELETE /servers/{id}") if each.time > sent) - sent
        )
    print(f"\n{number.name}: median {statistics.median(times) * 1000:.0f} ms, most {max(times) * 1000:.0f} ms")
