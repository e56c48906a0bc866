"""`doctor` names every fault that can be found for free, and changes nothing."""

import pytest

from sample import repository
from sample.repository import git


def doctor(jmhwhy, *options: str, code: int = 0) -> dict[str, str]:
    """Each check's findings as "state: detail (hint)", one a line."""
    result, findings = jmhwhy.json("doctor", *options, code=code), {}
    assert result["status"] == ("checks_failed" if code else "complete")
    for check in result["checks"]:
        findings[check["name"]] = findings.get(check["name"], "") + "{state}: {detail} ({hint})\n".format(**check)
    return findings


def test_a_sound_set_up_passes(jmhwhy, tiny_repo, github, s3, web_log):
    repo = tiny_repo(config={"data": [{"from": s3.put("sets", "small.csv", b"1,2")}, {"from": "prebuilt.bin"}]})
    github.add_pull(repo.path, comment=repo.comment("parse"))
    findings = doctor(jmhwhy)
    assert all(finding.startswith("ok: ") for finding in findings.values()), findings
    assert {"repository", "configuration", "commits", "build", "github", "data", "target", "java"} <= findings.keys()
    assert "#1, into main, has 1 flagged row" in findings["pull request"]
    assert repo.base[:10] in findings["commits"]
    assert "s3://sets/small.csv, 3 bytes" in findings["data"]
    assert {request.method for request in web_log} == {"GET"}
    assert repo.git("status", "--porcelain", "--ignored") == ""


def test_a_missing_comparison_or_token_only_warns(jmhwhy, tiny_repo, github, hetzner):
    github.add_pull(tiny_repo().path)
    del jmhwhy.env["GITHUB_TOKEN"]
    findings = doctor(jmhwhy, "--on", "hetzner")
    assert findings["github"].startswith("warning: example/shop can be read, but without a token")
    assert findings["pull request"].startswith("warning: pull request 1 has no finished benchmark comparison")


def test_a_rented_target_is_priced_and_not_rented(jmhwhy, tiny_repo, hetzner, web_log):
    tiny_repo(config={"target": "hetzner"})
    done = jmhwhy("doctor")
    assert "ok      target         Hetzner ccx33" in done.stdout
    assert "EUR for the first hour" in done.stdout
    assert {request.method for request in web_log} == {"GET"}


def test_all_faults_are_named_at_once(jmhwhy, tiny_repo, github, hetzner, s3):
    data = [{"from": "s3://sets/lost.csv"}, {"from": "lost.csv"}]
    tiny_repo(config={"base_branch": "develop", "build": None, "data": data})
    jmhwhy.env |= {"GITHUB_TOKEN": "expired-github", "HCLOUD_TOKEN": "expired-hetzner"}
    findings = doctor(jmhwhy, "--on", "hetzner", code=2)
    assert findings["commits"].startswith("failed: ")
    assert "develop" in findings["commits"]
    assert "no pom.xml" in findings["build"]
    assert findings["github"].startswith("warning: ")
    assert findings["data"].count("failed: ") == 2
    assert "HCLOUD_TOKEN" in findings["target"]
    assert "expired-" not in str(findings)


@pytest.mark.parametrize(
    ("config", "name", "complaint"),
    [
        ({"teirs": {}}, "configuration", "tiers"),
        ({"profile": {"filters": "lost.txt"}}, "configuration", "lost.txt"),
        ({"java": {"version": 98}}, "target", "98"),
        ({"build": "sbt jmh:compile"}, "build tool", "`sbt`"),
        ({"target": "hetzner", "limits": {"cost": 0.001}}, "target", "--max-cost"),
    ],
)
def test_a_bad_setting_fails_its_check(jmhwhy, tiny_repo, hetzner, config, name, complaint):
    tiny_repo(config=config)
    finding = doctor(jmhwhy, code=2)[name]
    assert finding.startswith("failed: ")
    assert complaint in finding


@pytest.mark.parametrize(
    ("options", "kind", "advice"),
    [
        (["--depth=1", "--no-single-branch"], "a shallow clone", "git fetch --unshallow"),
        (["--filter=blob:none"], "a partial clone", "git archive"),
    ],
)
def test_a_cut_clone_is_told_what_to_run(jmhwhy, tiny_repo, hetzner, tmp_path, options, kind, advice):
    repo = tiny_repo(["guard", "decoy"])
    repo.git("config", "uploadpack.allowFilter", "true")
    git(tmp_path, "clone", "--quiet", *options, repo.path.as_uri(), "cut")
    jmhwhy.cwd = tmp_path / "cut"
    findings = doctor(jmhwhy, "--on", "hetzner", code=2)
    assert kind in findings["repository"]
    assert findings["commits"].startswith("failed: ")
    assert advice in findings["commits"]


def test_an_unconfigured_worktree_has_its_build_detected(jmhwhy, hetzner, tmp_path):
    git(repository.create(tmp_path / "shop", []), "worktree", "add", "--quiet", "--detach", "../linked")
    jmhwhy.cwd = tmp_path / "linked"
    findings = doctor(jmhwhy, "--on", "hetzner")
    assert "linked worktree of a plain clone, detached" in findings["repository"]
    assert "the defaults apply" in findings["configuration"]
    assert findings["build"].startswith("ok: detected: mvn ")


def test_the_profiler_is_tried(jmhwhy, tiny_repo, fake_java):
    tiny_repo()
    fake_java.on("exit", 1, match="-agentpath")
    assert doctor(jmhwhy, code=2)["profiler"].startswith("failed: trying async-profiler")


def test_an_unreachable_host_fails(jmhwhy, tiny_repo):
    tiny_repo()
    closed = jmhwhy.env["GITHUB_API_URL"].replace("http://", "ssh://nobody@")
    assert doctor(jmhwhy, "--on", closed, code=2)["target"].startswith("failed: ")


def test_an_unknown_target_is_bad_usage(jmhwhy):
    assert "--on takes local, hetzner or ssh://" in jmhwhy("doctor", "--on", "cloud", code=2).stderr


def test_it_checks_the_commits_that_it_is_given(jmhwhy, tiny_repo, hetzner):
    repo = tiny_repo(["guard", "decoy"], config={"base_branch": "lost"})
    findings = doctor(jmhwhy, "--on", "hetzner", "--base", repo.base, "--head", "HEAD~")
    assert f"head {repo.commits[0][:10]} and base {repo.base[:10]}" in findings["commits"]


def test_a_clone_that_lost_a_file_is_not_called_partial(jmhwhy, tiny_repo, hetzner):
    repo = tiny_repo()
    blob = repo.git("rev-parse", "HEAD:prebuilt.bin")
    (repo.path / ".git/objects" / blob[:2] / blob[2:]).unlink()
    findings = doctor(jmhwhy, "--on", "hetzner", code=2)
    assert "lacks files" in findings["commits"] and "partial" not in findings["commits"] + findings["repository"]
