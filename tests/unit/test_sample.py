"""The planted branches apply, and `make accuracy` marks answers as its documentation says."""

import math

import pytest

from sample import branches, repository, score, tables

GUARD, DECOY = "org.example.shop.catalog.NameFilter.matches", "org.example.shop.catalog.Catalog.count"


def cause(method=GUARD, category="guard_overhead", outcome="confirmed", **more):
    return {"method": method, "category": category, "proof": {"outcome": outcome}, **more}


def marks(name, *causes, status="complete", slowdown=0.5):
    forks = [
        {"kind": "triage", "side": side, "ns_per_op": cost * math.exp(error)}
        for side, cost in (("base", 100), ("head", 100 * (1 + slowdown)))
        for error in (-0.1, 0, 0.1)
    ]
    benchmark = {"verdict": "regression", "slowdown": slowdown, "pairs": 3, "forks": forks, "causes": list(causes)}
    benchmark["experiments"] = [found["proof"] for found in causes]
    return score.mark(branches.load(name), {"status": status, "benchmarks": [benchmark]}, ["bad"], proof_forks=9)


def test_every_branch_applies_and_keeps_its_truth_to_itself(tmp_path):
    repo = repository.create(tmp_path / "shop", branches.names())
    history = repository.git(repo, "log", "--all", "--patch")
    assert "Guilty" not in history and "Cause:" not in history
    assert repository.git(repo, "branch", "--format=%(refname:short)").split() == sorted([*branches.names(), "main"])


@pytest.mark.parametrize(
    ("name", "causes", "faults"),
    [
        ("hide-recalled-products", [cause()], []),
        ("hide-recalled-products", [cause(category="allocation")], ["category"]),
        ("hide-recalled-products", [cause(outcome="inconclusive")], ["unproved"]),
        ("hide-recalled-products", [cause(DECOY)], ["method", "unproved", "innocent"]),
        ("hide-recalled-products", [cause(), cause(DECOY)], ["innocent"]),
        ("hide-recalled-products", [cause(None, commit="bad")], ["method", "unproved", "innocent"]),
        ("hide-recalled-products", [], ["method", "category", "unproved"]),
        ("exempt-and-countersign", [cause("org.example.shop.pricing.Tax.on")], ["category"]),
        ("tidy-the-store", [cause(None, "unexplained", file="src/main/resources/shop.properties")], []),
        ("tidy-the-store", [cause(None, "unexplained", commit="bad")], []),
        ("tidy-the-store", [cause(None, "unexplained", commit="good")], ["unproved", "innocent"]),
        ("reject-unnamed-products", [], []),
        ("reject-unnamed-products", [cause(outcome="refuted")], ["culprit"]),
        ("wipe-pages-on-close", [], ["concern"]),
    ],
)
def test_answers_are_marked(name, causes, faults):
    assert marks(name, *causes).faults == faults


def test_a_failed_run_does_not_clear_a_harmless_branch():
    assert marks("reject-unnamed-products", status="build_failed").faults == ["culprit"]


def test_no_proof_is_asked_for_under_twice_the_noise():
    assert marks("hide-recalled-products", slowdown=0.2).proved is None
    assert marks("hide-recalled-products", slowdown=0.25).proved is False


def test_figures_count_only_the_branches_that_they_apply_to():
    results = [marks("hide-recalled-products", found) for found in (cause(), cause(DECOY))]
    rows = tables.figures([*results, marks("reject-unnamed-products")]).splitlines()[2:]
    assert [row.split("|")[3].strip() for row in rows] == [
        "1 of 2 (50%)",
        "2 of 2 (100%)",
        "1 of 1 (100%)",
        "-",
        "1 of 2 (50%)",
        "1 of 3 (33%)",
        "1.50 (of 1)",
    ]
