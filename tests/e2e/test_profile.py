"""`jmhwhy profile` against real JVMs that the tests start."""

import gzip
import json
import os
import shutil
import signal
import subprocess
import sys
import tarfile
import time
import zipfile
from pathlib import Path

import pytest

from conftest import ROOT
from fakes.sshd import own_host
from services.fixtures import shop_command
from services.running import artifact, java_25, wait_until

BRIEF = ("--duration", "1s", "--events", "cpu")
NOBODY = ["setpriv", "--reuid", "65534", "--regid", "65534", "--clear-groups"]


def only_target(jmhwhy, *args, code=0):
    [target] = jmhwhy.json("profile", *args, code=code)["targets"]
    assert target["hint"]
    return target


def names(jmhwhy, *args):
    return [method["name"] for method in jmhwhy.json("show", *args, "--top", 0)["methods"] if method["self"]]


def traces_in(service):
    """What of ours is among the process's files, or held open by it."""
    proc = Path(f"/proc/{service.pid}")
    held = [os.path.realpath(fd) for fd in (proc / "fd").iterdir()]
    folders = {line.split()[5] for line in (proc / "maps").read_text().splitlines() if "libasyncProfiler" in line}
    assert len(folders) <= 1, "each copy of the profiler stays in memory for good"
    left = [proc / "root" / Path(path).parent.relative_to("/") for path in folders]
    left.append(proc / f"root/tmp/.attach_pid{service.pid}")
    return [path for path in held if "jmhwhy-" in path] + [path for path in left if path.exists()]


@pytest.mark.parametrize("release", [17, 25])
def test_diff_of_two_releases_puts_the_planted_method_first(jmhwhy, shop, shop_releases, release):
    if not (java := java_25() if release == 25 else "java"):
        pytest.skip("there is no JDK 25; `make compilers` installs one")
    for out, slow in (("old", False), ("new", True)):
        service = shop(java=java, slow=slow)
        target = only_target(jmhwhy, "--pid", service.pid, "--duration", "3s", "--events", "cpu", "--out", out)
        assert (target["status"], target["deadlocks"]) == ("complete", [])
        assert not service.is_profiled() and traces_in(service) == [] and service.stop() == ""
    [compared] = jmhwhy.json("diff", "old", "new", "--out", "page")["benchmarks"]
    assert (compared["methods"][0]["name"], compared["cost_unit"]) == ("shop.Shop.tax", "ns/s")
    table = jmhwhy("diff", "old", "new").stdout.partition("With callees")[2]
    assert table.splitlines()[1].split()[0] == "Shop.tax"
    assert "shop.Shop.tax" in (jmhwhy.cwd / "new/report.html").read_text()
    for out, classes in zip(("old", "new"), shop_releases, strict=True):
        subprocess.run(["zip", "-qr", jmhwhy.cwd / out / "shop.jar", "shop"], cwd=classes, check=True)
    cause = jmhwhy.json("diff", "old", "new")["benchmarks"][0]["causes"][0]
    assert cause["method"] == "shop.Shop.tax" and cause["category"] != "unexplained"


def test_every_event_and_a_deadlock(jmhwhy, shop):
    service = shop("deadlock", options=["-Dpassword=hunter2"])
    events = "cpu,wall,alloc,lock,live"
    done = jmhwhy("profile", "--pid", service.pid, "--duration", "2s", "--events", events, "--out", "all")
    assert '"audit" waits for a java.lang.Object that "refund" holds, at shop.Shop.lambda$deadlock' in done.stdout
    for event, unit, method in (
        ("cpu", "nanoseconds", "price"),
        ("wall", "nanoseconds", "reserve"),
        ("alloc", "bytes", "remember"),
        ("live", "bytes", "remember"),
        ("lock", "nanoseconds", "reserve"),
    ):
        shown = jmhwhy.json("show", "all", "--event", event, "--top", 0)
        assert shown["unit"] == unit and f"shop.Shop.{method}" in [each["name"] for each in shown["methods"]]
    [deadlock], [threads] = shown["windows"]["deadlocks"], shown["windows"]["threads"]
    waits = {thread["name"]: (thread["held_by"], thread["waits_for"]) for thread in deadlock["threads"]}
    assert waits["refund"] == ("audit", "java.util.concurrent.locks.ReentrantLock$NonfairSync") and len(waits) == 2
    assert threads["states"]["BLOCKED"] >= 1 and threads["count"] == sum(threads["states"].values())
    stored = [gzip.decompress(path.read_bytes()) for path in jmhwhy.cwd.glob("all/windows/*/*.gz")]
    assert len(stored) == 8 and not any(b"hunter2" in content for content in stored)
    assert "already holds a profile" in jmhwhy("profile", "--pid", service.pid, "--out", "all", code=2).stderr


def test_spans_become_labels(jmhwhy, shop):
    jmhwhy("profile", "--pid", shop("spans").pid, "--duration", "3s", "--events", "cpu", "--out", "spans")
    [recording] = jmhwhy.cwd.glob("spans/windows/*/recording.jfr.gz")
    for source in ("spans", recording):
        checkout = names(jmhwhy, source, "--label", "span=POST /checkout; id=7")
        assert checkout[0] == "shop.Shop.price" and "shop.Shop.search" not in checkout
    assert names(jmhwhy, "spans@span=browse")[0] == "shop.Shop.search"
    refusal = jmhwhy("show", "spans", "--label", "span=pay", code=2).stderr
    assert "no sample has the label `span=pay`" in refusal and "`span=browse`" in refusal


def test_a_process_that_is_no_jvm_survives(jmhwhy, start, profiler_jars):
    service = start(["sh", "-c", "echo ready; exec sleep 600"])
    assert only_target(jmhwhy, "--pid", service.pid, code=2)["status"] == "unsupported_jvm"
    assert service.process.poll() is None
    assert list(Path(jmhwhy.env["XDG_STATE_HOME"]).glob("jmhwhy/profiles/*")) == []


def test_a_process_that_only_loaded_the_jvms_library_is_not_signalled(jmhwhy, start, profiler_jars):
    library = Path(shutil.which("java")).resolve().parents[1] / "lib/server/libjvm.so"
    quits = "signal.signal(signal.SIGQUIT, lambda *_: sys.exit())"
    script = f"import ctypes, signal, sys, time; ctypes.CDLL('{library}'); {quits}; print('ready', flush=True)"
    service = start([sys.executable, "-c", f"{script}; time.sleep(600)"])
    assert "does not listen" in only_target(jmhwhy, "--pid", service.pid, code=3)["message"]
    assert service.process.poll() is None


@pytest.mark.parametrize(
    ("option", "reason"),
    [("-XX:+DisableAttachMechanism", "DisableAttachMechanism"), ("-XX:-EnableDynamicAgentLoading", "not enabled")],
)
def test_a_jvm_that_forbids_it_is_left_as_it_was(jmhwhy, shop, option, reason):
    service = shop(options=[option])
    target = only_target(jmhwhy, "--pid", service.pid, *BRIEF, code=3)
    assert target["status"] == "attach_failed" and reason in target["message"]
    assert service.process.poll() is None and service.stop() == ""


def test_another_profilers_session_is_left_alone(jmhwhy, shop, tmp_path):
    library = zipfile.ZipFile(artifact("async-profiler")).extract("linux-x64/libasyncProfiler.so", tmp_path)
    theirs = tmp_path / "theirs.txt"
    service = shop(options=[f"-agentpath:{library}=start,event=ctimer,collapsed,file={theirs}"])
    assert only_target(jmhwhy, "--pid", service.pid, *BRIEF, code=3)["status"] == "profiler_conflict"
    stop = ["jcmd", str(service.pid), "JVMTI.agent_load", library, f'"stop,collapsed,file={theirs}"']
    subprocess.run(stop, check=True, capture_output=True)
    assert "Shop.main" in theirs.read_text()  # from before we came
    assert only_target(jmhwhy, "--pid", service.pid, *BRIEF)["status"] == "complete"
    assert Path(f"/proc/{service.pid}/maps").read_text().count("jmhwhy-") == 0  # their idle copy was used


def attachers_of(service):
    found = subprocess.run(["pgrep", "-f", f"^[^ ]*jmhwhy-attacher-[^ ]* record {service.pid} "], capture_output=True)
    return [int(pid) for pid in found.stdout.split()]


@pytest.mark.parametrize("how", ["interrupt", "kill", "kill the attacher too"])
def test_the_profiler_stops_without_us(jmhwhy, shop, how):
    service, alone = shop(), how == "kill the attacher too"
    with jmhwhy.start("profile", "--pid", service.pid, "--duration", "4s" if alone else "1h") as process:
        wait_until(lambda: service.is_profiled() and len(traces_in(service)) == 1)  # only the open recording
        [attacher] = attachers_of(service)
        if alone:
            os.kill(attacher, signal.SIGKILL)
        process.send_signal(signal.SIGINT if how == "interrupt" else signal.SIGKILL)
        assert process.wait() == (130 if how == "interrupt" else -signal.SIGKILL)
    wait_until(lambda: not (service.is_profiled() or attachers_of(service) or traces_in(service)))
    assert list(jmhwhy.cwd.glob("jmhwhy-*")) == []
    assert only_target(jmhwhy, "--pid", service.pid, *BRIEF)["status"] == "complete" and traces_in(service) == []


@pytest.mark.parametrize(("number", "status"), [(signal.SIGTERM, "complete"), (signal.SIGKILL, "attach_failed")])
def test_a_jvm_that_ends_during_the_window(jmhwhy, shop, number, status):
    service = shop()
    with jmhwhy.start("profile", "--pid", service.pid, "--duration", "1h", "--events", "cpu", "--json") as process:
        wait_until(lambda: service.is_profiled() and len(traces_in(service)) == 1)
        assert only_target(jmhwhy, "--pid", service.pid, code=3)["status"] == "profiler_conflict"
        service.process.send_signal(number)
        [target] = json.load(process.stdout)["targets"]
    assert target["status"] == status
    assert "ended early" in target["notes"][0]["text"] if status == "complete" else "killed" in target["message"]


def test_another_users_jvm_in_a_container_over_ssh(jmhwhy, contain, profiler_jars, tmp_path):
    service = contain([*NOBODY, *shop_command()])
    jmhwhy.env["HOME"] = str(tmp_path / "home")
    with own_host(tmp_path / "host", tmp_path / "home") as host:
        began = time.time()
        target = only_target(jmhwhy, "--pid", service.pid, "--on", host.url, *BRIEF, "--delay", "2s", "--out", "far")
        assert list((host.folder / "tmp").iterdir()) == [] and [path.name for path in host.home.iterdir()] == [".m2"]
    assert target["started"] > time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(began))
    assert {"shop.Shop.price", "shop.Shop.search"} & set(names(jmhwhy, "far"))
    assert set(os.listdir(f"/proc/{service.pid}/root/tmp")) == {"app", "hsperfdata_nobody", ".java_pid1"}


def next_target(process, status):
    targets = (json.loads(process.stdout.readline())["targets"][0] for _ in range(60))
    return next(target for target in targets if target["status"] == status)


def test_a_continuous_store_follows_a_restart(jmhwhy, shop, tmp_path):
    own = str(tmp_path)  # the shop of a test that runs beside this one would pass for the restarted one
    old, stranger = shop(own), shop("other arguments")
    with jmhwhy.start("profile", "--pid", old.pid, "--continuous", *BRIEF, "--out", "store", "--json") as process:
        try:
            next_target(process, "complete")
            next_target(process, "complete")
            assert "is writing to" in jmhwhy("profile", "--pid", 1, "--continuous", "--out", "store", code=2).stderr
            old.stop()
            next_target(process, "attach_failed")
            new = shop(own, slow=True)
            first = next_target(process, "complete")
            next_target(process, "complete")
        finally:
            process.terminate()
        assert process.wait() == 0
    assert (
        first["name"] == f"pid {new.pid}" and "libasyncProfiler" not in Path(f"/proc/{stranger.pid}/maps").read_text()
    )
    [compared] = jmhwhy.json("diff", f"store@..{first['started']}", f"store@{first['started']}..")["benchmarks"]
    assert compared["methods"][0]["name"] == "shop.Shop.tax"
    assert jmhwhy.json("show", f"store@1h,pid={old.pid}")["windows"]["targets"] == [f"pid {old.pid}"]
    metrics = dict(
        line.split(" ")
        for line in (jmhwhy.cwd / "store/metrics.prom").read_text().replace("pid ", "").splitlines()
        if line[0] != "#"
    )
    complete = int(metrics['jmhwhy_profile_windows_total{status="complete"}'])
    assert complete == len(os.listdir(jmhwhy.cwd / "store/windows")) >= 4
    assert int(metrics['jmhwhy_profile_windows_total{status="attach_failed"}']) >= 1


@pytest.mark.parametrize(
    ("args", "said"),
    [
        ([], "one of --pid, --pod, --selector and --url"),
        (["--pid", "-1"], "id of one process"),
        (["--pid", "7", "--duration", "30"], "write it like 30s"),
        (["--pid", "7", "--events", "cpu,heat"], "no event `heat`"),
        (["--pid", "7", "--continuous"], "needs --out"),
        (["--pid", "7", "--on", "hetzner"], "--on takes local or ssh://"),
        (["--pod", "deployment/shop"], "use --selector"),
        (["--selector", " "], "app=shop"),
        (["--url", "ftp://127.0.0.1/"], "no address"),
        (["--url", "127.0.0.1:1", "--continuous", "--out", "s", "--max-size", "5"], "500MB"),
        (["--url", "127.0.0.1:1", "--out", "."], "already holds other files"),
    ],
)
def test_bad_usage_is_named(jmhwhy, args, said):
    (jmhwhy.cwd / "report.html").write_text("mine")
    assert said in jmhwhy("profile", *args, code=2).stderr


def test_a_folder_of_format_1_opens(jmhwhy):
    with tarfile.open(ROOT / "tests/inputs/profiles/format-1.tar.xz") as archive:
        archive.extractall(jmhwhy.cwd)
    shown = jmhwhy.json("show", "jvm", "--label", "span=browse")
    assert (shown["methods"][0]["name"], shown["total"], len(shown["windows"]["deadlocks"])) == (
        "shop.Shop.search",
        310_000_000,
        1,
    )
    assert (
        "that time; the first began at 2026-12-29T14:48:15Z"
        in jmhwhy("show", "jvm@..2026-12-29 15:48+01:00", code=2).stderr
    )
    assert jmhwhy.json("show", "jvm@2026-12-29 15:48+01:00..2026-12-29t14:49z")["windows"]["count"] == 1
    assert "put the earlier time first" in jmhwhy("show", "jvm@1h..2h", code=2).stderr
    summary = jmhwhy.cwd / "jvm/profile.json"
    summary.write_text(json.dumps(json.loads(summary.read_text()) | {"format": 2}))
    assert "upgrade jmhwhy" in jmhwhy("show", "jvm", code=2).stderr
