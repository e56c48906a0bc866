"""Marks jmhwhy's report on a planted branch against what was planted. docs/accuracy.md defines each mark."""

import math
import statistics
from collections.abc import Collection
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import PurePosixPath

from sample.branches import Branch, Cause, class_of


@dataclass(frozen=True)
class Marks:
    """A mark is None where its question does not apply to the branch."""

    branch: Branch
    verdict: str
    slowdown: float | None
    noise: float | None
    answer: str
    method: bool | None
    category: bool | None
    cleared: bool | None
    concern: bool | None
    proved: bool | None
    innocent: bool
    proof_cost: float | None

    @property
    def faults(self) -> list[str]:
        marks = {"method": self.method, "category": self.category, "culprit": self.cleared, "concern": self.concern}
        marks |= {"unproved": self.proved, "innocent": not self.innocent}
        return [name for name, mark in marks.items() if mark is False]


def fork_noise(benchmark: dict) -> float | None:
    """The pooled standard deviation of ln(time per operation) between the triage forks of one side."""
    forks = [fork for fork in benchmark.get("forks", []) if fork["kind"] == "triage"]
    sides = [[math.log(fork["ns_per_op"]) for fork in forks if fork["side"] == side] for side in ("base", "head")]
    return math.sqrt(statistics.mean(map(statistics.variance, sides))) if min(map(len, sides)) > 1 else None


def names_method(found: dict, planted: Cause) -> bool:
    return bool(planted.method) and fnmatchcase(found.get("method") or "", planted.method)


def finds_categories(branch: Branch, causes: list[dict]) -> bool:
    """The leading causes have the planted categories, in any order."""
    leading = causes[: len(branch.causes)]
    return sorted(found["category"] for found in leading) == sorted(planted.category for planted in branch.causes)


def is_guilty(found: dict, branch: Branch, guilty_commits: Collection[str]) -> bool:
    """Judges the most exact thing that the cause names."""
    if dependency := found.get("dependency"):
        return dependency["name"] in branch.guilty
    if method := found.get("method"):
        return class_of(method) in branch.guilty
    if file := found.get("file"):
        path = PurePosixPath(file)
        return path.name in branch.guilty or any(name.endswith(f".{path.stem}") for name in branch.guilty)
    # A commit is an answer only where there were others to choose from.
    return len(branch.commits) > 1 and found.get("commit") in guilty_commits


def short_name(found: dict) -> str:
    name = ".".join((found.get("method") or "").split(".")[-2:]) or PurePosixPath(found.get("file") or "").name
    outcome = (found.get("proof") or {}).get("outcome")
    return " ".join(filter(None, [found["category"], name or (found.get("commit") or "")[:8], outcome]))


def mark(branch: Branch, report: dict, guilty_commits: Collection[str], proof_forks: int) -> Marks:
    """A run that failed, or missed the regression, gets the marks of a wrong answer."""
    benchmark = report["benchmarks"][0] if report["benchmarks"] else {"verdict": "not_measured", "causes": []}
    causes, concerns = benchmark["causes"], benchmark.get("concerns", [])
    slowdown, noise = benchmark.get("slowdown"), fork_noise(benchmark)
    slower, complete = bool(branch.causes), report["status"] == "complete"
    drowned = slowdown is not None and noise is not None and math.log1p(slowdown) < 2 * noise

    confirmed = [found for found in causes if (found.get("proof") or {}).get("outcome") == "confirmed"]
    guilt = [is_guilty(found, branch, guilty_commits) for found in confirmed]
    first_outcomes = [experiment["outcome"] for experiment in benchmark.get("experiments", [])[:1]]
    right_at_once = first_outcomes == ["confirmed"] and any(guilt)
    method = any(names_method(found, planted) for found in causes[:1] for planted in branch.causes)
    return Marks(
        branch=branch,
        verdict=benchmark["verdict"] if complete else report["status"],
        slowdown=slowdown,
        noise=noise,
        answer="; ".join(map(short_name, (causes or concerns)[:2])),
        method=method if any(planted.method for planted in branch.causes) else None,
        category=finds_categories(branch, causes) if slower else None,
        cleared=None if slower else complete and not causes,
        concern=branch.concern and branch.concern in [found["category"] for found in concerns],
        proved=any(guilt) if slower and not drowned else None,
        innocent=not all(guilt),
        proof_cost=proof_forks / (2 * benchmark["pairs"]) if right_at_once else None,
    )
