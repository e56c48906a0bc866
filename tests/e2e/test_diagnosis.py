"""`diff` on compiled classes beside made-up profiles: cases that must not blame the wrong edit."""

import json

import pytest

from e2e.jars import compile_sides, write_jar, write_java

STUB = "shop/jmh_generated/B_run_jmhTest.run_avgt_jmhStub;shop/B.run"
WORK = "int sum = 0; for (int i = 0; i < 99; i++) { sum += i * %d; } return sum;"
CLASSES = {
    "B": ("void run() {}",) * 2,
    "Pool": ("synchronized void take() {}",) * 2,
    "Stats": ("void bump() {}", "synchronized void bump() {}"),
    "Jobs": (
        f"Object foo() {{ java.util.function.IntSupplier cold = () -> {{ {WORK % 7} }};"
        f" return (java.util.function.IntSupplier) () -> {{ {WORK % 9} }}; }}",
        f"Object bar() {{ return (java.util.function.IntSupplier) () -> {{ {WORK % 7} }}; }}"
        f" Object foo() {{ return (java.util.function.IntSupplier) () -> {{ {WORK % 9} }}; }}",
    ),
}


@pytest.fixture(scope="module")
def builds(tmp_path_factory):
    return compile_sides(tmp_path_factory.mktemp("classes"), ["javac", "-g"], CLASSES, write_java)


def write_fork(folder, score, mode="avgt"):
    unit = "ops/ns" if mode == "thrpt" else "ns/op"
    metric = {"score": score, "scoreUnit": unit, "rawData": [[score]]}
    folder.mkdir(parents=True)
    result = {"benchmark": "shop.B.run", "mode": mode, "threads": 4, "primaryMetric": metric}
    (folder / "result.json").write_text(json.dumps([result]))


def diagnose(jmhwhy, builds, *sides):
    """A side gives the nanoseconds an operation of each stack under the benchmark."""
    for name, classes, costs in zip(("base", "head"), builds, sides, strict=True):
        write_jar(jmhwhy.cwd / name / "shop.jar", classes)
        for fork, noise in enumerate((0.99, 1, 1.01)):
            write_fork(jmhwhy.cwd / name / f"triage{fork}", noise * sum(costs.values()))
            write_fork(jmhwhy.cwd / name / f"cpu{fork}", noise * sum(costs.values()))
            stacks = "".join(f"{STUB};{stack} {10 * cost}\n" for stack, cost in costs.items())
            (jmhwhy.cwd / name / f"cpu{fork}/collapsed-cpu.csv").write_text(stacks)
    return jmhwhy.json("diff", "base", "head")["benchmarks"][0]


@pytest.mark.parametrize(
    ("bump", "culprit"), [("shop/Stats.bump", None), ("shop/Pool.take;shop/Stats.bump", "shop.Stats.bump")]
)
def test_a_new_lock_is_blamed_only_where_the_waiting_is(jmhwhy, builds, bump, culprit):
    calm = {"shop/Pool.take": 90, bump: 10}
    [cause] = diagnose(jmhwhy, builds, calm, calm | {"shop/Pool.take;ObjectMonitor::enter": 100})["causes"]
    assert (cause["category"], cause["method"]) == ("lock_contention", culprit)


def test_a_lambda_that_moves_away_does_not_rename_its_siblings(jmhwhy, builds):
    benchmark = diagnose(jmhwhy, builds, {"shop/Jobs.lambda$foo$1": 100}, {"shop/Jobs.lambda$foo$1": 100})
    lambdas = {each["name"]: each["change"] for each in benchmark["methods"] if "lambda" in each["name"]}
    assert lambdas == {"shop.Jobs.lambda$foo": "same"}


def test_throughput_and_time_of_several_threads_are_not_comparable(jmhwhy):
    for fork, noise in enumerate((0.99, 1, 1.01)):
        write_fork(jmhwhy.cwd / f"base/{fork}", 0.004 * noise, "thrpt")
        write_fork(jmhwhy.cwd / f"head/{fork}", 1000 * noise)
    [cause] = jmhwhy.json("diff", "base", "head")["benchmarks"][0]["causes"]
    assert cause["category"] == "benchmark_changed" and "throughput" in cause["evidence"][0]
