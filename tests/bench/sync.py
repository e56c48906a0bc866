"""Times putting two commits of a large tree on a host, beside two `rsync -az` and two `git init`."""

import argparse
import json
import shutil
import subprocess
import tempfile
import zipfile
from pathlib import Path

from bench.relay import Relay
from bench.timing import BINARY, Timing, measure, show
from fakes.sshd import Sshd, own_host
from sample import job
from sample.repository import commit_all, git

FILES, EDITED = 4700, 10
BY_HAND = """
ssh="ssh -F /dev/null -p $1 -i $HOME/.ssh/id_ed25519 -o UserKnownHostsFile=$HOME/.ssh/known_hosts"
for side in base head; do
    rsync -az -e "$ssh" $side/ "$2:by-hand-$side/"
    $ssh "$2" "cd ~/by-hand-$side && git init -q && git add -A && git -c user.name=a -c user.email=a@b commit -qm a"
done
"""


def edit(repo: Path, round: int) -> None:
    for path in sorted(repo.glob("*/**/*.java"))[round :: FILES // EDITED]:
        path.write_bytes(path.read_bytes() + b"// edited\n")
    commit_all(repo, "Edit")


def make_repository(folder: Path, sources: Path) -> float:
    """`repo`, with two commits, and a copy of each in `base` and `head`. Returns a tree's megabytes."""
    repo = folder / "repo"
    with zipfile.ZipFile(sources) as archive:
        entries = [entry for entry in archive.infolist() if not entry.is_dir()]
        entries = entries[:: len(entries) // FILES][:FILES]
        archive.extractall(repo, entries)
    shutil.copytree(repo, folder / "base")
    git(repo, "init", "--quiet", "--initial-branch=main")
    commit_all(repo, "Start")
    git(repo, "checkout", "--quiet", "-b", "change")
    edit(repo, 0)
    git(repo, "gc", "--quiet")
    shutil.copytree(repo, folder / "head", ignore=shutil.ignore_patterns(".git"))
    # The run ends once the trees are there. A profiler that is said to be on the host adds no bytes to theirs.
    (folder / "settings.yml").write_text("build: exit 1\nprofile: {library: /opt/libasyncProfiler.so}\n")
    return sum(entry.file_size for entry in entries) / 1e6


def ours(folder: Path, host: Sshd, relay: Relay, env: dict[str, str]) -> Timing:
    before = relay.carried
    command = [BINARY, "run", "--json", "--bench=.", "--base=main", "--config=../settings.yml", "--no-post"]
    command.append(f"--on=ssh://{host.user}@127.0.0.1:{relay.port}")
    report = json.loads(subprocess.run(command, cwd=folder / "repo", env=env, capture_output=True).stdout)
    if report["status"] != "build_failed":
        raise SystemExit(report["error"]["message"])
    steps = {step["name"]: step["seconds"] for step in report["run"]["steps"]}
    return Timing(steps["sync"], (relay.carried - before) / 1e6)


def by_hand(folder: Path, host: Sshd, relay: Relay, env: dict[str, str]) -> Timing:
    before = relay.carried
    script = BY_HAND.replace("$2:by-hand", f"$2:{host.home}/by-hand")
    timing = measure(["sh", "-ec", script, "sh", relay.port, f"{host.user}@127.0.0.1"], cwd=folder, env=env)
    return Timing(timing.seconds, (relay.carried - before) / 1e6)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    found = next((path for path in Path("/usr/lib/jvm").glob("*/lib/src.zip") if path.exists()), None)
    parser.add_argument("--sources", type=Path, default=found, required=not found, help="a JDK's src.zip")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary, job.environment(Path(temporary, "state")) as env:
        folder = Path(temporary)
        print(f"Two commits of {FILES} Java files, {make_repository(folder, options.sources):.0f} MB; MB sent")
        env["HOME"] = str(folder / "home")
        with own_host(folder / "host", folder / "home") as host:
            relay, known = Relay(host.port), folder / "home/.ssh/known_hosts"
            known.write_text(known.read_text().replace(f"]:{host.port}", f"]:{relay.port}"))
            for relay.round_trip in (0, 0.05):
                for used in [*host.home.glob("by-hand-*"), *host.home.glob(".cache")]:
                    shutil.rmtree(used)
                theirs, mine = by_hand(folder, host, relay, env), ours(folder, host, relay, env)
                show(f"rsync and git, {relay.round_trip * 1000:.0f} ms", theirs)
                ratios = mine.seconds / theirs.seconds, mine.megabytes / theirs.megabytes
                show("  jmhwhy", mine, "{:.2f}x the time (goal: 0.35x), {:.2f}x the bytes (goal: 0.6x)".format(*ratios))
            edit(folder / "repo", 1)
            show("  one more commit", ours(folder, host, relay, env))


if __name__ == "__main__":
    main()
