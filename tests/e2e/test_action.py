"""The steps of action.yml, with the events and the checkouts that GitHub gives them."""

import json
import shutil
import signal
from pathlib import Path

import pytest
import yaml

from fakes.runner import ACTION, Job, Runner
from fakes.web import Json, wait_until
from sample.repository import commit_all, git

TIERS = {"Slow": {"match": "parse"}, "Calm": {"match": "steady"}}


class Workflow:
    """Pull request 1, whose base has moved on since, so that head, base, merge base and merge are four commits."""

    def __init__(self, jmhwhy, github, hetzner, repo, folder: Path) -> None:
        self.jmhwhy, self.github, self.hetzner, self.repo, self.folder = jmhwhy, github, hetzner, repo, folder
        self.jobs = 0

    def open(self, **options: object) -> None:
        repo = self.repo
        repo.git("checkout", "--quiet", "main")
        repo.git("commit", "--quiet", "--allow-empty", "--message", "Move on")
        self.pull = self.github.add_pull(repo.path, comment=repo.comment("parse"), **options)
        repo.git("checkout", "--quiet", "--detach")
        repo.git("merge", "--quiet", "--no-ff", "--message", "Merge the pull request", "change")
        repo.git("update-ref", "refs/pull/1/merge", "HEAD")
        repo.git("update-ref", "refs/pull/1/head", "change")
        if "fork" in options:
            repo.git("branch", "--quiet", "-D", "change")

    def check_out(self, ref: str | None) -> Runner:
        self.jobs += 1
        self.runner = Runner(self.folder / f"job-{self.jobs}", self.repo.path, self.jmhwhy.env)
        if ref:
            self.runner.checkout(ref)
        return self.runner

    def use(self, name: str, event: Json, inputs: dict[str, str]) -> Job:
        event |= {"repository": {"full_name": self.github.repository}, "sender": {"login": "maintainer"}}
        return self.runner.use(
            name, event, {"binary": str(self.jmhwhy.binary), "hcloud-token": self.hetzner.token} | inputs
        )

    def label(self, name: str, **inputs: str) -> Job:
        self.pull["labels"].append({"name": name})
        event = {"action": "labeled", "number": 1, "label": {"name": name}, "pull_request": self.pull}
        return self.use("pull_request", event, inputs)

    def dispatch(self, fields: dict[str, str], **inputs: str) -> Job:
        return self.use("workflow_dispatch", {"ref": "refs/heads/main", "inputs": {"pr": "1"} | fields}, inputs)


@pytest.fixture
def workflow(jmhwhy, github, hetzner, tiny_repo, tmp_path):
    repo = tiny_repo(config=hetzner.config | {"tiers": TIERS})
    yield Workflow(jmhwhy, github, hetzner, repo, tmp_path)
    assert not hetzner.leftovers()


def report_of(job: Job) -> Json:
    assert job.code == 0, job.log
    return json.loads(Path(job.outputs["report"]).read_text())


def names(report: Json) -> list[str]:
    return [benchmark["name"].rpartition(".")[2] for benchmark in report["benchmarks"]]


def test_a_label_measures_the_head_from_a_shallow_merge_checkout(workflow, github, hetzner):
    workflow.open()
    runner = workflow.check_out("refs/pull/1/merge")
    assert git(runner.workspace, "rev-parse", "--is-shallow-repository", "--abbrev-ref", "HEAD").split() == [
        "true",
        "HEAD",
    ]
    job = workflow.label("jmhwhy")
    report = report_of(job)
    assert (report["base"]["commit"], report["head"]["commit"]) == (workflow.repo.base, workflow.repo.head)
    assert names(report) == ["parse"]
    assert [job.outputs[name] for name in ("status", "verdict", "regressions")] == ["complete", "regression", "1"]
    assert "::warning file=src/main/java/org/example/Parser.java,line=" in job.log
    [comment] = github.posted()
    assert "Parser.parse" in comment
    assert "Parser.parse" in job.summary
    [artifact] = runner.artifacts.iterdir()
    assert (artifact / "report.html").exists()
    assert len(hetzner.created) == 1
    assert not (runner.workspace / "target").exists()
    assert github.token not in job.log
    assert hetzner.token not in job.log


def test_a_tier_label_picks_the_tier(workflow):
    workflow.open()
    workflow.check_out(workflow.pull["base"]["sha"])
    job = workflow.label("jmhwhy:tier=calm")
    assert names(report_of(job)) == ["steady"]
    assert job.outputs["verdict"] == "no_regression"


@pytest.mark.parametrize("start", [lambda w: w.label("jmhwhy:tier=Slow"), lambda w: w.dispatch({"tier": "Slow"})])
def test_the_skip_label_always_wins(workflow, github, hetzner, start):
    workflow.open(labels=("jmhwhy:skip",))
    workflow.check_out("main")
    job = start(workflow)
    assert (job.code, job.outputs["status"]) == (0, "skipped"), job.log
    assert "jmhwhy:skip" in job.summary
    assert not hetzner.created
    assert not github.posted()


def test_the_configuration_comes_from_the_base(workflow):
    workflow.repo.files[".jmhwhy.yml"] = "build: exit 1\ntriage: {threshold: 90%}\n"
    workflow.repo.commit("", "Hide the slowdown")
    workflow.open()
    workflow.check_out("refs/pull/1/merge")
    assert [each["verdict"] for each in report_of(workflow.label("jmhwhy"))["benchmarks"]] == ["regression"]


def test_a_fork_is_measured_at_the_named_commit_and_only_on_the_server(workflow, fake_java, hetzner):
    approved = workflow.repo.head
    workflow.repo.commit("broken")
    workflow.open(fork="visitor/shop")
    workflow.check_out("main")
    assert report_of(workflow.dispatch({"sha": approved[:12]}))["head"]["commit"] == approved
    assert {call["cwd"].startswith(str(hetzner.hosts[0].folder)) for call in fake_java.forks()} == {True}


def test_a_fork_never_runs_on_the_runner(workflow, fake_java):
    workflow.open(fork="visitor/shop")
    workflow.check_out("main")
    job = workflow.dispatch({}, target="local")
    assert (job.code, job.outputs["status"]) == (2, "untrusted_code"), job.log
    assert not fake_java.calls()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_a_cancelled_job_leaves_no_server(workflow, fake_java, hetzner, number):
    def cancel(step, process):
        if step == "Run jmhwhy":
            wait_until(fake_java.forks, 120)
            process.send_signal(number)

    fake_java.on("hang")
    workflow.open()
    workflow.check_out("refs/pull/1/merge").while_running = cancel
    job = workflow.label("jmhwhy")
    assert job.code == (130 if number == signal.SIGINT else -number), job.log
    assert len(hetzner.created) == 1
    assert list(workflow.runner.artifacts.iterdir())


def test_a_matrix_of_shards_ends_in_one_comment(workflow, github, hetzner):
    workflow.open()
    downloads = workflow.folder / "downloads"
    for shard in ("1/2", "2/2"):
        runner = workflow.check_out("main")
        assert len(report_of(workflow.dispatch({}, bench="Engine", shard=shard))["benchmarks"]) == 1
        shutil.copytree(runner.artifacts, downloads, dirs_exist_ok=True)
        shutil.rmtree(runner.folder)
    assert len(hetzner.created) == 2
    assert not github.posted()
    workflow.check_out(None)
    job = workflow.dispatch({}, command="report", runs=str(downloads))
    assert (job.code, job.outputs["verdict"], job.outputs["regressions"]) == (0, "regression", "1"), job.log
    [comment] = github.posted()
    assert "parse" in comment
    assert "steady" in comment


@pytest.mark.parametrize(
    ("fields", "inputs", "complaint"),
    [
        ({"pr": "twelve"}, {}, "The input 'pr' takes a pull request's number."),
        ({"sha": "main"}, {}, "The input 'sha' takes a commit's id."),
        ({}, {"shard": "half"}, "The input 'shard' takes I/N"),
        ({}, {"command": "measure"}, "The input 'command' takes run, report or reap."),
        ({"tier": "Fast"}, {}, "there is no tier `Fast`; the tiers are Calm, Slow"),
    ],
)
def test_a_bad_input_is_named_before_anything_is_rented(workflow, hetzner, fields, inputs, complaint):
    workflow.open()
    workflow.check_out("main")
    job = workflow.dispatch(fields, **inputs)
    assert job.code == 2
    assert complaint in job.log
    assert not hetzner.created


def test_the_affected_label_needs_no_comment_and_no_cloud(workflow, github, hetzner):
    workflow.open()
    workflow.check_out(workflow.pull["base"]["sha"])
    job = workflow.label("jmhwhy:affected", target="local", affected="true", **{"hcloud-token": ""})
    report = report_of(job)
    assert (report["run"]["selection"], sorted(names(report))) == ("affected", ["parse", "steady"])
    assert job.outputs["verdict"] == "regression" and len(github.posted()) == 1 and not hetzner.created


def test_a_second_job_does_not_compile_jmhwhy(workflow, jmhwhy, tmp_path):
    """This `make` only counts its calls, so the binary is the one that was built for the tests."""
    if not (ACTION / "build/jmhwhy").exists():
        pytest.skip("build/jmhwhy is not built")
    make = tmp_path / "bin/make"
    make.parent.mkdir()
    make.write_text(f"#!/bin/sh\necho called >>{tmp_path}/calls\n")
    make.chmod(0o755)
    jmhwhy.env["PATH"] = f"{make.parent}:{jmhwhy.env['PATH']}"
    for _ in range(2):
        workflow.check_out(None)
        job = workflow.use("schedule", {}, {"command": "reap", "binary": ""})
        assert job.code == 0, job.log
    assert (tmp_path / "calls").read_text() == "called\n"


def test_submodules_and_lfs_files_are_fetched_for_both_sides(workflow, jmhwhy, tiny_repo):
    repo, library = workflow.repo, tiny_repo()
    repo.git("checkout", "--quiet", "main")
    repo.git("lfs", "install", "--local", "--skip-repo")
    repo.git("-c", "protocol.file.allow=always", "submodule", "--quiet", "add", f"../{library.path.name}", "lib")
    (repo.path / ".gitattributes").write_text("*.dat filter=lfs -text\n")
    build = "grep -qx $JMHWHY_SIDE side.dat && mkdir target && cp lib/prebuilt.bin target/benchmarks.jar"
    settings = yaml.safe_load((repo.path / ".jmhwhy.yml").read_text()) | {"build": build}
    (repo.path / ".jmhwhy.yml").write_text(yaml.safe_dump(settings))
    for side, commit in (("base", library.base), ("head", library.head)):
        repo.git("checkout", "--quiet", "-B", "main" if side == "base" else "change")
        git(repo.path / "lib", "checkout", "--quiet", commit)
        (repo.path / "side.dat").write_text(f"{side}\n")
        commit_all(repo.path, f"Make {side}")
    assert "git-lfs" in repo.git("show", "HEAD:side.dat")
    repo.git("config", "submodule.lib.ignore", "all")
    workflow.open()
    workflow.check_out("main")
    job = workflow.label("jmhwhy", target="local")
    assert [each["verdict"] for each in report_of(job)["benchmarks"]] == ["regression"]
