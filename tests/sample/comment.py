"""Writes a benchmark bot's comparison comment, in the LDBC layout."""

from collections.abc import Iterable
from dataclasses import dataclass

THRESHOLD = 0.05


@dataclass(frozen=True)
class Row:
    """A method's name, with any parameters as " [k=v]", and its operations a second on each side."""

    name: str
    base: float = 1000
    head: float = 700
    suite: str = "Single-Thread"

    @property
    def change(self) -> float:
        return self.head / self.base - 1

    def __str__(self) -> str:
        mark = " :red_circle:" if self.change <= -THRESHOLD else " :green_circle:" if self.change >= THRESHOLD else ""
        return f"| {self.name} | {self.base:,.1f} | ±1.0% | {self.head:,.1f} | ±1.0% | {self.change:+.1%}{mark} |"


def ldbc_comment(rows: Iterable[Row], base: str, head: str, base_branch: str = "main") -> str:
    """The comment for two full commit ids. A row is flagged when its throughput fell by 5% or more."""
    rows = list(rows)
    flagged = sum(row.change <= -THRESHOLD for row in rows)
    base_link, head_link = (f"[`{id[:10]}`](https://example.invalid/shop/commit/{id})" for id in (base, head))
    lines = [
        "<!-- jmh-ldbc-compare -->",
        "## JMH LDBC Benchmark Comparison",
        "",
        f"**Base:** {base_link} (fork-point with `{base_branch}`) | **Head:** {head_link}",
        f"**Throughput:** :red_circle: {flagged} regression(s)" if flagged else "**Summary:** No significant changes",
    ]
    for suite in dict.fromkeys(row.suite for row in rows):
        lines += ["", f"### {suite} Results", ""]
        lines += ["| Benchmark | Base ops/s | Base err | Head ops/s | Head err | Δ% |", "|---" * 6 + "|"]
        lines += [str(row) for row in rows if row.suite == suite]
    return "\n".join(lines) + "\n"
