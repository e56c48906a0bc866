"""Every flagged or selected row is in the report, measured or with the reason."""

import pytest

from e2e.test_report import check_schema
from e2e.test_verdicts import mark_head, on_head
from fakes.jmh.program import Benchmark
from sample.comment import Row

QUICK = ("--no-prove",)
OTHER_SECTIONS = """
### Database Load Time

| | Time | Δ |
|---|---|---|
| Base | 10m 0.0s | |
| Head | 15m 0.0s | +50.0% :red_circle: |

### Scalability (MT/ST ratio)

| Benchmark | Base ratio | Head ratio | Δ% |
|---|---|---|---|
| parse | 5.00x | 4.00x | -20.0% :red_circle: |
| steady | 5.00x | 5.00x | +0.0% |
"""


def outcomes(report):
    return {
        each["name"]: each["reason"] if each["verdict"] == "not_measured" else each["verdict"]
        for each in report["benchmarks"]
    }


def run_on(jmhwhy, tmp_path, comment, *options):
    (tmp_path / "comment.md").write_text(comment)
    return outcomes(jmhwhy.json("run", "--comment", tmp_path / "comment.md", *QUICK, *options))


def test_red_rows_that_are_no_benchmarks(jmhwhy, tiny_repo, tmp_path):
    gone = "| old | 80.0 | ±1.0% | — | — | removed |\n| odd | 80.0 | ±1.0% | failed | | :red_circle: |\n"
    found = run_on(jmhwhy, tmp_path, tiny_repo().comment("parse") + gone + OTHER_SECTIONS, "--out", tmp_path / "run")
    assert found.pop("org.example.EngineBench.parse") == "regression"
    words = {"Database Load Time": "no JMH benchmark", "parse": "ratio", "old": "removed", "odd": "no benchmark's time"}
    assert found.keys() == words.keys() and all(words[name] in found[name] for name in words)
    assert all(reason in (tmp_path / "run/report.md").read_text().replace("\\", "") for reason in found.values())


def test_they_alone_start_nothing(jmhwhy, fake_java, tiny_repo, tmp_path):
    load_time = OTHER_SECTIONS.partition("### Scal")[0]
    found = run_on(jmhwhy, tmp_path, tiny_repo().comment(Row("parse", head=990)) + load_time)
    assert "preload.match" in found.pop("Database Load Time") and not found and not fake_java.calls()
    assert "Database Load Time" in jmhwhy("plan", "--comment", tmp_path / "comment.md").stdout


def test_scaling_ratios_and_load_times_are_measured(jmhwhy, fake_java, tiny_repo, tmp_path):
    benchmarks = [
        Benchmark(f"org.example.{owner}.{method}", threads=threads)
        for owner, threads in (("One", 1), ("Many", 4))
        for method in ("parse", "steady")
    ]
    repo = tiny_repo([], benchmarks=benchmarks, config={"preload": {"match": "One.parse"}, "triage": {"max_pairs": 3}})
    mark_head(repo, fake_java)
    java = fake_java.bin / "java"
    load = 'case "$*" in *jmh.Main*) test -e db || { echo "$PWD" >>%s; touch db; } ;; esac\nexec' % (tmp_path / "loads")
    java.write_text(java.read_text().replace("exec", load))
    fake_java.on("scale", 2, match=on_head(r"Many\\\.parse"))
    fake_java.on("sleep", 0.3, match=on_head("-wi 0"))
    sections = OTHER_SECTIONS.replace("+0.0%", "-9.0% :red_circle:")
    (tmp_path / "comment.md").write_text(repo.comment(Row("parse", head=990)) + sections)
    report = jmhwhy.json("run", "--comment", tmp_path / "comment.md", "--out", tmp_path / "run")
    check_schema(report)
    load_time, parse, steady = report["benchmarks"]
    assert (parse["verdict"], steady["verdict"]) == ("regression", "no_regression")
    assert parse["score"] == pytest.approx({"base": 4, "head": 2}, rel=0.02)
    assert (load_time["pairs"], load_time["unit"]) == (3, "s") and load_time["score"]["head"] >= 0.29
    assert len((tmp_path / "loads").read_text().splitlines()) >= 2 + 6  # each sample found no data there
    assert jmhwhy.json("report", tmp_path / "run") == report
    plan = jmhwhy.json("plan", "--comment", tmp_path / "comment.md")["benchmarks"]
    assert plan[0]["seconds"]["most"] == 6 * 7200 and plan[1]["seconds"]["least"] == 6 * 2 * 2


def test_marked_rows_of_any_table(jmhwhy, tiny_repo, tmp_path):
    tiny_repo()
    rows = ["parse | 9 ms | 8 ms 🔴", "parse:gc.alloc.rate.norm | 8 B/op | 64 B/op 🔴", "heap | 1 MB | 2 MB 🔴"]
    found = run_on(jmhwhy, tmp_path, "| Benchmark | Base | Head |\n|-|-|-|\n" + "".join(f"| {row} |\n" for row in rows))
    assert len(found) == 3 and "faster" in found["parse"] and "no times" in found["heap"]


def test_a_benchmark_that_head_removed(jmhwhy, tiny_repo, tmp_path):
    repo = tiny_repo([], benchmarks=["org.example.A.old", Benchmark("org.example.A.kept", params={"n": ["1", "2"]})])
    repo.benchmarks = [Benchmark("org.example.A.kept", params={"n": ["1"]})]
    repo.commit("decoy")
    report = jmhwhy.json("run", "--bench", ".", *QUICK)
    assert [
        (each["name"][12:], each["params"], "no longer" in (each.get("reason") or "")) for each in report["benchmarks"]
    ] == [
        ("A.kept", {"n": "1"}, False),
        ("A.kept", {"n": "2"}, True),
        ("A.old", {}, True),
    ]
    assert "no longer" in outcomes(jmhwhy.json("run", "--bench", "old"))["org.example.A.old"]
    assert "no longer" in run_on(jmhwhy, tmp_path, repo.comment("old"))["org.example.A.old"]


def test_a_result_that_head_lacks(jmhwhy, tiny_repo, tmp_path):
    tiny_repo()
    for side, names in {"base": ["parse", "steady"], "head": ["steady"]}.items():
        (tmp_path / side).write_text("".join(f"EngineBench.{name} thrpt 5 9.0 ± 1.0 ops/s\n" for name in names))
    found = outcomes(jmhwhy.json("run", "--results", tmp_path / "base", tmp_path / "head"))
    assert list(found) == ["EngineBench.parse"] and "no score" in found["EngineBench.parse"]


def test_parameters_as_a_spreadsheet_spells_them(jmhwhy, tiny_repo, tmp_path):
    tiny_repo(benchmarks=[Benchmark("org.example.A.run", params={"size": ["64", "128"], "on": ["true"]})])
    header = "Benchmark,Mode,Threads,Samples,Score,Score Error (99.9%),Unit,Param: size,Param: on\n"
    rows = "org.example.A.run,thrpt,1,5,{},1,ops/s,64{},{on}\norg.example.A.run,thrpt,1,5,9,1,ops/s,128{},{on}\n"
    files = [tmp_path / "base.csv", tmp_path / "head.csv"]
    files[0].write_text(header + rows.format(9, "", "", on="true"))
    files[1].write_text(header.upper() + rows.format(6, ".0", ".0", on="TRUE"))
    [planned] = jmhwhy.json("run", "--results", *files, *QUICK)["benchmarks"]
    assert (planned["params"], planned["verdict"]) == ({"size": "64", "on": "true"}, "regression")
    compared = jmhwhy.json("diff", *files)["benchmarks"]
    assert sorted(round(each["slowdown"], 2) for each in compared) == [0, 0.5]


def test_an_unknown_row_is_in_every_tier(jmhwhy, tiny_repo, tmp_path):
    repo = tiny_repo(config={"tiers": {"Fast": {"match": "EngineBench", "warmup": "1x1s", "measure": "1x1s"}}})
    found = run_on(jmhwhy, tmp_path, repo.comment("parse", "typo"), "--flagged", "--tier", "Fast")
    assert "Not found" in found["typo"]


def test_rows_of_an_unclear_comment_are_all_measured(jmhwhy, tiny_repo, tmp_path):
    tiny_repo()
    found = run_on(jmhwhy, tmp_path, "| Benchmark | A | B |\n|-|-|-|\n| parse | 9 | 6 |\n| steady | 6 | 9 |\n")
    assert list(found.values()) == ["regression", "no_regression"]
