"""Runs jmhwhy on the sample, on this machine, with no account and nothing of the user's state."""

import contextlib
import os
import shlex
import socket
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
