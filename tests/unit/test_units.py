"""Runs each case of each g_test program, under ASan and UBSan."""

import os
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent
PROGRAMS = [HERE.parent.parent / "build" / "unit" / source.stem for source in sorted(HERE.glob("test_*.c"))]
ENV = {**os.environ, "G_SLICE": "always-malloc", "G_TEST_SRCDIR": str(HERE.parent)}


def cases():
    for program in PROGRAMS:
        listing = subprocess.run([program, "-l"], env=ENV, capture_output=True, text=True, check=True).stdout
        for path in listing.splitlines():
            if path.startswith("/"):
                yield pytest.param(program, path, id=path)


@pytest.mark.parametrize(("program", "path"), cases())
def test_unit(program, path):
    done = subprocess.run([program, "-p", path], env=ENV, capture_output=True, text=True, errors="replace", timeout=300)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "\nok 1 " in done.stdout
