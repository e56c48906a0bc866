"""What users stored with an earlier release must open whole. `make golden` rewrites the expected reports."""

import json
import os

import pytest

from e2e.stored_runs import PLACE, RUNS, unpack
from e2e.test_mcp import call
from e2e.test_report import check_schema

NAMES = sorted(path.name.removesuffix(".tar.xz") for path in RUNS.glob("*.tar.xz"))


def findings(report):
    """What no new release may read differently, whatever its wording."""
    return [
        (
            [benchmark[key] for key in ("name", "verdict", "slowdown", "pairs")],
            [[cause[key] for key in ("category", "method", "file", "line", "commit")] for cause in benchmark["causes"]],
            [(cause["proof"]["outcome"], cause.get("jit_proof", {}).get("outcome")) for cause in benchmark["causes"]],
            [(each["outcome"], each["forks"]) for each in benchmark["experiments"]],
        )
        for benchmark in report["benchmarks"]
    ]


@pytest.fixture(params=NAMES)
def run(request, tmp_path):
    return unpack(request.param, tmp_path)


def stored_report(run):
    return json.loads((run / "report.json").read_text())


def test_report(jmhwhy, run, tmp_path):
    stored = stored_report(run)
    report = jmhwhy.json("report", run.name)
    check_schema(report)
    assert (report["status"], findings(report)) == (stored["status"], findings(stored))
    for suffix in (".json", ".md"):
        made, golden = (run / f"report{suffix}").read_text().replace(str(tmp_path), PLACE), RUNS / f"{run.name}{suffix}"
        if os.environ.get("UPDATE_GOLDEN"):
            golden.write_text(made)
        assert made == golden.read_text()


def test_mcp(jmhwhy, run):
    def ask(tool, **arguments):
        failed, text = call(jmhwhy, tool, **arguments)
        assert not failed, text
        return text

    cause = stored_report(run)["benchmarks"][0]["causes"][0]
    assert json.loads(ask("list_runs"))["runs"][0]["headline"]
    assert cause["file"] in ask("get_diagnosis", run=run.name, benchmark="parse")
    assert cause["hot_method"] in ask("hottest_methods", run=run.name, benchmark="parse")
    assert "Engine.run" in ask("callers_and_children", run=run.name, benchmark="parse", method="Buf.put")
    assert (cause["method"] or "Label.text") in ask("bytecode_change", run=run.name)


def test_resume(jmhwhy, fake_java, run):
    stored = stored_report(run)
    report = jmhwhy.json("run", "--resume", run.name, "--on", "local", "--no-post")
    assert report["status"] == "complete"
    if stored["status"] == "complete":
        assert findings(report) == findings(stored) and not fake_java.forks()
    else:
        assert findings(report)[0][:2] == findings(stored)[0][:2]
        assert report["benchmarks"][0]["causes"][0]["proof"]["outcome"] == "confirmed"
