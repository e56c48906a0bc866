"""Run folders that a release wrote, packed with their repository in inputs/runs/.

To add those of a new release, name this file to pytest:
    JMHWHY_BINARY=/usr/bin/jmhwhy /usr/bin/python3 -m pytest e2e/stored_runs.py
"""

import json
import re
import subprocess
from pathlib import Path

import pytest

from e2e.test_resume import interrupt
from sample.repository import git

RUNS = Path(__file__).resolve().parents[1] / "inputs" / "runs"
PLACE = "/place"  # stands for the folder of the test that packed a run, or that unpacks it


def rewrite(folder: Path, pattern: str, replacement: str) -> None:
    for path in folder.rglob("*"):
        if path.suffix in (".json", ".jsonl", ".log"):
            path.write_text(re.sub(pattern, replacement, path.read_text()))


def unpack(name: str, place: Path) -> Path:
    """Puts the run into the state folder under `place`, and its repository where the run remembers it."""
    subprocess.run(["tar", "-xf", RUNS / f"{name}.tar.xz", "-C", place], check=True)
    git(place, "clone", "--quiet", "--branch=change", "repo.bundle", "repo-1")
    rewrite(place / "run", PLACE, str(place))
    (place / "state/jmhwhy/runs").mkdir(parents=True)
    return (place / "run").rename(place / "state/jmhwhy/runs" / name)


@pytest.fixture
def pack(jmhwhy, fake_java, tmp_path):
    """Packs tmp_path/run, without what tells the machine that made it."""

    def pack(name: str) -> None:
        run = tmp_path / "run"
        name = f"{jmhwhy('--version').stdout.split()[-1]}-{name}"
        for rendering in ("report.html", "report.md", "metrics.prom"):  # no command reads them
            (run / rendering).unlink()
        logs = [log.with_suffix("") for log in run.rglob("*.log.zst")]
        subprocess.run(["zstd", "-qd", "--rm", *(f"{log}.zst" for log in logs)], check=True)
        rewrite(run, re.escape(str(tmp_path)), PLACE)
        subprocess.run(["zstd", "-q", "--rm", *logs], check=True)
        rewrite(run, r'"cpu": ?"[^"]*"', '"cpu":"Example CPU"')
        rewrite(run, r'"host": ?"[^"]*"', '"host":"elsewhere"')
        rewrite(run, r"127\.0\.0\.1:\d+", "127.0.0.1:1")
        git(jmhwhy.cwd, "bundle", "create", "--quiet", str(tmp_path / "repo.bundle"), "main", "change")
        options = ["--sort=name", "--owner=0", "--group=0", "--numeric-owner", "--mtime=@0"]
        RUNS.mkdir(exist_ok=True)
        subprocess.run(
            ["tar", *options, "-cJf", RUNS / f"{name}.tar.xz", "run", "repo.bundle"], cwd=tmp_path, check=True
        )

    return pack


def settings(fake_java, folder: Path, **more: object) -> Path:
    """The profiler's path stays out of the repository, whose commits cannot be rewritten."""
    config = {"build": "mkdir -p target && cp prebuilt.bin target/benchmarks.jar", "jar": "target/benchmarks.jar"}
    config |= {"base_branch": "main", "profile": {"library": str(fake_java.library)}}
    (folder / "settings.yml").write_text(json.dumps(config | more))
    return folder / "settings.yml"


NO_PATH = {"profile": {"library": "unused"}}


def test_a_proved_cause_on_a_rented_server(jmhwhy, github, hetzner, fake_java, tiny_repo, tmp_path, pack):
    repo = tiny_repo(config=NO_PATH)
    github.add_pull(repo.path, comment=repo.comment())
    config = settings(fake_java, tmp_path, **hetzner.config)
    jmhwhy("run", "--on", "hetzner", "--config", config, "--out", tmp_path / "run")
    pack("proved")


def test_a_jit_test(jmhwhy, fake_java, tiny_repo, tmp_path, pack):
    tiny_repo(["bloat cold"], config=NO_PATH)
    fake_java.on("scale", 1 / 3, match="CompileCommand=inline")
    jmhwhy("run", "--bench", "parse", "--config", settings(fake_java, tmp_path), "--out", tmp_path / "run")
    pack("inlining")


def test_a_bisection(jmhwhy, fake_java, tiny_repo, tmp_path, pack):
    tiny_repo(["decoy", "broken", "cold", "resource", "comment"], config=NO_PATH)
    jmhwhy("run", "--bench", "parse", "--config", settings(fake_java, tmp_path), "--out", tmp_path / "run")
    pack("bisected")


def test_a_run_that_was_stopped_in_its_proof(jmhwhy, fake_java, tiny_repo, tmp_path, pack):
    tiny_repo(config=NO_PATH)
    interrupt(jmhwhy, fake_java, tmp_path / "run", 17, "--config", settings(fake_java, tmp_path))
    pack("stopped")
