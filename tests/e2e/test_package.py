"""What is installed works without the checkout, and its manual and completion keep step with the program."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

from sample.repository import git

ROOT = Path(__file__).resolve().parents[2]
MAN_PAGE = (ROOT / "docs" / "jmhwhy.1.scd").read_text()
COMPLETION = ROOT / "templates" / "package" / "completion.bash"


def output(*command: object, **options: object) -> str:
    return subprocess.run(list(map(str, command)), stdout=subprocess.PIPE, text=True, check=True, **options).stdout


def commands(jmhwhy) -> list[str]:
    return re.findall(r"^  (\w+) ", jmhwhy("--help").stdout.split("\n\n")[2], re.M)


def options_of(jmhwhy, command: str) -> set[str]:
    text = jmhwhy(command, "--help").stdout
    assert f"Examples:\n  jmhwhy {command}" in text
    return set(re.findall(r"(?<![\w-])--[a-z-]+", " ".join(re.findall(r"^  (?:-\w, )?--\S+", text, re.M))))


def section(heading: str) -> str:
    return re.search(rf"^{heading}\b.*?(?=^#|\Z)", MAN_PAGE, re.M | re.S)[0]


def terms(text: str) -> set[str]:
    """The bold words on those lines of the man page that stand above an indented description."""
    return set(re.findall(r"\*([\w.-]+)\*", " ".join(re.findall(r"^\*.*(?=\n\t)", text, re.M))))


def complete(jmhwhy, *words: str) -> set[str]:
    script = 'source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _jmhwhy "$1"; printf "%s\\n" "${COMPREPLY[@]}"'
    return set(output("bash", "-c", script, COMPLETION, jmhwhy.binary, *words, cwd=jmhwhy.cwd, env=jmhwhy.env).split())


def assert_explains_a_regression(jmhwhy, binary: Path, tiny_repo, github, hetzner) -> None:
    repo = tiny_repo(config=hetzner.config)
    github.add_pull(repo.path, comment=repo.comment("parse"))
    jmhwhy.binary = binary
    [benchmark] = jmhwhy.json("run", "--on", "hetzner")["benchmarks"]
    assert benchmark["causes"][0]["method"] == "org.example.Parser.parse"
    assert len(github.posted()) == 1
    assert not hetzner.leftovers()


def test_the_man_page_and_the_completion_have_every_command_and_option(jmhwhy):
    assert re.findall(r"^## (\w+)", MAN_PAGE, re.M) == commands(jmhwhy)
    assert complete(jmhwhy, "") == {*commands(jmhwhy), "--help", "--version"}
    for command in commands(jmhwhy):
        options = options_of(jmhwhy, command)
        assert complete(jmhwhy, command, "--") == options
        assert terms(section(f"## {'run' if command == 'plan' else command}")) == options - {"--json", "--help"}


def test_the_manual_has_every_key():
    tables = re.findall(r"Key (\w+)\[\] = \{(.*?)\n\};", (ROOT / "orchestrator/config/schema.c").read_text(), re.S)
    rows = {name: re.findall(r'^    \{"(\w+)", &(\w+)(?:.*\.keys = (\w+))?', body, re.M) for name, body in tables}

    def keys(table: str) -> set[str]:
        found = set()
        for key, kind, inner in rows[table]:
            prefix = f"{key}.NAME." if kind == "KIND_RECORD_MAP" else f"{key}."
            found |= {prefix + each for each in keys(inner)} if inner and table == "TOP" else {key}
        return found

    assert set(re.findall(r"^\| `([a-z][\w.]*)` ", (ROOT / "docs/configuration.md").read_text(), re.M)) == keys("TOP")


def test_the_man_page_has_every_variable():
    code = "".join(
        path.read_text() for top in ("orchestrator", "cloud", "remote") for path in (ROOT / top).rglob("*.c")
    )
    named = set(re.findall(r'"((?:JMHWHY|GITHUB|GH|HCLOUD|HETZNER|AWS)_[A-Z0-9_]*[A-Z0-9])"', code))
    assert named - terms(section("# ENVIRONMENT")) == set()


def test_values_are_completed(jmhwhy, tiny_repo, tmp_path):
    tiny_repo(
        config={"tiers": {"IC-slow": {"match": "ic1", "except": {"ic4": {"warmup": "2x1s"}}}, "IS": {"match": "is"}}}
    )
    (tmp_path / "state/jmhwhy/runs/20260101-120000-abcdef").mkdir(parents=True)
    assert complete(jmhwhy, "run", "--tier", "") == {"IC-slow", "IS"}
    assert complete(jmhwhy, "run", "--tier", "=", "IC") == {"IC-slow"}
    assert complete(jmhwhy, "run", "--on", "=") == {"local", "hetzner"}
    assert complete(jmhwhy, "plan", "--base", "m") == {"main"}
    assert complete(jmhwhy, "report", "2") == {"20260101-120000-abcdef"}
    assert complete(jmhwhy, "show", "") == set()


def test_the_debian_package_runs_the_job_and_uninstall_knows_its_files(jmhwhy, tiny_repo, github, hetzner, tmp_path):
    output("make", "-s", "deb", cwd=ROOT)
    version = jmhwhy("--version").stdout.split()[1]
    [package] = (ROOT / "build").glob(f"jmhwhy_{version}_*.deb")
    assert output("dpkg-deb", "--field", package, "Version").strip() == version
    depends = output("dpkg-deb", "--field", package, "Depends")
    assert all(name in depends for name in ("libglib2.0", "libgit2", "libssh", "libcurl", "libyaml", "ca-certificates"))
    output("dpkg-deb", "--extract", package, tmp_path / "root")
    assert (tmp_path / "root/usr/share/man/man1/jmhwhy.1.gz").exists()
    assert_explains_a_regression(jmhwhy, tmp_path / "root/usr/bin/jmhwhy", tiny_repo, github, hetzner)

    stage = tmp_path / "a stage"
    output("make", "-s", "install", f"DESTDIR={stage}", "PREFIX=/opt/tools", cwd=ROOT)
    assert (stage / "opt/tools/share/bash-completion/completions/jmhwhy").exists()
    output("make", "-s", "uninstall", f"DESTDIR={stage}", "PREFIX=/opt/tools", cwd=ROOT)
    assert not [path for path in stage.rglob("*") if path.is_file()]


@pytest.mark.slow
def test_an_installation_from_a_clone_runs_the_job(jmhwhy, tiny_repo, github, hetzner, tmp_path):
    git(tmp_path, "clone", "--quiet", "--depth=1", ROOT.as_uri(), "clone")
    output("make", "-s", "install", f"PREFIX={tmp_path}/prefix", cwd=tmp_path / "clone")
    shutil.rmtree(tmp_path / "clone")
    assert_explains_a_regression(jmhwhy, tmp_path / "prefix/bin/jmhwhy", tiny_repo, github, hetzner)
