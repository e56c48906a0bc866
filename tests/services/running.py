"""Real services to profile: a Java one in two releases, and a Go one."""

import contextlib
import fcntl
import functools
import os
import shutil
import signal
import subprocess
import time
from collections.abc import Callable, Iterator
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
BUILD = ROOT / "build" / "services"
GO_ENV = {"GODEBUG": "asyncpreemptoff=1"}  # on a busy machine, preemption would get most of the samples
SMALL_JVM = ["-Xmx96m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"]


@contextlib.contextmanager
def building() -> Iterator[None]:
    BUILD.mkdir(parents=True, exist_ok=True)
    with open(BUILD / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def tool(program: str, package: str) -> str:
    """The program on the PATH, or else from conda-forge."""
    with building():
        return subprocess.check_output(["tests/tools/find.sh", program, package], cwd=ROOT, text=True).strip()


def artifact(name: str, group: str = "tools.profiler", version: str = "4.5") -> Path:
    """A jar, by default one of async-profiler's, fetched as jmhwhy fetches it."""
    with building():
        command = ["sh", ROOT / "templates/host/artifact.sh", group, name, version]
        return Path(subprocess.check_output(command, env=os.environ | {"XDG_CACHE_HOME": str(BUILD)}, text=True))


def build_shop(folder: Path, slow: bool) -> Path:
    source = (HERE / "java" / "Shop.java").read_text()
    (folder / "Shop.java").write_text(source.replace("10_000;", "6_000_000;") if slow else source)
    shutil.copy(artifact("async-profiler"), folder / "profiler.jar")
    subprocess.run(["javac", "--release", "17", "-cp", "profiler.jar", "-d", ".", "Shop.java"], cwd=folder, check=True)
    return folder


def build_go() -> Path:
    go = tool("go", "go")
    with building():
        subprocess.run([go, "build", "-buildvcs=false", "-o", BUILD / "acme"], cwd=HERE / "go", check=True)
    return BUILD / "acme"


@functools.cache
def pprof_program() -> str:
    """What `go tool pprof` runs. Go compiles it at its first use."""
    go = tool("go", "go")
    with building():
        return subprocess.check_output([go, "tool", "-n", "pprof"], text=True).strip()


def java_25() -> Path | None:
    found = [*Path("/usr/lib/jvm").glob("*-25-*/bin/java"), *ROOT.glob("build/tools/kotlinc/lib/jvm/bin/java")]
    return found[0] if found else None


def wait_until(condition: Callable[[], object], seconds: float = 90) -> object:
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.05)
    return result


class Service:
    """A process in a group of its own. It has printed its first line when this returns."""

    def __init__(self, command: list, **options: object) -> None:
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True, **options}
        self.process = subprocess.Popen(list(map(str, command)), start_new_session=True, **options)
        self.pid = self.process.pid
        self.first_line = self.process.stdout.readline().strip()
        assert self.first_line, f"{command} did not start"

    def threads(self) -> list[str]:
        names = []
        for path in Path(f"/proc/{self.pid}/task").glob("*/comm"):
            with contextlib.suppress(OSError):
                names.append(path.read_text().strip())
        return names

    def is_profiled(self) -> bool:
        """async-profiler has a timer thread for as long as it writes a recording."""
        return any(name.startswith("Async-profiler") for name in self.threads())

    def stop(self) -> str:
        """Returns what else it printed."""
        if self.process.returncode is not None:
            return ""
        os.killpg(self.process.pid, signal.SIGKILL)
        return self.process.communicate()[0]
