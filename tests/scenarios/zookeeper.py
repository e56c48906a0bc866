"""Runs ZooKeeper as a scenario across two of its releases. Each side's load uses that release's client."""

import shutil
import subprocess
import sys

from sample import job
from scenarios import repository


def main() -> int:
    folder = job.BUILD / "public-service"
    shutil.rmtree(folder, ignore_errors=True)
    repo = repository.start(folder / "zookeeper", repository.SHOP.parent / "zk")
    (repo / "pom.xml").write_text((repo / "pom.xml").read_text().replace("3.8.4", "3.9.3"))
    repository.git(repo, "commit", "-q", "-a", "-m", "Upgrade ZooKeeper")
    command = [job.BUILD / "jmhwhy", "run", "--scenario", "nodes", "--base", "main", "--out", folder / "run"]
    with job.environment(folder / "state") as env:
        return subprocess.run([*command, "--no-post"], cwd=repo, env=env).returncode


if __name__ == "__main__":
    sys.exit(main())
