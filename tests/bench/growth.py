"""Times work that must grow in step with its input: ten times the input may cost about ten times as much."""

import hashlib
import json
import socket
import subprocess
import tempfile
import zipfile
from collections.abc import Callable
from pathlib import Path

from bench.timing import BINARY, measure
from fakes.jmh.program import Benchmark, list_line
from fakes.jmh.repo import TinyRepo

REFUSING = socket.socket()  # bound but not listening, and stands for every service
REFUSING.bind(("127.0.0.1", 0))
SOURCE = """package p;
public class Old00000 extends Thread {
    public int total;
    public int sum(int n) { for (int i = 0; i < n; i++) total += i * 31 + "k00000".length(); return total; }
    public int twice(int n) { return sum(n) + new Old99999().sum(n); }
    public String toString() { return "v0" + total; }
}
class Old99999 { int sum(int n) { return n; } }
"""


def renamed_classes(folder: Path, count: int, *, alike: bool, edited: bool) -> list:
    """Head renames every class. Each calls the next, and differs from it in a constant unless they are `alike`."""
    (folder / "Old00000.java").write_text(SOURCE)
    subprocess.run(["javac", "-d", folder, folder / "Old00000.java"], check=True)
    model = (folder / "p/Old00000.class").read_bytes()
    for side, stem in (("base", b"Old"), ("head", b"New")):
        with zipfile.ZipFile(folder / f"{side}.jar", "w") as jar:
            for i in range(count):
                content = model.replace(b"Old00000", b"%s%05d" % (stem, i))
                content = content.replace(b"Old99999", b"%s%05d" % (stem, (i + 1) % count))
                content = content if alike else content.replace(b"k00000", b"k%05d" % i)
                content = content.replace(b"v0", b"v1") if edited and side == "head" else content
                jar.writestr(f"p/{stem.decode()}{i:05}.class", content)
    return [BINARY, "diff", "--json", folder / "base.jar", folder / "head.jar"]


def changed_constants(folder: Path, count: int) -> list:
    """Every class has a constant that head changes, and a method into which it was copied."""
    (folder / "C00000.java").write_text('class C00000 { static final String K = "v0k00000"; String k() { return K; } }')
    subprocess.run(["javac", "-d", folder, folder / "C00000.java"], check=True)
    model = (folder / "C00000.class").read_bytes()
    for side, version in (("base", b"v0k"), ("head", b"v1k")):
        with zipfile.ZipFile(folder / f"{side}.jar", "w") as jar:
            for i in range(count):
                jar.writestr(f"C{i:05}.class", model.replace(b"00000", b"%05d" % i).replace(b"v0k", version))
    return [BINARY, "diff", "--json", folder / "base.jar", folder / "head.jar"]


def changed_resources(folder: Path, count: int) -> list:
    command = changed_constants(folder, 1)
    for side in ("base", "head"):
        with zipfile.ZipFile(folder / f"{side}.jar", "a") as jar:
            for i in range(count):
                jar.writestr(f"r{i}.properties", f"side={side}")
                jar.writestr(f"Damaged{i}.class", side)
    return command


def shortened_results(folder: Path, count: int) -> list:
    """Base's names have no package, so none is head's to the letter."""
    for side, package in (("base", ""), ("head", "org.example.")):
        rows = (f'"{package}B.m{i % 2 * i}","avgt",1,5,{100 + i},1,"ns/op",{i}\n' for i in range(count))
        (folder / side).write_text("Benchmark,Mode,Threads,Samples,Score,Error,Unit,Param: n\n" + "".join(rows))
    return [BINARY, "diff", "--json", folder / "base", folder / "head"]


def flagged_rows(folder: Path, count: int, *, by_parameter: bool, known: bool = True) -> list:
    """A plan for that many flagged rows, against the list of an earlier build with as many cases."""
    values = [str(i) for i in range(count)]
    benchmarks = [Benchmark(f"p.B{i // 10}.m{i}") for i in range(count)]
    benchmarks = [Benchmark("p.B.m", params={"n": values})] if by_parameter else benchmarks
    repo = TinyRepo(folder / "repo", folder, benchmarks=["p.B.m"])
    key = hashlib.sha256(str(repo.path.resolve()).encode()).hexdigest()[:16]
    memory = folder / f"cache/jmhwhy/lists/{key}.json"
    memory.parent.mkdir(parents=True)
    memory.write_text(json.dumps({"version": 1, "commit": repo.head, "list": "".join(map(list_line, benchmarks))}))
    names = [f"m [n={i}]" if by_parameter else f"m{i}" if known or i == "0" else f"x{i}" for i in values]
    (folder / "comment.md").write_text(repo.comment(*names))
    url = f"http://127.0.0.1:{REFUSING.getsockname()[1]}"
    nowhere = [f"{name}={url}" for name in ("GITHUB_API_URL", "HCLOUD_ENDPOINT", "HETZNER_S3_ENDPOINT")]
    plan = [BINARY, "plan", "--json", "--comment", folder / "comment.md"]
    return ["env", "-C", repo.path, f"XDG_CACHE_HOME={folder}/cache", *nowhere, *plan]


def row(name: str, count: int, prepare: Callable[[Path, int], list]) -> None:
    seconds = []
    for size in (count, 10 * count):
        with tempfile.TemporaryDirectory() as folder:
            seconds.append(measure(prepare(Path(folder), size), 3, cwd=folder, stderr=subprocess.DEVNULL).seconds)
    small, large = seconds
    print(f"{name:<36}{count:>6}: {small:5.2f} s{10 * count:>8}: {large:5.2f} s   {large / small:.0f}x", flush=True)


def main() -> None:
    row("Renamed classes, all alike", 500, lambda at, size: renamed_classes(at, size, alike=True, edited=False))
    row("Renamed classes, each different", 500, lambda at, size: renamed_classes(at, size, alike=False, edited=False))
    row("Renamed and edited classes", 500, lambda at, size: renamed_classes(at, size, alike=True, edited=True))
    row("Changed constants", 2000, changed_constants)
    row("Changed resources and damaged classes", 2000, changed_resources)
    row("Results whose names are shortened", 1000, shortened_results)
    row("Flagged rows", 200, lambda at, size: flagged_rows(at, size, by_parameter=False))
    row("Flagged rows of one method", 200, lambda at, size: flagged_rows(at, size, by_parameter=True))
    row(
        "Flagged rows that are not found", 200, lambda at, size: flagged_rows(at, size, by_parameter=False, known=False)
    )


if __name__ == "__main__":
    main()
