"""The shipped LDBC example on a miniature of its project. Only what names the machine and the build is replaced."""

import io
import subprocess
import tarfile
from pathlib import Path

import pytest
import yaml

from fakes.jmh.program import Benchmark
from sample.comment import Row

EXAMPLE = Path(__file__).resolve().parents[2] / "templates" / "examples" / "ldbc.yml"
PACKAGE = "com.jetbrains.youtrackdb.benchmarks.ldbc"
QUERIES = {
    "ISUltraFast": ["is1_personProfile", "ic13_shortestPath"],
    "ICSlow": ["ic1_transitiveFriends", "ic4_newTopics"],
    "ICUltraSlow": ["ic5_newGroups", "ic10_friendRecommendation"],
}
SLOWER = ("ic4_newTopics", "gremlinTwoHopKnows")
# JMH lists an inherited method once for each class that inherits it.
BENCHMARKS = [
    Benchmark(f"{PACKAGE}.Ldbc{suite}Thread{tier}Benchmark.{query}", steady=query not in SLOWER, threads=threads)
    for suite, threads in (("Single", 1), ("Multi", -1))
    for tier, queries in QUERIES.items()
    for query in queries
] + [
    Benchmark(f"{PACKAGE}.LdbcGremlinTranslatorBenchmark.{SLOWER[1]}", params={"translatorEnabled": ["true", "false"]})
]
BUILD = "mkdir -p jmh-ldbc/target && cp prebuilt.bin jmh-ldbc/target/youtrackdb-jmh-ldbc-0.5.jar"


def data_set(top: str) -> bytes:
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode="w") as archive:
        for name in ("static/place.csv", "dynamic/person.csv"):
            archive.addfile(tarfile.TarInfo(f"{top}/{name}"))
    return subprocess.run(["zstd"], input=content.getvalue(), stdout=subprocess.PIPE, check=True).stdout


@pytest.fixture
def miniature(tiny_repo, github, hetzner):
    def make(storage, rows, top="sf1"):
        storage.put("bench-cache", "ldbc/ldbc-sf1-composite-merged-fk.tar.zst", data_set(top))
        storage.put("bench-cache", "ldbc/curated-params-v3.json", b'{"ic4": [1]}')
        storage.put("bench-cache", "ldbc/factor-tables.json", b'{"people": 1}')
        config = yaml.safe_load(EXAMPLE.read_text()) | {"build": BUILD}
        config["hetzner"] |= hetzner.config["hetzner"]
        del config["java"]["version"]
        repo = tiny_repo(benchmarks=BENCHMARKS, config=config)
        repo.git("branch", "--move", "main", "develop")
        github.add_pull(repo.path, base="develop", comment=repo.comment(*rows).replace("`main`", "`develop`"))
        return repo

    yield make
    assert not hetzner.leftovers()


def option(call: dict, name: str) -> str | None:
    return call["args"][call["args"].index(name) + 1] if name in call["args"] else None


def forks_of(java, name: str) -> list[dict]:
    return [call for call in java.forks() if name in " ".join(call["args"]).replace("\\", "")]


def short_names(report: dict) -> list[str]:
    return sorted(each["name"].removeprefix(f"{PACKAGE}.Ldbc") for each in report["benchmarks"])


@pytest.mark.parametrize("server", ["s3", "real_s3"])
def test_the_whole_job_is_one_command(jmhwhy, miniature, fake_java, github, hetzner, request, server):
    storage = request.getfixturevalue(server)
    rows = [
        Row("ic4_newTopics"),
        Row("ic1_transitiveFriends", suite="Multi-Thread"),
        Row("is1_personProfile", head=990),
    ]
    miniature(storage, [*rows, Row("gremlinTwoHopKnows [off]", suite="Gremlin Translator")])
    report = jmhwhy.json("run", "--no-prove")

    found = {each["name"].removeprefix(f"{PACKAGE}.Ldbc"): each for each in report["benchmarks"]}
    assert {name: (each["suite"], each["tier"], each["params"], each["verdict"]) for name, each in found.items()} == {
        "SingleThreadICSlowBenchmark.ic4_newTopics": ("Single-Thread", "IC-slow", {}, "regression"),
        "MultiThreadICSlowBenchmark.ic1_transitiveFriends": ("Multi-Thread", "IC-slow", {}, "no_regression"),
        f"GremlinTranslatorBenchmark.{SLOWER[1]}": (
            "Gremlin Translator",
            "Gremlin",
            {"translatorEnabled": "false"},
            "regression",
        ),
    }
    assert found["SingleThreadICSlowBenchmark.ic4_newTopics"]["causes"][0]["method"] == "org.example.Parser.parse"
    assert len(github.posted()) == 1
    assert [server["server_type"]["name"] for server in hetzner.created] == ["ccx33"]

    preloads = forks_of(fake_java, "SingleThreadICUltraSlowBenchmark.ic5_")
    assert preloads == fake_java.forks()[:2]
    assert len({call["cwd"] for call in preloads}) == 2
    assert {(option(call, "-wi"), option(call, "-t")) for call in forks_of(fake_java, ".ic4_")} == {(None, "1")}
    assert {(option(call, "-wi"), option(call, "-t")) for call in forks_of(fake_java, ".ic1_")} == {(None, None)}
    for call in fake_java.forks():
        assert "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED" in " ".join(call["args"])
        assert storage.secret_key not in str(call)
    for call in preloads:
        target = Path(call["cwd"]) / "target"
        assert option(call, "-to") == "3600s"
        assert target.parent.name == "jmh-ldbc"
        assert (target / "ldbc-dataset/sf1/dynamic/person.csv").exists()
        factors, params = (target / "ldbc-bench-db" / name for name in ("factor-tables.json", "curated-params-v3.json"))
        assert params.read_text() == '{"ic4": [1]}'
        assert params.stat().st_mtime_ns >= factors.stat().st_mtime_ns


def test_a_tier_is_rerun_in_both_suites_or_as_flagged(jmhwhy, miniature, s3):
    miniature(s3, [Row("ic13_shortestPath", suite="Multi-Thread"), Row("ic4_newTopics")])
    rerun = ("run", "--on", "local", "--no-post", "--tier", "is-ultra-fast")
    assert short_names(jmhwhy.json(*rerun)) == sorted(
        f"{suite}ThreadISUltraFastBenchmark.{query}"
        for suite in ("Single", "Multi")
        for query in QUERIES["ISUltraFast"]
    )
    assert short_names(jmhwhy.json(*rerun, "--flagged")) == ["MultiThreadISUltraFastBenchmark.ic13_shortestPath"]


def test_an_archive_of_another_shape_stops_the_run_before_any_fork(jmhwhy, miniature, s3, fake_java):
    miniature(s3, ["ic4_newTopics"], top="ldbc/sf1")
    done = jmhwhy("run", code=3)
    assert "sf1/static" in done.stderr
    assert "[data_failed]" in done.stderr
    assert not fake_java.forks()


def test_a_wrong_key_is_found_before_anything_is_rented(jmhwhy, miniature, real_s3, hetzner):
    miniature(real_s3, ["ic4_newTopics"])
    jmhwhy.env["HETZNER_S3_SECRET_KEY"] = "an-old-key"
    assert "SignatureDoesNotMatch" in jmhwhy("run", code=2).stderr
    assert not hetzner.created
