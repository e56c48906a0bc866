"""prepare.py FOLDER: has jmhwhy write the reports that the web tests read."""

import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

from conftest import ROOT, Tool, isolated_tool
from fakes.github import FakeGitHub
from fakes.jmh.java import FakeJava
from fakes.jmh.program import BUILD, Benchmark
from fakes.jmh.repo import TinyRepo
from scenarios import repository
from services.running import GO_ENV, Service, build_go
from web import sides

SPINNER = """class Spin {
    public static void main(String[] args) {
        for (long end = System.nanoTime() + 500_000_000; System.nanoTime() < end;) Math.log(end);
    }
}"""


def record_runs(jmhwhy: Tool, folder: Path) -> None:
    java = FakeJava(folder / "jdk", BUILD / "java")
    jmhwhy.env |= java.env

    def run(repo: TinyRepo, name: str, *options: str) -> None:
        jmhwhy.cwd = repo.path
        jmhwhy("run", "--bench", "Engine", "--base", "main", "--out", folder / "runs" / name, *options, code=None)

    java.on("noise", 0.01)
    repo = TinyRepo(folder / "repo", java.library)
    with FakeGitHub() as github:
        alone = jmhwhy.env
        jmhwhy.env = alone | github.env
        pull = github.add_pull(repo.path)
        run(repo, "slow", "--pr", "1")
        pull["head"]["sha"] = repo.commit("undo-guard")
        run(repo, "fixed", "--pr", "1")
        jmhwhy.env = alone

    hidden = TinyRepo(folder / "hidden", java.library, ["shift", "hidden"])
    hidden.git("remote", "add", "origin", "git@github.com:example/shop.git")
    run(hidden, "ruled-out", "--no-post")
    many = [Benchmark(f"org.example.EngineBench.case{n}", steady=n > 2) for n in range(30)]
    run(TinyRepo(folder / "many", java.library, benchmarks=many), "thirty", "--no-prove")

    java.clear()
    java.on("noise", 0.6)
    run(TinyRepo(folder / "noisy", java.library, ["decoy"], config={"triage": {"max_pairs": 3}}), "noisy")
    java.on("throw")
    run(TinyRepo(folder / "broken", java.library), "failed")


def record_heat_maps(jmhwhy: Tool, folder: Path) -> None:
    (folder / "Spin.java").write_text(SPINNER)
    recorder = "-XX:StartFlightRecording=filename=spin.jfr,settings=profile"
    subprocess.run(["java", recorder, "Spin.java"], cwd=folder, check=True, capture_output=True)
    jmhwhy("diff", "spin.jfr", "spin.jfr", "--out", "heat")


def record_profiles(jmhwhy: Tool, folder: Path) -> None:
    """`jvm`, a page of a stored window with spans and a deadlock; and `go`, a continuous store of a real Go service."""
    with tarfile.open(ROOT / "tests/inputs/profiles/format-1.tar.xz") as archive:
        archive.extractall(folder)
    jmhwhy("show", "jvm", "--out", "jvm")
    service = Service([build_go(), "-steps", 4_000_000], env=GO_ENV)
    try:
        options = ["--duration", "3s", "--continuous", "--out", "go", "--json"]
        with jmhwhy.start("profile", "--url", service.first_line, *options) as process:
            process.stdout.readline()
            process.terminate()
    finally:
        service.stop()
    jmhwhy("diff", "go@span=browse", "go", "--out", "go-diff")


def record_scenario(jmhwhy: Tool, folder: Path) -> None:
    repo = repository.create(folder / "service", ["blocking", "memory"], repository.quick_config())
    jmhwhy.cwd = repo
    jmhwhy("run", "--scenario", "orders", "--base", "main", "--no-prove", "--out", folder / "runs" / "scenario")
    jmhwhy.cwd = folder


def main(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    with isolated_tool(folder) as jmhwhy:
        for name in ("shop", "large", "depot", "twins"):
            getattr(sides, f"write_{name}")(folder / "sides")
            jmhwhy("diff", "sides/base", "sides/head", "--out", name)
            shutil.rmtree(folder / "sides")
        record_profiles(jmhwhy, folder)
        record_heat_maps(jmhwhy, folder)
        record_scenario(jmhwhy, folder)
        record_runs(jmhwhy, folder)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
