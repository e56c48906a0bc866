"""The user's own passwords reach the build and the benchmarks, and nothing that is posted, uploaded or stored."""

import json
import zipfile

import pytest

from e2e.test_leaks import contents, holders
from fakes.jmh.repo import CONFIG
from fakes.web import ALWAYS, Reply, Service

PASSWORD = "marker/p@ss"
SPELLINGS = (PASSWORD, "marker%2Fp%40ss", "marker-")


def assert_hidden(run, done, github):
    written = contents(run) | {
        "output": (done.stdout + done.stderr).encode(),
        "comment": "".join(github.posted()).encode(),
    }
    assert [name for secret in SPELLINGS for name in holders(written, secret)] == []


@pytest.fixture
def pull(github, tiny_repo):
    def make(*commits, **settings):
        repo = tiny_repo(*commits, config=settings)
        github.add_pull(repo.path, comment=repo.comment("parse"))
        return repo

    return make


@pytest.mark.parametrize(
    "printed",
    [
        "https://ci:$MAVEN_PASSWORD@repo.example/a",
        "login as ci with $MAVEN_PASSWORD",
        "https://ci:$(echo marker)-unknown@repo.example/a",
        "$(printf '%0270d' 0)$MAVEN_PASSWORD$(printf '%020d' 0)$MAVEN_PASSWORD",  # where a long line is cut
        "$(sed 's/<[^>]*>/ /g' ~/.m2/settings.xml)",
    ],
)
def test_what_a_failing_build_prints(jmhwhy, github, pull, tmp_path, printed):
    (tmp_path / "home/.m2").mkdir(parents=True)
    (tmp_path / "home/.m2/settings.xml").write_text("<server><password>marker-maven</password></server>")
    jmhwhy.env |= {"MAVEN_PASSWORD": PASSWORD, "HOME": str(tmp_path / "home")}
    pull(build=f'echo "[ERROR] cannot fetch {printed}"; exit 1')
    done = jmhwhy("run", "--out", tmp_path / "run", code=3)
    assert "cannot fetch" in github.posted()[0] and "marker" not in github.posted()[0]
    assert_hidden(tmp_path / "run", done, github)


@pytest.fixture
def data_url():
    with Service() as server:
        server.refuse("*", Reply(200, b"1,2\n"), times=ALWAYS)
        yield server.origin.replace("//", "//ci:marker-url@") + "/set.csv?grant=marker-query"


def test_passwords_in_the_configuration_are_used_but_not_kept(jmhwhy, github, fake_java, pull, data_url, tmp_path):
    argument = f"-Ddb.password={PASSWORD} and 'marker-more'"
    build = f"REPO_TOKEN=marker-build sh -c 'echo using $REPO_TOKEN'; {CONFIG['build']}"
    repo = pull(build=build, java={"args": [argument, "-Xmx1g"]}, data=[{"from": data_url}])
    run = tmp_path / "run"
    fake_java.on("throw", skip=8)
    assert_hidden(run, jmhwhy("run", "--out", run, code=3), github)
    fake_java.clear()
    repo.git("checkout", "--quiet", "main")
    assert_hidden(run, jmhwhy("run", "--resume", run, "--json"), github)
    assert (
        json.loads((run / "report.json").read_text())["benchmarks"][0]["causes"][0]["proof"]["outcome"] == "confirmed"
    )
    assert all(argument in fork["args"] for fork in fake_java.forks())
    assert json.loads((run / "settings.json").read_text())["java"]["args"] == ["-Ddb.password=***", "-Xmx1g"]


def test_resuming_says_where_a_secret_must_come_from(jmhwhy, fake_java, tiny_repo, tmp_path):
    repo = tiny_repo()
    (settings := tmp_path / "settings.yml").write_text(repo.files[".jmhwhy.yml"] + "java: {args: [-Dtoken=marker-a]}\n")
    jmhwhy("run", "--bench=steady", "--config", settings, "--out", tmp_path / "run")
    jmhwhy("run", "--resume", tmp_path / "run")
    moved = settings.rename(tmp_path / "moved.yml")
    assert "`java.args` held a secret" in jmhwhy("run", "--resume", tmp_path / "run", code=2).stderr
    jmhwhy("run", "--resume", tmp_path / "run", "--config", moved)


def test_a_password_in_the_diff_or_in_a_built_resource(jmhwhy, github, pull, tmp_path):
    resource = "db.password=marker-$JMHWHY_SIDE"
    repo = pull(
        ["guard"], build=f"{CONFIG['build']} && echo {resource} >db.properties && zip -q target/*.jar db.properties"
    )
    repo.files["deploy.yml"] = "password: marker-in-diff\n"
    repo.commit("")
    done = jmhwhy("run", "--no-prove", "--out", tmp_path / "run")
    assert_hidden(tmp_path / "run", done, github)
    with zipfile.ZipFile(tmp_path / "run/code/head/classes.jar") as jar:
        assert b"db.properties" in jar.read(jar.namelist()[-1])  # its checksum still counts


def test_a_heap_dump(jmhwhy, github, fake_java, pull, tmp_path):
    pull(java={"args": [f"-Ddb.password={PASSWORD}"], "heap_dump": True})
    fake_java.on("out-of-memory")
    done = jmhwhy("run", "--out", tmp_path / "run", code=3)
    [dump] = (tmp_path / "run").rglob("heap.hprof")
    assert f"-Ddb.password={'*' * len(PASSWORD)} " in dump.read_text()
    assert_hidden(tmp_path / "run", done, github)


def test_dirty_leaves_untracked_secrets_behind(jmhwhy, github, tiny_repo, tmp_path):
    repo = tiny_repo(["decoy"], config={"build": f"ls -A >{tmp_path}/$JMHWHY_SIDE; {CONFIG['build']}"})
    github.add_pull(repo.path)
    repo.edit("guard")
    withheld = {".env": "DB=marker-env\n", "deploy.pem": "marker-pem\n", "local.yml": "password: marker-yml\n"}
    for name, text in (withheld | {"notes.txt": "marker-notes\n", "New.java": "class New {}\n"}).items():
        (repo.path / name).write_text(text)
    done = jmhwhy("run", "--bench=parse", "--dirty", "--no-prove", "--out", tmp_path / "run")
    built = set((tmp_path / "head").read_text().split())
    assert built >= {"notes.txt", "New.java"} and not built & set(withheld)
    assert all(f"`{name}` seems to hold secrets" in done.stderr for name in withheld)
    assert_hidden(tmp_path / "run", done, github)
    assert "class New" in (tmp_path / "run/code/head/changes.json").read_text()
