"""Compiling two sets of sources, and comparing their classes with `jmhwhy diff`."""

import re
import subprocess
import zipfile


def compile_sides(folder, command, cases, write):
    sides = []
    for side in (0, 1):
        out = folder / str(side)
        out.mkdir()
        sources = [write(out, name, case[side]) for name, case in cases.items()]
        subprocess.run([*command, "-J-XX:TieredStopAtLevel=1", "-d", out, *sources], check=True)
        built = (path for path in out.rglob("*") if path.is_file() and path not in sources)
        sides.append({str(path.relative_to(out)): path.read_bytes() for path in built})
    return sides


def write_java(folder, name, text):
    path = folder / f"{name}.java"
    path.write_text(f"package shop;\npublic class {name} {{\n{text}\n}}\n")
    return path


def write_jar(path, entries):
    path.parent.mkdir(exist_ok=True)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as jar:
        for name, content in entries.items():
            jar.writestr(name, content)
    return path


def compare(jmhwhy, base, head):
    return jmhwhy.json("diff", write_jar(jmhwhy.cwd / "base.jar", base), write_jar(jmhwhy.cwd / "head.jar", head))


def changes_in(report, name):
    """The changed methods of the class `shop.NAME` and those nested in it, without the numbers of lambdas."""
    found = ((re.fullmatch(rf"shop\.{name}[.$](.*?)(\$\d+)?", each["name"]), each) for each in report["bytecode"])
    return sorted((match[1], each["change"]) for match, each in found if match)
