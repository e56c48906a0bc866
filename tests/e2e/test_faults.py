"""Each web request and each step on the host fails in turn, and in each way. Nothing may be left, and nothing lost."""

import json
import os
import random
import re
import signal
import statistics
import time

import pytest

from conftest import ROOT
from fakes.web import wait_until

# Each request of a run, in order: its service and route, and the status with which the run ends if it is refused for
# good. Of polls, only the first counts. A signal stops the run only before the report is made.
BEFORE_THE_REPORT = [
    ("github", "GET /pulls", "service_refused"),
    ("github", "GET /issues/{n}/comments", "service_refused"),
    ("github", "GET /pulls/{n}/reviews", "service_refused"),
    ("s3", "GET /{bucket}/{key*}", "data_unavailable"),
    ("github", "GET /user", "service_refused"),
    ("hetzner", "GET /server_types", "service_refused"),
    ("hetzner", "GET /pricing", "service_refused"),
    ("hetzner", "GET /servers", "complete"),  # the run can do without reaping
    ("hetzner", "GET /ssh_keys", "complete"),
    ("hetzner", "GET /firewalls", "complete"),
    ("hetzner", "POST /ssh_keys", "service_refused"),
    ("hetzner", "POST /firewalls", "service_refused"),
    ("hetzner", "POST /servers", "service_refused"),
    ("hetzner", "GET /actions/{id}", "service_refused"),
    ("hetzner", "GET /servers/{id}", "service_refused"),
]
AFTER_THE_REPORT = [
    ("github", "GET /pulls/{n}", "complete"),  # only to see whether it has moved on
    ("github", "GET /issues/{n}/comments", "post_failed"),
    ("github", "POST /issues/{n}/comments", "post_failed"),
    ("hetzner", "GET /servers", "still_billed"),
    ("hetzner", "DELETE /servers/{id}", "still_billed"),
    ("hetzner", "GET /servers/{id}", "still_billed"),
    ("hetzner", "GET /ssh_keys", "still_billed"),
    ("hetzner", "DELETE /ssh_keys/{id}", "still_billed"),
    ("hetzner", "GET /servers", "still_billed"),
    ("hetzner", "GET /firewalls", "still_billed"),
    ("hetzner", "DELETE /firewalls/{id}", "still_billed"),
]
CALLS = BEFORE_THE_REPORT + AFTER_THE_REPORT
ROUTES = [(service, route) for service, route, _ in CALLS]
POLLED = ("GET /actions/{id}", "GET /servers/{id}")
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

EXITS = {"complete": 0, "data_unavailable": 2, "service_refused": 3, "post_failed": 3, "still_billed": 4}
EXITS |= {"interrupted": 130, "killed": -signal.SIGKILL}


@pytest.fixture(autouse=True)
def impatient(jmhwhy):
    jmhwhy.binary = os.environ.get("JMHWHY_BINARY", ROOT / "build" / "jmhwhy")  # hundreds of runs: no sanitizers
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
    ours = [request for request in web_log if request.headers["User-Agent"].startswith("jmhwhy/")]  # not the host's
    sent = [(request.service, request.route) for request in ours]
    assert [call for i, call in enumerate(sent) if call[1] not in POLLED or call != sent[i - 1]] == ROUTES


@pytest.mark.parametrize("fault", CALL_FAULTS)
@pytest.mark.parametrize("number", range(len(CALLS)), ids=lambda number: f"{number}-{CALLS[number][1]}")
def test_a_call_fails(scene, number, fault):
    service, route, if_refused = CALLS[number]
    if_signalled = "interrupted" if number < len(BEFORE_THE_REPORT) else "complete"
    status = {"refusal": if_refused, "SIGTERM": if_signalled, "SIGKILL": "killed"}.get(fault, "complete")
    scene.prepare()
    rule = scene.break_call(service, route, fault, skip=ROUTES[:number].count((service, route)))
    scene.start()
    code = scene.finish(EXITS[status])
    assert code <= 0 or f"[{status}]\nhint: " in scene.output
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
        service, route = dice.choice(ROUTES)
        fault = dice.choice(["error", "error", "lost", "lost", "stall", "late", "refusal"])
        if (kind := dice.random()) < 0.55 and (fault, service) != ("late", "github"):
            times = dice.choice([1, 1, 2, 3, 8]) if fault in ("error", "lost", "refusal") else 1
            scene.break_call(service, route, fault, skip=dice.randrange(ROUTES.count((service, route))), times=times)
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
