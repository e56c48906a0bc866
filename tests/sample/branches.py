"""Reads the planted branches: one file each in branches/, with its truth in a header and then its commits.

The header's fields:

    Set        development or held-out
    Benchmark  the class and method to measure
    Covers     what the branch is there to try
    Cause      a category, then the edited method ("-" if no method was edited); once for each cause
    Guilty     the classes, resources or dependencies to blame; by default the classes of the edited methods
    Concern    a category that should be reported although the score does not change
    Decoys     files of decoys/ that go into the last commit

Each commit starts with a line "Commit: subject", or "Guilty commit: subject", and goes on as `git diff` writes it.
Names are relative to the sample's package. Nothing of the header reaches the generated repository.
"""

import re
from dataclasses import dataclass
from email.parser import HeaderParser
from pathlib import Path

HERE = Path(__file__).resolve().parent
PACKAGE = "org.example.shop"


@dataclass(frozen=True)
class Cause:
    category: str
    method: str | None


@dataclass(frozen=True)
class Commit:
    subject: str
    patch: str
    guilty: bool


@dataclass(frozen=True)
class Branch:
    name: str
    set: str
    benchmark: str
    causes: tuple[Cause, ...]
    guilty: frozenset[str]
    concern: str | None
    commits: tuple[Commit, ...]
    decoys: tuple[Path, ...]

    @property
    def pattern(self) -> str:
        """What selects the branch's benchmark, and no other, in `--bench`."""
        return re.escape(self.benchmark) + "$"


def qualified(name: str) -> str:
    return name if name.startswith("org.") or name.endswith(".properties") else f"{PACKAGE}.{name}"


def class_of(method: str) -> str:
    """The top-level class that holds a dotted method."""
    return method.rpartition(".")[0].partition("$")[0]


def parse_cause(text: str) -> Cause:
    category, method = text.split()
    return Cause(category, None if method == "-" else qualified(method))


def parse_commits(text: str) -> tuple[Commit, ...]:
    parts = re.split(r"^(Commit|Guilty commit): (.*)\n", text, flags=re.MULTILINE)[1:]
    return tuple(Commit(parts[i + 1], parts[i + 2], parts[i] != "Commit") for i in range(0, len(parts), 3))


def load(name: str) -> Branch:
    path = HERE / "branches" / f"{name}.patch"
    if not path.is_file():
        raise ValueError(f"no planted branch is called {name}; see {path.parent}")
    head, _, body = path.read_text().partition("\n\n")
    header = HeaderParser().parsestr(head)
    causes = tuple(map(parse_cause, header.get_all("Cause", [])))
    edited = [class_of(cause.method) for cause in causes if cause.method]
    return Branch(
        name=name,
        set=header["Set"],
        benchmark=qualified(f"bench.{header['Benchmark']}"),
        causes=causes,
        guilty=frozenset(map(qualified, header.get("Guilty", "").split() or edited)),
        concern=header["Concern"],
        commits=parse_commits(body),
        decoys=tuple(HERE / "decoys" / f"{decoy}.patch" for decoy in header["Decoys"].split()),
    )


def names() -> list[str]:
    return sorted(path.stem for path in (HERE / "branches").glob("*.patch"))
