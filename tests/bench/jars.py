"""Times `jmhwhy diff` on two large jars of the JDK's own classes, beside `javap -c` on both."""

import json
import shutil
import subprocess
import tempfile
import zipfile
from pathlib import Path

from bench.timing import BINARY, measure, show

MEGABYTES, EDITED = 100, 20
CONSTANT, EDITED_CONSTANT = b"\x01\x00\x04null", b"\x01\x00\x04none"


def write_jars(folder: Path) -> int:
    """Stores the classes, some of head's with another string in them, also as files for javap. Returns their number."""
    home = Path(shutil.which("javac")).resolve().parents[1]
    subprocess.run([home / "bin/jimage", "extract", "--dir", folder / "jdk", home / "lib/modules"], check=True)
    edited = count = 0
    with zipfile.ZipFile(folder / "base.jar", "w") as base, zipfile.ZipFile(folder / "head.jar", "w") as head:
        for path in sorted(folder.glob("jdk/*/*/**/*.class")):
            name, content = "/".join(path.relative_to(folder).parts[2:]), path.read_bytes()
            if base.fp.tell() >= MEGABYTES * 1_000_000:
                break
            changes = edited < EDITED and CONSTANT in content
            base.writestr(name, content)
            head.writestr(name, content.replace(CONSTANT, EDITED_CONSTANT) if changes else content)
            edited, count = edited + changes, count + 1
    for side in ("base", "head"):
        shutil.unpack_archive(folder / f"{side}.jar", folder / side, "zip")
    return count


def main() -> None:
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        count = write_jars(folder)
        command = [BINARY, "diff", "--json", folder / "base.jar", folder / "head.jar"]
        changes = json.loads(subprocess.check_output(command))["bytecode"]
        size = (folder / "base.jar").stat().st_size / 1e6
        print(f"Two jars of {size:.0f} MB and {count} classes, in which {len(changes)} methods differ")
        ours = measure(command, 3)
        show("jmhwhy diff --json", ours)
        theirs = measure(["sh", "-c", "find base head -name '*.class' | xargs -s 1500000 javap -c -p"], cwd=folder)
        show("javap -c", theirs, f"ours is {theirs.seconds / ours.seconds:.0f}x as fast (goal: 20x)")


if __name__ == "__main__":
    main()
