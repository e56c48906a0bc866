"""Marks jmhwhy's report on a case against upstream's change. docs/accuracy.md defines each mark."""

import re
import statistics
from collections.abc import Sequence
from dataclasses import dataclass

from real.cases import Case
from sample.score import short_name
from sample.tables import percent, rate, table


@dataclass(frozen=True)
class Marks:
    case: Case
    files: int
    verdict: str
    slowdown: float | None
    answer: str
    proved: bool | None
    innocent_confirmed: bool
    innocent_named: bool
    patch_lines: int | None


def changed_lines(cause: dict) -> dict[str, list[str]]:
    """The lines that its experiment undid, by the name of their file."""
    parts = re.split(r"^diff --git .*/(\S+)\n", cause.get("dependency_patch") or cause.get("patch") or "", flags=re.M)
    pairs = zip(parts[1::2], parts[2::2], strict=True)
    return {file: re.findall(r"^[-+](?!\+\+ |-- ).*", diff, re.MULTILINE) for file, diff in pairs}


def outcome(cause: dict) -> str | None:
    return (cause.get("proof") or {}).get("outcome")


def is_guilty(cause: dict, case: Case) -> bool:
    """A confirmed cause is judged by its patch, and any other by its file."""
    file, _, word = case.guilty.partition(" ")
    if outcome(cause) == "confirmed":
        return any(word in line for line in changed_lines(cause).get(file, []))
    return (cause.get("file") or "").rpartition("/")[2] == file != ""


def mark(case: Case, report: dict, files: int) -> Marks:
    benchmark = report["benchmarks"][0] if report["benchmarks"] else {"verdict": "not_measured", "causes": []}
    standing = [cause for cause in benchmark["causes"] if outcome(cause) != "refuted"]
    named = [cause for cause in standing if cause["category"] != "unexplained" or outcome(cause) == "confirmed"]
    innocent = [cause for cause in named if not is_guilty(cause, case)]
    proved = bool(named) and outcome(named[0]) == "confirmed" and is_guilty(named[0], case)
    return Marks(
        case=case,
        files=files,
        verdict=benchmark["verdict"] if report["status"] == "complete" else report["status"],
        slowdown=benchmark.get("slowdown"),
        answer="; ".join(map(short_name, standing[:2])),
        proved=proved if case.guilty else None,
        innocent_confirmed=any(outcome(cause) == "confirmed" for cause in innocent),
        innocent_named=bool(innocent),
        patch_lines=sum(map(len, changed_lines(named[0]).values())) if proved else None,
    )


def by_case(results: Sequence[Marks]) -> str:
    rows = [["Case", "Set", "Files", "Verdict", "Slowdown", "Answer", "Patch", "Wrong"]]
    for marks in results:
        faults = {"unproved": marks.proved is False, "innocent named": marks.innocent_named}
        wrong = ", ".join(name for name, holds in faults.items() if holds)
        measured = [str(marks.files), marks.verdict, percent(marks.slowdown, "+.0%")]
        rows.append([marks.case.name, marks.case.set, *measured, marks.answer, str(marks.patch_lines or ""), wrong])
    return table(rows)


def median_patch(results: Sequence[Marks]) -> str:
    lines = [marks.patch_lines for marks in results if marks.patch_lines]
    return f"{statistics.median(lines):g}" if lines else "-"


FIGURES = [
    ("Guilty hunk first and confirmed", "85% or more", lambda results: rate(marks.proved for marks in results)),
    ("Innocent hunk confirmed", "none", lambda results: rate(marks.innocent_confirmed for marks in results)),
    ("Innocent cause named", "10% or less", lambda results: rate(marks.innocent_named for marks in results)),
    ("Lines in the patch, median", "15 or less", median_patch),
]


def figures(results: Sequence[Marks]) -> str:
    groups = [[marks for marks in results if marks.case.set == name] for name in ("development", "held-out")]
    rows = [[title, goal, *map(figure, [*groups, results])] for title, goal, figure in FIGURES]
    return table([["Figure", "Goal", "Development", "Held out", "All"], *rows])
