"""Makes the sample project a git repository with planted branches. Run `python3 -m sample` in tests/."""

import argparse
from pathlib import Path

from sample import branches, repository

parser = argparse.ArgumentParser(prog="python3 -m sample", description=__doc__)
parser.add_argument("folder", type=Path, help="where to make the repository; it must not exist yet")
parser.add_argument("branch", nargs="*", help="the branches to plant (default: all)")
options = parser.parse_args()
try:
    repository.create(options.folder, options.branch or branches.names())
except (ValueError, FileExistsError) as problem:
    parser.error(str(problem))
