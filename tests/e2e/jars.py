"""Comparing two sets of class files with `jmhwhy diff`."""

import re
import zipfile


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
