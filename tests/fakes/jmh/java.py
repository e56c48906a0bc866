"""A folder that passes for a JDK, the rules that make its `java` misbehave, and the log of its calls."""

import json
import os
import shlex
import shutil
from pathlib import Path

ACTIONS = {
    "throw",  # the benchmark throws an exception
    "out-of-memory",  # likewise, and leaves a heap dump if the JVM's options ask for one
    "hang",
    "sleep",  # for `value` seconds, and then goes on
    "exit",  # at once, with the status `value`
    "no-result",  # exits with 0, having measured nothing
    "empty-profile",
    "link-error",  # logs a swallowed NoSuchMethodError under -Xlog:exceptions
    "scale",  # multiplies the time an operation by `value`
    "cold",  # prints its iterations, which get faster and faster for the first `value` of them
    "noise",  # multiplies it by a repeatable random number within 1 ± `value`
}
FORKS = r"org\.openjdk\.jmh\.Main"


class FakeJava:
    """`env` makes a process find this `java`. `library` will do for `profile.library`."""

    def __init__(self, home: Path, program: Path) -> None:
        self.home, self.bin, self.library = home, home / "bin", home / "libasyncProfiler.so"
        self.env = {"JAVA_HOME": str(home), "PATH": f"{self.bin}:{os.environ['PATH']}"}
        self.bin.mkdir(parents=True)
        self.library.write_text("The stand-in needs no profiler.\n")
        (self.bin / "java").write_text(f'#!/bin/sh\nexec {shlex.join([str(program), str(home)])} "$@"\n')
        (self.bin / "java").chmod(0o755)
        self.clear()

    def on(self, action: str, value: float = 0, *, match: str = FORKS, skip: int = 0, times: int = 10**9) -> None:
        """Applies an action to the calls whose arguments, joined by spaces, match; all but the first `skip` of them."""
        assert action in ACTIONS, action
        self.rules.append((action, match, value, skip, times))
        self._save()

    def add_javac(self) -> None:
        """Gives the folder the real compiler, so that experiments can undo hunks."""
        (self.bin / "javac").write_text(f'#!/bin/sh\nexec {shlex.quote(shutil.which("javac"))} "$@"\n')
        (self.bin / "javac").chmod(0o755)

    def clear(self) -> None:
        """Forgets the rules, but not the calls."""
        self.rules: list[tuple[str, str, float, int, int]] = []
        self._save()
        for counter in self.home.glob("matches-*"):
            counter.unlink()

    def calls(self) -> list[dict]:
        """Every call that has started, as {"pid", "cwd", "args", "env"}; `env` is a list of NAME=value."""
        log = self.home / "calls.jsonl"
        return [json.loads(line) for line in log.read_text().split("\n")[:-1]] if log.exists() else []

    def forks(self) -> list[dict]:
        """The calls that ran JMH."""
        return [call for call in self.calls() if "org.openjdk.jmh.Main" in call["args"]]

    def _save(self) -> None:
        (self.home / "rules.new").write_text(json.dumps(self.rules))
        (self.home / "rules.new").replace(self.home / "rules.json")
