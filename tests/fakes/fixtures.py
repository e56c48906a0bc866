"""The fake services as pytest fixtures. Each points `jmhwhy.env` at itself, and shortens the pauses between retries.

    def test_the_whole_job(jmhwhy, github, hetzner, s3, web_log, tiny_repo):
        data = [{"from": s3.put("sets", "small.csv", b"1,2")}]
        repo = tiny_repo(config=hetzner.config | {"data": data})       # hetzner.config: the SSH user and port
        github.add_pull(repo.path, comment=repo.comment("parse"))      # number 1, from "change" to "main"
        hetzner.sold_out.add("fsn1")
        github.lose_reply("POST /issues/{n}/comments")                 # also refuse, stall, delay, before
        jmhwhy("run", "--on", "hetzner")
        routes = [request.route for request in web_log]                # of all services, in order
        assert routes.index("POST /issues/{n}/comments") < routes.index("DELETE /servers/{id}")
        assert len(github.posted()) == 1 and not hetzner.leftovers()

A rented server is a real sshd (`hetzner.hosts`) that finds the stand-in's `java`; for real JMH, clear
`hetzner.host_options`. `real_s3` takes the place of `s3`. The constructors list what else can be set.
"""

import contextlib
import signal

import pytest

from fakes.github import FakeGitHub
from fakes.hetzner import FakeHetzner
from fakes.s3 import FakeS3, SeaweedFS, find_weed
from fakes.scene import Scene
from fakes.sshd import send

HASTE = {"JMHWHY_POLL_INTERVAL": "0.03"}


@pytest.fixture
def web_log():
    return []


@pytest.fixture
def github(jmhwhy, web_log):
    with FakeGitHub(web_log) as service:
        jmhwhy.env |= service.env | HASTE
        yield service


@pytest.fixture
def hetzner(jmhwhy, web_log, fake_java, tmp_path):
    with FakeHetzner(tmp_path / "hetzner", web_log) as service:
        service.host_options = {"path": [fake_java.bin], "env": {"JAVA_HOME": str(fake_java.home)}}
        jmhwhy.env |= service.env | HASTE
        yield service
        send(service.watchdogs(), signal.SIGKILL)


@pytest.fixture
def s3(jmhwhy, web_log):
    with FakeS3(web_log) as service:
        jmhwhy.env |= service.env | HASTE
        yield service


@pytest.fixture(scope="session")
def seaweedfs(tmp_path_factory):
    if not (program := find_weed()):
        pytest.skip("there is no real S3 server; `make s3-server` installs SeaweedFS")
    with SeaweedFS(program, tmp_path_factory.mktemp("seaweedfs")) as server:
        yield server


@pytest.fixture
def real_s3(jmhwhy, seaweedfs):
    jmhwhy.env |= seaweedfs.env
    return seaweedfs


@pytest.fixture
def scene(jmhwhy, github, hetzner, s3, fake_java, tiny_repo, tmp_path):
    with contextlib.closing(Scene(jmhwhy, github, hetzner, s3, fake_java, tiny_repo, tmp_path)) as scene:
        yield scene
