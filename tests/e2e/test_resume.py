"""Runs that stop early: what they report, and how they go on."""

import json
import signal

from fakes.web import wait_until


def interrupt(jmhwhy, fake_java, folder, after, *options):
    fake_java.on("hang", skip=after)
    with jmhwhy.start("run", "--bench", "parse", "--out", folder, *options) as run:
        wait_until(lambda: len(fake_java.forks()) > after)
        run.send_signal(signal.SIGINT)
        run.communicate(timeout=60)
    fake_java.clear()
    assert run.returncode == 130
    return json.loads((folder / "report.json").read_text())


def test_a_stopped_run_reports_what_it_has_and_repeats_no_fork(jmhwhy, fake_java, tiny_repo, tmp_path):
    tiny_repo()
    jmhwhy("run", "--bench", "parse")
    whole = len(fake_java.forks())
    (fake_java.home / "calls.jsonl").unlink()
    report = interrupt(jmhwhy, fake_java, tmp_path / "run", whole - 4)
    assert report["status"] == "interrupted" and report["benchmarks"][0]["verdict"] == "regression"
    assert report["benchmarks"][0]["causes"][0]["proof"]["outcome"] == "inconclusive"

    report = jmhwhy.json("run", "--resume", tmp_path / "run")
    assert report["status"] == "complete" and report["benchmarks"][0]["causes"][0]["proof"]["outcome"] == "confirmed"
    assert len(fake_java.forks()) == whole + 1


def test_forks_of_two_hosts_are_never_mixed(jmhwhy, fake_java, tiny_repo, tmp_path):
    tiny_repo()
    interrupt(jmhwhy, fake_java, tmp_path / "run", 4, "--no-prove")
    for path in (tmp_path / "run").glob("benchmarks/*/*/*/fork.json"):
        path.write_text(json.dumps(json.loads(path.read_text()) | {"host": "another"}))
    [benchmark] = jmhwhy.json("run", "--resume", tmp_path / "run")["benchmarks"]
    assert benchmark["pairs"] == 3 and "another" not in {fork["record"]["host"] for fork in benchmark["forks"]}
    assert len(list((tmp_path / "run" / "set-aside").rglob("result.json"))) == 4


def test_no_fork_begins_that_would_pass_the_time_limit(jmhwhy, fake_java, tiny_repo):
    tiny_repo(config={"tiers": {"Long": {"warmup": "1x1m", "measure": "3x1h"}}})
    report = jmhwhy.json("run", "--bench", ".", "--max-time", "30m", code=3)
    assert report["status"] == "time_limit"
    assert [each["verdict"] for each in report["benchmarks"]] == ["regression", "no_regression"]
    assert len(fake_java.forks()) == 12


def test_a_run_folder_is_never_overwritten(jmhwhy, tiny_repo, tmp_path):
    tiny_repo()
    jmhwhy("run", "--bench", "steady", "--out", tmp_path / "run")
    journal = (tmp_path / "run" / "journal.jsonl").read_text()
    assert "--resume" in jmhwhy("run", "--bench", "parse", "--out", tmp_path / "run", code=2).stderr
    assert (tmp_path / "run" / "journal.jsonl").read_text() == journal


def test_a_folder_of_a_later_format_is_refused(jmhwhy, tmp_path):
    (tmp_path / "journal.jsonl").write_text('{"event": "journal", "format": 99}\n')
    assert "later jmhwhy" in jmhwhy("report", tmp_path, code=2).stderr


def test_a_limit_that_was_given_on_resuming_holds_from_then_on(jmhwhy, tiny_repo, tmp_path):
    tiny_repo(config={"tiers": {"Long": {"warmup": "1x1h"}}})
    jmhwhy("run", "--bench", "parse", "--max-time", "30m", "--out", tmp_path / "run", code=3)
    jmhwhy("run", "--resume", tmp_path / "run", "--max-time", "20m", code=3)
    assert "limit of 20m" in jmhwhy("run", "--resume", tmp_path / "run", code=3).stderr


def test_resuming_elsewhere_recalls_the_kept_server(jmhwhy, scene):
    scene.prepare()
    scene.run("--keep")
    assert "jmhwhy reap --run ours" in jmhwhy("run", "--resume", scene.out, "--on", "local").stderr
    jmhwhy("reap", "--run", "ours")


def test_a_server_that_was_refused_costs_nothing(scene):
    scene.prepare()
    scene.break_call("hetzner", "POST /servers", "refusal")
    scene.run(code=3)
    assert scene.report["run"]["cost"]["amount"] == 0
