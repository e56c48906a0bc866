"""Real Maven, Gradle and JMH find a planted slowdown in each layout, with no configuration: `make test-projects`."""

import json
import re
import subprocess
from pathlib import Path

import pytest

from projects import layouts
from projects.layouts import LAYOUTS, Layout
from sample.repository import commit_all, git

pytestmark = pytest.mark.slow
CACHE = Path(__file__).resolve().parents[2] / "build" / "projects"


def write(root: Path, files: dict[str, str | None]) -> None:
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).unlink() if text is None else (root / name).write_text(text)


@pytest.fixture
def project(jmhwhy, tmp_path):
    """Makes a repository of a layout, whose branch has the slowdown."""
    root = jmhwhy.cwd = tmp_path / "project"
    jmhwhy.env |= {"XDG_CACHE_HOME": str(CACHE), "GRADLE_USER_HOME": str(CACHE / "gradle")}

    def make(layout: Layout, prepare=lambda root: None) -> Path:
        write(root, layout.files)
        prepare(root)
        git(root, "init", "--quiet", "--initial-branch=main")
        commit_all(root, "Start")
        git(root, "checkout", "--quiet", "-b", "change")
        [library] = root.glob("**/Sum.java")
        library.write_text(library.read_text().replace(*layouts.SLOWDOWN))
        write(root, layout.added)
        commit_all(root, "Sum more")
        return root

    return make


def find_slowdown(jmhwhy, *options: str) -> tuple[dict, dict]:
    out = jmhwhy.cwd.parent / "run"
    report = jmhwhy.json("run", "--bench", "SumBench", "--base", "main", "--out", out, *options, timeout=1800)
    [benchmark] = [each for each in report["benchmarks"] if each["name"] == "demo.bench.SumBench.sum"]
    assert benchmark["verdict"] == "regression"
    assert benchmark["causes"][0]["method"].endswith(".Sum.of")
    assert git(jmhwhy.cwd, "status", "--porcelain", "--ignored") == ""
    return report, benchmark


def results(jmhwhy) -> list[dict]:
    return [json.loads(path.read_text())[0] for path in jmhwhy.cwd.parent.glob("run/benchmarks/*/*/*/result.json")]


@pytest.mark.parametrize("name", LAYOUTS)
def test_layout(jmhwhy, project, name):
    layout = LAYOUTS[name]
    project(layout)
    report, benchmark = find_slowdown(jmhwhy, *([] if layout.proves else ["--no-prove"]))
    if layout.proves:
        assert benchmark["causes"][0]["proof"]["outcome"] == "confirmed"
    assert any("both sides run the same" in note for note in report["notes"]) == bool(layout.added)
    if name in ("maven-beside-the-root", "gradle-twin-modules"):
        assert any("are left out" in warning for warning in report["warnings"])
    if name == "gradle-jmh-block":
        settings = {(r["mode"], r["threads"], r["params"]["count"], r["measurementTime"]) for r in results(jmhwhy)}
        assert settings == {("avgt", 2, "700", "100 ms")}


def test_the_jar_kind_of_maven_wrapper_on_an_empty_cache(jmhwhy, project, tmp_path):
    def add_wrapper(root):
        goal = "org.apache.maven.plugins:maven-wrapper-plugin:3.3.2:wrapper"
        subprocess.run(["mvn", "-B", "-q", goal, "-Dtype=bin", "-Dmaven=3.9.9"], cwd=root, check=True)

    project(Layout(layouts.single()), add_wrapper)
    jmhwhy.env["MAVEN_USER_HOME"] = str(tmp_path / "empty")
    find_slowdown(jmhwhy, "--no-prove")
    assert list(tmp_path.glob("empty/wrapper/dists/*3.9.9*"))


@pytest.mark.parametrize("tool", ["gradle", "maven"])
def test_the_project_chooses_a_newer_jdk(jmhwhy, project, tool):
    """From JDK 23 on, Maven's build runs no annotation processor unless it is told to."""
    found = [re.search(r'JAVA_VERSION="(\d+)', path.read_text()) for path in Path("/usr/lib/jvm").glob("*/release")]
    releases = {int(match[1]) for match in found}
    if len(releases) < 2:
        pytest.skip("/usr/lib/jvm has no second JDK")
    project(layouts.with_toolchain(max(releases))[tool])
    report, _ = find_slowdown(jmhwhy, "--no-prove")
    assert {result["jdkVersion"].split(".")[0] for result in results(jmhwhy)} == {str(max(releases))}
    assert f" {max(releases)}" in report["host"]["jdk"]


def test_a_benchmark_that_base_cannot_compile_leaves_the_others_lent(jmhwhy, project):
    added = layouts.bench("src/main") | {
        "src/main/java/demo/lib/Fresh.java": "package demo.lib; public class Fresh {}",
        **layouts.bench("src/main", "FreshSumBench", members="demo.lib.Fresh fresh;"),
    }
    project(Layout(layouts.lib() | {"pom.xml": layouts.pom("demo", layouts.jmh())}, added))
    report, _ = find_slowdown(jmhwhy, "--no-prove")
    assert [each["verdict"] for each in report["benchmarks"] if "Fresh" in each["name"]] == ["not_measured"]
    assert any("Base does not build with" in text and "FreshSumBench" in text for text in report["warnings"])


def test_a_new_module_that_base_cannot_build_costs_only_its_own_benchmarks(jmhwhy, project):
    def benchmarks(module, name, library):
        pom = layouts.pom(module, layouts.dependency(f"demo:{library}:1.0-SNAPSHOT") + layouts.jmh())
        return layouts.bench(f"{module}/src/main", name) | {f"{module}/pom.xml": pom}

    files = layouts.MAVEN_LIBRARY | benchmarks("old", "SumBench", "lib") | {"pom.xml": layouts.parent("lib", "old")}
    added = benchmarks("new", "FreshSumBench", "feature") | {
        "feature/pom.xml": layouts.pom("feature", layouts.OWN_LIBRARY),
        "pom.xml": layouts.parent("lib", "old", "feature", "new"),
    }
    project(Layout(files, added))
    report, _ = find_slowdown(jmhwhy, "--no-prove")
    assert [each["verdict"] for each in report["benchmarks"] if "Fresh" in each["name"]] == ["not_measured"]


def test_a_benchmark_that_base_cannot_run_fails_nothing(jmhwhy, project):
    check = '@Setup public void check() { if (System.getProperty("x") == null) throw new IllegalStateException(); }'
    project(Layout(layouts.single(), layouts.bench("src/main", "FreshSumBench", members=check)))
    report, _ = find_slowdown(jmhwhy, "--no-prove")
    assert report["status"] == "complete" and any("base cannot run" in text for text in report["warnings"])


def test_a_rebuild_proves_a_slowdown_in_kotlin(jmhwhy, project):
    """No javac can compile the undone file, so the experiment runs the project's build again."""
    files, path = LAYOUTS["maven-kotlin"].files, "bench/src/main/kotlin/Twice.kt"
    helper = "package demo.bench\n\nfun total(count: Int): Long = (1..1).sumOf { demo.lib.Sum.of(count + it) }\n"
    files = files | {path: helper, "bench/src/main/kotlin/SumBench.kt": layouts.KOTLIN.replace("Sum.of", "total")}
    root = project(Layout(files, {path: helper.replace("1..1", "1..20")} | layouts.lib("lib/")))
    report = jmhwhy.json("run", "--bench", "SumBench", "--base", "main", "--out", root.parent / "run", timeout=1800)
    cause = report["benchmarks"][0]["causes"][0]
    assert (cause["proof"]["outcome"], Path(cause["file"]).name) == ("confirmed", "Twice.kt")
    assert (root.parent / "run/logs/build-rebuilt.log").exists()
