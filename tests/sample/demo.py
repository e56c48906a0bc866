"""Has jmhwhy look into a bot's comment that flags two benchmarks of the sample, one of them rightly."""

import json
import shutil
import subprocess
import sys

from sample import branches, job, repository, score
from sample.comment import Row, ldbc_comment

BRANCH = branches.load("explain-full-buffer")
ROWS = [Row("encode [lines=64]", 3_100_000, 1_900_000), Row("search", 84_000, 77_000)]


def shortfalls(report: dict) -> list[str]:
    """Where the report differs from what was planted."""
    guilty = [benchmark for benchmark in report["benchmarks"] if benchmark["name"] == BRANCH.benchmark]
    marks = score.mark(BRANCH, report | {"benchmarks": guilty}, guilty_commits=(), proof_forks=0)
    verdicts = [benchmark["verdict"] for benchmark in report["benchmarks"] if benchmark not in guilty]
    checks = {
        "the planted regression was not confirmed": marks.verdict == "regression",
        "its method and category were not named": marks.method and marks.category,
        "its cause was not proved": marks.proved,
        "the false alarm was not turned down": verdicts in (["no_regression"], ["inconclusive"]),
    }
    return [shortfall for shortfall, passed in checks.items() if not passed]


def main() -> int:
    folder = job.BUILD / "demo"
    shutil.rmtree(folder, ignore_errors=True)
    repo, run, comment = repository.create(folder / "shop", [BRANCH.name]), folder / "run", folder / "comment.md"
    comment.write_text(ldbc_comment(ROWS, *repository.git(repo, "rev-parse", "main", "HEAD").split()))
    print(f"The branch {BRANCH.name} of {repo} is flagged twice in {comment}.\n", file=sys.stderr)

    command = [job.BUILD / "jmhwhy", "run", "--comment", comment, "--base", "main", "--out", run, "--no-post"]
    command += ["--triage-time", "2m"]
    with job.environment(folder / "state") as env:
        status = subprocess.run(command, cwd=repo, env=env).returncode
    if status != 0:
        return status
    problems = shortfalls(json.loads((run / "report.json").read_text()))
    for problem in problems:
        print(f"demo: {problem}; was the machine busy?", file=sys.stderr)
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
