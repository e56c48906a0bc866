"""A git repository of the tiny program, whose build only copies a committed jar."""

from collections.abc import Sequence
from pathlib import Path

import yaml

from fakes.jmh import program
from fakes.jmh.program import Benchmark
from sample.comment import Row, ldbc_comment
from sample.repository import commit_all, git

BENCHMARKS = (Benchmark("org.example.EngineBench.parse"), Benchmark("org.example.EngineBench.steady", steady=True))
CONFIG = {
    "base_branch": "main",
    "build": "mkdir -p target && cp prebuilt.bin target/benchmarks.jar",
    "jar": "target/benchmarks.jar",
}


class TinyRepo:
    """`main` holds the program; `change`, which is checked out, adds the commits. `base` and `head` are their ids.

    A commit is words: keys of program.EDITS, "undo-" before such a key, or "broken" for a commit that does not build.
    Benchmarks are full names or Benchmark values. `config` adds keys to .jmhwhy.yml, and removes those set to None.
    """

    def __init__(
        self,
        path: Path,
        library: Path,
        commits: Sequence[str] = ("guard decoy",),
        benchmarks: Sequence[Benchmark | str] = BENCHMARKS,
        config: dict | None = None,
    ) -> None:
        self.path = path
        self.benchmarks = [Benchmark(each) if isinstance(each, str) else each for each in benchmarks]
        settings = CONFIG | (config or {})
        settings["profile"] = {"library": str(library)} | settings.get("profile", {})
        self.files = program.BASE_FILES | program.benchmark_sources(self.benchmarks)
        self.files[".gitignore"] = "target/\n"
        self.files[".jmhwhy.yml"] = yaml.safe_dump({key: value for key, value in settings.items() if value is not None})
        self.commits: list[str] = []
        path.mkdir(parents=True)
        self.git("init", "--quiet", "--template=", "--initial-branch=main")
        self.base = self.commit("", "Start the engine")
        self.git("checkout", "--quiet", "-b", "change")
        self.commits = [self.commit(edits) for edits in commits]

    def git(self, *args: str) -> str:
        return git(self.path, *args)

    def edit(self, edits: str) -> None:
        """Changes the work tree, and commits nothing."""
        words = edits.split()
        for word in words:
            if word != "broken":
                path, replacements = program.EDITS[word.removeprefix("undo-")]
                for pair in replacements.items():
                    old, new = reversed(pair) if word.startswith("undo-") else pair
                    assert old in self.files[path], f"{word} does not apply"
                    self.files[path] = self.files[path].replace(old, new)
        for name, text in self.files.items():
            (self.path / name).parent.mkdir(parents=True, exist_ok=True)
            (self.path / name).write_text(text)
        if "broken" in words:
            (self.path / "prebuilt.bin").unlink(missing_ok=True)
        else:
            (self.path / "prebuilt.bin").write_bytes(program.jar(self.files, self.benchmarks))

    def commit(self, edits: str, subject: str | None = None) -> str:
        self.edit(edits)
        commit_all(self.path, subject or f"Edit: {edits}")
        self.head = self.git("rev-parse", "HEAD")
        self.commits.append(self.head)
        return self.head

    def comment(self, *rows: Row | str) -> str:
        """A comparison of base and head that flags the named methods; by default, those of all the benchmarks."""
        rows = rows or tuple(benchmark.name.rpartition(".")[2] for benchmark in self.benchmarks)
        return ldbc_comment([Row(row) if isinstance(row, str) else row for row in rows], self.base, self.head)
