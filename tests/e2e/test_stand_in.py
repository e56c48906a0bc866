"""The stand-in for JMH behaves as the tests that rely on it assume."""

import json
import subprocess

import pytest

from fakes.jmh.program import Benchmark, list_line


def measure(java, repo, ref, *options, name="parse"):
    repo.git("checkout", "--quiet", ref)
    output = repo.path.parent / "result.json"
    command = [java.bin / "java", "-cp", "prebuilt.bin", "org.openjdk.jmh.Main", f"{name}$", "-rff", output, *options]
    done = subprocess.run(command, cwd=repo.path, capture_output=True, text=True)
    return done, json.loads(output.read_text() or "[]")


@pytest.mark.parametrize(
    ("edits", "name", "cost"),
    [("guard decoy", "parse", 300), ("guard decoy", "steady", 50), ("resource", "parse", 320), ("cold", "parse", 200)],
)
def test_the_score_follows_the_jar(fake_java, tiny_repo, edits, name, cost):
    _, [result] = measure(fake_java, tiny_repo([edits]), "change", "-bm", "avgt", name=name)
    assert result["primaryMetric"]["score"] == pytest.approx(cost, rel=0.01)


def test_samples_fill_the_measured_time(fake_java, tiny_repo, tmp_path):
    profiler = f"async:output=collapsed;dir={tmp_path};event=cpu;interval=1000000"
    measure(fake_java, tiny_repo(), "change", "-i", "3", "-r", "100ms", "-prof", profiler)
    lines = (tmp_path / "org.example.EngineBench.parse-Throughput" / "collapsed-cpu.csv").read_text().splitlines()
    assert sum(int(line.split()[-1]) for line in lines if "jmhStub" in line) == 300


def test_a_rule_applies_to_the_chosen_calls(fake_java, tiny_repo):
    repo = tiny_repo()
    fake_java.on("throw", skip=1, times=1)
    assert [measure(fake_java, repo, "main", "-foe", "true")[0].returncode for _ in range(3)] == [0, 1, 0]
    assert len(fake_java.forks()) == 3


def test_parameters_are_listed_as_jmh_lists_them():
    line = list_line(Benchmark("a.B.c", params={"bytes": ["4096", "16384"]}))
    assert " M 1 5 bytes 2 16 0AAMAkDA2AA===== 16 xAgNAMDA4AANAA== " in line
