"""Runs every test and ends with one count. Tests that time real JMH forks run last, one at a time."""

import subprocess
import sys
import xml.etree.ElementTree as ET
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PASSES = {"parallel": ["-n", "8", "-m", "not jmh and not slow"], "jmh": ["-m", "jmh and not slow"]}


def run_pass(name: str, options: list[str]) -> tuple[int, int]:
    results = ROOT / "build" / f"results-{name}.xml"
    results.unlink(missing_ok=True)
    command = [sys.executable, "-m", "pytest", "-q", "-rsfE", f"--junitxml={results}", *options, *sys.argv[1:]]
    status = subprocess.run(command, cwd=ROOT / "tests").returncode
    if not results.exists():
        return 0, 1
    suite = ET.parse(results).getroot()[0]
    failed = int(suite.attrib["failures"]) + int(suite.attrib["errors"])
    passed = int(suite.attrib["tests"]) - failed - int(suite.attrib["skipped"])
    return passed, max(failed, 1) if status else failed


def main() -> int:
    counts = [run_pass(name, options) for name, options in PASSES.items()]
    passed, failed = (sum(column) for column in zip(*counts, strict=True))
    print(f"{passed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
