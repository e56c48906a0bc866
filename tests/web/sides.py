"""Base's and head's results and profiles, as `jmhwhy diff` reads them."""

import json
import random
from pathlib import Path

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


def write_fork(folder: Path, event: str, score: float, lines: list[str], unit="ns/op", **more) -> None:
    """One second of a benchmark with that score and these collapsed stacks. `more` goes into its result."""
    metric = {"score": score, "scoreError": "NaN", "scoreUnit": unit, "rawData": [[score]]}
    result = {"benchmark": BENCHMARK, "mode": "avgt", "threads": 1, "forks": 1, "measurementIterations": 1}
    result |= {"measurementTime": "1 s", "primaryMetric": metric} | more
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


LONG = "org/example/TheReceivingDepartmentsInboundConsignmentReconciler.reconcileEveryConsignmentWithItsInvoice"
TEARDOWN = HARNESS.replace("checkout_avgt_jmhStub", "checkout_Throughput").removesuffix("checkout") + "tearDown"
DEEP = ";".join(f"org/example/Layer{depth}.pass" for depth in range(60))
DEPOT = {
    "org/example/Depot.walk;org/example/Depot.walk;org/example/Depot.count": (600, 2400),
    f"{DEEP};org/example/Needle.find;org/example/Needle.thread": (40, 40),
    "org/example/Depot.sweep;org/example/Needle.find": (20, 20),
    **{f"{LONG}{number};org/example/Depot.weigh": (100 + number, 100 + number) for number in range(9)},
}


def write_depot(folder: Path) -> None:
    """Two threads, deep and recursive stacks, long names, a slower teardown, and eight times the garbage."""
    for column, side in enumerate(("base", "head")):
        total = sum(costs[column] for costs in DEPOT.values())
        for number, speed in enumerate(FORK_SPEEDS):
            lines = [f"{HARNESS};{stack} {round(20_000 * costs[column] / total)}" for stack, costs in DEPOT.items()]
            lines.append(f"{TEARDOWN};org/example/Depot.flush {(100, 9000)[column]}")
            garbage = {"gc.alloc.rate.norm": {"score": (500, 4000)[column], "scoreUnit": "B/op"}}
            shared = {"mode": "thrpt", "threads": 2, "unit": "ops/ns"}
            write_fork(
                folder / side / f"cpu-{number}", "cpu", 2 / (total * speed), lines, secondaryMetrics=garbage, **shared
            )
        allocations = {"Depot.count;long[]_[i]": (0, 875), "Depot.weigh;byte[]_[i]": (1000, 125)}
        lines = [f"{HARNESS};org/example/{stack} {n[column]}" for stack, n in allocations.items() if n[column]]
        write_fork(folder / side / "alloc-0", "alloc", 2 / total, lines, **shared)


def write_twins(folder: Path) -> None:
    """One wall-clock fork of each of two equal builds, whose frames differ by up to a third."""
    chance = random.Random(2)
    for side in ("base", "head"):
        lines = [f"{HARNESS};org/example/Step{n}.run {round(2000 * chance.uniform(0.85, 1.15))}" for n in range(30)]
        write_fork(folder / side / "wall-0", "wall", 1000, lines)
