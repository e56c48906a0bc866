"""Tries triage with real JMH and default settings: on unchanged benchmarks, a real slowdown and a small planted one."""

import argparse
import json
import shutil
from collections.abc import Callable
from pathlib import Path

from real import cases
from sample import job
from sample.repository import commit_all, git

UNCHANGED = 20
BENCH = """package demo;

import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.*;

@Warmup(iterations = 2, time = 150, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 1, time = 500, timeUnit = TimeUnit.MILLISECONDS)
public class Bench extends Timed {
    @Param({%s})
    public int steps;

    long seed = 1;

    @Benchmark
    public long mix() {
        return seed = Mixer.mix(seed, steps);
    }
}
"""
# Each step waits for the one before, so the time is in proportion to the steps on any CPU.
MIXER = """package demo;

final class Mixer {
    static long mix(long value, int steps) {
        for (int i = 0; i < steps; i++) {
            value = (value ^ value >>> 29) * 0x9E3779B97F4A7C15L + i;
        }
        return value;
    }

    static String name() {
        return "mixer";
    }
}
"""
UNUSED_EDIT = MIXER.replace('"mixer"', '"the mixer"')
MORE_STEPS = """        for (int i = 0; i < steps * 8 / 100; i++) {
            value = (value ^ value >>> 31) * 0xBF58476D1CE4E5B9L + i;
        }
        return value;"""


def create_mixer(repository: Path, steps: list[int], edited: str) -> None:
    sources = repository / "src/main/java/demo"
    sources.mkdir(parents=True)
    shutil.copy(cases.HERE / "Timed.java", sources)
    (sources / "Bench.java").write_text(BENCH % ", ".join(f'"{each}"' for each in steps))
    (sources / "Mixer.java").write_text(MIXER)
    dependencies = "".join(cases.DEPENDENCY.format(*each.split(":")) for each in cases.JMH)
    (repository / "pom.xml").write_text((cases.HERE / "pom.xml").read_text().replace("<!-- listed -->", dependencies))
    git(repository, "init", "--quiet", "--initial-branch=main")
    commit_all(repository, "Start the mixer")
    git(repository, "checkout", "--quiet", "-b", "pr")
    (sources / "Mixer.java").write_text(edited)
    commit_all(repository, "Edit the mixer")


def create_unchanged(repository: Path) -> None:
    create_mixer(repository, [100 * (each + 1) for each in range(UNCHANGED)], UNUSED_EDIT)


def create_planted(repository: Path) -> None:
    create_mixer(repository, [5000], UNUSED_EDIT.replace("        return value;", MORE_STEPS))


def create_jackson(repository: Path) -> None:
    cases.create(next(case for case in cases.load_all() if case.name == "jackson-xml-cdata"), repository)


TRIALS: dict[str, Callable[[Path], None]] = {
    "unchanged": create_unchanged,
    "jackson-xml": create_jackson,
    "planted": create_planted,
}


def is_proved(benchmark: dict, file: str) -> bool:
    confirmed = [cause for cause in benchmark["causes"] if cause["proof"]["outcome"] == "confirmed"]
    return bool(confirmed) and Path(file).stem in f"{confirmed[0]['file']} {confirmed[0]['method']}"


def measure(name: str, number: int, options: argparse.Namespace) -> list[dict]:
    """The run's benchmarks. Its folder stays in build/verdicts/."""
    folder = job.BUILD / "verdicts" / f"{name}-{number}"
    shutil.rmtree(folder, ignore_errors=True)
    TRIALS[name](folder / "repo")
    budget = ["--triage-time", options.triage_time] if options.triage_time else []
    budget += ["--max-time", options.max_time] if options.max_time else []
    command = ["run", "--bench", "Bench", "--base", "main", "--no-post", "--out", folder / "run", *budget]
    job.keep_result(options.binary.resolve(), folder, command)
    report = json.loads((folder / "result.json").read_text())
    verdicts = [benchmark["verdict"] for benchmark in report["benchmarks"]]
    counts = ", ".join(f"{verdicts.count(verdict)} {verdict}" for verdict in sorted(set(verdicts)))
    pairs = sum(benchmark["pairs"] for benchmark in report["benchmarks"])
    print(f"{name} {number}: {report['status']}; {counts}; {pairs} pairs", flush=True)
    return report["benchmarks"]


def summary(name: str, runs: int, benchmarks: list[dict]) -> str:
    slower = [benchmark for benchmark in benchmarks if benchmark["verdict"] == "regression"]
    if name == "unchanged":
        measured = sum(benchmark["verdict"] != "not_measured" for benchmark in benchmarks)
        return f"{name}: {len(slower)} regressions among the {measured} verdicts of {runs} runs"
    guilty = "Mixer.java" if name == "planted" else "XmlBeanSerializerBase.java"
    proved = sum(is_proved(benchmark, guilty) for benchmark in slower)
    return f"{name}: found in {len(slower)} and proved in {proved} of {runs} runs"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python3 -m bench.verdicts", description=__doc__)
    parser.add_argument("--runs", type=int, default=5, help="of each trial")
    parser.add_argument("--trials", nargs="+", choices=TRIALS, default=list(TRIALS))
    parser.add_argument("--triage-time", help="instead of the default budget")
    parser.add_argument("--max-time", help="of each run, instead of the default limit")
    parser.add_argument("--binary", type=Path, default=job.BUILD / "jmhwhy", help="the jmhwhy to run")
    options = parser.parse_args()
    lines = []
    for name in options.trials:
        benchmarks = [each for number in range(1, options.runs + 1) for each in measure(name, number, options)]
        lines.append(summary(name, options.runs, benchmarks))
    print(*lines, sep="\n")


if __name__ == "__main__":
    main()
