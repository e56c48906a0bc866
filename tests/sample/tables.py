"""The marks of `make accuracy` as Markdown tables."""

import statistics
from collections.abc import Iterable, Sequence

from sample.score import Marks


def table(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    ruled = [rows[0], ["-" * width for width in widths], *rows[1:]]
    return "\n".join(f"| {' | '.join(map(str.ljust, row, widths))} |" for row in ruled)


def percent(value: float | None, style: str) -> str:
    return "" if value is None else format(value, style)


def by_branch(results: Sequence[Marks]) -> str:
    rows = [["Branch", "Set", "Planted", "Verdict", "Slowdown", "Noise", "Answer", "Wrong"]]
    for marks in results:
        planted = ", ".join(cause.category for cause in marks.branch.causes) or marks.branch.concern or "nothing"
        measured = [marks.verdict, percent(marks.slowdown, "+.0%"), percent(marks.noise, ".1%")]
        rows.append([marks.branch.name, marks.branch.set, planted, *measured, marks.answer, ", ".join(marks.faults)])
    return table(rows)


def rate(marks: Iterable[bool | None]) -> str:
    asked = [mark for mark in marks if mark is not None]
    return f"{sum(asked)} of {len(asked)} ({sum(asked) / len(asked):.0%})" if asked else "-"


def median(values: Iterable[float | None]) -> str:
    known = [value for value in values if value is not None]
    return f"{statistics.median(known):.2f} (of {len(known)})" if known else "-"


FIGURES = [
    ("Edited method first", "90% or more", rate, lambda marks: marks.method),
    ("Category right", "85% or more", rate, lambda marks: marks.category),
    ("Harmless, and no culprit named", "all", rate, lambda marks: marks.cleared),
    ("Concern reported", "", rate, lambda marks: marks.concern),
    ("Guilty class confirmed, at twice the noise or more", "90% or more", rate, lambda marks: marks.proved),
    ("Innocent class confirmed", "none", rate, lambda marks: marks.innocent),
    ("Proof forks over triage forks, median", "2 or less", median, lambda marks: marks.proof_cost),
]


def figures(results: Sequence[Marks]) -> str:
    groups = [[marks for marks in results if marks.branch.set == name] for name in ("development", "held-out")]
    rows = [["Figure", "Goal", "Development", "Held out", "All"]]
    for title, goal, summarise, pick in FIGURES:
        rows.append([title, goal, *(summarise(map(pick, group)) for group in [*groups, results])])
    return table(rows)
