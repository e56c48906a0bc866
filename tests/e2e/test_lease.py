"""A rented server's life: how it is made, what it may cost, and that it always goes."""

import os
import re
import signal
import subprocess
import time

import pytest

from fakes.hetzner_rules import error
from fakes.sshd import send
from fakes.web import ALWAYS, BAD_GATEWAY, wait_until

HOUR = 3600


@pytest.fixture(autouse=True)
def prepared(scene):
    scene.prepare()


def expiries(hetzner):
    items = [*hetzner.servers.values(), *hetzner.firewalls.values(), *hetzner.ssh_keys.values()]
    return {int(item["labels"]["jmhwhy-expires"]) for item in items if item["labels"].get("jmhwhy-run") == "ours"}


def locations_tried(hetzner):
    return [request.json["location"] for request in hetzner.requests("POST /servers")]


def hang_in_third_fork(scene, *args):
    scene.java.on("hang", skip=2)
    process = scene.start(*args)
    scene.await_fork(3)
    return process


def test_a_create_is_journalled_and_watched_before_it_is_sent(scene, hetzner, web_log):
    seen = []

    def look():
        last = (scene.out / "journal.jsonl").read_text().splitlines()[-1]
        seen.append((re.search(r'"lease_create".*"kind": ?"(\w+)"', last)[1], len(hetzner.watchdogs())))

    for kind in ("ssh_keys", "firewalls", "servers"):
        hetzner.before(f"POST /{kind}", look)
    started = time.time()
    scene.run("--max-time=2h")
    assert seen == [("ssh_key", 1), ("firewall", 1), ("server", 1)]
    key, firewall, server = (request.json for request in hetzner.requests() if request.method == "POST")
    assert key["labels"] == firewall["labels"] == server["labels"]
    assert started - 2 <= int(server["labels"]["jmhwhy-expires"]) - 2.25 * HOUR <= time.time()
    assert [(rule["direction"], rule["port"]) for rule in firewall["rules"]] == [("in", str(hetzner.ssh_port))]
    assert len(server["firewalls"]) == len(server["ssh_keys"]) == 1
    routes = [request.route for request in web_log]
    assert routes.index("POST /issues/{n}/comments") < routes.index("DELETE /servers/{id}")
    assert scene.report["run"]["cost"] == {"amount": pytest.approx(0.25), "currency": "EUR"}
    scene.assert_nothing_left()


def test_each_run_reaps_first(scene, hetzner):
    expired = {"jmhwhy-run": "old", "jmhwhy-lease": "jmhwhy-old", "jmhwhy-expires": "1000"}
    hetzner.plant("servers", "jmhwhy-old", expired)
    hetzner.server_limit = len(hetzner.servers)
    scene.run()
    assert "run old left past its expiry" in scene.output
    scene.assert_nothing_left()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP], ids=lambda number: number.name)
def test_after_a_signal_the_delete_waits_for_nothing(scene, hetzner, github, number):
    process = hang_in_third_fork(scene)
    hetzner.hosts[0].freeze_connections()
    github.before("*", lambda: wait_until(lambda: hetzner.requests("DELETE /servers/{id}")))
    os.killpg(process.pid, number)  # as a terminal does
    scene.finish(130)
    assert not hetzner.leftovers()
    assert scene.report["status"] == "interrupted" and len(scene.forks()) == 2
    scene.assert_nothing_left()


def test_the_watchdog_outlives_the_process_group_and_an_outage(scene, hetzner, tmp_path):
    process = hang_in_third_fork(scene)
    hetzner.refuse("*", times=20)
    send(hetzner.watchdogs(), signal.SIGTERM)
    os.killpg(process.pid, signal.SIGKILL)
    scene.assert_nothing_left()
    assert (tmp_path / "state/jmhwhy/watchdog.log").read_text().endswith("nothing is left\n")


def test_the_run_does_without_a_watchdog_that_died(scene, hetzner):
    process = hang_in_third_fork(scene)
    send(hetzner.watchdogs(), signal.SIGKILL)
    process.terminate()
    scene.finish(130)
    scene.assert_nothing_left()


@pytest.mark.parametrize("remedy", ["reap", "resume"])
def test_what_both_leave_can_be_found(jmhwhy, scene, hetzner, remedy):
    process = hang_in_third_fork(scene)
    send(hetzner.watchdogs(), signal.SIGKILL)
    process.kill()
    process.wait()
    assert len(hetzner.leftovers()) == 3
    if remedy == "reap":
        jmhwhy("reap", "--run", "ours")
    else:
        scene.java.clear()
        scene.run(resume=True)
        assert scene.report["run"]["cost"]["amount"] == pytest.approx(0.5)
    scene.assert_nothing_left()


@pytest.mark.parametrize("kind", ["ssh_keys", "firewalls", "servers"])
def test_a_create_that_lands_after_the_runs_death_leaves_nothing(scene, hetzner, kind):
    def die_and_wait_for_one_sweep():
        sweeps = len(hetzner.requests("GET /firewalls"))
        scene.process.kill()
        wait_until(lambda: len(hetzner.requests("GET /firewalls")) > sweeps)

    hetzner.before(f"POST /{kind}", die_and_wait_for_one_sweep)
    scene.run(code=-signal.SIGKILL)
    wait_until(lambda: hetzner.requests(f"POST /{kind}")[0].status)
    scene.assert_nothing_left()


def test_a_gateway_error_after_the_create_gives_no_second_server(scene, hetzner):
    hetzner.lose_reply("POST /servers", BAD_GATEWAY)
    scene.run()
    assert len(hetzner.requests("POST /servers")) == 1
    scene.assert_nothing_left()


def test_a_server_that_is_still_locked_is_deleted_when_it_can_be(scene, hetzner):
    hetzner.action_seconds = 0.4
    scene.break_call("hetzner", "GET /actions/{id}", "SIGINT")
    scene.run(code=130)
    assert not hetzner.leftovers()


def test_exit_4_prints_the_command_that_deletes(jmhwhy, scene, hetzner):
    hetzner.refuse("DELETE /servers/{id}", error(503, "unavailable"), times=ALWAYS)
    scene.run(code=4)
    assert "[still_billed]" in scene.output and scene.github.posted() and hetzner.watchdogs()
    send(hetzner.watchdogs(), signal.SIGKILL)
    hetzner.heal()
    jmhwhy(*re.search(r"jmhwhy (reap .*ours)", scene.output)[1].split())
    scene.assert_nothing_left()


def test_exit_4_outranks_another_failure_and_the_watchdog_goes_on(scene, hetzner):
    scene.java.on("throw")
    hetzner.refuse("DELETE /servers/{id}", error(403, "forbidden"), times=ALWAYS)
    scene.run(code=4)
    assert "benchmark_failed" in scene.output
    hetzner.heal()
    scene.assert_nothing_left()


def test_locations_are_tried_in_turn(scene, hetzner):
    hetzner.sold_out.add("fsn1")
    hetzner.failing.add("nbg1")
    scene.run()
    assert locations_tried(hetzner) == ["fsn1", "nbg1", "hel1"]
    assert scene.report["host"]["description"].endswith("in hel1")
    assert scene.report["run"]["cost"]["amount"] == pytest.approx(0.25 + 0.3)  # the one that failed to start, too
    scene.assert_nothing_left()


def test_no_capacity_names_each_locations_reason(scene, hetzner):
    hetzner.sold_out |= {"fsn1", "nbg1"}
    scene.run("--max-cost=0.25", code=3)
    assert re.search(r"fsn1: .*resource_unavailable.*nbg1: .*hel1: over the cost limit", scene.output, re.DOTALL)
    assert scene.report["status"] == "no_capacity" and locations_tried(hetzner) == ["fsn1", "nbg1"]
    scene.assert_nothing_left()


def test_a_quota_is_not_retried(scene, hetzner):
    hetzner.server_limit = 0
    scene.run(code=3)
    assert "dedicated_core_limit" in scene.output and "[quota_exceeded]" in scene.output
    assert locations_tried(hetzner) == ["fsn1"]
    scene.assert_nothing_left()


@pytest.mark.parametrize(
    ("settings", "args", "code", "complaint"),
    [
        ("{}", ["--max-cost=0.2"], 3, "does not pay for one hour"),
        ("hetzner: {type: ccx99}", [], 2, "no server type `ccx99`"),
        ("hetzner: {type: cx23, locations: [hel1]}", [], 2, "it is sold in nbg1"),
        ("data: [{from: 's3://sets/missing'}]", [], 2, "NoSuchKey"),
    ],
)
def test_what_can_fail_for_free_does(scene, hetzner, tmp_path, settings, args, code, complaint):
    (tmp_path / "settings.yml").write_text(f"build: 'true'\n{settings.strip('{}') and settings}\n")
    scene.run("--config", tmp_path / "settings.yml", *args, code=code)
    assert complaint in scene.output
    assert {request.method for request in hetzner.requests()} <= {"GET"}


def test_a_read_only_token_is_named(scene, hetzner):
    hetzner.read_only = True
    scene.run(code=2)
    assert "[cloud_auth]" in scene.output
    scene.assert_nothing_left()


@pytest.mark.parametrize(("limit", "status"), [("--max-cost=0.49", "cost_limit"), ("--max-time=5s", "time_limit")])
def test_a_limit_ends_the_run_in_good_order(scene, hetzner, limit, status):
    hetzner.age = HOUR - 300 - 5  # five seconds before it is too late to wind up within the hour
    scene.java.on("hang")
    scene.run(limit, code=3)
    assert scene.report["status"] == status and scene.github.posted()
    assert scene.report["run"]["cost"]["amount"] <= 0.49
    scene.assert_nothing_left()


def test_a_wrong_host_key_is_never_logged_in_to(jmhwhy, scene, hetzner):
    jmhwhy.env["JMHWHY_POLL_INTERVAL"] = "0.005"
    hetzner.ignores_user_data = True
    scene.run(code=3)
    log = hetzner.hosts[0].log()
    assert "[host_key]" in scene.output and "Connection from" in log and scene.hetzner.hosts[0].user not in log
    scene.assert_nothing_left()


def test_a_kept_server_can_be_logged_in_to_and_reaped(jmhwhy, scene, hetzner, tmp_path):
    scene.run("--keep")
    assert len(hetzner.leftovers()) == 3 and hetzner.watchdogs()
    [key] = tmp_path.glob("state/jmhwhy/keys/*/id_ed25519")
    assert key.stat().st_mode & 0o777 == 0o600
    login = re.search(r"log in: +ssh (.*)", scene.output)[1]
    command = f"ssh -Fnone -oBatchMode=yes -oStrictHostKeyChecking=yes {login} printenv HOME"
    assert subprocess.check_output(command, shell=True, env=jmhwhy.env, text=True).strip() == str(hetzner.hosts[0].home)
    jmhwhy("reap")
    assert len(hetzner.leftovers()) == 3
    jmhwhy(*re.search(r"delete it: +jmhwhy (.*)", scene.output)[1].split())
    scene.assert_nothing_left()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL], ids=lambda number: number.name)
def test_resume_takes_over_a_kept_server(scene, hetzner, number):
    hang_in_third_fork(scene, "--keep", "--max-time=1h").send_signal(number)
    scene.finish(130, -signal.SIGKILL)
    before, [first_expiry] = {fork: (fork / "fork.json").read_text() for fork in scene.forks()}, expiries(hetzner)
    scene.java.clear()
    moved = []
    scene.github.before("POST /issues/{n}/comments", lambda: moved.extend(expiries(hetzner)))
    scene.github.before("PATCH /issues/comments/{id}", lambda: moved.extend(expiries(hetzner)))
    scene.run("--max-time=3h", resume=True)
    assert len(hetzner.created) == 1 and len(moved) == 1 and moved[0] >= first_expiry + 2 * HOUR
    assert len(before) == 2 and before == {fork: (fork / "fork.json").read_text() for fork in before}
    assert scene.report["status"] == "complete" and scene.report["run"]["cost"]["amount"] == pytest.approx(0.25)
    scene.assert_nothing_left()


def test_resume_on_a_new_server_never_mixes_hosts(jmhwhy, scene, hetzner):
    hang_in_third_fork(scene, "--keep").terminate()
    scene.finish(130)
    jmhwhy("reap", "--run", "ours")
    scene.java.clear()
    scene.run(resume=True)
    [benchmark] = scene.report["benchmarks"]
    assert "is gone, so a new one is rented" in scene.output and len(hetzner.created) == 2
    assert len({fork["record"]["host"] for fork in benchmark["forks"]}) == 1
    assert len(benchmark["forks"]) == len(scene.java.forks()) - 3
    scene.assert_nothing_left()


def test_resume_counts_what_was_spent(scene, hetzner):
    hang_in_third_fork(scene, "--max-cost=0.4").terminate()
    scene.finish(130)
    scene.run(resume=True, code=3)
    assert "of which 0.25 is spent" in scene.output and len(hetzner.created) == 1


def test_the_watchdog_deletes_a_kept_server_at_its_expiry(scene, hetzner):
    hetzner.age = HOUR - 60 - 6  # the cost limit brings the expiry forward to six seconds from now
    scene.start("--keep", "--max-cost=0.25")
    scene.finish(3)
    scene.assert_nothing_left()
    [delete] = hetzner.requests("DELETE /servers/{id}")
    assert delete.time - hetzner.requests("POST /servers")[0].time >= 4
