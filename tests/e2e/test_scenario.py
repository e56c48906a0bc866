"""Services under load. A real JVM under real wrk where that is the point, and shell commands where it is not."""

import gzip
import json
import os
import re
import signal
import socket
import stat
import subprocess
from pathlib import Path

import jsonschema
import pytest

from conftest import ROOT
from scenarios import repository
from services.running import artifact, wait_until

SCHEMA = json.loads((ROOT / "docs/report.schema.json").read_text())
OUTPUTS = ROOT / "tests/inputs/loads"
RUN = ["run", "--scenario", "orders", "--base", "main", "--no-post", "--out", "../run"]
COUNTS = """echo '{"operations": 100, "errors": 0, "seconds": 1}'"""


@pytest.fixture
def project(jmhwhy, tmp_path, profiler_jars):
    def create(config, plants=()):
        jmhwhy.cwd = repository.create(tmp_path / "shop", plants, config)
        return jmhwhy.cwd

    return create


def shell_scenario(service=None, **scenario):
    """It builds no jar, so triage is all that runs."""
    orders = {"services": {"shop": service or {"start": "sleep 600"}}, "load": COUNTS, "warmup": 0, "measure": "1s"}
    return {"build": "true", "triage": {"rule": "single-fork"}, "scenarios": {"orders": orders | scenario}}


def measured(jmhwhy, *more, code=0):
    report = jmhwhy.json(*RUN, *more, code=code)
    jsonschema.validate(report, SCHEMA)
    return report, report["benchmarks"][0]


def processes_of(tmp_path):
    """Those that run in one of this test's work trees."""
    found = []
    for folder in Path("/proc").glob("[0-9]*"):
        try:
            if os.readlink(folder / "cwd").startswith(str(tmp_path / "cache")):
                found.append((folder / "cmdline").read_text())
        except OSError:
            pass
    return found


@pytest.mark.jmh
def test_a_new_wait_is_proved_by_its_hunk_and_the_heap_compared(jmhwhy, project, tmp_path):
    config = repository.quick_config(heap_dumps=["end"])
    config["triage"]["max_pairs"] = 10
    repo = project(config, ["blocking", "memory"])
    _, orders = measured(jmhwhy)
    [cause] = orders["causes"]
    assert (cause["category"], cause["method"]) == ("blocking", "shop.Stock.reserve")
    assert (
        cause["proof"]["outcome"] == "confirmed" and "sleep(400)" in cause["patch"] and "history" not in cause["patch"]
    )
    repository.git(repo, "apply", tmp_path / "run/undo.patch")

    waiting, memory = orders["scenario"]["waiting"], orders["scenario"]["memory"]
    blocked = [frame["name"] for frame in waiting["frames"]]
    assert blocked[0] == "shop.Stock.reserve"
    assert (
        "shop.PlainShop.main" in [frame["name"] for frame in waiting["idle"]] and "shop.PlainShop.main" not in blocked
    )
    assert memory["classes"][0]["name"] == "long[]" and memory["sites"][0]["name"] == "shop.Orders.place"
    assert len(memory["heap_dumps"]) == 2
    dump = tmp_path / "run" / memory["heap_dumps"][0]
    assert gzip.decompress(dump.read_bytes()).startswith(b"JAVA PROFILE")
    assert dump.parent.name.startswith(".") and stat.S_IMODE(dump.parent.stat().st_mode) == 0o700
    assert "include-hidden-files" not in (ROOT / "action.yml").read_text()
    assert "Blocked in" in (tmp_path / "run/report.md").read_text() and not processes_of(tmp_path)


@pytest.mark.jmh
def test_a_head_that_fails_quickly_is_no_improvement(jmhwhy, project):
    project(repository.quick_config(), ["errors"])
    report, orders = measured(jmhwhy, code=3)
    assert (report["status"], orders["verdict"]) == ("scenario_failed", "not_measured")
    assert re.search(r"on head: [\d,]+ of [\d,]+ requests failed.*Non-2xx", report["error"]["message"], re.S)


DOCKER = """#!/bin/sh
# Stands for an engine: `up` has the test start the container, which is so no descendant of the scenario.
echo "$*" >>"$ENGINE/calls"
case "$*" in
*' up'*) echo "$PWD $JMHWHY_PORT" >"$ENGINE/new" && mv "$ENGINE/new" "$ENGINE/wanted" && exec sleep 600 ;;
ps*) echo container ;;
inspect*) cat "$ENGINE/pid" "$ENGINE/older" ;;
*' down'*) kill -KILL $(pgrep -P "$(cat "$ENGINE/pid")") ;;
esac
"""


@pytest.mark.jmh
def test_the_jvm_of_a_compose_project_is_found_in_its_namespaces(jmhwhy, project, tmp_path, shop):
    unshare = ["unshare", "--pid", "--fork", "--mount-proc", "sh", "-c"]
    if subprocess.run([*unshare, "true"], capture_output=True).returncode:
        pytest.skip("only root can make namespaces")
    engine, bystander = tmp_path / "engine", shop()
    engine.mkdir()
    (engine / "docker").write_text(DOCKER)
    (engine / "docker").chmod(0o755)
    (engine / "older").write_text(f"{bystander.pid}\n")
    jmhwhy.env |= {"ENGINE": str(engine), "PATH": f"{engine}:{jmhwhy.env['PATH']}"}
    config = repository.quick_config() | {"triage": {"rule": "single-fork"}}
    config["scenarios"]["orders"]["services"]["shop"]["start"] = "docker compose -f shop.yml up"
    project(config, ["memory"])
    containers = []
    with jmhwhy.start(*RUN, "--json") as process:
        while wait_until(lambda: process.poll() is not None or (engine / "wanted").exists()) and process.poll() is None:
            tree, port = (engine / "wanted").read_text().split()
            (engine / "wanted").unlink()
            inside = f"mount -t tmpfs none /tmp && cp -r target /tmp && cd /tmp && exec {repository.PLAIN_JAVA} {port}"
            containers.append(subprocess.Popen([*unshare, inside], cwd=tree))
            (engine / "pid").write_text(f"{containers[-1].pid}\n")
        orders = json.load(process.stdout)["benchmarks"][0]
    assert all(container.wait(10) for container in containers)
    assert "shop.Stock.lookUp" in [frame["name"] for frame in orders["scenario"]["waiting"]["frames"]]
    [concern] = [each for each in orders["concerns"] if each["category"] == "retained_memory"]
    assert concern["method"] == "shop.Orders.place" and "long[]" in concern["evidence"][0]
    downs = re.findall(r"^compose -p (jmhwhy-\w+) down", (engine / "calls").read_text(), re.M)
    assert len(set(downs)) == len(containers) > 2
    assert "compose -f shop.yml up --build" in (engine / "calls").read_text()
    assert "Attach Listener" not in bystander.threads()


FAILURES = {
    "dies at once": (
        {"start": "echo no licence; exit 7", "ready": "false"},
        {},
        "`shop` ended with status 7.*no licence",
    ),
    "never ready": (
        {"start": "echo booting; sleep 600", "ready": "false"},
        {"ready_timeout": "1s"},
        "`shop` was not ready within 1 s.*booting",
    ),
    "dies under load": (
        {"start": "until [ -e begun ]; do sleep 0.1; done; echo crashed; exit 9"},
        {"load": "touch begun; sleep 600"},
        "`shop` ended with status 9 during the load's measure phase.*crashed",
    ),
    "load fails": (None, {"load": "echo refused >&2; exit 4", "warmup": "1s"}, "status 4 in its warmup phase.*refused"),
    "load is mute": (None, {"load": "echo done"}, "no summary of wrk or k6.*done"),
    "bad counts": (None, {"load": "echo \"{'operations': 5}\""}, "not JSON with plain numbers"),
    "no percentile": (None, {"score": "p99"}, "gave no p99"),
    "errors": (None, {"load": COUNTS.replace('s": 0', 's": 1'), "max_errors": "0%"}, "1 of 100 requests failed"),
}


@pytest.mark.parametrize("name", FAILURES)
def test_a_failure_is_named_with_the_end_of_its_log(jmhwhy, project, tmp_path, name):
    service, scenario, message = FAILURES[name]
    project(shell_scenario(service, **scenario))
    report, _ = measured(jmhwhy, code=3)
    assert report["status"] == "scenario_failed" and re.search(message, report["error"]["message"], re.S)
    assert list(tmp_path.glob("run/benchmarks/*/base/*.failed/fork.log")) and not processes_of(tmp_path)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_nothing_is_left_after_a_signal_and_the_run_resumes(jmhwhy, project, tmp_path, number):
    """The service is a daemon with no variables, a session of its own, and no ear for SIGTERM."""
    listen = f"import socket, time; s = socket.create_server(('127.0.0.1', $JMHWHY_PORT)); open('{tmp_path}/port', 'w').write('$JMHWHY_PORT'); time.sleep(600)"  # noqa: E501
    service = {
        "start": f'trap "" TERM; [ -e {tmp_path}/again ] || setsid -f env -i /usr/bin/python3 -c "{listen}"',
        "ready": f"test -s {tmp_path}/port",
        "stop": f"echo --password=hunter2hunter2; touch {tmp_path}/stopped",
    }
    project(
        shell_scenario(service, load=f"[ -e {tmp_path}/again ] || {{ touch {tmp_path}/loading; sleep 600; }}; {COUNTS}")
    )
    with jmhwhy.start(*RUN) as process:
        wait_until((tmp_path / "loading").exists)
        process.send_signal(number)
    wait_until(lambda: not processes_of(tmp_path), 20)
    assert (tmp_path / "stopped").exists()
    socket.create_server(("127.0.0.1", int((tmp_path / "port").read_text()))).close()
    (tmp_path / "again").touch()
    assert jmhwhy.json("run", "--resume", tmp_path / "run")["benchmarks"][0]["score"]["head"] == pytest.approx(100)
    assert "hunter2" not in (tmp_path / "run/settings.json").read_text()


# The file's requests a second that did not fail, its failed share, and one percentile in nanoseconds.
SUMMARIES = {
    "wrk.txt": (2778.42 * (1 - 282 / 2814), 282 / 2814, 99, 20.89e6),
    "k6.txt": (501.787 * (1 - 51 / 511), 51 / 511, 99.9, 40.56e6),
}


@pytest.mark.parametrize("name", SUMMARIES)
def test_the_summaries_of_load_tools_are_read(jmhwhy, project, name):
    throughput, failed, percentile, latency = SUMMARIES[name]
    project(shell_scenario(load=f"cat {OUTPUTS / name}", score=f"p{percentile}", max_errors="60%"))
    _, orders = measured(jmhwhy)
    assert orders["score"]["head"] == pytest.approx(latency)
    assert orders["scenario"]["throughput"]["head"] == pytest.approx(throughput, 1e-3)
    assert orders["scenario"]["failed"]["head"] == pytest.approx(failed, 1e-3)


def test_a_k6_test_without_http_counts_iterations_and_only_its_totals(jmhwhy, project, tmp_path):
    lines = [line for line in (OUTPUTS / "k6.txt").read_text().splitlines(True) if "checks" not in line]
    totals = "".join(lines).replace("http_reqs......................: 511   501.786591/s", "http_reqs...: 1 0.98/s")
    (tmp_path / "k6.txt").write_text(f"{totals}\n  █ SCENARIO: small\n\n    iterations...: 5 4.9/s\n")
    project(shell_scenario(load=f"cat {tmp_path}/k6.txt"))
    _, orders = measured(jmhwhy)
    assert orders["score"]["head"] == pytest.approx(501.787, 1e-3)
    assert "does not say how many requests failed" in " ".join(orders["notes"])


def test_percentiles_agree_with_hdrhistograms_own_tool(jmhwhy, project, tmp_path):
    jar = artifact("HdrHistogram", "org.hdrhistogram", "2.2.2")
    (Path(jmhwhy.env["XDG_CACHE_HOME"]) / "jmhwhy/host/artifacts" / jar.name).write_bytes(jar.read_bytes())
    log = OUTPUTS / "latency.hlog"
    project(shell_scenario(load=f"cp {log} $JMHWHY_LATENCY", score="p99.9", latency_unit="us", memory=False))
    _, orders = measured(jmhwhy)
    processor = ["java", "-cp", jar, "org.HdrHistogram.HistogramLogProcessor", "-outputValueUnitRatio", "1", "-csv"]
    subprocess.run([*processor, "-i", log, "-o", tmp_path / "theirs"], check=True)
    header, *_, last = (line.split(",") for line in (tmp_path / "theirs").read_text().splitlines() if line[0] != "#")
    theirs = {name.strip('"'): float(value) for name, value in zip(header, last, strict=True)}
    ours = dict(orders["scenario"]["latency"]["head"])
    for percentile in (50, 90, 99, 99.9, 99.99):
        assert ours[percentile] == 1000 * theirs[f"Total_{percentile}%"]
    assert orders["scenario"]["samples"]["head"][0]["timeline"] == [[1, 20000], [2, 30000], [3, 10000]]
    assert "does not say how many requests failed" in " ".join(orders["notes"])


def test_a_base_from_before_the_scenario_gets_heads_load_and_a_tree_as_it_was_built(jmhwhy, project, tmp_path):
    service = {"start": "mkdir data && exec sleep 600", "ready": "test -d data"}
    repo = project(shell_scenario(service, load="sh load/new.sh") | {"triage": {"max_pairs": 3}})
    repository.git(repo, "tag", "v1", "main")
    (repo / "load").mkdir()
    (repo / "load/new.sh").write_text(COUNTS)
    repository.git(repo, "add", "load")
    repository.git(repo, "commit", "-m", "Add the load")
    report = jmhwhy.json("run", "--scenario", "Orders", "--base", "v1", "--no-post")
    [orders] = report["benchmarks"]
    assert (orders["verdict"], orders["pairs"]) == ("no_regression", 3)
    assert "Base ran with head's `load/new.sh`." in orders["notes"]


def test_a_go_service_is_profiled_through_its_endpoint(jmhwhy, project, tmp_path, go_program):
    service = {"start": f"{go_program} -steps 4000000 >address", "ready": "test -s address", "pprof": "$(cat<address)"}
    load = (
        """sleep 1; echo "{\\"operations\\": $([ $JMHWHY_SIDE = base ] && echo 100 || echo 10), \\"seconds\\": 1}" """
    )
    project(shell_scenario(service, load=load, memory=False) | {"triage": {"max_pairs": 3}, "profile": {"forks": 1}})
    _, orders = measured(jmhwhy, "--no-prove")
    assert any(method["name"].startswith("example.com/acme/buf.") for method in orders["methods"])
    [profile] = tmp_path.glob("run/benchmarks/*/head/cpu-01/service/shop-cpu.pprof")
    assert "example.com/acme/buf." in jmhwhy("show", profile, "--json").stdout


def test_plan_and_doctor_know_scenarios_and_need_no_jmh(jmhwhy, project):
    config = repository.usual_config()
    config["scenarios"]["orders"]["services"]["shop"]["ready"] = "no-such-probe localhost"
    project(config)
    [orders] = jmhwhy.json("plan", "--scenario", "orders", "--base", "main", "--no-post")["benchmarks"]
    assert (orders["name"], orders["mode"], orders["fork_seconds"]) == ("orders", "scenario", 5)
    checks = {check["name"]: check for check in jmhwhy.json("doctor", code=None)["checks"]}
    assert checks["build"]["state"] == "ok" and "mvn" in checks["build"]["detail"]
    assert checks["scenario orders"]["detail"].endswith("does not have `no-such-probe`")
    assert "the scenarios are orders" in jmhwhy("plan", "--scenario", "order", "--base", "main", code=2).stderr
