"""prepare.py FOLDER: has jmhwhy write the reports that the web tests read."""

import json
import random
import shutil
import sys
import tarfile
from pathlib import Path

from conftest import ROOT, Tool, isolated_tool
from fakes.jmh.java import FakeJava
from fakes.jmh.program import BUILD
from fakes.jmh.repo import TinyRepo
from services.running import GO_ENV, Service, build_go

BENCHMARK = "org.example.ShopBench.checkout"
HARNESS = (
    "[org.example.ShopBench.checkout-jmh-worker-1 tid=7];java/lang/Thread.run;"
    "org/example/jmh_generated/ShopBench_checkout_jmhTest.checkout_avgt_jmhStub;org/example/ShopBench.checkout"
)
HOSTILE = "<img src=x onerror=alert(1)></script><!--\"'`{{data}}"
FORK_SPEEDS = (0.98, 1.0, 1.02)

# Each stack's nanoseconds an operation, on base and on head.
SHOP = {
    "org/example/Cart.total;org/example/Tax.rate": (100, 400),
    "org/example/Cart.total;org/example/Price.round": (300, 303),
    "org/example/Cart.total;org/example/Cache.lookUp": (80, 0),
    "org/example/Receipt.print;org/example/Price.round": (50, 50),
    f"org/example/Receipt.print;{HOSTILE}": (150, 150),
}
GARBAGE = {"org/example/Receipt.print;byte[]_[i]": (64, 256)}


def write_fork(folder: Path, event: str, score: float, lines: list[str]) -> None:
    """One second of a benchmark that takes `score` nanoseconds, with these collapsed stacks."""
    metric = {"score": score, "scoreError": "NaN", "scoreUnit": "ns/op", "rawData": [[score]]}
    result = {"benchmark": BENCHMARK, "mode": "avgt", "threads": 1, "forks": 1, "measurementIterations": 1}
    result |= {"measurementTime": "1 s", "primaryMetric": metric}
    (folder / "profile").mkdir(parents=True)
    (folder / "result.json").write_text(json.dumps([result]))
    (folder / "sampling.json").write_text(json.dumps({"event": event, "interval_ns": 100_000}))
    (folder / "profile" / f"collapsed-{event}.csv").write_text("\n".join(lines) + "\n")


def write_shop(folder: Path) -> None:
    for column, side in enumerate(("base", "head")):
        total = sum(costs[column] for costs in SHOP.values())
        for number, speed in enumerate(FORK_SPEEDS):
            for event, stacks in (("cpu", SHOP), ("alloc", GARBAGE)):
                counts = {stack: round(10_000 * costs[column] / total) for stack, costs in stacks.items()}
                lines = [f"{HARNESS};{stack} {count}" for stack, count in counts.items() if count]
                lines.append("[GC Thread#0 tid=9];thread_native_entry;G1ParScanThreadState::trim_queue 40")
                write_fork(folder / side / f"{event}-{number}", event, total * speed, lines)


def write_large(folder: Path) -> None:
    """100,000 distinct stacks a side, 20 to 60 frames deep, with a heavy-tailed spread of counts."""
    chance = random.Random(1)
    names = [f"org/example/layer{i % 40}/Service{i // 8}.handleRequest{i % 8}" for i in range(20_000)]
    paths, stacks = [[]], {}
    while len(stacks) < 100_000:
        trunk = chance.choice(paths)
        path = trunk[: chance.randint(len(trunk) // 2, len(trunk))]
        path += chance.choices(names, k=max(chance.randint(20, 60) - len(path), 1))
        paths.append(path)
        stacks[";".join(path)] = int(chance.paretovariate(1.2))
    for side, slowdown in (("base", 1), ("head", 2)):
        lines = [f"{HARNESS};{stack} {n * slowdown if 'layer7/' in stack else n}" for stack, n in stacks.items()]
        write_fork(folder / side / "cpu-1", "cpu", 1000 * slowdown, lines)


def record_runs(jmhwhy: Tool, folder: Path) -> None:
    """Two runs of one branch: `slow`, and `fixed` after its regression is undone."""
    java = FakeJava(folder / "jdk", BUILD / "java")
    repo = TinyRepo(folder / "repo", java.library)
    jmhwhy.env |= java.env
    jmhwhy.cwd = repo.path
    java.on("noise", 0.01)
    jmhwhy("run", "--bench", "Engine", "--base", "main", "--out", folder / "runs" / "slow")
    repo.commit("undo-guard")
    jmhwhy("run", "--bench", "Engine", "--base", "main", "--out", folder / "runs" / "fixed")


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


def main(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    with isolated_tool(folder) as jmhwhy:
        for name, write in (("shop", write_shop), ("large", write_large)):
            sides = folder / "sides"
            write(sides)
            jmhwhy("diff", sides / "base", sides / "head", "--out", folder / name)
            shutil.rmtree(sides)
        record_profiles(jmhwhy, folder)
        record_runs(jmhwhy, folder)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
