"""`diff` on what kotlinc and the javac of Java 25 build. `make compilers` installs both."""

import shutil
import subprocess
from pathlib import Path

import pytest

from e2e.jars import changes_in, compare, compile_sides, write_java

TOOLS = Path(__file__).resolve().parents[2] / "build/tools/kotlinc"

# A file's text on base and on head, and the changes that must be listed for its class.
KOTLIN = {
    "Cosmetic": (
        "class Cosmetic { fun f(text: String) = text.trim() }",
        "// a comment\n\nclass Cosmetic {\n fun f(renamed: String) = renamed.trim() }",
        [],
    ),
    "TopKt": ("fun twice(n: Int) = n * 2", "fun twice(n: Int) = n * 3", [("twice", "modified")]),
    "Lambdas": (
        "class Lambdas { fun f(): List<() -> Int> = listOf({ 1 }) }",
        "class Lambdas { fun a() = { 7 }\n fun f(): List<() -> Int> = listOf({ 1 }) }",
        [("a", "added"), ("a$lambda", "added")],
    ),
    "Defaults": (
        "class Defaults { fun f(n: Int = 1) = n }",
        "class Defaults { fun f(n: Int = 2) = n }",
        [("f$default", "modified")],
    ),
    "Paired": (
        "class Paired { companion object { fun f() = 1 } }",
        "class Paired { companion object { fun f() = 2 } }",
        [("Companion.f", "modified")],
    ),
    "Suspends": (
        "class Suspends { suspend fun g() = 1\n suspend fun f() = g() + g() }",
        "// only its lines move\n\nclass Suspends { suspend fun g() = 1\n\n suspend fun f() = g() + g() }",
        [],
    ),
    "MixKt": (
        "inline fun mix(n: Int): Int {\n val m = n + 1\n return m * 31\n}",
        "inline fun mix(n: Int): Int {\n val m = n + 1\n return m * 31 % 7\n}",
        [("mix", "modified")],
    ),
    "Caller": (*["class Caller {\n fun f(n: Int): Int {\n return mix(n)\n }\n}"] * 2, [("f", "modified")]),
}

SHAPES = "sealed interface Shape {} record Dot(int x) implements Shape {} record Box(int w, int h) implements Shape {}"
JAVA_25 = {
    "Patterns": (
        f"{SHAPES} int f(Shape s) {{ return switch (s) {{ case Dot _ -> 0; case Box(int w, int h) -> w * h; }}; }}",
        f"{SHAPES} int f(Shape s) {{ return switch (s) {{ case Dot _ -> 0; case Box(int w, int h) -> w + h; }}; }}",
        [("f", "modified")],
    ),
    "Labels": (  # only the arguments of the switch's bootstrap method differ
        "int f(Object o) { return switch (o) { case Thread.State.NEW -> 1; default -> 2; }; }",
        "int f(Object o) { return switch (o) { case Thread.State.BLOCKED -> 1; default -> 2; }; }",
        [("f", "modified")],
    ),
    "Prologue": (
        "final int n; Prologue(int n) { this.n = n; super(); }",
        "final int n; Prologue(int n) { this.n = Math.abs(n); super(); }",
        [("<init>", "modified")],
    ),
    "Reordered": (
        'record Pair(int a, String b) {} String f(Object o) { return o instanceof Pair(int a, _) ? "x" + a : ""; }',
        'String f(Object p) { return p instanceof Pair(int n, _) ? "x" + n : ""; }\nrecord Pair(int a, String b) {}',
        [],
    ),
}


def write_kotlin(folder, name, text):
    path = folder / f"{name.removesuffix('Kt')}.kt"
    path.write_text(f"package shop\n{text}\n")
    return path


def test_kotlin_classes(jmhwhy, tmp_path):
    kotlinc = shutil.which("kotlinc") or shutil.which("kotlinc", path=TOOLS / "libexec/kotlin/bin")
    if not kotlinc:
        pytest.skip("there is no kotlinc; `make compilers` installs it")
    report = compare(jmhwhy, *compile_sides(tmp_path, [kotlinc, "-nowarn"], KOTLIN, write_kotlin))
    assert {name: changes_in(report, name) for name in KOTLIN} == {name: case[2] for name, case in KOTLIN.items()}
    assert report["warnings"] == []
    places = {each["name"]: (each["file"], each["line"]) for each in report["bytecode"]}
    # The caller was not edited: its change is the inline function's.
    assert places["shop.MixKt.mix"] == places["shop.Caller.f"] == ("shop/Mix.kt", 4)


def test_class_files_of_java_25(jmhwhy, tmp_path):
    compilers = [*TOOLS.glob("bin/javac"), *Path("/usr/lib/jvm").glob("*/bin/javac")]
    able = (
        c for c in compilers if subprocess.run([c, "--release", "25", "-version"], capture_output=True).returncode == 0
    )
    javac = next(able, None) or pytest.skip("there is no JDK 25; `make compilers` installs one")
    sides = compile_sides(tmp_path, [javac, "--release", "25", "-g"], JAVA_25, write_java)
    assert sides[1]["shop/Patterns.class"][6:8] == bytes([0, 69])
    report = compare(jmhwhy, *sides)
    assert {name: changes_in(report, name) for name in JAVA_25} == {name: case[2] for name, case in JAVA_25.items()}
    assert report["warnings"] == []
