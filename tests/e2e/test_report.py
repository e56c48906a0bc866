"""report.json against its schema, and the MCP server's protocol and bounds. tests/web holds the rest."""

import json

import jsonschema

from conftest import ROOT

EXAMPLE = ROOT / "tests" / "unit" / "reports" / "example.json"


def closed(schema: dict) -> dict:
    """The published schema allows new fields. Here a field that it does not describe is a fault."""
    return schema | {"additionalProperties": False} if "properties" in schema else schema


def check_schema(report: dict) -> None:
    text = (ROOT / "docs" / "report.schema.json").read_text()
    jsonschema.Draft202012Validator.check_schema(json.loads(text))
    validator = jsonschema.Draft202012Validator(json.loads(text, object_hook=closed))
    assert [f"{error.json_path}: {error.message}" for error in validator.iter_errors(report)] == []


def test_the_example_fits_the_schema():
    check_schema(json.loads(EXAMPLE.read_text()))


def test_a_run_and_its_diffs_fit_the_schema(jmhwhy, tiny_repo, tmp_path):
    tiny_repo()
    run = tmp_path / "run"
    report = jmhwhy.json("run", "--bench", "Engine", "--base", "main", "--out", run)
    check_schema(report)
    slow = next(benchmark for benchmark in report["benchmarks"] if benchmark["causes"])
    assert slow["experiments"]
    for folder in (run / slow["folder"], run / "code"):
        check_schema(jmhwhy.json("diff", folder / "base", folder / "head"))


def test_a_failed_run_fits_the_schema(jmhwhy, tiny_repo, tmp_path):
    tiny_repo(["broken"])
    jmhwhy("run", "--bench", "Engine", "--base", "main", "--out", tmp_path / "run", code=3)
    report = json.loads((tmp_path / "run" / "report.json").read_text())
    check_schema(report)
    assert report["status"] != "complete"


def test_two_bare_profiles_fit_the_schema(jmhwhy, tmp_path):
    (tmp_path / "base").write_text("a.B.main;a.B.parse 900\na.B.main;a.B.check 100\n")
    (tmp_path / "head").write_text("a.B.main;a.B.parse 500\na.B.main;a.B.check 500\n")
    check_schema(jmhwhy.json("diff", "base", "head"))


def test_a_terminals_escapes_do_not_reach_the_metrics(jmhwhy, tmp_path):
    for side, score in (("base", 10), ("head", 20)):
        metric = {"score": score, "scoreUnit": "ns/op", "rawData": [[score], [score + 0.1], [score - 0.1]]}
        result = {"benchmark": "a.B.c", "mode": "avgt", "params": {"k": "\x1b[2J\r\x07\x9b"}, "primaryMetric": metric}
        (tmp_path / side).write_text(json.dumps([result]))
    jmhwhy("diff", "base", "head", "--out", "out")
    metrics = (tmp_path / "out/metrics.prom").read_bytes().decode()
    assert "[2J" in metrics and all(line.isprintable() for line in metrics.split("\n"))
