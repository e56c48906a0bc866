"""What the rows of the benchmark share."""

import os
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

BINARY = Path(__file__).resolve().parents[2] / "build" / "jmhwhy"


@dataclass(frozen=True)
class Timing:
    seconds: float
    megabytes: float


def measure(command: list, runs: int = 1, **options: object) -> Timing:
    """The fastest of several runs, and the peak memory of the largest process."""
    timings = []
    for _ in range(runs):
        started = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, **options)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            raise SystemExit(f"{command[0]} failed with exit code {process.returncode}")
        timings.append(Timing(time.perf_counter() - started, usage.ru_maxrss / 1024))
    return min(timings, key=lambda timing: timing.seconds)


def show(name: str, timing: Timing, ratio: str = "") -> None:
    print(f"{name:<28}{timing.seconds:7.2f} s{timing.megabytes:7.1f} MB   {ratio}", flush=True)
