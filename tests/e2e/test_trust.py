"""A fork's code and configuration are known for that without GitHub. unit/test_git.c has the ways of fetching them."""

import time

import pytest
import yaml

from fakes import github as fake_github
from fakes.jmh.repo import CONFIG
from fakes.web import ALWAYS, BAD_GATEWAY
from sample.repository import git

RUN = ("run", "--bench", "steady", "--base", "main")


@pytest.fixture
def clone(jmhwhy, github, hetzner, tiny_repo, tmp_path):
    """Makes a project with a fork's pull request 1, and a clone where that is checked out as `gh pr checkout` does."""

    def make(change=lambda repo: None, **settings):
        repo = tiny_repo(config=hetzner.config | settings)
        theirs = yaml.safe_load(repo.files[".jmhwhy.yml"])
        theirs |= {
            "build": f"touch {tmp_path / 'obeyed'}; {theirs['build']}",
            "data": [{"from": str(tmp_path / "private")}],
        }
        (tmp_path / "private").write_text("marker-private")
        repo.files[".jmhwhy.yml"] = yaml.safe_dump(theirs)
        change(repo)
        repo.commit("")
        github.add_pull(repo.path, fork="stranger/shop")
        repo.git("update-ref", "refs/pull/1/head", "change")
        jmhwhy.cwd = tmp_path / "clone"
        git(tmp_path, "clone", "--quiet", "--single-branch", "--branch=main", repo.path.as_uri(), "clone")
        git(jmhwhy.cwd, "fetch", "--quiet", "origin", "refs/pull/1/head:change")
        git(jmhwhy.cwd, "checkout", "--quiet", "change")
        git(jmhwhy.cwd, "config", "branch.change.remote", "origin")
        git(jmhwhy.cwd, "config", "branch.change.merge", "refs/pull/1/head")
        return jmhwhy.cwd

    return make


def commit_on_top(work):
    (work / "note").write_text("mine")
    git(work, "add", "note")
    git(work, "commit", "--quiet", "--message", "Try something")


LIMITED = fake_github.error(403, "API rate limit exceeded", {"Retry-After": "3000"})
DOUBTS = {
    "GitHub is down": lambda github, _: github.refuse("*", BAD_GATEWAY, times=ALWAYS),
    "rate limit": lambda github, _: github.refuse("*", LIMITED, times=ALWAYS),
    "expired token": lambda github, _: setattr(github, "token", "another"),
    "closed": lambda github, _: github.pulls[1].update(state="closed"),
    "a commit on top": lambda _, work: commit_on_top(work),
}


@pytest.mark.parametrize("doubt", DOUBTS)
def test_a_fork_does_not_run_here_when_github_cannot_tell(jmhwhy, github, fake_java, clone, tmp_path, doubt):
    DOUBTS[doubt](github, clone())
    done = jmhwhy(*RUN, code=2)
    assert "[untrusted_code]" in done.stderr and "pull/1/head" in done.stderr
    assert not fake_java.calls() and not (tmp_path / "obeyed").exists()


@pytest.mark.parametrize(
    "options", [["--on=hetzner", "--no-post"], ["--on=local", "--no-post"], ["--on=local", "--dirty"]]
)
def test_a_forks_configuration_is_never_obeyed(jmhwhy, github, hetzner, clone, tmp_path, options):
    clone()
    github.refuse("*", BAD_GATEWAY, times=ALWAYS)
    assert jmhwhy.json(*RUN, *options)["benchmarks"][0]["verdict"] == "no_regression"
    assert not (tmp_path / "obeyed").exists() and not list(hetzner.folder.rglob("private"))


def test_github_is_asked_where_git_knows_nothing(jmhwhy, github, hetzner, tiny_repo, tmp_path):
    repo = tiny_repo(config=hetzner.config)
    repo.files[".jmhwhy.yml"] = f"build: touch {tmp_path / 'obeyed'}\n"
    repo.commit("")
    github.add_pull(repo.path, fork="stranger/shop")
    jmhwhy(*RUN, "--on=hetzner", "--no-post")
    assert not (tmp_path / "obeyed").exists()


def test_ones_own_branch_runs_offline_even_while_a_fork_is_checked_out(jmhwhy, github, clone, tmp_path):
    work = clone()
    github.refuse("*", BAD_GATEWAY, times=ALWAYS)
    git(work, "checkout", "--quiet", "-b", "mine", "main")
    commit_on_top(work)
    assert jmhwhy.json(*RUN)["notes"] == []
    git(work, "checkout", "--quiet", "change")
    jmhwhy(*RUN, "--head", "mine")
    assert not (tmp_path / "obeyed").exists()
    fork = git(work, "rev-parse", "change")
    assert "[untrusted_code]" in jmhwhy("run", "--bench=steady", "--head=mine", "--base", fork, code=2).stderr


def test_a_fork_does_not_run_on_ones_own_host_unasked(jmhwhy, hetzner, clone):
    clone(target=f"ssh://127.0.0.1:{hetzner.ssh_port}")
    assert "would run on your own host [untrusted_code]" in jmhwhy(*RUN, code=2).stderr


def test_a_forks_link_does_not_turn_the_data_into_a_private_file(jmhwhy, hetzner, clone, tmp_path):
    clone(lambda repo: (repo.path / "set.csv").symlink_to(tmp_path / "private"), data=[{"from": "set.csv"}])
    assert "link set.csv" in jmhwhy(*RUN, "--on=hetzner", code=2).stderr and not hetzner.created


def test_a_forks_build_never_runs_beside_a_download_whose_url_it_could_read(jmhwhy, s3, clone, tmp_path):
    began, seen = tmp_path / "began", []
    clone(build=f"touch {began}; {CONFIG['build']}", data=[{"from": s3.put("sets", "small.csv", b"1,2\n")}])
    s3.before("*", lambda: time.sleep(1) or seen.append(began.exists()), skip=1, times=ALWAYS)
    jmhwhy(*RUN, "--on=hetzner")
    assert began.exists() and set(seen) == {False}


def test_doctor_checks_the_configuration_of_base(jmhwhy, clone):
    clone()
    output = jmhwhy("doctor", code=None).stdout
    assert "holds a fork's commits" in output and "obeyed" not in output and "private" not in output
