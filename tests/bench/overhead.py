"""Compares a whole run over loopback SSH with the time that its builds and JVMs take by themselves."""

import itertools
import json
import os
import statistics
import subprocess
import tempfile
from pathlib import Path

from bench.timing import BINARY, measure
from fakes.sshd import own_host
from sample import branches, job, repository

BRANCH = branches.load("find-without-index")
# Still far shorter than a real project's forks.
SETTINGS = {"build": job.QUICK_SETTINGS["build"], "tiers": {"all": {"warmup": "1x1s", "measure": "2x1s"}}}


def build_seconds(folder: Path) -> float:
    """Of both sides at once, as a run builds them."""
    for side, ref in (("base", "main"), ("head", BRANCH.name)):
        repository.git(folder, "clone", "--quiet", "--branch", ref, "shop", side)
    both = f"(cd base && {SETTINGS['build']}) & (cd head && {SETTINGS['build']}) && wait $!"
    return measure(["sh", "-c", both], 2, cwd=folder).seconds


def report(title: str, run: Path, seconds: float, building: float) -> None:
    forks = sorted((json.loads(path.read_text()) for path in run.glob("**/fork.json")), key=lambda f: f["started"])
    steps = json.loads((run / "report.json").read_text())["run"]["steps"]
    gaps = [1000 * (b["started"] - a["started"] - a["seconds"]) for a, b in itertools.pairwise(forks)]
    needed = building + sum(fork["seconds"] for fork in forks)
    print(f"{title}: builds of {building:.1f} s and {len(forks)} forks take {needed:.1f} s alone")
    print(f"  the run takes {seconds:.1f} s: {seconds / needed - 1:+.1%} (goal: at most 3%)")
    print("  steps:", ", ".join(f"{step['name']} {step['seconds']:.1f} s" for step in steps))
    print(f"  between forks: median {statistics.median(gaps):.0f} ms, most {max(gaps):.0f} ms (goal: under 100 ms)")


def main() -> None:
    print("A whole run with its proof over loopback SSH")
    with tempfile.TemporaryDirectory() as temporary, job.environment(Path(temporary, "state")) as env:
        folder = Path(temporary)
        repo = repository.create(folder / "shop", [BRANCH.name])
        (folder / "settings.yml").write_text(json.dumps(SETTINGS))
        hosts = {"On a new host": build_seconds(folder), "Again, with that host's cache": 0}
        env["HOME"] = str(folder / "home")
        os.sync()  # or the run would be charged with writing out the baseline's builds
        with own_host(folder / "host", folder / "home") as host:
            command = [BINARY, "run", "--bench", BRANCH.pattern, "--base=main", "--config=../settings.yml", "--no-post"]
            for number, (title, building) in enumerate(hosts.items()):
                run = folder / f"run-{number}"
                whole = measure(
                    [*command, "--on", host.url, "--out", run], cwd=repo, env=env, stderr=subprocess.DEVNULL
                )
                report(title, run, whole.seconds, building)


if __name__ == "__main__":
    main()
