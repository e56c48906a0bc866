"""Disks that fill up: the run folder's, and the host's. Each is a small tmpfs that only the run can see."""

import json
import shlex
import subprocess

import pytest

from fakes.jmh.java import FORKS

PRIVATE_MOUNTS = ["unshare", "--map-root-user", "--mount"]


@pytest.fixture
def small_disk(jmhwhy, tmp_path):
    """Runs jmhwhy with a disk of that many megabytes at tmp_path/disk, and copies what is on it to tmp_path/kept."""
    if subprocess.run([*PRIVATE_MOUNTS, "mount", "-t", "tmpfs", "disk", tmp_path], capture_output=True).returncode:
        pytest.skip("this machine allows no private mounts")
    disk = tmp_path / "disk"
    disk.mkdir()

    def run(megabytes, *args):
        script = f'mount -t tmpfs -o size={megabytes}m disk "$0" && "$@"; code=$?; cp -r "$0" "$0/../kept"; exit $code'
        command = [*PRIVATE_MOUNTS, "sh", "-c", script, disk, jmhwhy.binary, "run", *map(str, args)]
        done = subprocess.run(command, env=jmhwhy.env, cwd=jmhwhy.cwd, capture_output=True, text=True, timeout=300)
        assert done.returncode in (0, 3), done.stderr
        return done

    return run


def before_each_fork(fake_java, command, skip=0):
    """Puts a shell command in front of the stand-in. It runs only where the small disk is mounted."""
    java, count = fake_java.bin / "java", shlex.quote(str(fake_java.home / "count"))
    shebang, rest = java.read_text().split("\n", 1)
    is_due = f'echo "$*" | grep -q {shlex.quote(FORKS)} && echo >>{count} && [ "$(wc -l <{count})" -gt {skip} ]'
    is_safe = f"mountpoint -q {shlex.quote(str(fake_java.home.parent / 'disk'))}"
    java.write_text(f"{shebang}\nif {is_safe} && {is_due}; then {command}; fi\n{rest}")


def test_a_full_local_disk_is_named_as_that(jmhwhy, github, fake_java, tiny_repo, small_disk, tmp_path):
    repo = tiny_repo()
    github.add_pull(repo.path, comment=repo.comment("parse"))
    before_each_fork(fake_java, f"head -c 5M /dev/zero >{tmp_path}/disk/filler 2>/dev/null", skip=7)
    done = small_disk(4, "--out", tmp_path / "disk/run", "--json")
    report = json.loads(done.stdout)
    assert report["status"] == "cannot_write" and report["benchmarks"][0]["verdict"] == "regression"
    assert "[cannot_write]" in done.stderr and "host_command" not in done.stderr
    [comment] = github.posted()
    assert "No space left on device" in comment and "interrupted" not in comment and "still going" not in comment
    assert jmhwhy.json("report", tmp_path / "kept/run")["status"] == "cannot_write"
    assert jmhwhy.json("run", "--resume", tmp_path / "kept/run", "--no-prove")["status"] == "complete"


def test_a_disk_that_holds_the_cache_too_is_still_this_machines(jmhwhy, fake_java, tiny_repo, small_disk, tmp_path):
    tiny_repo()
    jmhwhy.env["XDG_CACHE_HOME"] = str(tmp_path / "disk/cache")
    before_each_fork(fake_java, f"head -c 4M /dev/zero >{tmp_path}/disk/filler 2>/dev/null", skip=2)
    assert (
        json.loads(small_disk(3, "--bench=parse", "--out", tmp_path / "disk/run", "--json").stdout)["status"]
        == "cannot_write"
    )


def test_what_a_fork_prints_takes_little_room_on_the_host(jmhwhy, fake_java, tiny_repo, small_disk, tmp_path):
    tiny_repo()
    jmhwhy.env["XDG_CACHE_HOME"] = str(tmp_path / "disk")
    before_each_fork(fake_java, "echo first; yes chatter | head -c 100M || exit; echo last", skip=7)
    done = small_disk(64, "--bench", "steady", "--out", tmp_path / "run")
    assert done.returncode == 0, done.stderr
    longest = max((tmp_path / "run").rglob("fork.log.zst"), key=lambda log: log.stat().st_size)
    log = subprocess.check_output(["zstd", "-dc", longest], text=True)
    assert "\nfirst\n" in log and "\n[...]\n" in log and "last\n" in log and len(log) < 5 << 20


@pytest.mark.parametrize("place", ["XDG_CACHE_HOME", "TMPDIR"])
def test_a_fork_is_stopped_before_it_fills_the_disk_of_the_host(
    jmhwhy, fake_java, tiny_repo, small_disk, tmp_path, place
):
    tiny_repo()
    jmhwhy.env[place] = str(tmp_path / "disk")
    spool = '"$TMPDIR/jmh123stdout"' if place == "TMPDIR" else "trace.log"  # JMH's copy of the output, or a file
    fill = f"for _ in $(seq 128); do head -c 1M /dev/zero >>{spool} || break; sleep 0.05; done"
    before_each_fork(fake_java, f"{fill}; touch {tmp_path}/filled; exit 1", skip=2)
    done = small_disk(128, "--bench", "Engine", "--out", tmp_path / "run")
    assert "[host_disk_full]" in done.stderr and not (tmp_path / "filled").exists()
    assert len(fake_java.forks()) == 2 and not list(tmp_path.glob("kept/jmh*stdout"))


def test_a_tree_that_the_host_has_no_room_to_copy_is_measured_and_never_reused(jmhwhy, tiny_repo, small_disk, tmp_path):
    build = "mkdir -p target; cp prebuilt.bin target/benchmarks.jar; head -c 20M /dev/zero >target/store"
    tiny_repo(config={"build": build})
    jmhwhy.env["XDG_CACHE_HOME"] = str(tmp_path / "disk")
    done = small_disk(72, "--bench", "parse", "--no-prove", "--out", tmp_path / "run", "--json")
    report = json.loads(done.stdout)
    assert (report["status"], report["benchmarks"][0]["verdict"]) == ("complete", "regression")
    assert done.stderr.count("no room for a copy") == 2
    kept = {path.name for path in (tmp_path / "kept").rglob("*")}
    assert "store" in kept and not kept & {"built", "saved"}


def test_a_process_that_keeps_the_output_open_does_not_hold_up_its_job(jmhwhy, tiny_repo, tmp_path):
    tiny_repo(config={"build": "setsid sleep 900 & echo built; mkdir target; cp prebuilt.bin target/benchmarks.jar"})
    jmhwhy("run", "--bench", "steady", "--out", tmp_path / "run", timeout=300)
    assert (tmp_path / "run/logs/build-head.log").read_text().endswith("\nbuilt\n")
