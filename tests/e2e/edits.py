"""Small edits of Java classes, and the forks of a made-up benchmark that runs them, as input for `jmhwhy diff`."""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path

from e2e.jars import write_jar
from fakes.jmh.program import compiled

PARSE = "return Lib.parse(n);"
LOOP = "for (int i = 0; i < %s; i++) { n += %s; }"
SHAPE = "int area() { return 1; }"


def run(body: str, more: str = "", modifier: str = "") -> str:
    return f"static {modifier} int run(int n) {{ {body} }} {more}"


def padded(steps: int, before: str = "") -> str:
    """A method of about 8 bytes a step, none of which ever runs."""
    return run(f"{before} if (n < 0) {{ {'n = n * 31 + 7; ' * steps} }} {PARSE}")


def methods(*names: str) -> str:
    return " ".join(f"static int {name}(int n) {{ return n; }}" for name in names)


# The classes that no edit touches.
UNCHANGED = {
    "Lib": methods("rest", "parse", "check", "scan", "draw", "caller"),
    "Circle": SHAPE,
    "Square": SHAPE,
    "Star": SHAPE,
    "Pool": "static synchronized void take() {}",
}
# Each class on base and on head.
EDITS = {
    "Guard": (run(PARSE), run(f"if (Lib.check(n) > 0) {{ return 0; }} {PARSE}")),
    "Branch": (run(PARSE), run(f"if (n == 7) {{ return 0; }} {PARSE}")),
    "Loop": (run(PARSE), run(LOOP % ("n", "i") + PARSE)),
    "Twice": (run(PARSE), run("return Lib.parse(Lib.parse(n));")),
    "Rounds": tuple(run(LOOP % (rounds, "Lib.parse(i)") + "return n;") for rounds in (4, 9)),
    "Limit": tuple(run(LOOP % ("MOST", "i") + "return n;", f"static final int MOST = {most};") for most in (40, 90)),
    "Swap": (run(PARSE), run("return Lib.scan(n);")),
    "Rewrite": (run("return n * 31;"), run("return n % 31 / 7;")),
    "Extract": (run(PARSE), run("return step(n);", f"static int step(int n) {{ {PARSE} }}")),
    "Array": tuple(run(body + PARSE, "static Object kept;") for body in ("", "kept = new long[n];")),
    "Locked": (run(PARSE), run(PARSE, modifier="synchronized")),
    "Latched": tuple(
        run(body + PARSE, "static java.util.concurrent.locks.ReentrantLock lock;")
        for body in ("", "lock.lock(); lock.unlock();")
    ),
    "Pause": (run(PARSE), run(f"java.util.concurrent.locks.LockSupport.parkNanos(n); {PARSE}")),
    "Shapes": tuple(
        f"static Object[] run() {{ return new Object[] {{{made}}}; }}"
        for made in ("new Circle()", "new Circle(), new Square(), new Star()")
    ),
    "Past35": (padded(1), padded(6)),
    "Past35Loop": (padded(1), padded(6, LOOP % ("n", "i"))),
    "Under325": (padded(6), padded(30)),
    "Past325": (padded(6), padded(50)),
    "Past325Guard": (padded(6), padded(50, "Lib.check(n);")),
    "Past8000": (padded(50), padded(1100)),
    "B": tuple(f"@org.openjdk.jmh.annotations.Benchmark public int run() {{ return Lib.parse({n}); }}" for n in (1, 2)),
}
ANNOTATION = """package org.openjdk.jmh.annotations;
@java.lang.annotation.Retention(java.lang.annotation.RetentionPolicy.RUNTIME) public @interface Benchmark {}"""

# A stack starts under the benchmark method, or under the root that its first word names.
ROOTS = {
    "": "shop/jmh_generated/B_run_jmhTest.run_avgt_jmhStub;shop/B.run",
    "teardown": "shop/jmh_generated/B_run_jmhTest.run_AverageTime;shop/B.close",
    "thread": "[pool-1 tid=9];java/lang/Thread.run",
}
INTERVAL_NS = 100_000
NOISE = (0.99, 1, 1.01)


@dataclass(frozen=True)
class Side:
    """Profiles give the nanoseconds an operation of each stack; a tuple has one for each fork."""

    cpu: dict[str, float | tuple[float, ...]]
    wall: dict[str, float] | None = None
    alloc: dict[str, float] | None = None
    off_cpu: float = 0  # nanoseconds an operation
    bytes: float = 0  # allocated in an operation
    triage: float = 1  # how many times as long the triage forks take as the profiled ones
    result: dict = field(default_factory=dict)  # fields of JMH's result
    jvm_flags: dict[str, int] | None = None


def classes_of(edits: list[str], side: int) -> dict[str, bytes]:
    """The unchanged classes, and the named ones as that side has them."""
    bodies = UNCHANGED | {name: sides[side] for name, sides in EDITS.items()}
    sources = {f"shop/{name}.java": f"package shop;\npublic class {name} {{\n{bodies[name]}\n}}\n" for name in bodies}
    built = compiled(sources | {"org/openjdk/jmh/annotations/Benchmark.java": ANNOTATION})
    return {f"shop/{name}.class": built[f"shop/{name}.class"] for name in [*UNCHANGED, *edits]}


def collapsed(costs: dict[str, float], samples_per_ns: float) -> str:
    lines = []
    for stack, cost in costs.items():
        root, _, frames = stack.rpartition("> ")
        frames = re.sub(r"(^|;)(?=[A-Z]\w*\.)", r"\1shop/", frames)
        lines.append(f"{ROOTS[root]};{frames} {round(cost * samples_per_ns)}\n")
    return "".join(lines)


def write_result(folder: Path, side: Side, nanoseconds: float) -> None:
    def metric(score: float, unit: str) -> dict:
        return {"score": score, "scoreUnit": unit, "rawData": [[score]]}

    result = {"benchmark": "shop.B.run", "mode": "avgt", "threads": 4, "jdkVersion": "17.0.9", "jvmArgs": []}
    result |= {"measurementIterations": 1, "measurementTime": "1 s", "primaryMetric": metric(nanoseconds, "ns/op")}
    result["secondaryMetrics"] = {"gc.alloc.rate.norm": metric(side.bytes, "B/op")}
    folder.mkdir()
    (folder / "result.json").write_text(json.dumps([result | side.result]))


def write_side(folder: Path, side: Side, classes: dict[str, bytes]) -> None:
    write_jar(folder / "shop.jar", classes)
    if side.jvm_flags:
        (folder / "jvm.json").write_text(json.dumps({"vm_name": "OpenJDK 64-Bit Server VM", "flags": side.jvm_flags}))
    for fork, noise in enumerate(NOISE):
        cpu = {stack: cost[fork] if isinstance(cost, tuple) else cost for stack, cost in side.cpu.items()}
        time = side.off_cpu + sum(cost for stack, cost in cpu.items() if "> " not in stack)
        write_result(folder / f"triage-{fork}", side, noise * time * side.triage)
        for event, costs in {"cpu": cpu, "wall": side.wall, "alloc": side.alloc}.items():
            if costs is not None:
                place = folder / f"{event}-{fork}"
                write_result(place, side, noise * time)
                samples = side.result.get("threads", 4) * 1e9 / INTERVAL_NS
                (place / f"collapsed-{event}.csv").write_text(collapsed(costs, samples / time))
                (place / "sampling.json").write_text(json.dumps({"event": event, "interval_ns": INTERVAL_NS}))
