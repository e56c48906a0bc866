"""`jmhwhy run` from a pull request to a posted report, with the stand-in for JMH."""

import json
import os
import pty
import subprocess
from pathlib import Path

import pytest

from fakes.jmh.program import Benchmark, source_path
from sample.comment import Row, ldbc_comment

PLACEHOLDER = "<!-- jmh-ldbc-compare-in-progress -->\n## JMH LDBC Benchmark Comparison\n\nRunning...\n"
QUICK = ("--no-prove", "--no-post")


def verdicts(report):
    return {each["name"].rpartition(".")[2]: each["verdict"] for each in report["benchmarks"]}


def test_the_whole_job_on_a_rented_server(jmhwhy, github, hetzner, web_log, tiny_repo, tmp_path):
    repo = tiny_repo(config=hetzner.config)
    github.add_pull(repo.path, comment=repo.comment())
    report = jmhwhy.json("run", "--on", "hetzner", "--out", tmp_path / "run", "--exit-code", code=1)

    assert (report["status"], report["base"], report["head"]) == (
        "complete",
        {"commit": repo.base},
        {"commit": repo.head},
    )
    assert verdicts(report) == {"parse": "regression", "steady": "no_regression"}
    cause = report["benchmarks"][0]["causes"][0]
    assert (cause["category"], cause["method"]) == ("guard_overhead", "org.example.Parser.parse")
    assert (cause["file"], cause["commit"]) == ("src/main/java/org/example/Parser.java", repo.head)
    assert cause["proof"]["outcome"] == "confirmed"
    assert report["run"]["cost"]["amount"] > 0

    routes = [request.route for request in web_log]
    assert routes.index("POST /issues/{n}/comments") < routes.index("DELETE /servers/{id}")
    [comment] = github.posted()
    assert "1 of 2 flagged regressions is real" in comment and "Parser.parse" in comment
    assert not hetzner.leftovers()

    stored = json.loads((tmp_path / "run" / "report.json").read_text())
    assert stored == report == jmhwhy.json("report", tmp_path / "run")
    folder = tmp_path / "run" / report["benchmarks"][0]["folder"]
    assert jmhwhy.json("diff", folder / "base", folder / "head")["benchmarks"][0]["verdict"] == "regression"


def test_one_comment_for_each_head_and_selection(jmhwhy, github, tiny_repo):
    repo = tiny_repo()
    github.add_pull(repo.path, comment=repo.comment("steady"))
    jmhwhy("run")
    jmhwhy("run")
    assert len(github.posted()) == 1 and len(github.requests("PATCH /issues/comments/{id}")) == 1
    jmhwhy("run", "--bench", "steady")
    assert len(github.posted()) == 2


def test_the_newest_finished_comparison_of_a_trusted_author_counts(jmhwhy, github, tiny_repo):
    repo = tiny_repo()
    github.add_pull(repo.path, comment=repo.comment("parse"))
    for number in range(120):
        github.add_comment(1, f"Remark {number}", author="visitor")
    github.add_review(1, repo.comment("steady"), author="maintainer")
    github.add_comment(1, repo.comment("parse"), author="visitor")
    github.add_review(1, repo.comment("parse"), author="maintainer", state="PENDING")
    github.add_comment(1, PLACEHOLDER)
    plan = jmhwhy.json("plan")
    assert [each["name"] for each in plan["benchmarks"]] == ["steady"]
    assert "visitor" in plan["notes"][0] and "still running" in plan["notes"][1]


def test_nothing_flagged_rents_nothing(jmhwhy, github, hetzner, tiny_repo):
    repo = tiny_repo(config=hetzner.config)
    github.add_pull(repo.path, comment=repo.comment(Row("parse", head=990)))
    assert "Nothing is flagged" in jmhwhy("run", "--on", "hetzner").stdout
    assert not hetzner.requests() and not github.posted()


def test_unknown_and_ambiguous_rows_are_reported_and_not_guessed(jmhwhy, tiny_repo, tmp_path):
    repo = tiny_repo(benchmarks=["org.example.A.parse", "org.example.B.parse", "org.example.A.only"])
    (tmp_path / "comment.md").write_text(ldbc_comment(map(Row, ["parse", "gone", "only"]), "1" * 40, repo.head))
    report = jmhwhy.json("run", "--comment", tmp_path / "comment.md", *QUICK)
    assert verdicts(report) == {"parse": "not_measured", "gone": "not_measured", "only": "regression"}
    assert "A.parse" in report["review"][0] and "B.parse" in report["review"][0] and "`gone`" in report["review"][1]
    assert "1111111111" in report["warnings"][0]


def test_bench_settles_an_ambiguous_row(jmhwhy, tiny_repo, tmp_path):
    repo = tiny_repo(benchmarks=["org.example.A.parse", "org.example.B.parse"])
    (tmp_path / "comment.md").write_text(repo.comment("parse"))
    report = jmhwhy.json("run", "--comment", tmp_path / "comment.md", "--flagged", "--bench", r"\.B\.", *QUICK)
    assert [each["name"] for each in report["benchmarks"]] == ["org.example.B.parse"]


def test_tiers_set_the_timing_and_triage_keeps_the_warm_up(jmhwhy, fake_java, tiny_repo):
    tiers = {"Slow": {"match": "parse", "warmup": "2x30s", "measure": "3x30s"}, "Empty": {"match": "nothing"}}
    tiny_repo(config={"tiers": tiers})
    report = jmhwhy.json("run", "--tier", "slow", *QUICK)
    timings = {
        tuple(fork["args"][fork["args"].index(flag) + 1] for flag in ("-wi", "-i")) for fork in fake_java.forks()
    }
    assert verdicts(report) == {"parse": "regression"} and timings == {("2", "1"), ("2", "3")}
    assert "`Empty` holds no benchmark" in report["review"][0] and "EngineBench.steady" in report["review"][1]
    assert "Slow" in jmhwhy("run", "--tier", "fast", code=2).stderr


def test_base_runs_as_many_iterations_as_head(jmhwhy, fake_java, tiny_repo):
    repo = tiny_repo(["decoy"], benchmarks=["org.example.A.run"])
    repo.benchmarks = [Benchmark("org.example.A.run", iterations=4)]
    repo.commit("cold")
    jmhwhy("run", "--bench", "run", *QUICK)
    base = fake_java.forks()[0]["args"]
    assert [base[base.index(flag) + 1] for flag in ("-wi", "-i")] == ["4", "4"]


def test_two_result_files_flag_what_got_slower(jmhwhy, tiny_repo, tmp_path):
    tiny_repo()
    for side, scores in {"base": {"parse": 100, "steady": 100}, "head": {"parse": 100, "steady": 80}}.items():
        package = "org.example." if side == "base" else ""  # JMH shortens the names as far as it can
        rows = [f"{package}EngineBench.{name} thrpt 5 {score}.0 ± 1.0 ops/s" for name, score in scores.items()]
        (tmp_path / side).write_text("\n".join(["Benchmark Mode Cnt Score Error Units", *rows, ""]))
    report = jmhwhy.json("run", "--results", tmp_path / "base", tmp_path / "head")
    assert verdicts(report) == {"steady": "no_regression"}
    assert report["benchmarks"][0]["flagged_slowdown"] == pytest.approx(0.25)


def commit_with_the_same_jar(repo, edits):
    """The tiny repository's jar is a tracked file, which a real project's is not."""
    repo.edit(edits)
    repo.git("checkout", "prebuilt.bin")
    repo.git("add", "--all")
    repo.git("commit", "--quiet", "--message", "Edit")


@pytest.mark.parametrize("path", ["data/rows.csv", "README.md", "src/test/samples/Buf.java", "empty"])
def test_identical_jars_are_measured_if_another_file_differs(jmhwhy, fake_java, tiny_repo, path):
    repo = tiny_repo([])
    repo.files[path] = "" if path == "empty" else "more\n"
    commit_with_the_same_jar(repo, "comment")
    done = jmhwhy("run", "--bench", "parse", *QUICK)
    assert fake_java.forks() and "identical" not in done.stdout


def test_a_slower_input_file_is_found_and_named(jmhwhy, fake_java, tiny_repo):
    repo = tiny_repo([])
    repo.files["rows.csv"] = "more\n"
    commit_with_the_same_jar(repo, "")
    java = fake_java.bin / "java"
    java.write_text(java.read_text().replace('"$@"', '"$@" $(test ! -e rows.csv || echo -Drows)'))
    fake_java.on("scale", 1.5, match=r"jmh\.Main.*-Drows")
    [benchmark] = jmhwhy.json("run", "--bench", "parse")["benchmarks"]
    assert benchmark["verdict"] == "regression" and "rows.csv" in str(benchmark["causes"])


@pytest.mark.parametrize("literal", ["../core/src/main/java", "src", "Buf.java"])
def test_an_edited_source_is_measured_if_the_benchmark_may_read_it(jmhwhy, fake_java, tiny_repo, literal):
    repo = tiny_repo([])
    repo.files[source_path("org.example.Inputs")] = f'package org.example; class Inputs {{ String at = "{literal}"; }}'
    base = repo.commit("")
    commit_with_the_same_jar(repo, "comment")
    done = jmhwhy("run", "--bench", "parse", "--base", base, *QUICK)
    assert fake_java.forks() and "identical" not in done.stdout


def test_identical_builds_are_not_measured(jmhwhy, fake_java, tiny_repo):
    commit_with_the_same_jar(tiny_repo([]), "comment")
    report = jmhwhy.json("run", "--bench", "parse")
    assert verdicts(report) == {"parse": "not_measured"} and "identical" in report["warnings"][0]
    assert not fake_java.forks()
    assert verdicts(jmhwhy.json("run", "--bench", "parse", "--always-measure")) == {"parse": "no_regression"}


def test_a_fork_runs_here_only_when_asked_and_with_the_settings_of_base(jmhwhy, github, tiny_repo, tmp_path):
    repo = tiny_repo()
    repo.files[".jmhwhy.yml"] = f"build: touch {tmp_path / 'ran'}\ntarget: local\n"
    repo.commit("")
    github.add_pull(repo.path, fork="stranger/shop", comment=repo.comment("steady"))
    assert jmhwhy.json("run", "--pr", 1, code=2)["status"] == "untrusted_code"
    assert jmhwhy.json("run", "--bench", "parse", "--base", "main", "--no-post", code=2)["status"] == "untrusted_code"
    assert verdicts(jmhwhy.json("run", "--pr", 1, "--on", "local")) == {"steady": "no_regression"}
    assert not (tmp_path / "ran").exists()


def test_a_later_run_says_which_regressions_are_gone(jmhwhy, github, tiny_repo, tmp_path):
    repo = tiny_repo()
    pull = github.add_pull(repo.path, comment=repo.comment("parse"))
    first = repo.head
    jmhwhy("run", "--no-prove", "--out", tmp_path / "elsewhere")  # so that only the comment can tell
    for edits, state in (("cold", "remains"), ("undo-guard", "gone")):
        pull["head"]["sha"] = repo.commit(edits)
        github.add_comment(1, repo.comment("steady"))
        [earlier] = jmhwhy.json("run", "--no-prove")["earlier"]
        assert (earlier["name"], earlier["commit"], earlier["state"]) == ("org.example.EngineBench.parse", first, state)
    assert "is gone" in github.posted()[-1]


def test_a_failing_benchmark_does_not_stop_the_others(jmhwhy, fake_java, tiny_repo):
    tiny_repo()
    fake_java.on("throw", match="steady")
    done = jmhwhy("run", "--bench", ".", "--json", *QUICK, code=3)
    report = json.loads(done.stdout)
    assert verdicts(report) == {"parse": "regression", "steady": "not_measured"}
    assert report["status"] == "benchmark_failed" and done.stderr.count("error: ") == 1


def test_options_that_the_jvm_refuses_cost_only_their_benchmark(jmhwhy, fake_java, tiny_repo):
    tiny_repo(benchmarks=["org.example.A.good", Benchmark("org.example.A.bad", jvm_args=("-XX:+NoSuchFlag",))])
    fake_java.on("exit", 1, match="NoSuchFlag")
    report = jmhwhy.json("run", "--bench", ".", *QUICK, code=2)
    assert verdicts(report) == {"good": "regression", "bad": "not_measured"}
    assert "A.bad on base" in report["error"]["message"]


def test_a_source_that_is_listed_twice_is_fetched_once(jmhwhy, s3, fake_java, tiny_repo):
    source = s3.put("sets", "set#2.csv", b"1,2\n")
    tiny_repo(config={"data": [{"from": source, "into": into, "expect": ["set#2.csv"]} for into in "ab"]})
    jmhwhy("run", "--bench", "steady", *QUICK)
    tree = Path(fake_java.forks()[0]["cwd"])
    assert [(tree / into / "set#2.csv").read_text() for into in "ab"] == ["1,2\n"] * 2
    assert len([request for request in s3.requests() if "Range" not in request.headers]) == 1


def test_diff_in_a_subfolder_goes_by_the_repositorys_settings(jmhwhy, tiny_repo, tmp_path):
    repo = tiny_repo()
    folder = tmp_path / "run" / jmhwhy.json("run", "--bench", "parse", "--out", "../run")["benchmarks"][0]["folder"]
    (repo.path / ".jmhwhy.yml").write_text("triage: {threshold: 90%}\n")
    jmhwhy.cwd = repo.path / "src"
    assert jmhwhy.json("diff", folder / "base", folder / "head")["benchmarks"][0]["verdict"] == "no_regression"


def fork_without_result(repo, github, java):
    java.on("no-result")
    return "--bench", "parse"


def no_pull_request(repo, github, java):
    return ()


def no_comment(repo, github, java):
    github.add_pull(repo.path, comment=PLACEHOLDER)
    return ()


def same_commit(repo, github, java):
    return "--bench", "parse", "--head", "main"


def shallow_clone(repo, github, java):
    repo.git("clone", "--quiet", "--depth=1", f"file://{repo.path}", "../shallow")
    repo.path.rename(repo.path.with_name("origin"))
    repo.path.with_name("shallow").rename(repo.path)
    return "--bench", "parse"


def failed_build(repo, github, java):
    repo.commit("broken")
    return "--bench", "parse"


def empty_profile(repo, github, java):
    java.on("empty-profile")
    return "--bench", "parse"


def no_such_benchmark(repo, github, java):
    return "--bench", "prase"


def wrong_token(repo, github, java):
    github.add_pull(repo.path, comment=repo.comment())
    github.token = "another"
    return ()


@pytest.mark.parametrize(
    ("spoil", "status", "code", "words"),
    [
        (no_pull_request, "no_pull_request", 2, "change"),
        (no_comment, "no_comparison", 2, "still running"),
        (same_commit, "nothing_to_compare", 2, "same commit"),
        (shallow_clone, "missing_commit", 2, "git fetch"),
        (failed_build, "build_failed", 3, "prebuilt.bin"),
        (empty_profile, "profiler_failed", 3, "EngineBench.parse"),
        (fork_without_result, "benchmark_failed", 3, "left no result"),
        (no_such_benchmark, "no_benchmark", 2, "EngineBench.parse"),
        (wrong_token, "github_auth", 2, "401"),
    ],
)
def test_bad_input_gives_one_clear_error(jmhwhy, github, fake_java, tiny_repo, spoil, status, code, words):
    stderr = jmhwhy("run", *spoil(tiny_repo(), github, fake_java), code=code).stderr
    error = stderr[stderr.index("error: ") :]
    assert words in error and f"[{status}]\nhint: " in error and error.count("\nhint: ") == 1


@pytest.mark.parametrize(
    "words",
    [
        "--pr x",
        "--shard 3/2",
        "--max-time soon",
        "--max-cost 0",
        "--bench (",
        "--on cloud",
        "--results one",
        "--dirty --head HEAD",
        "--resume x --tier y",
        "--id A/b",
        "stray",
    ],
)
def test_bad_options_are_refused(jmhwhy, words):
    assert jmhwhy.json("run", *words.split(), code=2)["status"] == "bad_usage"


def test_progress_is_one_changing_line_only_on_a_terminal(jmhwhy, tiny_repo):
    tiny_repo()
    plain = jmhwhy("run", "--bench", "steady").stderr
    assert "head fork 3: " in plain and " left\n" in plain and "\x1b" not in plain
    ours, theirs = pty.openpty()
    jmhwhy.env["TERM"] = "xterm"
    jmhwhy("run", "--bench", "steady", capture_output=False, stdout=subprocess.DEVNULL, stderr=theirs)
    assert b"\r\x1b[K" in os.read(ours, 4096)
    os.close(ours)
    os.close(theirs)
