"""The experiments, with the stand-in for JMH, whose score follows the classes in the jar that it is given."""

import pytest

PATCHED = "proof"  # in the name of a patched jar


def prove(jmhwhy, *options):
    [benchmark] = jmhwhy.json("run", "--bench", "parse", *options)["benchmarks"]
    assert benchmark["verdict"] == "regression"
    return benchmark


def test_a_right_guess_takes_one_experiment(jmhwhy, tiny_repo):
    tiny_repo(["guard decoy cold"])
    benchmark = prove(jmhwhy)
    proof = benchmark["causes"][0]["proof"]
    assert (proof["experiment"], proof["outcome"]) == ("restoring `Parser.class` alone", "confirmed")
    assert proof["interval"][0] < proof["recovered"] == pytest.approx(1, abs=0.1)
    assert proof["narrowed_by"] == "experiment" and len(benchmark["experiments"]) == 1


def test_no_prove_runs_none(jmhwhy, tiny_repo):
    tiny_repo()
    benchmark = prove(jmhwhy, "--no-prove")
    assert benchmark["experiments"] == [] and benchmark["causes"][0]["proof"]["outcome"] == "not_run"


def test_the_search_finds_an_edit_with_no_samples(jmhwhy, tiny_repo):
    tiny_repo(["hidden cold"])
    causes = prove(jmhwhy)["causes"]
    confirmed = [cause for cause in causes if cause["proof"]["outcome"] == "confirmed"]
    assert confirmed == causes[:1] and causes[0]["file"].endswith("Label.java")


def test_the_search_does_not_choose_between_two_sampled_edits_of_a_class(jmhwhy, tiny_repo):
    tiny_repo(["tangled decoy"])
    cause = prove(jmhwhy)["causes"][0]
    assert (cause["method"], cause["proof"]["outcome"]) == (None, "confirmed") and cause["file"].endswith("Buf.java")
    assert "cannot tell its edited methods apart" in cause["evidence"][-1]


def test_two_causes_are_each_confirmed_for_their_part(jmhwhy, tiny_repo):
    tiny_repo(["guard twice decoy"])
    proofs = {cause["method"]: cause["proof"] for cause in prove(jmhwhy)["causes"]}
    assert set(proofs) == {"org.example.Parser.parse", "org.example.Engine.run"}
    assert all(proof["outcome"] == "confirmed" and 0.3 < proof["recovered"] < 0.7 for proof in proofs.values())


def test_commits_are_bisected_for_a_filtered_resource_and_broken_ones_skipped(jmhwhy, tiny_repo):
    repo = tiny_repo(["decoy", "broken", "cold", "filtered", "comment"])
    benchmark = prove(jmhwhy)
    cause = benchmark["causes"][0]
    assert cause["file"].endswith("engine.properties") and cause["proof"]["outcome"] == "confirmed"
    assert cause["commit"] == repo.commits[3] and "bisection" in cause["evidence"][-1]
    [skipped] = [each for each in benchmark["experiments"] if repo.commits[1][:10] in each["experiment"]]
    assert skipped["outcome"] == "not_run"


@pytest.mark.parametrize(("fault", "reason"), [("link-error", "NoSuchMethodError"), ("throw", "failed with status")])
def test_an_unsound_experiment_is_not_run_and_spoils_nothing(jmhwhy, fake_java, tiny_repo, fault, reason):
    tiny_repo(["guard"])
    fake_java.on(fault, match=rf"-cp \S*{PATCHED}\S*\.jar")
    cause = prove(jmhwhy)["causes"][0]
    assert cause["method"] == "org.example.Parser.parse"
    assert cause["proof"]["outcome"] == "not_run" and reason in cause["proof"]["reason"]


def test_a_patched_build_that_beats_base_is_distrusted(jmhwhy, fake_java, tiny_repo):
    tiny_repo(["guard"])
    fake_java.on("scale", 0.4, match=rf"-cp \S*{PATCHED}\S*\.jar")
    proof = prove(jmhwhy)["causes"][0]["proof"]
    assert proof["outcome"] == "inconclusive" and "clearly faster than base" in proof["reason"]


def test_commits_from_before_a_merge_of_base_are_not_blamed(jmhwhy, tiny_repo):
    repo = tiny_repo(["decoy"])
    stale = repo.head
    repo.git("checkout", "--quiet", "main")
    repo.git("commit", "--quiet", "--allow-empty", "--message", "Move on")
    repo.git("checkout", "--quiet", "change")
    repo.git("merge", "--quiet", "--no-edit", "main")
    guilty = repo.commit("filtered")
    repo.commit("cold")
    benchmark = prove(jmhwhy)
    assert benchmark["causes"][0]["commit"] == guilty
    assert not any(stale[:10] in each["experiment"] for each in benchmark["experiments"])
