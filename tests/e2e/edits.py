"""Small edits of Java classes, and the forks of a made-up benchmark that runs them, as input for `jmhwhy diff`."""

import difflib
import json
import re
from dataclasses import dataclass, field
from pathlib import Path

from e2e.jars import write_jar
from fakes.jmh.program import compiled

PARSE = "return Lib.parse(n);"
LOOP = "for (int i = 0; i < %s; i++) { n += %s; }"
MIX = "n = n * 31 + 7; n ^= n >>> 3; n = n * 17 + 1; "
LOCKED = "synchronized (Lib.class) { n = Lib.parse(n); } return n;"
SHAPE = "int area() { return 1; }"


def run(body: str, more: str = "", modifier: str = "") -> str:
    return f"static {modifier} int run(int n) {{ {body} }} {more}"


def step(body: str, name: str = "step") -> str:
    return f"\nstatic int {name}(int n) {{ {body} }}"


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
    "Limit": tuple(run(LOOP % ("MOST", "i") + "return n;", f"\nstatic final int MOST = {most};") for most in (40, 90)),
    "Swap": (run(PARSE), run("return Lib.scan(n);")),
    "Rewrite": (run("return n * 31;"), run("return n % 31 / 7;")),
    "Extract": (run(PARSE), run("return step(n);", f"static int step(int n) {{ {PARSE} }}")),
    "Finally": (run(PARSE), run("try { return step(n); } finally { Lib.check(n); }", step(PARSE))),
    "Inline": (run("return step(n);", step(PARSE)), run(f"Lib.check(n); {PARSE}")),
    "Mix": (run(MIX + "return n;"), run("Lib.check(n); return step(n);", step(MIX + "return n;"))),
    "Rename": (
        run("return step(n);", step(PARSE)),
        run("return phase(n);", step(f"if (n == 7) {{ return Lib.draw(n); }} {MIX} {PARSE}", "phase")),
    ),
    "StepTwice": (run(PARSE), run("return step(step(n));", step(PARSE))),
    "StepGuard": (run(PARSE), run("return step(n);", step(f"\nLib.check(n);\n{PARSE}"))),
    "StepLock": (run(LOCKED), run("return step(n);", step(LOCKED))),
    "Apart": tuple(
        run(f"\n{first}\nn++;\n{last}\nreturn n;") for first, last in (("Lib.parse(n);", ""), ("", "Lib.scan(n);"))
    ),
    "Beside": tuple(run(f"\nLib.check(n);\nreturn Lib.{last}(n);") for last in ("parse", "scan")),
    "Boxed": tuple(run(body, "static Integer kept;") for body in ("kept = n; return n;", "return Lib.scan(n);")),
    "Regex": (run(PARSE), run(f'\nn++;\nif ("a".matches("b+")) {{ return 0; }}\n{PARSE}')),
    "Message": (run(PARSE), run(f'\nLib.check(("at " + n).length());\n{PARSE}')),
    "Lines": tuple(
        run(f"\n{first}\n{MIX}\n{last}\nreturn n;")
        for first, last in (("", ""), ("if (n == 7) { return 0; }", LOOP % ("n", "i")))
    ),
    "Continue": tuple(run(f"while (n > 9) {{ n /= 3; {test} }} return n;") for test in ("", "if (n == 7) { n++; }")),
    "Factory": tuple(
        f"static Object run() {{ return new {made}(); }} {more}"
        for made, more in (("Circle", ""), ("Oval", f"static class Oval {{ {SHAPE} }}"))
    ),
    "Overload": tuple(
        f"static long run(long n) {{ {cold} return n; }}\n" + run(hot + PARSE)
        for cold, hot in (("", ""), (MIX * 3, "Lib.check(n);"))
    ),
    "Twins": tuple(
        f"static long run(long n) {{ {check} Lib.parse((int) n); return n; }}\n" + run(check + PARSE)
        for check in ("", "Lib.check((int) n);")
    ),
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


def source_of(name: str, side: int) -> str:
    return f"package shop;\npublic class {name} {{\n{UNCHANGED.get(name) or EDITS[name][side]}\n}}\n"


def classes_of(edits: list[str], side: int) -> dict[str, bytes]:
    """The unchanged classes, and the named ones as that side has them."""
    sources = {f"shop/{name}.java": source_of(name, side) for name in UNCHANGED | EDITS}
    built = compiled(sources | {"org/openjdk/jmh/annotations/Benchmark.java": ANNOTATION})
    return {path: code for path, code in built.items() if re.split(r"[/$.]", path)[1] in [*UNCHANGED, *edits]}


def write_changes(folder: Path, edits: list[str]) -> None:
    """The git diff, with each file as one hunk."""
    files = []
    for name in edits:
        old, new = (source_of(name, side).splitlines(keepends=True) for side in (0, 1))
        text = "".join(list(difflib.unified_diff(old, new, n=99))[2:])
        hunk = {"old_start": 1, "old_lines": len(old), "new_start": 1, "new_lines": len(new), "text": text}
        files.append({"path": f"src/shop/{name}.java", "hunks": [hunk]})
    (folder / "changes.json").write_text(json.dumps({"files": files}))


def collapsed(costs: dict[str, float], samples_per_ns: float) -> str:
    lines = []
    for stack, cost in costs.items():
        root, _, frames = stack.rpartition("> ")
        frames = re.sub(r"(^|;)(?=[A-Z][\w$]*\.)", r"\1shop/", frames)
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
