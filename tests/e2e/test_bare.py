"""A rented server that is a bare Debian root: jmhwhy installs all that it needs there. `make test-bare` runs it."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from sample import branches, repository

pytestmark = pytest.mark.slow

# How this machine reaches its package mirrors, which the new root must too.
NETWORK = ["/etc/resolv.conf", "/etc/hosts", "/etc/apt/apt.conf.d", "/usr/local/share/ca-certificates"]
MAVEN_SETTINGS = Path.home() / ".m2" / "settings.xml"

# The mounts are private to each command, and /proc/sys is read-only, so this machine's sysctls stay as they are.
ENTER = """#!/bin/sh
exec unshare --mount sh -ec '
    mount -t proc proc "$0/proc"
    mount --bind -o ro "$0/proc/sys" "$0/proc/sys"
    export PATH=/usr/sbin:/usr/bin
    exec chroot "$0" env -i HOME=/root PATH="$PATH" FAKE_SSHD="$FAKE_SSHD" sh -c "$SSH_ORIGINAL_COMMAND"
' {root}
"""


@pytest.fixture
def bare_root(tmp_path):
    if os.geteuid() != 0:
        pytest.skip("debootstrap and chroot need root")
    root = tmp_path / "root"
    sources = subprocess.check_output(["apt-get", "indextargets", "--format", "$(REPO_URI)", "Codename: bookworm"])
    command = ["debootstrap", "--variant=minbase", "--include=ca-certificates", "bookworm", root, sources.split()[0]]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    subprocess.run(["cp", "-rL", "--parents", *filter(os.path.exists, NETWORK), root], check=True)
    subprocess.run(["chroot", root, "update-ca-certificates"], check=True, capture_output=True)
    if MAVEN_SETTINGS.exists():
        (root / "root/.m2").mkdir()
        shutil.copy(MAVEN_SETTINGS, root / "root/.m2")
    (tmp_path / "enter").write_text(ENTER.format(root=root))
    yield root
    shutil.rmtree(root)


def test_a_server_with_no_jdk_is_prepared_and_runs_a_benchmark(jmhwhy, bare_root, hetzner, tmp_path):
    def confine(host):
        keys = host.folder / "authorized_keys"
        keys.write_text(f'command="exec sh {tmp_path / "enter"}" {keys.read_text()}')

    hetzner.on_boot = confine
    branch = branches.load("find-without-index")
    jmhwhy.cwd = repository.create(tmp_path / "shop", [branch.name])
    (tmp_path / "settings.yml").write_text(str(hetzner.config))
    assert not (bare_root / "usr/bin/java").exists() and not (bare_root / "usr/bin/git").exists()

    options = ("--bench", branch.pattern, "--base", "main", "--config", tmp_path / "settings.yml", "--no-prove")
    report = jmhwhy.json("run", "--on", "hetzner", *options, timeout=1800)
    [benchmark] = report["benchmarks"]
    assert (benchmark["verdict"], benchmark["causes"][0]["method"]) == ("regression", branch.causes[0].method)
    assert "refused to open perf events" in report["warnings"][0]
    assert (bare_root / "usr/bin/mvn").is_symlink() and not hetzner.leftovers()
