"""Runs jmhwhy on the planted branches and marks its answers. A branch that has a result already is not run again."""

import argparse
import json
import shutil
import sys
import time
from fnmatch import fnmatchcase
from pathlib import Path

from sample import branches, job, repository, score, tables
from sample.branches import Branch


def parse_options() -> argparse.Namespace:
    def absolute(text: str) -> Path:
        return Path(text).resolve()

    parser = argparse.ArgumentParser(prog="python3 -m sample.accuracy", description=__doc__)
    parser.add_argument("select", nargs="*", help="branches by name or glob, or a set: development, held-out")
    parser.add_argument("--jdk", type=absolute, help="the home of the JDK to measure on (default: the machine's)")
    parser.add_argument("--binary", type=absolute, default=job.BUILD / "jmhwhy", help="the jmhwhy to run")
    parser.add_argument("--out", type=absolute, help="where runs are kept (default: build/accuracy/ and the JDK)")
    action = parser.add_mutually_exclusive_group()
    action.add_argument("--again", action="store_true", help="discard the results of the selected branches")
    action.add_argument("--stored", action="store_true", help="run nothing: mark the results that are there")
    action.add_argument("--rescore", action="store_true", help="as --stored, after `jmhwhy report` on each run")
    options = parser.parse_args()

    planted = [branches.load(name) for name in branches.names()]
    options.branches = [] if options.select else planted
    for word in options.select:
        matches = [branch for branch in planted if word == branch.set or fnmatchcase(branch.name, word)]
        if not matches:
            parser.error(f"no planted branch matches {word}; see {branches.HERE / 'branches'}")
        options.branches += [branch for branch in matches if branch not in options.branches]
    if options.jdk and not (options.jdk / "bin" / "javac").is_file():
        parser.error(f"{options.jdk} is not a JDK: it has no bin/javac")
    options.out = options.out or job.BUILD / "accuracy" / (options.jdk.name if options.jdk else "default")
    return options


class Trial:
    """One branch's folder: `repo/`, the run folder `run/`, `log.txt`, and `result.json` once the run has ended."""

    def __init__(self, branch: Branch, options: argparse.Namespace) -> None:
        self.branch, self.binary, self.jdk = branch, options.binary, options.jdk
        self.folder = options.out / branch.name
        self.repo, self.run, self.result = self.folder / "repo", self.folder / "run", self.folder / "result.json"

    def measure(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        repository.create(self.repo, [self.branch.name])
        settings = self.folder / "settings.yml"
        settings.write_text(json.dumps(job.QUICK_SETTINGS))
        selection = ["--bench", self.branch.pattern, "--base", "main"]
        arguments = ["run", *selection, "--config", settings, "--out", self.run, "--no-post"]
        job.keep_result(self.binary, self.folder, arguments, self.jdk)

    def rescore(self) -> None:
        job.keep_result(self.binary, self.folder, ["report", self.run], self.jdk)

    def marks(self) -> score.Marks:
        ids = repository.git(self.repo, "rev-list", "--reverse", f"main..{self.branch.name}").split()
        guilty = [id for id, commit in zip(ids, self.branch.commits, strict=True) if commit.guilty]
        proof_forks = len(list(self.run.glob("benchmarks/*/proof/**/fork.json")))
        return score.mark(self.branch, json.loads(self.result.read_text()), guilty, proof_forks)


def measure_all(trials: list[Trial]) -> None:
    for number, trial in enumerate(trials, 1):
        print(f"[{number}/{len(trials)}] {trial.branch.name}: ", end="", file=sys.stderr, flush=True)
        started = time.monotonic()
        trial.measure()
        marks = trial.marks()
        wrong = f"; WRONG: {', '.join(marks.faults)}" if marks.faults else ""
        print(f"{marks.answer or marks.verdict} ({time.monotonic() - started:.0f} s){wrong}", file=sys.stderr)


def main() -> int:
    options = parse_options()
    trials = [Trial(branch, options) for branch in options.branches]
    if options.stored or options.rescore:
        trials = [trial for trial in trials if trial.result.exists()]
    else:
        measure_all([trial for trial in trials if options.again or not trial.result.exists()])
    if not trials:
        print(f"error: {options.out} holds no result for these branches", file=sys.stderr)
        return 2
    if options.rescore:
        for trial in trials:
            trial.rescore()
    results = sorted((trial.marks() for trial in trials), key=lambda marks: (marks.branch.set, marks.branch.name))
    print(tables.by_branch(results), tables.figures(results), f"The runs are in {options.out}.", sep="\n\n")
    return 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        print("interrupted; the same command goes on from this branch", file=sys.stderr)
        sys.exit(130)
