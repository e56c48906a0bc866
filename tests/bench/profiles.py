"""Times `jmhwhy diff --json` on two large collapsed files, beside the tools that it replaces."""

import argparse
import random
import shutil
import subprocess
import tempfile
from pathlib import Path

from bench.timing import BINARY, measure, show

CONVERTER = "tools.profiler:jfr-converter:4.5"
METHODS = 20_000
BACKGROUND = "tearDown|WALVacuum|G1Conc|G1ParScan|GCThread|GangWorker|VMThread|CompilerThread|ServiceThread"

# By hand, for each side: drop the background stacks, list the top 30 by self time, and take ten inclusive sums.
SHELL = r"""
background=$1; shift
for file in "$1" "$2"; do
    grep -vE "$background" "$file" >"$file.kept"
    awk -F';' '{split($NF, leaf, " "); self[leaf[1]] += leaf[2]} END {for (m in self) print self[m], m}' "$file.kept" |
        sort -rn | head -30
    for n in 1 2 3 4 5 6 7 8 9 10; do
        grep -F "C$n.method" "$file.kept" | awk '{sum += $NF} END {print sum}'
    done
done
"""


def write_profile(path: Path, megabytes: int, seed: int) -> None:
    """Stacks 15 to 60 deep over 20,000 methods, of which a few are hot; one in twenty is the collector's."""
    rand = random.Random(seed)
    names = [f"org/example/p{n % 40}/C{n // 10}.method{n % 10}OfIt_[{'ji'[n % 2]}]" for n in range(METHODS)]
    weights = [(n + 1) ** 0.5 for n in range(METHODS)]
    with path.open("w") as out:
        size = 0
        while size < megabytes * 1_000_000:
            frames = rand.choices(names, cum_weights=weights, k=rand.randint(15, 60))
            if rand.random() < 0.05:
                frames[0] = "G1ConcurrentMarkThread::run_service"
            size += out.write(f"{';'.join(frames)} {rand.randint(1, 200)}\n")


def fetch_converter(folder: Path) -> Path:
    copy = "org.apache.maven.plugins:maven-dependency-plugin:3.6.1:copy"
    subprocess.run(
        ["mvn", "-B", "-q", copy, f"-Dartifact={CONVERTER}", f"-DoutputDirectory={folder}"], cwd=folder, check=True
    )
    return next(folder.glob("jfr-converter*.jar"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, default=BINARY)
    parser.add_argument("--megabytes", type=int, default=100, help="of each file")
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        files = [folder / "base.collapsed", folder / "head.collapsed"]
        small = [folder / "small-base.collapsed", folder / "small-head.collapsed"]
        for seed, (large, tenth) in enumerate(zip(files, small, strict=True)):
            write_profile(large, options.megabytes, seed)
            write_profile(tenth, options.megabytes // 10, seed)
        print(f"Two collapsed files of {options.megabytes} MB; the fastest of {options.runs} runs")
        ours = measure([options.binary, "diff", "--json", *files], options.runs)
        show("jmhwhy diff --json", ours, "goal: under 200 MB")
        tenth = measure([options.binary, "diff", "--json", *small], options.runs)
        show(
            "  on a tenth of the input",
            tenth,
            f"ten times the input costs {ours.seconds / tenth.seconds:.1f}x (goal: at most 12x)",
        )
        baselines = [
            ("grep and awk", ["sh", "-c", SHELL, "sh", BACKGROUND, *files], 5),
            (
                "jfr-converter --diff",
                ["java", "-jar", fetch_converter(folder), "--diff", *files, folder / "out.html"],
                10,
            ),
        ]
        if shutil.which("inferno-diff-folded"):
            baselines.append(("inferno-diff-folded", ["inferno-diff-folded", *files], 1))
        else:
            print("inferno-diff-folded is not on the PATH; `cargo install inferno` adds it")
        for name, command, goal in baselines:
            theirs = measure(command, options.runs)
            show(name, theirs, f"ours is {theirs.seconds / ours.seconds:.1f}x as fast (goal: {goal}x)")


if __name__ == "__main__":
    main()
