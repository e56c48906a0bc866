"""The rules of the diagnosis, as one table through `jmhwhy diff`, and the JIT test that follows one of them.

Each rule has rows where it must hold, and near misses where it must not. e2e/edits.py has the classes.
"""

from dataclasses import dataclass, field, replace

import pytest

from e2e.edits import Side, classes_of, write_changes, write_side

REST = {"Lib.rest": 100}
MONITOR = "ObjectMonitor::enter"
LATCH = "java/util/concurrent/locks/ReentrantLock.lock"
PARK = "java/util/concurrent/locks/LockSupport.parkNanos"
ONE_THREAD = {"threads": 1}


@dataclass(frozen=True)
class Row:
    """A cause or a concern is written "category method: words of its summary", with - for no method."""

    edits: str
    base: Side
    head: Side
    causes: list[str]
    concerns: tuple[str, ...] = ()
    verdict: str = "regression"
    first: dict = field(default_factory=dict)  # fields of the first cause; of a text, some of its words
    git: bool = True


def grows(edits: str, base: dict, more: dict, *causes: str, **both: object) -> Row:
    """Head has the stacks of base, but for those in `more`."""
    return Row(edits, Side(REST | base, **both), Side(REST | base | more, **both), list(causes))


def parses(edit: str, more: dict, *causes: str, **both: object) -> Row:
    """On base the edited method spends 20 ns in itself, and 80 ns in Lib.parse. Stacks in `more` start in it."""
    method = f"{edit}.run"
    more = {f"{method};{stack}".rstrip(";"): cost for stack, cost in more.items()}
    return grows(edit, {method: 20, f"{method};Lib.parse": 80}, more, *causes, **both)


def on_head(row: Row, **changes: object) -> Row:
    return replace(row, head=replace(row.head, **changes))


def says(row: Row, **first: object) -> Row:
    return replace(row, first=first)


def moves(edits: str, base: dict, head: dict, *causes: str) -> Row:
    return Row(edits, Side(REST | base), Side(REST | head), list(causes))


def recompiled(edit: str, old: str, new: str, *causes: str, more: dict | None = None, **both: object) -> Row:
    """The edited method's frames go from one kind to another (i, j or 0), and it costs 30 ns more."""
    base = {"Lib.caller_[j]": 50, f"Lib.caller_[j];{edit}.run{old}": 80}
    head = {"Lib.caller_[j]": 50, f"Lib.caller_[j];{edit}.run{new}": 110} | (more or {})
    return Row(edit, Side(REST | base, **both), Side(REST | head, **both), list(causes))


def waits(edit: str, stack: str, base: float, head: float, *causes: str) -> Row:
    """The CPU profiles are the same, and the wall-clock profile shows that many nanoseconds in the stack."""
    cpu = REST | {f"{edit}.run;Lib.parse": 100}
    base_side, head_side = (Side(cpu, wall=cpu | {stack: wait}, off_cpu=wait) for wait in (base, head))
    return Row(edit, base_side, head_side, list(causes))


def hands_over(edit: str, more: dict, longer: float, *causes: str) -> Row:
    """The benchmark waits for a thread that runs the edited method, and on head it waits longer."""
    base = {"Lib.rest": 10, f"thread> {edit}.run;Lib.parse": 200}
    return Row(edit, Side(base, off_cpu=200), Side(base | more, off_cpu=200 + longer), list(causes))


def unscored(edits: str, stack: str, base: float, head: float, *concerns: str) -> Row:
    """A stack outside the measuring loop grows, and the score stays."""
    return Row(edits, Side(REST | {stack: base}), Side(REST | {stack: head}), [], concerns, "no_regression")


UNEXPLAINED = "unexplained -: no edit accounts for that"
INCOMPARABLE = "benchmark_changed -: not comparable"
DRAWS = {"Lib.draw": 20, "Lib.draw;Circle.area": 60}
DRAWS_MORE = {f"Lib.draw;{shape}.area": 20 for shape in ("Circle", "Square", "Star")}
MATCHES = "java/lang/String.matches;java/util/regex/Pattern.matches;java/util/regex/Pattern.compile"
CONCAT = "java/lang/invoke/Invokers$Holder.linkToTargetMethod;java/lang/StringConcatHelper.newString"
SWAP = parses("Swap", {"Lib.parse": 0, "Lib.scan": 180})
GUARDED = {"Guard.run;Lib.parse": 100}

ROWS = {
    "lock: a method became synchronized": parses("Locked", {MONITOR: 100}, "lock_contention Locked.run: contend"),
    "lock: a new ReentrantLock": parses("Latched", {LATCH: 100}, "lock_contention Latched.run: contend"),
    "lock: shown in the caller": grows(
        "Locked",
        {"Lib.caller;Locked.run": 100},
        {f"Lib.caller;{MONITOR}": 100},
        "lock_contention Locked.run: contend",
    ),
    "lock: only the wall clock shows it": waits(
        "Latched", f"Latched.run;{LATCH};{PARK}", 0, 100, "lock_contention Latched.run: contend"
    ),
    "lock: an old one, beside an edit that takes none": parses(
        "Branch", {MONITOR: 100}, "lock_contention -: Threads contend more"
    ),
    "not lock: one thread only does more work": parses(
        "Latched", {LATCH: 100}, "guard_overhead Latched.run: ReentrantLock.lock", result=ONE_THREAD
    ),
    "not lock: a fifth of the slowdown": grows(
        "Branch", {"Pool.take": 50, "Lib.scan": 50}, {f"Pool.take;{MONITOR}": 20, "Lib.scan": 130}, UNEXPLAINED
    ),
    "megamorphic: the edit makes new receivers": grows(
        "Shapes", DRAWS, DRAWS_MORE | {"Lib.draw;itable stub": 100}, "megamorphic_call Shapes.run: receiver types"
    ),
    "megamorphic: no edit makes them": grows(
        "Branch", DRAWS, DRAWS_MORE | {"Lib.draw;vtable stub": 100}, "megamorphic_call -: receiver types"
    ),
    "not megamorphic: the stubs only doubled": grows(
        "Shapes", DRAWS | {"Lib.draw;itable stub": 100}, DRAWS_MORE | {"Lib.draw;itable stub": 200}, UNEXPLAINED
    ),
    "not megamorphic: a tenth of the slowdown": grows(
        "Shapes", DRAWS, DRAWS_MORE | {"Lib.draw;itable stub": 10, "Lib.rest": 190}, UNEXPLAINED
    ),
    "not megamorphic: the call is new code": parses(
        "Guard", {"Lib.check": 40, "Lib.check;itable stub": 60}, "guard_overhead Guard.run: Lib.check"
    ),
    "jit: past MaxInlineSize": recompiled("Past35", "_[i]", "_[j]", "jit_deinlining Past35.run: no longer inlined"),
    "jit: past FreqInlineSize": recompiled("Past325", "_[i]", "_[j]", "jit_deinlining Past325.run: no longer inlined"),
    "jit: too large to compile": recompiled(
        "Past8000", "_[j]", "_[0]", "jit_deinlining Past8000.run: no longer compiled"
    ),
    "jit: past the limit of the measured JVM": recompiled(
        "Under325", "_[i]", "_[j]", "jit_deinlining Under325.run: no longer inlined", jvm_flags={"FreqInlineSize": 200}
    ),
    "jit: the caller pays": recompiled(
        "Past325",
        "_[i]",
        "_[j]",
        "jit_deinlining Past325.run: 100% of the slowdown",
        more={"Lib.caller_[j]": 150, "Lib.caller_[j];Past325.run_[j]": 80},
    ),
    "not jit: no limit is crossed": recompiled("Under325", "_[i]", "_[j]", "algorithmic Under325.run: own code costs"),
    "not jit: still inlined": recompiled("Past325", "_[i]", "_[i]", "algorithmic Past325.run: own code costs"),
    "not jit: base did not inline it": recompiled("Past325", "_[j]", "_[j]", "algorithmic Past325.run: own code costs"),
    "not jit: frames without their kind": recompiled("Past325", "_[i]", "", "algorithmic Past325.run: own code costs"),
    "not jit: one fork of head still inlines it": recompiled(
        "Past325",
        "_[i]",
        "_[j]",
        "algorithmic Past325.run: own code costs",
        more={"Lib.caller_[j];Past325.run_[j]": (110, 110, 0), "Lib.caller_[j];Past325.run_[i]": (0, 0, 110)},
    ),
    "not jit: the time is in a new call": recompiled(
        "Past325Guard",
        "_[i]",
        "_[j]",
        "guard_overhead Past325Guard.run: Lib.check",
        more={"Lib.caller_[j];Past325Guard.run_[j];Lib.check_[i]": 100},
    ),
    "not jit: a new loop explains more": recompiled(
        "Past35Loop", "_[i]", "_[j]", "guard_overhead Past35Loop.run: gained a loop"
    ),
    "not jit: a tenth of the slowdown": recompiled("Past325", "_[i]", "_[j]", UNEXPLAINED, more={"Lib.rest": 370}),
    "other threads: a new call on an awaited thread": hands_over(
        "Guard", {"thread> Guard.run;Lib.check": 100}, 100, "other_threads Guard.run: Lib.check"
    ),
    "other threads: the edit there is cold": hands_over(
        "Branch", {"thread> Branch.run;Lib.parse": 300}, 100, "other_threads -: Lib.parse"
    ),
    "not other threads: they add under half": hands_over(
        "Guard", {"thread> Guard.run;Lib.check": 40}, 100, "guard_overhead Guard.run: Lib.check"
    ),
    "not other threads: the benchmark's own thread is busy": replace(
        grows("Guard", {"thread> Guard.run;Lib.parse": 20}, {"Lib.rest": 200, "thread> Guard.run;Lib.check": 100}),
        causes=[UNEXPLAINED],
        concerns=("background_work Guard.run: background thread",),
    ),
    "double work: a second call": parses("Twice", {"Lib.parse": 160}, "double_work Twice.run: 2 places instead of 1"),
    "double work: a call that base made elsewhere": grows(
        "Guard",
        GUARDED | {"Lib.rest;Lib.check": 100},
        {"Guard.run;Lib.check": 100},
        "double_work Guard.run: which base already ran",
    ),
    "double work: more rounds": parses(
        "Rounds", {"Lib.parse": 180}, "double_work Rounds.run: the unchanged `Lib.parse`"
    ),
    "double work: a larger constant": grows(
        "Limit", {"Limit.run": 80}, {"Limit.run": 180}, "double_work Limit.run: new value of `Limit.MOST`"
    ),
    "not double work: the edit cannot run the callee more": parses("Branch", {"Lib.parse": 180}, UNEXPLAINED),
    "not double work: the call only moved": Row(
        "Extract",
        Side(REST | {"Extract.run;Lib.parse": 80}),
        Side(REST | {"Extract.run;Extract.step;Lib.parse": 180}),
        [UNEXPLAINED],
    ),
    "not double work: more rounds are a quarter of the slowdown": grows(
        "Rounds", {"Rounds.run;Lib.parse": 80}, {"Rounds.run;Lib.parse": 105, "Lib.rest": 175}, UNEXPLAINED
    ),
    "allocation: a new array": on_head(parses("Array", {"": 120}, "allocation Array.run: 400 B/op more"), bytes=400),
    "allocation: its cost is spread, and the profile finds it": Row(
        "Array",
        Side(REST | {"Array.run": 20}, alloc={"Lib.rest;byte[]": 24}, bytes=24),
        Side({"Lib.rest": 200, "Array.run": 20}, alloc={"Lib.rest;byte[]": 24, "Array.run;long[]": 400}, bytes=424),
        ["allocation Array.run: 400 B/op more"],
        first={"share": None, "fix": "the new `long[]`"},
    ),
    "not allocation: too few bytes for the time": on_head(
        parses("Array", {"": 120}, "algorithmic Array.run: own code costs"), bytes=32
    ),
    "not allocation: less than an object": on_head(
        parses("Array", {"": 45}, "algorithmic Array.run: own code costs"), bytes=12
    ),
    "not allocation: the bytes are another method's": Row(
        "Array",
        Side(REST | {"Array.run": 20}, alloc={"Lib.scan;byte[]": 24}, bytes=24),
        Side(REST | {"Array.run": 120}, alloc={"Lib.scan;byte[]": 324, "Array.run;long[]": 100}, bytes=424),
        ["algorithmic Array.run: own code costs"],
    ),
    "algorithmic: a costlier callee": parses(
        "Swap", {"Lib.parse": 0, "Lib.scan": 180}, "algorithmic Swap.run: replaced `Lib.parse` with `Lib.scan`"
    ),
    "algorithmic: rewritten": grows(
        "Rewrite", {"Rewrite.run": 50}, {"Rewrite.run": 150}, "algorithmic Rewrite.run: own code costs"
    ),
    "not algorithmic: a quarter of the slowdown": grows(
        "Rewrite", {"Rewrite.run": 50}, {"Rewrite.run": 75, "Lib.rest": 175}, UNEXPLAINED
    ),
    "not algorithmic: the code only moved": Row(
        "Extract", Side(REST | {"Extract.run": 50}), Side(REST | {"Extract.run": 150}), [UNEXPLAINED]
    ),
    "guard: a new call": parses("Guard", {"Lib.check": 100}, "guard_overhead Guard.run: now calls `Lib.check`"),
    "guard: though the call that it keeps lost its samples": parses(
        "Guard", {"Lib.check": 190, "Lib.parse": 10}, "guard_overhead Guard.run: now calls `Lib.check`"
    ),
    "guard: a new branch": parses("Branch", {"": 120}, "guard_overhead Branch.run: gained checks"),
    "guard: a new loop": parses("Loop", {"": 120}, "guard_overhead Loop.run: gained a loop"),
    "not guard: the time is in the old call": parses("Guard", {"Lib.check": 10, "Lib.parse": 170}, UNEXPLAINED),
    "not guard: a branch that does not stand out": grows(
        "Branch", {"Branch.run": 300}, {"Branch.run": 400}, UNEXPLAINED
    ),
    "not guard: a loop that does not stand out": grows("Loop", {"Loop.run": 500}, {"Loop.run": 560}, UNEXPLAINED),
    "blocking: a new wait": waits("Pause", f"Pause.run;{PARK}", 0, 100, "blocking Pause.run: now waits"),
    "blocking: an old wait, beside a cold edit": waits(
        "Branch", f"Branch.run;Lib.parse;{PARK}", 50, 250, "blocking -: waits longer in `Lib.parse`"
    ),
    "not blocking: a fifth of the slowdown": on_head(
        waits("Pause", f"Pause.run;{PARK}", 0, 100, "unexplained -: No method stands out"),
        wall=REST | {"Pause.run;Lib.parse": 180, f"Pause.run;{PARK}": 20},
    ),
    "not blocking: the time stayed on a CPU": on_head(
        waits("Pause", f"Pause.run;{PARK}", 0, 100, UNEXPLAINED),
        cpu={"Lib.rest": 200, "Pause.run;Lib.parse": 100},
        off_cpu=0,
    ),
    "benchmark: its method changed": grows(
        "B", {}, {"Lib.rest": 200}, "benchmark_changed B.run: part of the benchmark"
    ),
    "benchmark: other threads": on_head(grows("Branch", {}, {"Lib.rest": 200}, INCOMPARABLE), result=ONE_THREAD),
    "benchmark: another JDK": on_head(
        grows("Branch", {}, {"Lib.rest": 200}, INCOMPARABLE), result={"jdkVersion": "21"}
    ),
    "benchmark: another JVM flag": on_head(
        grows("Branch", {}, {"Lib.rest": 200}, INCOMPARABLE), result={"jvmArgs": ["-Xmx1g"]}
    ),
    "benchmark: changed, and no slower": replace(
        grows("B", {}, {}), concerns=("benchmark_changed B.run: not comparable",), verdict="no_regression"
    ),
    "unexplained: no edit is near": grows("Guard", GUARDED, {"Lib.rest": 200}, UNEXPLAINED),
    "unexplained: the profiled forks are no slower": on_head(
        grows("Guard", GUARDED, {"Guard.run;Lib.check": 4}, "unexplained -: do not show the slowdown"), triage=1.5
    ),
    "unexplained: a cause of a fifth comes second": grows(
        "Guard", GUARDED, {"Guard.run;Lib.check": 20, "Lib.rest": 180}, UNEXPLAINED, "guard_overhead Guard.run: 20% of"
    ),
    "not unexplained: a cause of two fifths": grows(
        "Guard", GUARDED, {"Guard.run;Lib.check": 40, "Lib.rest": 160}, "guard_overhead Guard.run: 40% of"
    ),
    "two causes, the costlier first": grows(
        "Guard Twice",
        GUARDED | {"Twice.run;Lib.parse": 40},
        {"Guard.run;Lib.check": 60, "Twice.run;Lib.parse": 80},
        "guard_overhead Guard.run: 60% of",
        "double_work Twice.run: 40% of",
    ),
    "moved: an extracted method beside the real cause, in noisy forks": moves(
        "Finally Guard",
        {"Finally.run;Lib.parse": (100, 117, 134)} | GUARDED,
        {"Finally.run;Finally.step;Lib.parse": (110, 127, 144), "Guard.run;Lib.check": 150} | GUARDED,
        "guard_overhead Guard.run: Lib.check",
    ),
    "moved: an extracted method whose old callee got slower": moves(
        "Finally", {"Finally.run;Lib.parse": 80}, {"Finally.run;Finally.step;Lib.parse": 180}, UNEXPLAINED
    ),
    "moved: an inlined method whose old callee got slower": moves(
        "Inline", {"Inline.run;Inline.step;Lib.parse": 80}, {"Inline.run;Lib.parse": 180}, UNEXPLAINED
    ),
    "moved: extracted code that calls nothing": moves(
        "Mix", {"Mix.run": (100, 117, 134)}, {"Mix.run;Mix.step": (110, 127, 144), "Lib.rest": 250}, UNEXPLAINED
    ),
    "moved: a renamed and edited method": moves(
        "Rename",
        {"Rename.run;Rename.step;Lib.parse": (100, 117, 134)},
        {"Rename.run;Rename.phase;Lib.parse": (110, 127, 144), "Lib.rest": 250},
        UNEXPLAINED,
    ),
    "moved: an extracted lock is not new": moves(
        "StepLock",
        {f"StepLock.run;{MONITOR}": 50},
        {f"StepLock.run;StepLock.step;{MONITOR}": 150},
        "lock_contention -: Threads contend more",
    ),
    "moved: an extracted method is called twice": moves(
        "StepTwice",
        {"StepTwice.run;Lib.parse": 80},
        {"StepTwice.run;StepTwice.step;Lib.parse": 160},
        "double_work StepTwice.run: `Lib.parse` at 2 places instead of 1: +80",
    ),
    "moved: an extracted method gains a call": says(
        moves(
            "StepGuard",
            {"StepGuard.run;Lib.parse": 80},
            {"StepGuard.run;StepGuard.step;Lib.parse": 80, "StepGuard.run;StepGuard.step;Lib.check": 60},
            "guard_overhead StepGuard.run: now calls `Lib.check`: +60",
        ),
        line=5,
    ),
    "claim: no more than the method gained with its callees": says(
        grows(
            "Guard Rewrite",
            {"Guard.run;Rewrite.run": 60},
            {"Guard.run;Rewrite.run": 20, "Guard.run;Lib.check": 100, "Lib.rest": 140},
            "guard_overhead Guard.run: 60% of",
        ),
        evidence="went only from 60",
    ),
    "claim: a new class is set against the one whose place it took": grows(
        "Factory",
        {"Lib.draw;Circle.area": 60},
        {"Lib.draw;Circle.area": 0, "Lib.draw;Factory$Oval.area": 120, "Lib.rest": 140},
        "algorithmic Factory.run: brings in `Factory$Oval.area`: +60",
    ),
    "claim: a new call that an old one paid for is no cause": grows(
        "Beside",
        {"Beside.run;Lib.check": 100},
        {"Beside.run;Lib.check": 61, "Beside.run;Lib.scan": 40, "Lib.rest": 250},
        UNEXPLAINED,
    ),
    "replaced: the advice names the old call": says(
        replace(SWAP, causes=["algorithmic Swap.run: replaced"]), fix="Go back to `Lib.parse`"
    ),
    "not replaced: there is no hunk": says(
        replace(SWAP, causes=["algorithmic Swap.run: now calls `Lib.scan`"], git=False),
        fix=None,
        evidence="no longer calls `Lib.parse`",
    ),
    "not replaced: the two calls are in different places": says(
        parses("Apart", {"Lib.parse": 0, "Lib.scan": 180}, "algorithmic Apart.run: now calls `Lib.scan`"), fix=None
    ),
    "not replaced: a callee that only lost its samples": grows(
        "Beside",
        {"Beside.run;Lib.check": 50},
        {"Beside.run;Lib.check": 0, "Beside.run;Lib.scan": 180},
        "algorithmic Beside.run: replaced `Lib.parse` with `Lib.scan`",
    ),
    "not replaced: a call that is not in the source": grows(
        "Boxed",
        {"Boxed.run;java/lang/Integer.valueOf": 50},
        {"Boxed.run;java/lang/Integer.valueOf": 0, "Boxed.run;Lib.scan": 180},
        "algorithmic Boxed.run: now calls `Lib.scan`",
    ),
    "seen: the line, the hot path and its remedy": says(
        parses("Regex", {MATCHES: 100}, "guard_overhead Regex.run: now calls `String.matches` → `Pattern.compile`:"),
        line=5,
        fix="compile it once",
    ),
    "seen: string concatenation": says(
        parses("Message", {CONCAT: 100}, "guard_overhead Message.run: time in string concatenation"),
        line=4,
        fix="only when it is logged",
    ),
    "seen: a second jump back is no second loop": says(
        grows("Continue", {"Continue.run": 50}, {"Continue.run": 150}, "guard_overhead Continue.run: gained checks"),
        fix=None,
    ),
    "seen: the overload that has the sampled calls": says(
        parses("Overload", {"Lib.check": 100}, "guard_overhead Overload.run: now calls `Lib.check`"), line=4
    ),
    "seen: overloads that both have the sampled calls": says(
        parses("Twins", {"Lib.check": 100}, "guard_overhead Twins.run: now calls `Lib.check`"),
        evidence="2 edited overloads fit the samples",
    ),
    "claim: no more bytes than the benchmark gained": Row(
        "Array",
        Side(REST | {"Array.run": 20}, alloc={"Lib.rest;byte[]": 224}, bytes=224),
        Side(REST | {"Array.run": 120}, alloc={"Lib.rest;byte[]": 24, "Array.run;long[]": 400}, bytes=424),
        ["allocation Array.run: 200 B/op more"],
    ),
    "lines: without them, the first edit": says(
        grows("Lines", {"Lines.run": 50}, {"Lines.run": 150}, "guard_overhead Lines.run: gained a loop"), line=4
    ),
    "lines: the edit that has the samples": says(
        moves(
            "Lines",
            {"Lines.run:5_[j]": 50},
            {"Lines.run:4_[j]": 10, "Lines.run:5_[j]": 50, "Lines.run:6_[j]": 90},
            "guard_overhead Lines.run: gained a loop",
        ),
        line=6,
        evidence="60% of its own samples are at Lines.java:6",
    ),
    "lines: the samples are in no edit": grows("Lines", {"Lines.run:5": 50}, {"Lines.run:5": 150}, UNEXPLAINED),
    "no cause without a slowdown": replace(parses("Guard", {"Lib.check": 2}), verdict="no_regression"),
    "teardown: an edit doubles it": unscored(
        "Rounds", "teardown> Rounds.run;Lib.parse", 10, 20, "teardown_overhead Rounds.run: setup or teardown"
    ),
    "teardown: unedited code takes four times as long": unscored(
        "Branch", "teardown> Lib.scan", 10, 40, "teardown_overhead -: `Lib.scan` does more"
    ),
    "not teardown: half as much again": unscored("Rounds", "teardown> Rounds.run;Lib.parse", 10, 15),
    "not teardown: unedited code only doubles": unscored("Branch", "teardown> Lib.scan", 10, 20),
    "not teardown: a trifle": unscored("Rounds", "teardown> Rounds.run;Lib.parse", 0.2, 0.9),
    "background: an edit doubles it": unscored(
        "Rounds", "thread> Rounds.run;Lib.parse", 10, 20, "background_work Rounds.run: background thread"
    ),
    "not background: the JDK's own work": unscored("Branch", "thread> java/util/zip/Deflater.deflate", 10, 40),
    "not background: the builds are identical": unscored("", "thread> Lib.scan", 10, 40),
}


def assert_found(found, expected):
    names = [f"{each['category']} {(each['method'] or '-').removeprefix('shop.')}" for each in found]
    assert names == [each.partition(": ")[0] for each in expected], [each["summary"] for each in found]
    for each, wanted in zip(found, expected, strict=True):
        assert wanted.partition(": ")[2] in each["summary"]


@pytest.mark.parametrize("name", ROWS)
def test_rule(jmhwhy, name):
    row = ROWS[name]
    write_side(jmhwhy.cwd / "base", row.base, classes_of(row.edits.split(), 0))
    write_side(jmhwhy.cwd / "head", row.head, classes_of(row.edits.split(), 1))
    if row.git:
        write_changes(jmhwhy.cwd / "head", row.edits.split())
    [benchmark] = jmhwhy.json("diff", "base", "head")["benchmarks"]
    assert benchmark["verdict"] == row.verdict
    assert_found(benchmark["causes"], row.causes)
    assert_found(benchmark["concerns"], row.concerns)
    for key, wanted in row.first.items():
        found = benchmark["causes"][0][key]
        assert wanted in str(found) if isinstance(wanted, str) else found == wanted


@pytest.mark.parametrize(("forced", "outcome"), [(1 / 3, "confirmed"), (1, "refuted")])
def test_the_jit_test_forces_the_inline(jmhwhy, fake_java, tiny_repo, forced, outcome):
    """Head takes three times as long, and with the inline forced `forced` times that."""
    tiny_repo(["bloat cold"])
    fake_java.on("scale", forced, match=r"-XX:CompileCommand=inline,org\.example\.Buf::put\b")
    [benchmark] = jmhwhy.json("run", "--bench", "parse")["benchmarks"]
    cause = benchmark["causes"][0]
    assert (cause["category"], cause["method"]) == ("jit_deinlining", "org.example.Buf.put")
    assert (cause["proof"]["outcome"], cause["jit_proof"]["outcome"]) == ("confirmed", outcome)
    assert cause["proof"]["narrowed_by"] == ("experiment" if outcome == "confirmed" else "evidence")
