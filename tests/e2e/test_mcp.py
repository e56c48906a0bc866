"""`jmhwhy mcp`, line by line. tests/web/mcp.test.js drives it with the official client."""

import json

import pytest

from e2e.test_report import EXAMPLE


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
        ("hottest_methods", {"event": "heat"}, "`event` must be cpu, wall"),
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
