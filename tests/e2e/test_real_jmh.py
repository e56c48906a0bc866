"""Real JMH and async-profiler, on the sample project. The planted slowdown is large enough for any machine."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from sample import branches, job, repository
from sample.comment import Row, ldbc_comment

pytestmark = pytest.mark.jmh

ALLOCATOR = """
public class Busy {
    static volatile Object kept;

    static void hoard() { kept = new long[500]; }

    public static void main(String[] args) {
        for (long end = System.nanoTime() + 500_000_000; System.nanoTime() < end;) { hoard(); }
    }
}
"""


@pytest.fixture
def shop(jmhwhy, tmp_path):
    def make(branch, settings):
        jmhwhy.cwd = repository.create(tmp_path / "shop", [branch])
        (tmp_path / "settings.yml").write_text(json.dumps(job.QUICK_SETTINGS | settings))
        return "--config", tmp_path / "settings.yml"

    jmhwhy.env |= {"XDG_CACHE_HOME": str(job.CACHE), "PATH": os.environ["PATH"]}
    jmhwhy.env.pop("JAVA_HOME", None)
    return make


def test_the_whole_job_through_both_fakes_and_sshd(jmhwhy, github, hetzner, web_log, shop):
    branch = branches.load("find-without-index")
    hetzner.host_options = {"env": {"XDG_CACHE_HOME": str(job.CACHE)}}
    settings = shop(branch.name, hetzner.config)
    comment = ldbc_comment([Row("lookup")], *repository.git(jmhwhy.cwd, "rev-parse", "main", "HEAD").split())
    github.add_pull(jmhwhy.cwd, branch.name, comment=comment)
    [benchmark] = jmhwhy.json("run", "--on", "hetzner", *settings)["benchmarks"]

    cause = benchmark["causes"][0]
    assert (benchmark["verdict"], cause["method"]) == ("regression", branch.causes[0].method)
    assert cause["proof"]["outcome"] == "confirmed"
    routes = [request.route for request in web_log]
    assert routes.index("POST /issues/{n}/comments") < routes.index("DELETE /servers/{id}")
    assert len(github.posted()) == 1 and not hetzner.leftovers()


def test_a_method_that_is_no_longer_inlined_is_proved(jmhwhy, shop):
    branch = branches.load("explain-full-buffer")
    settings = shop(branch.name, {})
    [benchmark] = jmhwhy.json("run", "--bench", branch.benchmark, "--base", "main", *settings)["benchmarks"]
    cause = benchmark["causes"][0]
    assert (cause["category"], cause["method"]) == ("jit_deinlining", branch.causes[0].method)
    assert (cause["proof"]["outcome"], cause["jit_proof"]["outcome"]) == ("confirmed", "confirmed")


def test_every_mode_parameters_groups_and_threads(jmhwhy, shop):
    settings = shop("reject-unnamed-products", {"triage": {"rule": "single-fork"}, "profile": {"forks": 1}})
    (jmhwhy.cwd.parent / "comment.md").write_text(
        "| Benchmark | Base | Head |\n|-|-|-|\n"
        + "".join(f"| {name} | 1 ms | 2 ms |\n" for name in ("seal [bytes=4096]", "restore", "mixed", "readShared"))
    )
    report = jmhwhy.json("run", "--comment", "../comment.md", "--base", "main", "--no-prove", *settings)
    measured = {each["name"].rpartition(".")[2]: each for each in report["benchmarks"]}
    assert {name: (each["mode"], each["params"]) for name, each in measured.items()} == {
        "seal": ("sample", {"bytes": "4096"}),
        "restore": ("ss", {}),
        "mixed": ("avgt", {}),
        "readShared": ("thrpt", {}),
    }
    assert all(each["slowdown"] is not None for each in measured.values())


def test_a_jfr_recording_is_read_through_the_converter(jmhwhy, shop, tmp_path):
    settings = shop("reject-unnamed-products", {})
    jmhwhy("doctor", *settings, code=None)  # which puts the profiler in place
    library = next(job.CACHE.glob("jmhwhy/host/profiler/*/libasyncProfiler.so"))
    (tmp_path / "Busy.java").write_text(ALLOCATOR)
    recording = tmp_path / "busy.jfr"
    agent = f"-agentpath:{library}=start,event=cpu,alloc,wall=5ms,jfr,file={recording}"
    subprocess.run(["java", agent, tmp_path / "Busy.java"], check=True, capture_output=True)
    for event in ("cpu", "wall", "alloc"):
        shown = jmhwhy.json("show", recording, "--event", event, "--top", 0)
        assert shown["event"] == event and "Busy.main" in [method["name"] for method in shown["methods"]]
    assert jmhwhy.json("show", recording, "--event", "alloc")["methods"][0]["name"] == "long[]"
    by_line = jmhwhy.json("show", recording, "--lines", "--top", 0)["methods"]
    assert any(each["name"].startswith("Busy.main:") for each in by_line)
    jmhwhy("diff", recording, recording, "--out", tmp_path / "page")
    assert (tmp_path / "page/heat-map-head-1.html").exists()


def test_affected_skips_the_benchmarks_that_reach_no_changed_code(jmhwhy, shop):
    settings = shop("find-without-index", {"profile": {"forks": 1}})
    options = ("--affected", "--bench", "CatalogBench.lookup|StoreBench.read$", "--base", "main", "--no-prove")
    found = {each["name"].rpartition(".")[2]: each for each in jmhwhy.json("run", *options, *settings)["benchmarks"]}
    assert found["lookup"]["verdict"] == "regression"
    assert found["read"]["verdict"] == "not_measured" and "none of the changed code" in found["read"]["reason"]
    [comment] = [path.read_text() for path in Path(jmhwhy.env["XDG_STATE_HOME"]).glob("jmhwhy/runs/*/report.md")]
    assert "jmhwhy: The benchmark is slower\n" in comment and "1 benchmark was skipped" in comment
