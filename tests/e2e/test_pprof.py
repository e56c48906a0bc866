"""Real profiles of a Go service, with `go tool pprof` as the reference."""

import fcntl
import gzip
import json
import os
import re
import shutil
import subprocess
import urllib.request

import jsonschema
import pytest

from conftest import ROOT, isolated_tool
from e2e.test_mcp import request
from services.running import GO_ENV, Service, pprof_program, wait_until

BUF = "example.com/acme/buf"
KINDS = {
    "cpu": ["cpu", "samples"],
    "alloc": ["alloc_space", "alloc_objects"],
    "live": ["inuse_space", "inuse_objects"],
    "goroutine": ["goroutine"],
    "mutex": ["delay", "contentions"],
    "block": ["delay", "contentions"],
}


def record(go_program, folder):
    with isolated_tool(folder) as jmhwhy:
        for out, options in (("old", []), ("new", ["-steps", 8_000_000, "-pages", 400])):
            service = Service([go_program, *options], env=GO_ENV)
            try:
                result = jmhwhy.json("profile", "--url", service.first_line, "--duration", "3s", "--out", out)
            finally:
                service.stop()
            assert result["status"] == "complete"


@pytest.fixture(scope="module")
def recorded(go_program, tmp_path_factory):
    """A folder with `old` and `new`, which sums for longer and keeps more pages. Parallel workers share it."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "go"
    folder.mkdir(exist_ok=True)
    with open(folder / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / "new").exists():
            record(go_program, folder)
    return folder


def file_of(recorded, event, side="new"):
    [path] = recorded.glob(f"{side}/windows/*/{event}.pprof")
    return path


def go_pprof(*args):
    return subprocess.run(
        [pprof_program(), "-symbolize=none", *args], check=True, capture_output=True, text=True
    ).stdout


def go_top(path, *options):
    """The total, and each function's flat and cumulative value, in the order of the first."""
    text = go_pprof("-top", "-nodefraction=0", *options, path)
    rows = re.findall(r"^ *(\d+)\w* +\S+% +\S+% +(\d+)\w* +\S+% +(.+?)(?: \((?:partial-)?inline\))?$", text, re.M)
    return int(re.search(r"of (\d+)\w* total", text)[1]), {name: (int(flat), int(cum)) for flat, cum, name in rows}


def our_top(shown):
    methods = [method for method in shown["methods"] if method["name"] != "[no frames]"]  # Go gives those no row
    return {method["name"]: (method["self"], method["inclusive"]) for method in methods}


@pytest.mark.parametrize(("kind", "sample_type"), [(kind, each) for kind, types in KINDS.items() for each in types])
def test_totals_and_functions_agree_with_go(jmhwhy, recorded, kind, sample_type):
    path = file_of(recorded, kind)
    shown = jmhwhy.json("show", path, "--event", sample_type, "--top", 0)
    unit = {"nanoseconds": ["-unit=ns"], "bytes": ["-unit=B"], "count": []}[shown["unit"]]
    total, theirs = go_top(path, f"-sample_index={sample_type}", *unit)
    assert (shown["total"], our_top(shown)) == (total, theirs) and total > 0
    assert [flat for flat, _ in our_top(shown).values()][:10] == [flat for flat, _ in theirs.values()][:10]
    if sample_type == KINDS[kind][0]:
        assert jmhwhy.json("show", path)["event"] == re.search("^Type: (.*)", go_pprof("-top", path), re.M)[1]
        assert jmhwhy.json("show", recorded / "new", "--event", kind)["total"] == total


def test_labels_lines_and_inlined_frames_agree_with_go(jmhwhy, recorded):
    path = file_of(recorded, "cpu")
    browse = jmhwhy.json("show", path, "--label", "span=browse", "--top", 0)
    assert our_top(browse) == go_top(path, "-unit=ns", "-tagfocus=span=browse")[1] and f"{BUF}.Sum" not in our_top(
        browse
    )
    assert our_top(jmhwhy.json("show", path, "--lines", "--top", 0)) == go_top(path, "-unit=ns", "-lines")[1]
    shown = jmhwhy.json("show", path, "--children", "buf.Sum", "--top", 0)
    assert shown["children"][0]["name"] == f"{BUF}.mix"
    [mix] = [method for method in shown["methods"] if method["name"] == f"{BUF}.mix"]
    assert mix["file"].endswith("buf/buf.go") and mix["line"] == 5
    assert re.search(rf"\d m?s +\S+%  {BUF}\.mix  buf\.go:5", jmhwhy("show", path).stdout)
    refusal = jmhwhy("show", path, "--label", "span=pay", code=2).stderr
    assert "no sample has the label `span=pay`; the commonest labels are `span=checkout`" in refusal
    assert "it has cpu, samples" in jmhwhy("show", path, "--event", "heap", code=2).stderr


def test_diff_keeps_units_and_names(jmhwhy, recorded):
    def first(*args):
        report = jmhwhy.json("diff", *args)
        jsonschema.validate(report, json.loads((ROOT / "docs/report.schema.json").read_text()))
        [compared] = report["benchmarks"]
        return compared["cost_unit"], compared["methods"][0]

    unit, method = first(recorded / "old", recorded / "new", "--out", "page")
    assert unit == "ns/s" and method["name"] in (f"{BUF}.mix", f"{BUF}.Sum") and method["file"].endswith("buf.go")
    assert first(file_of(recorded, "cpu", "old"), file_of(recorded, "cpu"))[1]["name"] == method["name"]
    assert (
        first(f"{file_of(recorded, 'cpu')}@span=checkout", f"{file_of(recorded, 'cpu')}@span=browse")[1]["name"]
        == f"{BUF}.Scan"
    )
    unit, method = first(recorded / "old", recorded / "new", "--event", "live")
    assert unit == "B" and method["self"]["head"] > 0
    assert first(recorded / "old", recorded / "new", "--event", "goroutine")[0] == "goroutines"
    assert "in common" in jmhwhy("diff", file_of(recorded, "goroutine"), file_of(recorded, "block"), code=2).stderr


def test_mcp_reads_folders_and_files(jmhwhy, recorded):
    def call(name, **arguments):
        line = request("tools/call", name=name, arguments=arguments)
        result = json.loads(jmhwhy("mcp", recorded, file_of(recorded, "live"), input=line).stdout)["result"]
        return result["content"][0]["text"] if result["isError"] else json.loads(result["content"][0]["text"])

    assert {run["id"] for run in call("list_runs")["runs"]} == {"old", "new", "live.pprof"}
    about = call("get_diagnosis", run="new")
    assert (
        about["events"] == list(KINDS)
        and "span=browse" in about["labels"]
        and about["targets"][0]["status"] == "complete"
    )
    grown = call("hottest_methods", run="new", other="old")["methods"][0]
    assert grown["name"] in (f"{BUF}.mix", f"{BUF}.Sum") and grown["self"]["head"] > grown["self"]["base"]
    assert call("hottest_methods", run="new", label="span=browse")["methods"][0]["name"] == f"{BUF}.Scan"
    heap = call("hottest_methods", run="live.pprof")
    assert (heap["unit"], heap["methods"][0]["name"], heap["methods"][0]["line"]) == ("B", f"{BUF}.Page", 25)
    assert call("callers_and_children", run="new", method="buf.mix")["callers"][0]["name"] == f"{BUF}.Sum"
    assert "no sample has the label" in call("hottest_methods", run="new", label="span=pay")
    assert "is a profile" in call("bytecode_change", run="new")


def test_damaged_and_oversized_files_are_refused_by_name(jmhwhy, recorded):
    packed = file_of(recorded, "cpu").read_bytes()
    plain = gzip.decompress(packed)
    (jmhwhy.cwd / "plain").write_bytes(plain)
    assert jmhwhy.json("show", "plain") == jmhwhy.json("show", "-", input=packed, text=False)
    missing_location = b"\x12\x08\x08\xff\xff\x7f\x10\x01\x10\x01"
    # A sample type, an empty text, one of 2 MiB, and 2,000 samples that have it as a label.
    repeated = b"\x0a\x04\x08\x01\x10\x01\x32\x00\x32\x80\x80\x80\x01" + b"x" * (1 << 21)
    repeated += b"\x12\x06\x10\x01\x1a\x02\x10\x01" * 2000
    for name, content, status, reason in (
        ("repeated", repeated, "input_too_large", "3 GiB"),
        ("cut.gz", packed[: len(packed) // 2], "bad_input", "cut short"),
        ("cut", plain[:-3], "bad_input", "not a whole protobuf message"),
        ("orphan", plain + missing_location, "bad_input", "a location that is missing"),
        ("huge", gzip.compress(plain + bytes(1 << 20)) + gzip.compress(bytes(1 << 20)) * 300, "input_too_large", "256"),
    ):
        (jmhwhy.cwd / name).write_bytes(content)
        for command in (("show", name), ("diff", "plain", name)):
            result = jmhwhy.json(*command, code=2)
            message = result["error"]["message"]
            assert result["status"] == status and message.startswith(name) and reason in message


def test_go_names_in_collapsed_stacks_stay_as_they_are(jmhwhy):
    go = [f"{BUF}.Sum", f"{BUF}.(*Ring[go.shape.[]uint8]).Push", "net/http.(*conn).serve", "encoding/json.Marshal"]
    go += ["gopkg.in/yaml%2ev3.yaml_parser_scan", "github.com/Shop/Till.Open.func1", "main.main.func2"]
    stacks = "".join(f"{name} 1\n" for name in [*go, "org/example/Buf.putInt"])
    assert set(our_top(jmhwhy.json("show", "-", input=stacks))) == {*go, "org.example.Buf.putInt"}


def test_an_endpoint_that_is_busy_or_absent(jmhwhy, start, go_program):
    address = start([go_program]).first_line
    theirs = subprocess.Popen(["curl", "-s", "--noproxy", "*", f"{address}/debug/pprof/profile?seconds=300"])
    try:
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        wait_until(lambda: b"profileWriter" in opener.open(f"http://{address}/debug/pprof/goroutine?debug=1").read())
        result = jmhwhy.json("profile", "--url", f"http://me:secret@{address}/debug/pprof/profile?seconds=1", code=3)
    finally:
        theirs.kill()
        theirs.wait()
    assert result["status"] == "profiler_conflict" and "secret" not in json.dumps(result)
    for url, reason in ((f"{address}/elsewhere", "HTTP 404"), (jmhwhy.env["GITHUB_API_URL"], "no usable reply")):
        [target] = jmhwhy.json("profile", "--url", url, code=3)["targets"]
        assert target["status"] == "attach_failed" and reason in target["message"]


def test_a_store_keeps_within_its_age_and_size(jmhwhy, start, go_program):
    def one_round(*limits):
        with jmhwhy.start("profile", "--url", url, "--continuous", "--out", "store", "--json", *limits) as process:
            process.stdout.readline()
            process.terminate()
            assert process.wait() == 0
        return sorted(path.name for path in windows.iterdir())

    def plant(days):
        name = subprocess.check_output(
            ["date", "-u", "-d", f"{days} days ago", "+%Y%m%dT%H%M%SZ-a-1"], text=True
        ).strip()
        shutil.copytree(windows / newest, windows / name)
        return name

    url, windows = f"{start([go_program]).first_line}/debug/pprof/heap?debug=1", jmhwhy.cwd / "store/windows"
    [newest] = one_round()
    older, old = plant(8), plant(6)
    (windows / "mine").mkdir()
    kept = one_round()
    assert old in kept and older not in kept and "mine" in kept
    one_round("--keep", "30d")
    older = plant(8)
    assert older in one_round()  # the limit is remembered
    (windows / old / "ballast").write_bytes(bytes(2_000_000))
    kept = one_round("--max-size", "1MB")
    assert older not in kept and old not in kept and newest in kept
    assert "jmhwhy_profile_pruned_windows_total 2\n" in (jmhwhy.cwd / "store/metrics.prom").read_text()
