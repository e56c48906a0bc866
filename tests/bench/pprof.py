"""Times `jmhwhy show` on a large allocation profile of a Go program, beside `go tool pprof -top`."""

import argparse
import gzip
import subprocess
import tempfile
from pathlib import Path

from bench.timing import BINARY, measure, show
from services.running import build_go, pprof_program


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, default=BINARY)
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        path = Path(temporary, "large.pprof")
        subprocess.run([build_go(), "-large", path], check=True)
        sizes = f"{path.stat().st_size / 1e6:.1f} MB, {len(gzip.decompress(path.read_bytes())) / 1e6:.1f} MB unpacked"
        print(f"A pprof profile of 300,000 stacks ({sizes}); the fastest of {options.runs} runs")
        ours = measure([options.binary, "show", path], options.runs)
        show("jmhwhy show", ours)
        theirs = measure([pprof_program(), "-top", "-symbolize=none", path], options.runs)
        show("go tool pprof -top", theirs, f"ours is {theirs.seconds / ours.seconds:.1f}x as fast (goal: 2x)")


if __name__ == "__main__":
    main()
