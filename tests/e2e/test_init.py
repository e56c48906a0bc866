"""`init` writes files that jmhwhy and GitHub accept, and overwrites none unasked."""

import pytest
import yaml

from sample import repository

WORKFLOWS = [f".github/workflows/jmhwhy{name}.yml" for name in ("", "-affected", "-dispatch", "-reap")]


@pytest.fixture
def project(jmhwhy, tmp_path):
    jmhwhy.cwd = repository.create(tmp_path / "shop", [])
    return jmhwhy.cwd


def configuration_check(jmhwhy) -> dict:
    checks = jmhwhy.json("doctor", "--on", "hetzner", code=2)["checks"]  # which has no token, so ends at once
    return next(check for check in checks if check["name"] == "configuration")


def test_it_writes_to_the_root_from_any_folder(jmhwhy, project):
    repository.git(project, "remote", "add", "origin", "git@github.com:example/shop.git")
    jmhwhy.cwd = project / "src"
    result = jmhwhy.json("init")
    assert result["written"] == [".jmhwhy.yml", *WORKFLOWS]
    assert result["build"].startswith("mvn ")
    assert result["build"] in (project / ".jmhwhy.yml").read_text()
    for name in WORKFLOWS:
        steps = [step for job in yaml.safe_load((project / name).read_text())["jobs"].values() for step in job["steps"]]
        assert "example/jmhwhy@main" in [step.get("uses") for step in steps]


def test_the_starter_is_valid_also_with_its_settings_uncommented(jmhwhy, project):
    jmhwhy("init", "--no-workflows")
    assert not (project / ".github").exists()
    assert configuration_check(jmhwhy)["state"] == "ok"
    path = project / ".jmhwhy.yml"
    lines = [line[2:] if line[:2] == "# " and not line[2].isupper() else line for line in path.read_text().split("\n")]
    path.write_text("\n".join(lines))
    assert {"base_branch", "build", "tiers"} <= yaml.safe_load(path.read_text()).keys()
    assert configuration_check(jmhwhy)["state"] == "ok"


def test_files_are_kept_unless_forced(jmhwhy, project):
    (project / ".jmhwhy.yml").write_text("base_branch: mine\n")
    assert "kept  .jmhwhy.yml" in jmhwhy("init").stdout
    assert (project / ".jmhwhy.yml").read_text() == "base_branch: mine\n"
    assert jmhwhy.json("init", "--force", "--example", "ldbc", "--action", "tools/jmhwhy@v1")["kept"] == []
    assert "IC-slow" in (project / ".jmhwhy.yml").read_text()
    assert "uses: tools/jmhwhy@v1" in (project / WORKFLOWS[0]).read_text()


def test_a_project_without_jmh_is_asked_for_its_build(jmhwhy, tiny_repo):
    repo = tiny_repo()
    assert "no pom.xml" in jmhwhy("init", "--force").stderr
    assert "No JMH build was recognised" in (repo.path / ".jmhwhy.yml").read_text()


@pytest.mark.parametrize("option", ["--example=tpc", "--action=jmhwhy", "--action=a/b@v1\nrun: x"])
def test_a_bad_option_writes_nothing(jmhwhy, project, option):
    assert jmhwhy.json("init", option, code=2)["status"] == "bad_usage"
    assert repository.git(project, "status", "--porcelain") == ""


def test_it_needs_a_repository(jmhwhy):
    assert jmhwhy.json("init", code=2)["status"] == "bad_repository"
