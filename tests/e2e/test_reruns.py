"""What a second run on the same commit, or a push during a run, does to our comment."""

import json

import pytest

PROOF = "Restoring `Parser.class` alone recovers"
LATER = "A later run on this commit did not finish"


@pytest.fixture
def repo(github, tiny_repo):
    repo = tiny_repo()
    github.add_pull(repo.path, comment=repo.comment())
    return repo


def test_a_failed_rerun_adds_to_the_result_and_a_whole_one_replaces_it(jmhwhy, github, fake_java, repo, tmp_path):
    jmhwhy("run")
    [proved] = github.posted()
    report, _, trace = proved.rpartition("<!-- jmhwhy trace")
    (tmp_path / "broken.yml").write_text("build: 'false'\n")
    fake_java.on("exit", 1, skip=14)  # after triage
    for status, options in {"build_failed": ["--config", tmp_path / "broken.yml"], "benchmark_failed": []}.items():
        jmhwhy("run", "--out", tmp_path / status, *options, code=3)
        jmhwhy("report", "--post", tmp_path / status)
        [comment] = github.posted()
        assert comment.startswith(report) and comment.endswith(trace) and PROOF in report
        assert comment.count(LATER) == 1 and f"incomplete (`{status}`)" in comment and "None of" not in comment
    fake_java.clear()
    jmhwhy("run", "--no-prove")
    [comment] = github.posted()
    assert LATER not in comment and PROOF not in comment


def test_a_stopped_run_gives_way_only_to_one_that_came_as_far(jmhwhy, github, fake_java, repo):
    for skip, later in ((0, False), (14, False), (0, True), (14, False)):
        fake_java.clear()
        fake_java.on("exit", 1, skip=skip)
        jmhwhy("run", code=3)
        [comment] = github.posted()
        assert (LATER in comment) == later and ("**regression**" in comment) == (later or skip > 0)


def test_in_actions_the_result_stays_while_it_is_measured_again(jmhwhy, github, fake_java, repo, tmp_path):
    jmhwhy("run")
    (tmp_path / "event.json").write_text(json.dumps({"inputs": {"pr": "1"}}))
    jmhwhy.env |= {"GITHUB_ACTIONS": "true", "GITHUB_EVENT_NAME": "workflow_dispatch"}
    jmhwhy.env["GITHUB_EVENT_PATH"] = str(tmp_path / "event.json")
    fake_java.on("exit", 1)
    jmhwhy("run", "--on", "local", code=3)
    during, after = (request.json["body"] for request in github.requests("PATCH /issues/comments/{id}"))
    assert PROOF in during and "is measuring again" in during
    assert PROOF in after and LATER in after and "is measuring again" not in after


def test_a_push_during_the_run_or_before_a_late_post_is_said(jmhwhy, github, repo, tmp_path):
    def push(commit):
        github.pulls[1]["head"]["sha"] = commit * 40

    github.before("GET /user", lambda: push("a"))
    report = jmhwhy.json("run", "--no-prove", "--out", tmp_path / "run")
    warning = (
        f"The pull request has moved on to {'a' * 10} since this run began. This report is about {repo.head[:10]}."
    )
    assert warning in report["warnings"] and warning in github.posted()[0]
    assert warning in (tmp_path / "run/report.md").read_text()
    push("b")
    jmhwhy("report", "--post", tmp_path / "run")
    assert f"moved on to {'b' * 10}" in github.posted()[0]
