"""A selection is split among servers, and their reports become one."""

from fakes.jmh.program import Benchmark

NAMES = [f"org.example.EngineBench.{name}" for name in ("slow", "one", "two", "three")]
TIERS = {
    "long": {"match": "slow", "warmup": "1x30s", "measure": "3x30s"},
    "short": {"warmup": "1x1s", "measure": "1x1s"},
}


def names(report: dict) -> list[str]:
    return sorted(benchmark["name"] for benchmark in report["benchmarks"])


def test_two_shards_become_one_comment_and_a_missing_one_is_named(jmhwhy, tiny_repo, github, tmp_path):
    repo = tiny_repo(benchmarks=[Benchmark(name, steady=name != NAMES[0]) for name in NAMES], config={"tiers": TIERS})
    github.add_pull(repo.path, comment=repo.comment())
    folders = [tmp_path / "first", tmp_path / "second"]
    shards = [jmhwhy.json("run", "--shard", f"{i}/2", "--no-post", "--out", to) for i, to in enumerate(folders, 1)]
    assert sorted(map(names, shards), key=len) == [NAMES[:1], sorted(NAMES[1:])]  # by time, not by number

    partial = jmhwhy.json("report", "--post", folders[0], code=3)
    assert (partial["status"], partial["run"]["missing_shards"]) == ("missing_shard", [2])
    assert "Shard 2 left no results" in github.posted()[0]

    merged = jmhwhy.json("report", "--post", *folders)
    assert (merged["status"], names(merged)) == ("complete", sorted(NAMES))
    assert [each["name"] for each in merged["benchmarks"] if each["verdict"] == "regression"] == NAMES[:1]
    [comment] = github.posted()
    assert all(name.rpartition(".")[2] in comment for name in NAMES)
    assert "missing" not in comment


def test_shards_of_different_commits_are_not_merged(jmhwhy, tiny_repo, tmp_path):
    repo = tiny_repo(["decoy"])
    jmhwhy("run", "--bench", "Engine", "--shard", "1/2", "--out", tmp_path / "first")
    repo.commit("cold")
    jmhwhy("run", "--bench", "Engine", "--shard", "2/2", "--out", tmp_path / "second")
    assert "commit" in jmhwhy("report", tmp_path / "first", tmp_path / "second", code=2).stderr


def test_a_shard_that_failed_before_it_measured_spoils_the_all_clear(jmhwhy, tiny_repo, tmp_path):
    tiny_repo(["decoy"])
    (tmp_path / "broken.yml").write_text("build: exit 1\n")
    jmhwhy("run", "--bench", "Engine", "--shard", "1/2", "--out", tmp_path / "first")
    jmhwhy("run", "--bench", "Engine", "--shard", "2/2", "--config", "../broken.yml", "--out", "../second", code=3)
    jmhwhy.env |= {"GITHUB_ACTIONS": "true", "GITHUB_OUTPUT": str(tmp_path / "outputs")}
    merged = jmhwhy.json("report", tmp_path / "first", tmp_path / "second")
    assert [each["verdict"] for each in merged["benchmarks"]] == ["no_regression"]
    assert (merged["status"], merged["run"]["missing_shards"]) == ("build_failed", [2])
    assert "verdict=inconclusive\n" in (tmp_path / "outputs").read_text()
