"""Triage on a host that is noisy, busy or slow to warm up, with the stand-in for JMH."""

import json
import shlex

import pytest

from e2e.test_report import check_schema
from e2e.test_resume import interrupt
from fakes.jmh.program import Benchmark

HEAD = r"-Dhead"
WARM = {"tiers": {"All": {"warmup": "2x1s", "measure": "3x1s"}}}


def mark_head(repo, fake_java):
    """Lets the stand-in's rules tell head's forks from base's."""
    repo.files["mark"] = "head\n"
    repo.commit("")
    java = fake_java.bin / "java"
    java.write_text(java.read_text().replace('"$@"', f'"$@" $(test ! -e mark || echo {HEAD})'))


@pytest.fixture
def measure(jmhwhy, fake_java, tiny_repo, tmp_path):
    """Makes a repository in which rules can match head's forks. Returns what runs its `parse`, and gives its entry."""

    def make(commits=("decoy",), **options):
        mark_head(tiny_repo(commits, **options), fake_java)
        return run

    def run(*options, code=0):
        report = jmhwhy.json("run", "--bench", "parse", "--exit-code", "--out", tmp_path / "run", *options, code=code)
        check_schema(report)
        assert jmhwhy.json("report", tmp_path / "run") == report
        return report["benchmarks"][0] | {"review": report["review"]}

    return make


def on_head(words=""):
    return rf"jmh\.Main.*{words}.*{HEAD}"


def test_a_small_slowdown_gets_the_pairs_that_it_needs(measure, fake_java):
    run = measure()
    fake_java.on("noise", 0.13)
    fake_java.on("scale", 1.08, match=on_head())
    found = run("--no-prove", code=1)
    assert found["verdict"] == "regression" and found["pairs"] > 10


def test_inconclusive_says_what_would_decide_it(jmhwhy, measure, fake_java):
    run = measure(["guard"])
    fake_java.on("scale", 3, times=1)
    found = run("--triage-time", "1ms")
    assert (found["verdict"], found["pairs"]) == ("inconclusive", 3)
    assert "for triage ran out after 3 pairs" in found["reason"] and "about 50% slower" in found["reason"]
    fake_java.clear()
    command = shlex.split(found["reason"].split("run `")[1].split("`")[0])
    assert "--triage-time" in command
    assert [each["verdict"] for each in jmhwhy.json(*command[1:], "--no-prove")["benchmarks"]] == ["regression"]


def test_a_set_cap_holds(measure, fake_java):
    run = measure(config={"triage": {"max_pairs": 4}})
    fake_java.on("scale", 1.5, match=on_head(), times=1)
    found = run()
    assert (found["verdict"], found["pairs"]) == ("inconclusive", 4) and "remove `triage.max_pairs`" in found["reason"]
    assert not found["notes"]  # an odd score alone has no pair repeated


def test_shards_share_the_error_rate(measure):
    run = measure(["guard"], benchmarks=[Benchmark("org.example.A.parse", params={"n": list("1234")})])
    assert run("--shard", "1/4", "--no-prove", code=1)["pairs"] == 4  # alone it takes three


@pytest.mark.parametrize("slow_forks", [3, 6], ids=["by the profiled forks", "by the proof"])
def test_a_slowdown_that_does_not_show_again_is_withdrawn(measure, fake_java, tmp_path, slow_forks):
    run = measure(["cold"])
    fake_java.on("scale", 1.3, match=on_head(), times=slow_forks)
    fake_java.on("scale", 1.3, match=on_head("event=(wall|alloc|lock)"))
    found = run()
    assert (found["verdict"], found["causes"]) == ("no_regression", []) and "withdrawn" in found["reason"]
    assert len(found["experiments"]) == (slow_forks > 3) and not (tmp_path / "run/undo.patch").exists()


def test_a_slowdown_that_only_the_profiler_hides_stands(measure, fake_java):
    run = measure()
    fake_java.on("scale", 1.3, match=on_head())
    fake_java.on("scale", 1 / 1.3, match=on_head("async:"))
    assert run("--no-prove", code=1)["verdict"] == "regression"


@pytest.mark.parametrize(("disturbed", "repeated"), [("head/triage-01", 1), ("*/triage-*", 0)])
def test_disturbed_pairs_are_repeated_unless_all_are(jmhwhy, fake_java, tiny_repo, tmp_path, disturbed, repeated):
    tiny_repo()
    interrupt(jmhwhy, fake_java, tmp_path / "run", 5, "--no-prove")
    for path in (tmp_path / "run").glob(f"benchmarks/*/{disturbed}/fork.json"):
        path.write_text(json.dumps(json.loads(path.read_text()) | {"disturbed": True, "others": 0.45}))
    [found] = jmhwhy.json("run", "--resume", tmp_path / "run")["benchmarks"]
    assert (found["verdict"], found["pairs"]) == ("regression", 3)
    assert len(list((tmp_path / "run").glob("set-aside/**/result.json"))) == 2 * repeated
    note = "1 pair of forks was repeated, since the host was busy: other processes used up to 45% of its CPUs."
    assert (note if repeated else "busy during 3 pairs that were kept") in found["notes"][0]


@pytest.mark.parametrize("setting", ["correct", "ignore"])
def test_the_hosts_speed_is_read_while_a_fork_measures(measure, fake_java, setting):
    run = measure(config={"triage": {"measure": "1x400ms", "host_speed": setting}})
    busy = "printf 'Iteration   1: '; timeout 0.6 sh -c 'while :; do :; done'; echo"
    java = fake_java.bin / "java"
    java.write_text(java.read_text().replace("exec ", f'case "$*" in *jmh.Main*) {busy};; esac\nexec '))
    speeds = [fork["record"]["speed"] for fork in run()["forks"] if fork["kind"] == "triage"]
    assert len(speeds) == 6 and any(speeds) == (setting == "correct")


def test_scores_that_follow_the_hosts_speed_are_corrected(jmhwhy, measure, fake_java, tmp_path):
    run = measure(config={"triage": {"max_pairs": 6}})
    fake_java.on("noise", 0.3)
    fake_java.on("scale", 1.08, match=on_head())
    measured = run()
    assert measured["verdict"] == "inconclusive"
    for path in (tmp_path / "run").glob("benchmarks/*/*/triage-*/fork.json"):
        score = json.loads((path.parent / "result.json").read_text())[0]["primaryMetric"]["score"]
        speed = score * (1.08 if path.parts[-3] == "head" else 1)  # the score is a throughput
        path.write_text(json.dumps(json.loads(path.read_text()) | {"speed": speed}))
    [found] = jmhwhy.json("report", tmp_path / "run")["benchmarks"]
    assert found["slowdown"] == pytest.approx(0.08, abs=0.001) and found["verdict"] == "regression"
    assert found["score"]["base"] / found["score"]["head"] == pytest.approx(1.08, abs=0.001)
    assert [fork["score"] for fork in found["forks"]] == [fork["score"] for fork in measured["forks"]]
    assert "corrected to its mean speed" in found["notes"][0] and found["host_effect"]["slope"] == pytest.approx(1)
    assert len({round(fork["ns_per_op"], 3) for fork in found["forks"] if fork["kind"] == "triage"}) == 2


def warmups(fake_java):
    return [int(fork["args"][fork["args"].index("-wi") + 1]) for fork in fake_java.forks()]


def test_a_head_that_only_warms_up_later_is_a_concern(measure, fake_java):
    run = measure(config=WARM)
    fake_java.on("cold", 1)
    fake_java.on("cold", 7, match=on_head())
    found = run()
    assert found["verdict"] == "no_regression" and [each["category"] for each in found["concerns"]] == ["slower_warmup"]
    assert warmups(fake_java) == [2] * 6 + [4] * 6 + [8] * 8
    assert "started again with 8" in found["notes"][0] and "`warmup: 8x1s`" in found["review"][0]


def test_a_fixed_warmup_stays(measure, fake_java):
    run = measure(config=WARM | {"triage": {"warmup": "fixed"}})
    fake_java.on("cold", 7)
    assert "still getting faster" in run()["review"][0] and set(warmups(fake_java)) == {2}


def test_work_that_vanished_is_a_concern(jmhwhy, tiny_repo, tmp_path):
    repo = tiny_repo([])
    path = "src/main/java/org/example/Parser.java"
    fast = repo.files[path]
    repo.files[path] = fast.replace(' 100;"', ' 100;", "cost: org/example/Engine.run;org/example/Parser.check 900;"')
    base = repo.commit("")
    repo.files[path] = fast.replace("* 31", "* 33")
    repo.commit("")
    (tmp_path / "comment.md").write_text("| Benchmark | Base | Head |\n|-|-|-|\n| parse | 1 ms | 2 ms |\n")
    done = jmhwhy("run", "--comment", tmp_path / "comment.md", "--base", base)
    assert "times as fast" in done.stdout and "Parser.check" in done.stdout and "measurement noise" not in done.stdout


def test_stored_results_share_the_error_rate(jmhwhy, tmp_path):
    def verdict(others):
        for side, scores in {"base": [98, 100, 102], "head": [106, 108, 110]}.items():
            rows = [scores] + [[98, 100, 102]] * others
            metrics = [{"score": row[1], "scoreUnit": "ns/op", "rawData": [[each] for each in row]} for row in rows]
            results = [{"benchmark": f"a.B.m{i}", "mode": "avgt", "primaryMetric": m} for i, m in enumerate(metrics)]
            (tmp_path / f"{side}.json").write_text(json.dumps(results))
        return jmhwhy.json("diff", "base.json", "head.json")["benchmarks"][0]

    assert verdict(0)["verdict"] == "regression"
    assert verdict(59)["verdict"] == "inconclusive" and "among 60 benchmarks" in verdict(59)["reason"]
