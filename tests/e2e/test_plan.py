"""`jmhwhy plan`, which must never rent or build."""

from sample import repository

TIERS = {
    "Slow": {"match": "parse", "warmup": "1x30s", "measure": "3x30s"},
    "Usual": {"warmup": "1x1s", "measure": "2x1s"},
}


def test_it_prices_a_run_from_the_comment_and_the_tiers(jmhwhy, github, hetzner, fake_java, tiny_repo):
    repo = tiny_repo(config=hetzner.config | {"tiers": TIERS, "target": "hetzner"})
    github.add_pull(repo.path, comment=repo.comment())
    plan = jmhwhy.json("plan")
    assert [(each["tier"], each["fork_seconds"]) for each in plan["benchmarks"]] == [("Slow", 40), ("Usual", 3)]
    assert (
        6 * 43 < plan["seconds"]["least"] < plan["seconds"]["expected"] < plan["seconds"]["most"] <= plan["time_limit"]
    )
    assert 0 < plan["cost"]["least"] < plan["cost"]["most"] and "not been built" in plan["unknown"][0]
    assert plan["proof_seconds"] > 0 == jmhwhy.json("plan", "--no-prove")["proof_seconds"]
    text = jmhwhy("plan", "--shard", "2/2").stdout
    assert "steady" in text and "parse" not in text and "Repeated set-up" in text
    assert not fake_java.calls() and not hetzner.requests("POST /servers") and not github.posted()


def test_it_uses_the_list_of_an_earlier_build(jmhwhy, tiny_repo):
    tiny_repo()
    assert jmhwhy.json("plan", "--bench", "parse")["benchmarks"] == []
    jmhwhy("run", "--bench", "steady")
    assert [each["name"] for each in jmhwhy.json("plan", "--bench", "parse")["benchmarks"]] == [
        "org.example.EngineBench.parse"
    ]


def test_it_knows_the_benchmarks_and_their_times_from_the_source(jmhwhy, tmp_path):
    jmhwhy.cwd = repository.create(tmp_path / "shop", ["find-without-index"])
    plan = jmhwhy.json("plan", "--bench", "CodecBench.encode")
    assert [each["params"] for each in plan["benchmarks"]] == [{"lines": "64"}]
    assert all(0 < each["fork_seconds"] < 3 for each in plan["benchmarks"])  # by the annotations of its superclass
    assert "Expected  " in jmhwhy("plan", "--affected").stdout


def test_a_name_that_the_source_lacks_fails_before_renting(jmhwhy, hetzner, tmp_path):
    jmhwhy.cwd = repository.create(tmp_path / "shop", ["find-without-index"])
    done = jmhwhy("run", "--bench", "Nonesuch", "--on", "hetzner", code=2)
    assert "the source has `org.example.shop.bench." in done.stderr and not hetzner.created
