"""`diff` on jars that javac built: what counts as a change, and what a damaged entry costs."""

import io
import json
import re
import subprocess
import zipfile

import pytest

from e2e.jars import changes_in, compare, compile_sides, write_jar, write_java

BODY = "int sum = 0; for (int i = 0; i < n; i++) { sum += i * 31 + (n >> 3); } return sum;"

# A class's body on base and on head, and the changes that must be listed. Every case is a class of one build.
CASES = {
    "Cosmetic": (
        'String f(int n) { return "a" + n; } String g() { return "b"; }',
        '// a comment\n\nString g() { return "b"; } String f(int count) { return "a" + count; }',
        [],
    ),
    "Constant": ('String f() { return "a"; }', 'String f() { return "b"; }', [("f", "modified")]),
    "Lambdas": (
        "Runnable b() { return () -> System.gc(); }",
        "Runnable a() { return () -> Thread.yield(); } Runnable b() { return () -> System.gc(); }",
        [("a", "added"), ("lambda$a", "added")],
    ),
    "InLambda": (
        "Runnable a() { return () -> System.gc(); }",
        "Runnable a() { return () -> Thread.yield(); }",
        [("lambda$a", "modified")],
    ),
    "Renamed": (
        f"int old(int n) {{ {BODY} }} int use() {{ return old(3); }}",
        f"int fresh(int n) {{ {BODY} }} int use() {{ return fresh(3); }}",
        [("fresh", "renamed")],
    ),
    "Locked": ("int f() { return 1; }", "synchronized int f() { return 1; }", [("f", "modified")]),
    "Inner": (
        "class Page { int f() { return 1; } }",
        "class Page { int f() { return 2; } }",
        [("Page.f", "modified")],
    ),
    "Anonymous": (
        "Object b() { return new Object() { public int hashCode() { return 7; } }; }",
        "Object a() { return new Thread() {}; }"
        " Object b() { return new Object() { public int hashCode() { return 7; } }; }",
        [("1.<init>", "added"), ("a", "added")],
    ),
    "EditedAndRenumbered": (
        f"Object b = new Sum() {{ public int f(int n) {{ {BODY} }} }}; interface Sum {{ int f(int n); }}",
        "Object a = new Sum() { public int f(int n) { return -n; } },"
        f" b = new Sum() {{ public int f(int n) {{ n++; {BODY} }} }}; interface Sum {{ int f(int n); }}",
        [("1.<init>", "added"), ("1.f", "added"), ("2.f", "modified"), ("<init>", "modified")],
    ),
    "RewrittenAndRenumbered": (
        "Object b = new Object() { int f() { return 1; } };",
        "Object a = new Object() { void g() {} }, b = new Object() { int f() { throw new Error(); } };",
        [("1.<init>", "added"), ("1.g", "added"), ("2.f", "modified"), ("<init>", "modified")],
    ),
    "From": (f"static long move(long n) {{ {BODY.replace('int', 'long')} }}", "", []),
    "To": ("", f"static long move(long n) {{ {BODY.replace('int', 'long')} }}", [("move", "moved")]),
    "Overloads": (
        "int f(int n) { return n; } int f(long n) { return 1; }",
        "int f(int n) { return n; } int f(long n) { return (int) n * 3; }",
        [("f", "modified")],
    ),
}


@pytest.fixture(scope="module")
def builds(tmp_path_factory):
    """For each side, its class files by their path."""
    return compile_sides(tmp_path_factory.mktemp("classes"), ["javac", "-g"], CASES, write_java)


def test_only_what_changed_is_listed(jmhwhy, builds):
    report = compare(jmhwhy, *builds)
    assert {name: changes_in(report, name) for name in CASES} == {name: case[2] for name, case in CASES.items()}
    [overload] = [each for each in report["bytecode"] if each["name"] == "shop.Overloads.f"]
    assert (overload["descriptor"], overload["size"], overload["line"]) == ("(J)I", {"base": 2, "head": 5}, 3)


def test_sizes_are_those_of_javap(jmhwhy, builds):
    jar = write_jar(jmhwhy.cwd / "head.jar", builds[1])
    listing = subprocess.check_output(["javap", "-c", "-cp", jar, "shop.Renamed"], text=True)
    sizes = [int(offset) + 1 for offset in re.findall(r"(\d+): i?return", listing)]
    methods = jmhwhy.json("show", jar)["methods"]
    assert sorted(each["size"] for each in methods if each["name"].startswith("shop.Renamed.")) == sorted(sizes)


def test_build_stamps_and_order_leave_builds_identical(jmhwhy, builds):
    stamped = [{"META-INF/MANIFEST.MF": f"Manifest-Version: 1.0\r\nBuild-Time: {day}\r\n\r\n"} for day in (1, 2)]
    report = compare(jmhwhy, stamped[0] | builds[0], stamped[1] | dict(reversed(builds[0].items())))
    assert report["bytecode"] == [] and "identical" in report["notes"][0]


def test_a_multi_release_class_counts_as_the_jvm_would_load_it(jmhwhy, builds):
    manifest = {"META-INF/MANIFEST.MF": "Manifest-Version: 1.0\r\nMulti-Release: true\r\n\r\n"}
    versioned = {"META-INF/versions/11/shop/Constant.class": builds[1]["shop/Constant.class"]}
    report = compare(jmhwhy, manifest | builds[0], manifest | builds[0] | versioned)
    assert [each["name"] for each in report["bytecode"]] == ["shop.Constant.f"]
    assert compare(jmhwhy, builds[0], builds[0] | versioned)["bytecode"] == []


def test_a_dependency_among_several_jars_is_named_with_both_versions(jmhwhy, builds):
    for side, version, classes in (("base", "1.0", builds[0]), ("head", "1.1", builds[1])):
        own = {"META-INF/BenchmarkList": "", "org/example/App.class": builds[0]["shop/Locked.class"]}
        label = f"groupId=shop\nartifactId=shop-core\nversion={version}\n"
        library = {
            "shop/Constant.class": classes["shop/Constant.class"],
            "META-INF/maven/shop/shop-core/pom.properties": label,
        }
        write_jar(jmhwhy.cwd / side / "app.jar", own)
        write_jar(jmhwhy.cwd / side / f"shop-core-{version}.jar", library)
    [change] = jmhwhy.json("diff", "base", "head")["bytecode"]
    assert change["dependency"] == {"name": "shop:shop-core", "base": "1.0", "head": "1.1"}


def nested(entries, day=1):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as jar:
        for name, data in ({"META-INF/MANIFEST.MF": f"Build-Day: {day}\r\n\r\n"} | entries).items():
            jar.writestr(zipfile.ZipInfo(name, (2020, 1, day, 0, 0, 0)), data)
    return content.getvalue()


LAYOUTS = {
    "in a jar": lambda classes, day: {"BOOT-INF/lib/shop-1.0.jar": nested(classes, day)},
    "in a new version": lambda classes, day: {f"lib/shop-1.{day}.jar": nested(classes, day)},
    "two deep": lambda classes, day: {"web.war": nested({"WEB-INF/lib/shop.jar": nested(classes, day)}, day)},
    "in a folder": lambda classes, day: {f"BOOT-INF/classes/{name}": data for name, data in classes.items()},
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_classes_count_wherever_the_jar_keeps_them(jmhwhy, builds, layout):
    report = compare(jmhwhy, LAYOUTS[layout](builds[0], 1), LAYOUTS[layout](builds[1], 2))
    assert {name: changes_in(report, name) for name in CASES} == {name: case[2] for name, case in CASES.items()}
    assert report["warnings"] == []


@pytest.mark.parametrize("layout", ["in a jar", "two deep"])
def test_a_nested_jar_that_was_only_built_again_is_no_change(jmhwhy, builds, layout):
    assert "identical" in compare(jmhwhy, LAYOUTS[layout](builds[0], 1), LAYOUTS[layout](builds[0], 2))["notes"][0]


def test_a_nested_jar_that_cannot_be_opened_is_warned_of(jmhwhy, builds):
    report = compare(jmhwhy, {"lib/shop.jar": nested(builds[0])}, {"lib/shop.jar": nested(builds[1])[:-30]})
    assert "lib/shop.jar" in report["warnings"][0] and report["bytecode"] == []


def test_a_damaged_class_costs_only_itself(jmhwhy, builds):
    report = compare(jmhwhy, builds[0], builds[1] | {"shop/Locked.class": builds[1]["shop/Locked.class"][:90]})
    assert len(report["warnings"]) == 1 and "Locked" in report["warnings"][0]
    assert changes_in(report, "Locked") == [] and changes_in(report, "Constant") == [("f", "modified")]


def test_a_damaged_jar_or_profile_costs_only_its_own_evidence(jmhwhy, tiny_repo, tmp_path):
    tiny_repo()
    run = tmp_path / "run"
    folder = run / jmhwhy.json("run", "--bench", "parse", "--no-prove", "--out", run)["benchmarks"][0]["folder"]
    [profile] = folder.glob("head/cpu-02/*/collapsed*")
    profile.write_bytes(profile.read_bytes()[:40])
    report = jmhwhy.json("report", run)
    assert any("cpu-02" in warning for warning in report["warnings"])
    assert report["benchmarks"][0]["causes"][0]["method"] == "org.example.Parser.parse"

    (run / "code/head/classes.jar").write_bytes(b"PK\3\4 and no more")
    report = jmhwhy.json("report", run)
    [benchmark] = report["benchmarks"]
    assert any("classes.jar" in warning for warning in report["warnings"])
    assert benchmark["verdict"] == "regression" and benchmark["causes"][0]["method"] is None
    assert benchmark["causes"][0]["hot_method"] == "org.example.Parser.isBanned"


def test_a_jar_comes_from_a_pipe(jmhwhy, builds):
    expected = compare(jmhwhy, *builds)["bytecode"]
    piped = jmhwhy("diff", "-", "head.jar", "--json", input=(jmhwhy.cwd / "base.jar").read_bytes(), text=False)
    assert json.loads(piped.stdout)["bytecode"] == expected != []
