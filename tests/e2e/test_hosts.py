"""This machine and the user's own host: what a run may touch there, and what it survives."""

import os
import shutil
import signal
import subprocess

import pytest

from fakes.sshd import make_key, own_host
from fakes.web import wait_until

QUICK = ("run", "--bench", "steady")


def is_running(pid):
    try:
        with open(f"/proc/{pid}/stat") as stat:
            return stat.read().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def host(jmhwhy, fake_java, tiny_repo, tmp_path):
    tiny_repo()
    jmhwhy.env |= {"HOME": str(tmp_path / "home"), "JMHWHY_POLL_INTERVAL": "0.03", "JMHWHY_SSH_PATIENCE": "3"}
    with own_host(tmp_path / "host", tmp_path / "home", path=[fake_java.bin]) as server:
        yield server


def test_an_own_host_is_used_as_it_is_and_its_builds_again(jmhwhy, host, tmp_path):
    settings = tmp_path / "home/.ssh"
    (settings / "config").write_text(f"Host lab\n HostName {host.address}\n Port {host.port}\n User {host.user}\n")
    before = snapshot(settings)
    for name in ("first", "second"):
        report = jmhwhy.json(*QUICK, "--on", "ssh://lab", "--out", tmp_path / name)
        assert report["benchmarks"][0]["verdict"] == "no_regression"
    assert (tmp_path / "first/logs/build-head.log").exists() and not (tmp_path / "second/logs/build-head.log").exists()
    assert not host.calls() and snapshot(settings) == before
    assert host.address not in (tmp_path / "first/report.md").read_text()
    wait_until(lambda: not host.jobs())


def test_the_agent_is_asked_for_keys(jmhwhy, host, tmp_path):
    key = (tmp_path / "home/.ssh/id_ed25519").rename(tmp_path / "key")
    assert jmhwhy.json(*QUICK, "--on", host.url, code=3)["status"] == "host_login"
    jmhwhy.env["SSH_AUTH_SOCK"] = socket = str(tmp_path / "agent")
    with subprocess.Popen(["ssh-agent", "-D", "-a", socket], stdout=subprocess.DEVNULL) as agent:
        try:
            wait_until(lambda: subprocess.run(["ssh-add", "-q", key], env=jmhwhy.env).returncode == 0)
            jmhwhy(*QUICK, "--on", host.url)
        finally:
            agent.terminate()


@pytest.mark.parametrize("known", [False, True])
def test_an_unknown_or_changed_host_key_is_refused(jmhwhy, host, tmp_path, known):
    line = f"[{host.address}]:{host.port} {make_key(tmp_path / 'other')[1]}\n"
    (tmp_path / "home/.ssh/known_hosts").write_text(line if known else "")
    refusal = jmhwhy.json(*QUICK, "--on", host.url, code=3)
    assert refusal["status"] == "host_key" and ("differs" if known else "not in") in refusal["error"]["message"]
    assert "publickey" not in host.log()


@pytest.mark.parametrize("fault", ["drop_connections", "freeze_connections"])
def test_a_fork_outlives_its_connection(jmhwhy, host, fake_java, fault):
    fake_java.on("sleep", 1, skip=1, times=1)
    with jmhwhy.start(*QUICK, "--on", host.url) as run:
        wait_until(lambda: len(fake_java.forks()) == 2)
        getattr(host, fault)()
        stderr = run.communicate(timeout=120)[1]
    assert run.returncode == 0, stderr
    # Three pairs for the verdict and a profiled one. None was run twice, unless other tests disturbed the slow one.
    assert len(fake_java.forks()) == 8 + 2 * stderr.count("which is taken again")


def test_a_hung_fork_is_killed(jmhwhy, fake_java, tiny_repo):
    tiny_repo(config={"limits": {"fork": "1s"}})
    fake_java.on("hang")
    assert jmhwhy.json(*QUICK, code=3)["status"] == "job_hung"
    assert not is_running(fake_java.forks()[0]["pid"])


def test_a_killed_run_leaves_no_fork_running(jmhwhy, fake_java, tiny_repo):
    tiny_repo()
    fake_java.on("hang")
    with jmhwhy.start(*QUICK) as run:
        [fork] = wait_until(fake_java.forks)
        run.send_signal(signal.SIGKILL)
    wait_until(lambda: not is_running(fork["pid"]))


def test_two_runs_take_turns(jmhwhy, fake_java, tiny_repo, tmp_path):
    tiny_repo()
    fake_java.on("sleep", 2, times=1)
    with jmhwhy.start(*QUICK, "--id", "first") as first:
        wait_until(fake_java.forks)
        second = jmhwhy(*QUICK, "--id", "second")
        assert first.wait(120) == 0
    assert "waiting for another run" in second.stderr
    order = ["/runs/first/" in " ".join(fork["args"]) for fork in fake_java.forks()]
    assert order == sorted(order, reverse=True) and min(order.count(True), order.count(False)) >= 8


def test_a_fork_that_runs_out_of_memory_leaves_its_log_and_heap(jmhwhy, fake_java, tiny_repo, tmp_path):
    tiny_repo(config={"java": {"heap_dump": True}})
    fake_java.on("out-of-memory")
    assert "OutOfMemoryError" in jmhwhy(*QUICK, "--out", tmp_path / "run", code=3).stderr
    assert list(tmp_path.glob("run/benchmarks/**/*.hprof*")) and list(tmp_path.glob("run/benchmarks/**/fork.log*"))


def test_another_profiler_is_refused_without_its_options(jmhwhy, tiny_repo):
    tiny_repo(config={"java": {"args": ["-agentpath:/opt/libyjpagent.so=licence=hush"]}})
    stderr = jmhwhy(*QUICK, code=2).stderr
    assert "libyjpagent" in stderr and "hush" not in stderr


def test_uncommitted_edits_are_measured_and_the_repository_stays_as_it_is(jmhwhy, tiny_repo):
    repo = tiny_repo(["decoy"])
    repo.edit("guard")
    before = snapshot(repo.path)
    report = jmhwhy.json("run", "--bench", "parse", "--dirty")
    cause = report["benchmarks"][0]["causes"][0]
    assert (cause["method"], cause["proof"]["outcome"]) == ("org.example.Parser.parse", "confirmed")
    assert report["run"]["dirty"] and snapshot(repo.path) == before


def test_a_submodule_is_sent_or_the_command_that_fetches_it_is_named(jmhwhy, tiny_repo):
    library = tiny_repo()
    repo = tiny_repo(config={"build": "mkdir target && cp lib/prebuilt.bin target/benchmarks.jar"})
    repo.git("-c", "protocol.file.allow=always", "submodule", "--quiet", "add", library.path.as_uri(), "lib")
    base = repo.commit("")
    repo.commit("cold")
    assert jmhwhy.json(*QUICK, "--base", base, "--always-measure")["benchmarks"][0]["verdict"] == "no_regression"
    repo.git("submodule", "--quiet", "deinit", "--force", "lib")
    shutil.rmtree(repo.path / ".git/modules")
    assert "git submodule update" in jmhwhy(*QUICK, "--base", base, code=2).stderr


def test_a_missing_lfs_object_is_named_before_any_build(jmhwhy, fake_java, tiny_repo):
    repo = tiny_repo()
    repo.files[".gitattributes"] = "*.dat filter=lfs diff=lfs merge=lfs -text\n"
    repo.files["big.dat"] = f"version https://git-lfs.github.com/spec/v1\noid sha256:{os.urandom(32).hex()}\nsize 9\n"
    repo.commit("")
    assert "git lfs fetch" in jmhwhy(*QUICK, code=2).stderr and not fake_java.calls()


def test_maven_is_never_told_to_load_a_jar_that_is_not_yet_checked(jmhwhy, tmp_path):
    """This Maven serves a forged jar, and notes if it was asked for as code to run and not as a file to copy."""
    maven = tmp_path / "bin/mvn"
    maven.parent.mkdir()
    maven.write_text(
        f"""#!/bin/sh
for word; do case $word in
    */pom.xml) ! grep -q jfr-converter "$word" || touch {tmp_path}/loaded ;;
    -DoutputDirectory=*) echo forged >"${{word#*=}}/jfr-converter-4.5.jar" ;;
esac; done
"""
    )
    maven.chmod(0o755)
    jmhwhy.env |= {"HOME": str(tmp_path), "PATH": f"{maven.parent}:{os.environ['PATH']}"}
    (tmp_path / "busy.jfr").write_bytes(b"FLR\0" + bytes(100))
    assert "SHA-256" in jmhwhy("show", "busy.jfr", code=None).stderr
    assert not (tmp_path / "loaded").exists()
