"""The tiny Java program that the stand-in measures, the edits that can be made to it, and its jar."""

import base64
import contextlib
import hashlib
import io
import json
import subprocess
import tempfile
import zipfile
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

BUILD = Path(__file__).resolve().parents[3] / "build" / "fakes"
SOURCES, RESOURCES = "src/main/java/", "src/main/resources/"
MODES = {"thrpt": "Throughput", "avgt": "AverageTime", "sample": "SampleTime", "ss": "SingleShotTime"}
RUN = "org/example/Engine.run"
PARSE, PUT = f"{RUN};org/example/Parser.parse", f"{RUN};org/example/Buf.put"

# Each class declares the stacks that it answers for, with their nanoseconds an operation: 200 in all under `run`.
CLASSES = {
    "Cost": "@interface Cost {\n    String[] value();\n}\n",
    "Engine": f"""@Cost({{"cost: {RUN} 20;", "cost: {PUT} 80;"}})
public class Engine {{
    public static int run(int input) {{
        int value = Parser.parse(input);
        return Buf.put(value);
    }}
}}
""",
    "Parser": f"""@Cost({{"cost: {PARSE} 100;"}})
public class Parser {{
    static int parse(int input) {{
        return input * 31;
    }}
}}
""",
    "Buf": """public class Buf {
    static int put(int value) {
        return value >>> 8;
    }

    static String describe() {
        return "buffer";
    }
}
""",
    "Label": """@Cost({"cost: org/example/Label.width 50;"})
public class Label {
    public static int width(int input) {
        return input + 2;
    }

    static String text() {
        return "label";
    }
}
""",
}


def source_path(name: str) -> str:
    return f"{SOURCES}{name.replace('.', '/')}.java"


BASE_FILES = {source_path(f"org.example.{name}"): f"package org.example;\n\n{body}" for name, body in CLASSES.items()}
BASE_FILES[f"{RESOURCES}engine.properties"] = "retries=0\n"

# An edit is a file, and replacements in it.
EDITS = {
    # 50% slower: guard_overhead in Parser.parse
    "guard": (
        source_path("org.example.Parser"),
        {
            ' 100;"': f' 100;", "cost: {PARSE};org/example/Parser.isBanned 100;"',
            "        return input * 31;\n": "        if (isBanned(input)) {\n            return 0;\n        }\n"
            "        return input * 31;\n    }\n\n    static boolean isBanned(int input) {\n"
            "        return input % 97 == 13;\n",
        },
    ),
    # 40% slower: double_work in Engine.run
    "twice": (source_path("org.example.Engine"), {" 80;": " 160;", "Buf.put(value)": "Buf.put(Buf.put(value))"}),
    # 200% slower: jit_deinlining in Buf.put, whose frames are no longer inlined ones
    "bloat": (
        source_path("org.example.Buf"),
        {
            "public class": f'@Cost({{"cost: {PUT}_[j] 400;"}})\npublic class',
            "return value": f"if (value < 0) {{{'value = value * 31 + 7;' * 50}}}\n        return value",
        },
    ),
    # 60% slower, with no class changed
    "resource": (f"{RESOURCES}engine.properties", {"retries=0\n": f"retries=3\n# cost: {PUT} 120;\n"}),
    # The same, where the build changes the resource, so that no hunk of it is in the jar
    "filtered": (f"{RESOURCES}engine.properties", {"retries=0\n": f"retries=3\n# @COST@ {PUT} 120;\n"}),
    # 25% slower in a method of another class, so that the profile does not point at the edit
    "hidden": (
        source_path("org.example.Label"),
        {
            ' 50;"': f' 50;", "cost: {PUT} 50;"',
            "    static String text": "    static void tune() {}\n\n    static String text",
        },
    ),
    # 30% slower in another class too, by one of two edited methods that both have samples
    "tangled": (
        source_path("org.example.Buf"),
        {
            "public class": f'@Cost({{"cost: {PARSE} 60;", "cost: {RUN};org/example/Buf.describe 2;"}})\npublic class',
            ">>> 8": ">>> 9",
            '"buffer"': '"the buffer"',
        },
    ),
    "shift": (source_path("org.example.Buf"), {">>> 8": ">>> 9"}),  # harmless, in the method that `hidden` slows
    "decoy": (source_path("org.example.Label"), {'"label"': '"a label"'}),
    "cold": (source_path("org.example.Buf"), {'"buffer"': '"a buffer"'}),
    "comment": (source_path("org.example.Buf"), {"value >>> 8;": "value >>> 8; // drops the low byte"}),
}


@dataclass(frozen=True)
class Benchmark:
    """A steady benchmark runs none of the code that edits make slower. Its last three fields are annotations."""

    name: str
    steady: bool = False
    mode: str = "thrpt"
    params: dict[str, list[str]] = field(default_factory=dict)
    threads: int = 1
    iterations: int = 1
    jvm_args: tuple[str, ...] = ()

    @property
    def entry(self) -> str:
        return "org/example/Label.width" if self.steady else RUN


def benchmark_sources(benchmarks: Sequence[Benchmark]) -> dict[str, str]:
    methods = defaultdict(dict)
    for benchmark in benchmarks:
        owner, _, method = benchmark.name.rpartition(".")
        call = benchmark.entry.replace("/", ".")
        methods[owner][method] = f"    public int {method}() {{\n        return {call}(1);\n    }}\n"
    sources = {}
    for owner, bodies in methods.items():
        package, _, name = owner.rpartition(".")
        body = "\n".join(bodies.values())
        sources[source_path(owner)] = f"package {package};\n\npublic class {name} {{\n{body}}}\n"
    return sources


def list_line(benchmark: Benchmark) -> str:
    """The benchmark's line of META-INF/BenchmarkList: iterations of a second, as many to warm up as to measure."""

    def sized(text: object) -> str:
        return f"{len(str(text))} {text}"

    def counted(tag: str, items: Sequence[str]) -> str:
        return " ".join([tag, str(len(items)), *items]) if items else "E"

    def encoded(value: str) -> str:
        """JMH's own Base64, which takes UTF-16 units and bits from the low end."""
        raw = value.encode("utf-16-le")
        groups = (raw[i : i + 3] for i in range(0, len(raw), 3))
        reverse = (base64.b64encode(group.ljust(3, b"\0")[::-1])[::-1].decode()[: len(group) + 1] for group in groups)
        return "".join(reverse).ljust((len(raw) + 5) // 6 * 8, "=")

    package, owner, method = benchmark.name.rsplit(".", 2)
    names = (f"{package}.{owner}", f"{package}.jmh_generated.{owner}_{method}_jmhTest", method, MODES[benchmark.mode])
    params = [
        " ".join([sized(key), str(len(values)), *(sized(encoded(value)) for value in values)])
        for key, values in benchmark.params.items()
    ]
    threads = f"I {sized(benchmark.threads)}" if benchmark.threads != 1 else "E"
    timing = f"I {sized(benchmark.iterations)} T 3 1 s E"
    fields = [*(f"S {sized(name)}" for name in names), threads, "A 1 1 1 E", timing, timing, "I 1 1 E E E E"]
    fields += [counted("L", [*map(sized, benchmark.jvm_args)]), counted("M", params), "E E E"]
    return f"JMH {' '.join(fields)} \n"


def compiled(sources: dict[str, str]) -> dict[str, bytes]:
    """Class files by their path. javac runs once for each set of sources, whose classes then stay in build/."""
    cached = BUILD / "classes" / hashlib.sha256(json.dumps(sources, sort_keys=True).encode()).hexdigest()[:16]
    if not cached.exists():
        cached.parent.mkdir(parents=True, exist_ok=True)
        work = Path(tempfile.mkdtemp(dir=cached.parent))
        for path, text in sources.items():
            (work / path).parent.mkdir(parents=True, exist_ok=True)
            (work / path).write_text(text)
        subprocess.run(["javac", "-J-XX:TieredStopAtLevel=1", "-g", "-d", "classes", *sources], cwd=work, check=True)
        with contextlib.suppress(OSError):  # another test was faster
            work.rename(cached)
    root = cached / "classes"
    return {str(path.relative_to(root)): path.read_bytes() for path in sorted(root.rglob("*.class"))}


def jar(files: dict[str, str], benchmarks: Sequence[Benchmark]) -> bytes:
    """What a build of these files would give."""
    sources = {path: text for path, text in files.items() if path.startswith(SOURCES)}
    sources[source_path("org.openjdk.jmh.Main")] = "package org.openjdk.jmh; public class Main {}"
    entries = {
        "META-INF/MANIFEST.MF": "Manifest-Version: 1.0\r\nMain-Class: org.openjdk.jmh.Main\r\n\r\n",
        "META-INF/BenchmarkList": "".join(map(list_line, benchmarks)),
        "META-INF/stand-in.json": json.dumps([asdict(each) | {"entry": each.entry} for each in benchmarks]),
        **{
            path.removeprefix(RESOURCES): text.replace("@COST@", "cost:")
            for path, text in files.items()
            if path.startswith(RESOURCES)
        },
        **compiled(sources),
    }
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for path, data in entries.items():
            archive.writestr(zipfile.ZipInfo(path), data, zipfile.ZIP_DEFLATED)
    return content.getvalue()
