"""Makes the sample project a git repository, with `main` and planted branches."""

import os
import shutil
import subprocess
from collections.abc import Iterable
from pathlib import Path

from sample import branches

# With no user's settings and a fixed date, the same files always give the same commit ids.
GIT_ENVIRONMENT = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"} | {
    f"GIT_{role}_{field}": value
    for role in ("AUTHOR", "COMMITTER")
    for field, value in {"NAME": "sample", "EMAIL": "sample@example.invalid", "DATE": "2025-01-01T00:00:00Z"}.items()
}


def git(repository: Path, *args: str, stdin: str | None = None) -> str:
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    command = ["git", "-C", str(repository), *args]
    options = {"env": inherited | GIT_ENVIRONMENT, "input": stdin, "stdout": subprocess.PIPE}
    return subprocess.run(command, text=True, check=True, **options).stdout.strip()


def commit_all(repository: Path, subject: str) -> None:
    git(repository, "add", "--all")
    git(repository, "commit", "--quiet", "--allow-empty", "--message", subject)


def plant(repository: Path, branch: branches.Branch) -> None:
    """Adds the branch on top of `main`, and leaves it checked out."""
    git(repository, "checkout", "--quiet", "-b", branch.name, "main")
    for commit in branch.commits:
        decoys = branch.decoys if commit is branch.commits[-1] else ()
        for patch in filter(str.strip, [commit.patch, *map(Path.read_text, decoys)]):
            git(repository, "apply", stdin=patch)
        commit_all(repository, commit.subject)


def create(repository: Path, names: Iterable[str]) -> Path:
    """Makes the repository in a folder that does not exist yet. The last of the branches is left checked out."""
    planted = [branches.load(name) for name in names]
    shutil.copytree(branches.HERE / "project", repository, ignore=shutil.ignore_patterns("target"))
    git(repository, "init", "--quiet", "--initial-branch=main")
    commit_all(repository, "Start the shop")
    for branch in planted:
        plant(repository, branch)
    return repository
