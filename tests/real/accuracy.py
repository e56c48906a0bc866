"""Runs jmhwhy on regressions of public libraries and marks its answers. A case that has a result is not run again."""

import argparse
import json
import shutil
import sys
from fnmatch import fnmatchcase
from pathlib import Path

from real import cases, marks
from sample import job
from sample.repository import git


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python3 -m real.accuracy", description=__doc__)
    parser.add_argument("select", nargs="*", default=["*"], help="cases by name or glob, or development or held-out")
    parser.add_argument("--binary", type=Path, default=job.BUILD / "jmhwhy", help="the jmhwhy to run")
    parser.add_argument("--triage-time", help="instead of the default budget")
    action = parser.add_mutually_exclusive_group()
    action.add_argument("--again", action="store_true", help="discard the results of the selected cases")
    action.add_argument("--stored", action="store_true", help="run nothing: mark the results that are there")
    return parser.parse_args()


def measure(case: cases.Case, folder: Path, options: argparse.Namespace) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    cases.create(case, folder / "repo")
    budget = ["--triage-time", options.triage_time] if options.triage_time else []
    command = ["run", "--bench", "Bench", "--base", "main", "--no-post", "--out", folder / "run", *budget]
    job.keep_result(options.binary.resolve(), folder, command)


def main() -> int:
    options = parse_options()
    results = []
    for case in cases.load_all():
        folder = job.BUILD / "real" / case.name
        if not any(word == case.set or fnmatchcase(case.name, word) for word in options.select):
            continue
        if options.again or not (options.stored or (folder / "result.json").exists()):
            print(f"{case.name}: see {folder / 'log.txt'}", file=sys.stderr)
            measure(case, folder, options)
        if (folder / "result.json").exists():
            files = git(folder / "repo", "diff", "--name-only", "main", "pr").splitlines()
            results.append(marks.mark(case, json.loads((folder / "result.json").read_text()), len(files)))
    if not results:
        print(f"error: no case of {cases.HERE / 'cases'} with that name has a result", file=sys.stderr)
        return 2
    print(marks.by_case(results), marks.figures(results), sep="\n\n")
    return 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        print("interrupted; the same command goes on from this case", file=sys.stderr)
        sys.exit(130)
