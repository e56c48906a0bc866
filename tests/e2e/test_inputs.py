"""`show` and `diff` read comments, JMH results and profiles as a person would, however they were saved."""

import gzip
import json
import subprocess
from pathlib import Path

import pytest

INPUTS = Path(__file__).resolve().parents[1] / "inputs"
COMMENTS = sorted(INPUTS.glob("comments/*.md"))

# Each result's method, parameters' values, mode, score and error.
RESULTS = {
    "cases/params.json": [("pack", "8", "avgt", 10, None), ("pack", "64", "avgt", 80, None)],
    "cases/all-modes.json": [
        ("pack", "", mode, score, None) for mode, score in {"thrpt": 0.25, "avgt": 4, "sample": 5, "ss": 9}.items()
    ],
    "cases/sample-histogram.json": [("pack", "", "sample", 3, 2.5)],
    "cases/error-above-score.json": [("pack", "", "avgt", 6.4, 9.1218)],
    "cases/secondary.json": [("pack", "", "avgt", 10, None), ("weigh", "", "avgt", 3, None)],
    "cases/nan-error.json": [("pack", "", "avgt", 12.5, None)],
    "cases/mangled-plusminus.txt": [
        ("pack", "", "avgt", 12.5, 0.25),
        ("scan", "", "avgt", 20, 0.5),
        ("weigh", "", "avgt", 7, 0.125),
    ],
    "cases/prefixed-blank-lines.txt": [("pack", "", "avgt", 12.5, 0.25), ("scan", "", "avgt", 20, 0.5)],
    "cases/error-word-in-log.txt": [("pack", "", "avgt", 12.5, 1.824)],
    "cases/approx.txt": [("pack", "", "avgt", 1e-4, None)],
    "cases/group.txt": [("rw", "", "thrpt", 300, 6)],
}

# The total, the lines skipped, and the top method with its self and inclusive samples.
PROFILES = {
    "crlf": (10, 0, "pack", 7, 7),
    "utf16": (10, 0, "pack", 7, 7),
    "not-utf8": (10, 0, "pack", 6, 6),
    "comment-lines": (10, 2, "scan", 6, 6),
    "fraction-negative": (3.75, 1, "pack", 2.5, 2.5),
    "huge-counts": (8e18, 0, "pack", 6e18, 6e18),
    "recursion": (20, 0, "walk", 10, 15),
    "spaces-in-frames": (100, 0, "demo.Crate.seal", 40, 40),
}

SAVINGS = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "blank lines around": lambda text: f"\n\n{text}\n\n".encode(),
    "no last newline": lambda text: text.rstrip().encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
    "zstd": lambda text: subprocess.run(["zstd"], input=text.encode(), capture_output=True, check=True).stdout,
}


def flagged(shown):
    return [(row["name"], row["suite"], row["params"], round(row["slowdown"], 3)) for row in shown["flagged"]]


def results(shown):
    return [
        (each["name"].rpartition(".")[2], ",".join(each["params"].values()), each["mode"], each["score"], each["error"])
        for each in shown["results"]
    ]


def show_text(jmhwhy, text, *options, **settings):
    (jmhwhy.cwd / "input").write_text(text)
    return jmhwhy.json("show", "input", *options, **settings)


@pytest.mark.parametrize("comment", COMMENTS, ids=lambda path: path.stem)
def test_each_bots_comment(jmhwhy, comment):
    shown, expected = jmhwhy.json("show", comment), json.loads(comment.with_suffix(".expected.json").read_text())
    assert (flagged(shown), shown["base"], shown["head"]) == (flagged(expected), expected["base"], expected["head"])


@pytest.mark.parametrize(
    ("table", "slowdown"),
    [
        ("| Test | Before | After |\n|-|-|-|\n| pack | 900 µs | 1.8 ms |", 1),
        ("| Test | PR | main |\n|-|-|-|\n| pack | 500 ops/s | 1,000 ops/s |", 1),
        ("| Name | old (ns/op) | new (ns/op) | Δ |\n|-|-|-|-|\n| pack | 10,0 | 12,5 | -20% |", 0.25),
        ("<table><tr><th>Benchmark<th>Base<th>Head<tr><td>pack<td>4 ms/op<td>6 ms/op</table>", 0.5),
    ],
)
def test_any_table_goes_by_its_values_and_units(jmhwhy, table, slowdown):
    assert flagged(show_text(jmhwhy, table)) == [("pack", None, {}, slowdown)]


def test_our_own_report_is_no_comparison(jmhwhy):
    assert "jmhwhy report" in jmhwhy("show", INPUTS.parent / "unit/reports/example.md", code=2).stderr


@pytest.mark.parametrize("name", RESULTS)
def test_each_kind_of_result(jmhwhy, name):
    assert results(jmhwhy.json("show", INPUTS / name)) == RESULTS[name]


@pytest.mark.parametrize(
    ("log", "other"), [("1.12.log", "1.12.json"), ("1.21.log", "1.21.scsv"), ("1.37.log", "1.37.csv")]
)
def test_a_console_log_and_the_result_file_of_one_run_agree(jmhwhy, log, other):
    ours, theirs = (results(jmhwhy.json("show", INPUTS / f"results/jmh-{name}")) for name in (log, other))
    assert len(ours) >= 4
    assert [(name, mode, score) for name, _, mode, score, _ in ours] == [
        (name, mode, round(score, 3)) for name, _, mode, score, _ in theirs
    ]


def test_a_build_tools_prefix_and_decimal_commas(jmhwhy):
    text = "[info] Benchmark  (size)  Mode  Cnt  Score   Error  Units\n"
    text += "[info] Crate.pack  64  avgt  5  12,500 ± 0,250  ns/op\n"
    assert results(show_text(jmhwhy, text)) == [("pack", "64", "avgt", 12.5, 0.25)]


@pytest.mark.parametrize(
    "line",
    [
        "Iteration   1: {} ms/opING [1m 3s]",
        "Iteration   1: {} ms/op85% EXECUTING [12s]",
        "Iteration   1: <=======---> 85% EXECUTING [12s]{} ms/op",
        "Iteration   1: <=======---> 85% EXECUTING [1h 2m 3s]\n> :jmh\n{} ms/op",
    ],
)
def test_gradles_progress_bar_costs_no_fork(jmhwhy, line):
    log = "# JMH version: 1.37\n# Benchmark mode: Average time\n# Benchmark: a.B.packUTING [3s]\n"
    log += "".join(f"# Fork: {fork} of 2\n{line.format(fork + 0.5)}\n" for fork in (1, 2))
    (result,) = show_text(jmhwhy, log)["results"]
    assert (result["name"], [fork["score"] for fork in result["forks"]]) == ("a.B.pack", [1.5, 2.5])


def test_allocation_under_either_spelling_and_group_members(jmhwhy):
    def secondary(name):
        shown = jmhwhy.json("show", INPUTS / "cases" / name)
        return [{metric["name"]: metric["score"] for metric in each["secondary"]} for each in shown["results"]]

    assert [each["gc.alloc.rate.norm"] for each in secondary("secondary.json")] == [48, 16]
    assert secondary("group.txt") == [{"read": 200, "write": 100}]


def test_the_direction_follows_the_mode(jmhwhy):
    report = jmhwhy.json("diff", INPUTS / "cases/direction.base.json", INPUTS / "cases/direction.head.json")
    slowdowns = {each["name"].rpartition(".")[2]: round(each["slowdown"], 2) for each in report["benchmarks"]}
    assert slowdowns == {"scan": 0.43, "weigh": -0.23, "pack": 0.3}


@pytest.mark.parametrize("name", PROFILES)
def test_each_kind_of_profile(jmhwhy, name):
    shown = jmhwhy.json("show", INPUTS / f"cases/{name}.collapsed")
    top = shown["methods"][0]
    assert (shown["total"], shown["skipped"], top["name"], top["self"], top["inclusive"]) == PROFILES[name]


def test_children_and_callers(jmhwhy):
    profile = INPUTS / "cases/spaces-in-frames.collapsed"
    shown = jmhwhy.json("show", profile, "--children", "Crate.pack", "--callers", "Crate.seal")
    assert [(each["name"], each["inclusive"]) for each in shown["children"]] == [
        ("demo.Crate.seal", 40),
        ("itable stub", 30),
    ]
    assert shown["callers"] == [{"name": "demo.Crate.pack", "inclusive": 40}]


def test_generated_names_make_no_difference(jmhwhy):
    report = jmhwhy.json("diff", INPUTS / "cases/lambda.base.collapsed", INPUTS / "cases/lambda.head.collapsed")
    methods = report["benchmarks"][0]["methods"]
    assert methods and all(each["inclusive"]["base"] == each["inclusive"]["head"] for each in methods)


UNSTABLE = [
    "java/lang/invoke/LambdaForm$MH+0x00007f81000{n}/{n}.invoke",
    "java.lang.invoke.LambdaForm$DMH+0x00007f81000{n}.{n}.invokeStatic_[i]",
    "java/lang/invoke/LambdaForm$MH/{n}.linkToCallSite",
    "shop/Cart$$InjectedInvoker/0x00007f81000{n}.invoke",
    "shop/Hidden+0x00007f81000{n}/{n}.apply",
    "shop/Cart$$Lambda$7+0x00007f81000{n}.{n}.run",
    "shop/Cart$$EnhancerByGuice$${n}.total",
    "shop/Cart$$SpringCGLIB$${n}$$FastClassBySpringCGLIB$$ab{n}.invoke",
    "shop/Cart$MockitoMock$x{n}$auxiliary$Q{n}.call",
    "shop/Cart$HibernateProxy$A{n}.total",
    "shop/Cart_$$_jvst{n}_4.total",
    "/tmp/libzstd-jni-1.5.5-{n}{n}.so",
    "/tmp/jansi-2.4.1-{n}abcdef-libjansi.so",
    "librocksdbjni{n}.so`rocksdb::Get",
    "[libnetty_transport_native_epoll_x86_64{n}.so]",
    "/tmp/snappy-1.1.8-{n}a-1b2c-3d4e-5f60-abcde{n}-libsnappyjava.so (deleted)",
    "/home/ci/.cache/JNA/temp/jna{n}.tmp",
    "/build/{n}/src/target/libown.so",
]


def test_names_that_differ_from_run_to_run_make_no_difference(jmhwhy):
    def names(number):
        text = "".join(f"run;{frame.replace('{n}', number)} 1\n" for frame in UNSTABLE)
        return sorted(each["name"] for each in show_text(jmhwhy, text, "--top", "0")["methods"])

    first = names("1234567")
    assert first == names("7654390") and len(first) == len(UNSTABLE) + 1


def test_names_that_only_look_generated_stay_apart(jmhwhy):
    frames = ["a/Sha256.round1", "a/Sha512.round1", "a/B$1.run", "a/B$2.run", "a/B$$anon$1.run", "a/B$$anon$2.run"]
    frames += ["/usr/lib/libssl.so.3", "libx264.so", "libx265.so"]
    shown = show_text(jmhwhy, "".join(f"run;{frame} 1\n" for frame in frames), "--top", "0")
    assert len(shown["methods"]) == len(frames) + 1


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize(
    "name", ["comments/ldbc.md", "cases/params.json", "results/jmh-1.37.csv", "cases/recursion.collapsed"]
)
def test_how_a_file_was_saved_does_not_matter(jmhwhy, name, saving):
    (jmhwhy.cwd / "saved").write_bytes(SAVINGS[saving]((INPUTS / name).read_text()))
    with (jmhwhy.cwd / "saved").open("rb") as saved:
        shown = jmhwhy.json("show", "-", stdin=saved)
    assert shown == jmhwhy.json("show", INPUTS / name)


@pytest.mark.parametrize(
    ("text", "status", "words"),
    [
        ("", "empty_input", "no samples"),
        ("Looks good to me!\n", "bad_input", "not a benchmark comparison"),
        ('[{"benchmark": "a.B.c", "primaryMetric": {"sc', "bad_input", "cut short"),
        ("run;pack 1\n" + "a;" * 100_001 + "b 1\n", "input_too_large", "100"),
        (
            "| Benchmark | Base | Head |\n|-|-|-|\n" + "| pack | 1 ms | 2 ms |\n" * 50_000,
            "input_too_large",
            "MiB",
        ),
    ],
    ids=["empty", "talk", "cut short", "too deep", "huge comment"],
)
def test_a_refusal_names_the_file_and_the_reason(jmhwhy, text, status, words):
    refusal = show_text(jmhwhy, text, code=2)
    assert refusal["status"] == status
    assert "input" in refusal["error"]["message"] and words in refusal["error"]["message"]


WINDOWS = {
    "jmh": "Before\nB.pack  avgt  5  100.0 ± 1.0  us/op\nB.scan  avgt  5  100.0 ± 40.0  us/op\n"
    "After\nB.pack  avgt  5  130.0 ± 1.0  us/op\nB.scan  avgt  5  130.0 ± 40.0  us/op\n",
    "cells": "| Benchmark | Base | Head |\n|-|-|-|\n"
    "| B.pack | 1000 ± 9 µs | 1.3 ms |\n| B.scan | 100 ± 40 µs | 130 ± 40 µs |",
    "headings": "| Benchmark | Base (µs) | ± | Head (ms) | ± |\n|-|-|-|-|-|\n"
    "| B.pack | 1000 | ±1% | 1.3 | ±1% |\n| B.scan | 1000 | ±40% | 1.3 | ±40% |",
}


@pytest.mark.parametrize("name", WINDOWS)
def test_the_plus_minus_and_micro_signs_of_windows(jmhwhy, name):
    (jmhwhy.cwd / "saved").write_bytes(WINDOWS[name].encode("cp1252"))
    assert flagged(jmhwhy.json("show", "saved")) == [("B.pack", None, {}, 0.3)]


STACKS = "".join(f"run;step{i} {i + 1}\n" for i in range(30_000)).encode()


def test_joined_gzip_files_are_one(jmhwhy):
    (jmhwhy.cwd / "saved").write_bytes(gzip.compress(STACKS) + gzip.compress(b"run;pack 5\n"))
    assert jmhwhy.json("show", "saved")["total"] == 30_000 * 30_001 / 2 + 5


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (gzip.compress(STACKS)[:-2000], "cut short"),
        (gzip.compress(STACKS, compresslevel=0).replace(b"step7 8", b"step7 9"), "checksum"),
        (SAVINGS["zstd"](STACKS.decode())[:-2000], "cut short"),
        ("run;pack 1\n".encode("utf-16")[:-1], "UTF-16"),
    ],
    ids=["cut gzip", "flipped bit", "cut zstd", "cut utf-16"],
)
def test_a_damaged_file_is_refused(jmhwhy, content, words):
    (jmhwhy.cwd / "saved").write_bytes(content)
    assert words in jmhwhy.json("show", "saved", code=2)["error"]["message"]
