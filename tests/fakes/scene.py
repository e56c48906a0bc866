"""A whole run on a rented server, among strangers' resources, with faults injected anywhere on its way."""

import json
import os
import signal
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from fakes import github as fake_github
from fakes import hetzner_rules
from fakes import s3 as fake_s3
from fakes.github import FakeGitHub
from fakes.hetzner import FakeHetzner
from fakes.jmh.java import FakeJava
from fakes.jmh.repo import TinyRepo
from fakes.s3 import FakeS3
from fakes.sshd import Sshd
from fakes.web import Json, Rule, wait_until

TAP = Path(__file__).with_name("tap.sh")
RUN_ID = "ours"
REFUSALS = {
    "github": fake_github.error(422, "Validation Failed"),
    "hetzner": hetzner_rules.error(422, "service_error"),
    "s3": fake_s3.error(403, "AccessDenied"),
}


class Scene:
    """Call `prepare`, inject faults, then `run`; or `start` and `finish`."""

    def __init__(
        self,
        tool: Any,
        github: FakeGitHub,
        hetzner: FakeHetzner,
        s3: FakeS3,
        java: FakeJava,
        make_repo: Callable[..., TinyRepo],
        folder: Path,
    ) -> None:
        self.tool, self.github, self.hetzner, self.s3, self.java = tool, github, hetzner, s3, java
        self.make_repo, self.folder, self.out, self.tap = make_repo, folder, folder / "run", folder / "tap"
        self.process: subprocess.Popen | None = None
        self.tap.mkdir()
        (self.tap / "commands").touch()
        hetzner.on_boot = self._tap
        live = {"jmhwhy-run": "theirs", "jmhwhy-lease": "jmhwhy-theirs", "jmhwhy-expires": str(int(time.time()) + 9999)}
        hetzner.plant("servers", "database")
        for kind in ("servers", "firewalls", "ssh_keys"):
            hetzner.plant(kind, "jmhwhy-theirs", live)
        self._strangers = self._inventory()

    def prepare(self, *flagged: str, config: Json | None = None, **options: Any) -> None:
        """Makes the repository and its pull request. By default the one flagged row is a false alarm."""
        data = [{"from": self.s3.put("sets", "small.csv", b"1,2\n"), "into": "data"}]
        self.repo = self.make_repo(config=self.hetzner.config | {"data": data} | (config or {}), **options)
        self.github.add_pull(self.repo.path, comment=self.repo.comment(*flagged or ["steady"]))

    def start(self, *args: object, resume: bool = False) -> subprocess.Popen:
        where = ["--resume", self.out] if resume else ["--on=hetzner", f"--id={RUN_ID}", "--out", self.out]
        with (self.folder / "stdout").open("w") as stdout, (self.folder / "stderr").open("w") as stderr:
            self.process = self.tool.start("run", *where, *args, stdout=stdout, stderr=stderr, start_new_session=True)
        (self.tap / "pid").write_text(f"{self.process.pid}\n")
        return self.process

    def finish(self, *codes: int) -> int:
        code = self.process.wait(300)
        assert code in codes, f"exit {code}\n{self.output}"
        return code

    def run(self, *args: object, code: int = 0, resume: bool = False) -> None:
        self.start(*args, resume=resume)
        self.finish(code)

    def close(self) -> None:
        if self.process:
            self.process.kill()
            self.process.wait()

    @property
    def output(self) -> str:
        return "".join((self.folder / name).read_bytes().decode() for name in ("stdout", "stderr"))

    @property
    def report(self) -> Json:
        return json.loads((self.out / "report.json").read_text())

    def forks(self) -> list[Path]:
        """The folders of finished forks."""
        records = self.out.glob("benchmarks/**/fork.json")
        return sorted(record.parent for record in records if not record.parent.suffix and record.parent.name[0] != ".")

    def commands(self) -> str:
        """All that was asked of the hosts."""
        return (self.tap / "commands").read_text()

    def events(self) -> int:
        """How many web requests and host commands there have been."""
        return len(self.hetzner.log) + self.commands().count("host.sh ")

    def await_fork(self, count: int) -> None:
        """Returns once that many forks have begun."""
        wait_until(lambda: len(self.java.forks()) >= count or self.process.poll() is not None)
        assert self.process.poll() is None, self.output

    def break_call(self, service: str, route: str, fault: str, **when: int) -> Rule:
        """`fault` is error, refusal, lost, stall, late, or the name of a signal for the run."""
        fake = getattr(self, service)
        if fault.startswith("SIG"):
            return fake.before(
                route, lambda: wait_until(lambda: self.process).send_signal(signal.Signals[fault]), **when
            )
        if fault == "refusal":
            return fake.refuse(route, REFUSALS[service], **when)
        if fault == "late":
            return fake.delay(route, float(self.tool.env["JMHWHY_HTTP_TIMEOUT"]) + 0.3, **when)
        return {"error": fake.refuse, "lost": fake.lose_reply, "stall": fake.stall}[fault](route, **when)

    def break_command(self, words: str, fault: str, skip: int = 0) -> Callable[[], bool]:
        """Strikes one host command that holds the words; the result tells whether it has. tap.sh has the faults."""
        trap = self.tap / f"trap-{len(os.listdir(self.tap))}"
        trap.mkdir()
        (trap / "rule").write_text(f"{skip} {fault} {words}\n")
        (trap / "seen").touch()
        return lambda: (trap / "seen").stat().st_size > skip

    def record_input(self) -> Path:
        """A file that gets all that the hosts read from their connections."""
        (self.tap / "input").touch()
        return self.tap / "input"

    def assert_nothing_left(self) -> None:
        """Once the watchdogs have gone, the project is as it was."""
        wait_until(lambda: not self.hetzner.watchdogs())
        assert self._inventory() == self._strangers, self.output
        assert not list(self.folder.glob("state/jmhwhy/keys/*"))

    def _inventory(self) -> str:
        with self.hetzner.lock:
            return json.dumps([self.hetzner.servers, self.hetzner.firewalls, self.hetzner.ssh_keys])

    def _tap(self, host: Sshd) -> None:
        keys = host.folder / "authorized_keys"
        forced = f"""command="exec sh '{TAP}' '{self.tap}'" """
        keys.write_text("".join(forced + line for line in keys.read_text().splitlines(keepends=True)))
