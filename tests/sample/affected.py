"""Asks `jmhwhy run --affected` about the planted branches, and stops each run once it has chosen its benchmarks."""

import json
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

from sample import branches, job, repository


def chosen_for(branch: branches.Branch, binary: Path) -> list[dict]:
    """The report's benchmarks, the likeliest first."""
    with tempfile.TemporaryDirectory() as name, job.environment(Path(name) / "state") as env:
        folder = Path(name)
        (folder / "settings.yml").write_text(json.dumps(job.QUICK_SETTINGS))
        options = ["--base", "main", "--config", folder / "settings.yml", "--out", folder / "run", "--no-post"]
        repo = repository.create(folder / "repo", [branch.name])
        pipes = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
        with subprocess.Popen([binary, "run", "--affected", *options], cwd=repo, env=env, **pipes) as run:
            for line in run.stderr:
                if "getting the profiler" in line:
                    run.send_signal(signal.SIGINT)
        events = map(json.loads, (folder / "run" / "journal.jsonl").read_text().splitlines())
        return next(event["benchmarks"] for event in events if event["event"] == "benchmarks")


def main(binary: str, *names: str) -> int:
    missed = skipped = others = 0
    for branch in map(branches.load, names or branches.names()):
        rows = chosen_for(branch, Path(binary).resolve())
        measured = [row["name"] for row in rows if row.get("folder")]
        slowed = branch.benchmark if branch.causes else None
        rest = [row for row in rows if row["name"] != slowed]
        missed += bool(slowed) and slowed not in measured
        skipped, others = skipped + sum(not row.get("folder") for row in rest), others + len(rest)
        place = "harmless" if not slowed else f"place {measured.index(slowed) + 1}" if slowed in measured else "MISSED"
        print(f"{branch.name}: {len(measured)} of {len(rows)} measured; {place}", flush=True)
    print(f"{missed} slowed benchmarks missed; {skipped} of {others} others skipped")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
