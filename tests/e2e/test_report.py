"""report.json against its schema, and the MCP server's protocol and bounds. tests/web holds the rest."""

import json

import jsonschema
import pytest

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


@pytest.fixture
def runs(tmp_path):
    """The state folder's runs: the example, and one whose report is damaged."""
    folder = tmp_path / "state" / "jmhwhy" / "runs"
    for name, text in (("damaged", "{"), ("example", EXAMPLE.read_text())):
        (folder / name).mkdir(parents=True)
        (folder / name / "report.json").write_text(text)
    return folder


def request(method: str, **params: object) -> str:
    return json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})


def exchange(jmhwhy, *lines: str) -> list:
    return [json.loads(line) for line in jmhwhy("mcp", input="\n".join(lines)).stdout.splitlines()]


def call(jmhwhy, tool: str, **arguments: object) -> tuple[bool, str]:
    [reply] = exchange(jmhwhy, request("tools/call", name=tool, arguments=arguments))
    return reply["result"]["isError"], reply["result"]["content"][0]["text"]


def test_mcp_answers_bad_messages_and_goes_on(jmhwhy):
    notification = json.dumps({"jsonrpc": "2.0", "method": "notifications/initialized"})
    bad = ["{", "[]", '"' + "x" * 2_000_000, request("resources/list"), request("tools/call", name="rm")]
    *failures, batch, greeting = exchange(
        jmhwhy,
        *bad,
        "",
        notification,
        f"[{request('ping')}, {notification}]",
        request("initialize", protocolVersion="2024-11-05"),
    )
    assert [reply["error"]["code"] for reply in failures] == [-32700, -32600, -32600, -32601, -32602]
    assert [reply["result"] for reply in batch] == [{}]
    assert greeting["result"]["protocolVersion"] == "2024-11-05"


@pytest.mark.parametrize(
    ("tool", "arguments", "message"),
    [
        ("get_diagnosis", {"run": "../runs/example"}, "list_runs gives the ids"),
        ("get_diagnosis", {"run": "damaged"}, "damaged/report.json"),
        ("get_diagnosis", {"benchmark": "Cache"}, "such as `CacheBench.get`, `CacheBench.evict`"),
        ("get_diagnosis", {"limit": 101}, "`limit` must fit"),
        ("get_diagnosis", {"name": "x"}, "no parameter `name`"),
        ("hottest_methods", {"event": "heat"}, "`event` must fit"),
        ("hottest_methods", {}, "holds no profiles"),
        ("callers_and_children", {}, "`method` is required"),
        ("compare_runs", {"other": "example"}, "are both example"),
    ],
)
def test_mcp_says_what_is_wrong_with_a_call(jmhwhy, runs, tool, arguments, message):
    failed, text = call(jmhwhy, tool, **arguments)
    assert failed
    assert message in text


def test_mcp_lists_a_damaged_run_beside_the_others(jmhwhy, runs):
    example, damaged = json.loads(call(jmhwhy, "list_runs")[1])["runs"]
    assert example["headline"].startswith("1 of 4")
    assert "report.json" in damaged["error"]


def test_mcp_bounds_and_pages_its_answers(jmhwhy, runs):
    report = json.loads(EXAMPLE.read_text())
    report["benchmarks"] = [{"name": f"a.B.m{i}", "verdict": "inconclusive", "reason": "x" * 9000} for i in range(500)]
    (runs / "example" / "report.json").write_text(json.dumps(report))
    _, text = call(jmhwhy, "get_diagnosis", offset=100, limit=100)
    answer = json.loads(text)
    assert len(text.encode()) <= 32_000
    assert answer["benchmarks"][0]["benchmark"] == "B.m100"
    assert len(answer["benchmarks"]) + answer["benchmarks_omitted"] == 400
