"""Runs jmhwhy on the sample, on this machine, with no account and nothing of the user's state."""

import contextlib
import json
import os
import shlex
import socket
import subprocess
from collections.abc import Iterator
from pathlib import Path

from sample import branches

BUILD = branches.HERE.parents[1] / "build"
CACHE = BUILD / "sample"  # downloads and builds, which are worth keeping from run to run
ACCOUNTS = ("GITHUB_", "GH_", "HCLOUD_", "HETZNER_", "AWS_", "RUNNER_")

# Triage and proof get by with half of the annotated measurement; profiles need all of its samples.
QUICK_SETTINGS = {
    "build": shlex.join(["sh", str(branches.HERE / "quick-build.sh"), str(CACHE / "dependencies")]),
    "triage": {"measure": "1x250ms", "time": "2m", "warmup": "fixed"},
}


@contextlib.contextmanager
def environment(state: Path, jdk: Path | None = None) -> Iterator[dict[str, str]]:
    """Variables under which every web service refuses to connect, and earlier runs are looked for in `state`."""
    with socket.socket() as reserved:  # bound but not listening
        reserved.bind(("127.0.0.1", 0))
        nowhere = f"http://127.0.0.1:{reserved.getsockname()[1]}"
        variables = {name: value for name, value in os.environ.items() if not name.startswith(ACCOUNTS)}
        variables |= {"GITHUB_API_URL": nowhere, "HCLOUD_ENDPOINT": f"{nowhere}/v1", "HETZNER_S3_ENDPOINT": nowhere}
        variables |= {"XDG_STATE_HOME": str(state), "XDG_CACHE_HOME": str(CACHE)}
        if jdk:
            variables |= {"JAVA_HOME": str(jdk), "PATH": f"{jdk / 'bin'}{os.pathsep}{variables['PATH']}"}
            variables["XDG_CACHE_HOME"] = str(CACHE / jdk.name)  # another javac makes other builds
        yield variables


def keep_result(binary: Path, folder: Path, arguments: list[str | Path], jdk: Path | None = None) -> None:
    """Runs jmhwhy in the folder's `repo/`, and writes `log.txt` and `result.json` there. A failure is a result too."""
    with environment(folder / "state", jdk) as env, (folder / "log.txt").open("a") as log:
        command = [binary, *arguments, "--json"]
        done = subprocess.run(command, cwd=folder / "repo", env=env, stdout=subprocess.PIPE, stderr=log, text=True)
    try:
        report = json.loads(done.stdout)
    except json.JSONDecodeError:
        report = {}
    if report.get("status") == "interrupted":
        raise KeyboardInterrupt
    result = {"status": f"exit {done.returncode}", "benchmarks": []} | report
    (folder / "result.json").write_text(json.dumps(result, indent=1))
