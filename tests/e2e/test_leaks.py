"""Secrets stay where they are, hostile names stay text, and a report is posted once."""

import base64
import json
import re
import subprocess
import zipfile

import pytest

from fakes import github as fake_github
from fakes.jmh.program import Benchmark
from fakes.sshd import processes
from fakes.web import ALWAYS, BAD_GATEWAY, Reply
from sample.comment import Row

POST = "POST /issues/{n}/comments"


def contents(folder):
    """Each file's bytes by its path, unpacked where they are packed."""
    found = {}
    for path in folder.rglob("*"):
        if path.is_symlink() or not path.is_file():
            continue
        found[str(path)] = path.read_bytes()
        if path.suffix == ".zst":
            found[str(path)] = subprocess.check_output(["zstd", "-dc", path])
        elif path.suffix == ".jar":
            with zipfile.ZipFile(path) as jar:
                found[str(path)] = b"".join(map(jar.read, jar.namelist()))
    return found


def holders(places, secret):
    return [name for name, content in places.items() if secret.encode() in content]


def secret_part(private_key):
    """Characters of an OpenSSH key's secret part, from within one of its lines."""
    return "".join(private_key.split("-----")[2].split())[220:260]


@pytest.mark.parametrize("ending", ["complete", "failed download"])
def test_no_secret_reaches_the_host_or_what_the_run_writes(jmhwhy, scene, github, hetzner, s3, tmp_path, ending):
    jmhwhy.env |= {"AWS_SECRET_ACCESS_KEY": "marker-aws-key", "ACTIONS_RUNTIME_TOKEN": "marker-runtime-token"}
    scene.prepare("parse", config={"build": "env && mkdir -p target && cp prebuilt.bin target/benchmarks.jar"})
    scene.repo.git("remote", "add", "origin", f"{github.origin.replace('//', '//x:marker-remote@')}/example/shop.git")
    received, arguments = scene.record_input(), []
    if ending != "complete":
        s3.refuse("*", Reply(403), skip=1, times=ALWAYS)
    for service in (s3, hetzner):  # curl is running during the one, the watchdog during the other
        service.before("*", lambda: arguments.extend(words for _, words in processes("cmdline")), times=ALWAYS)
    scene.run("--keep", code=0 if ending == "complete" else 3)

    [key_file] = tmp_path.glob("state/jmhwhy/keys/*/id_ed25519")
    login_key, host_key = key_file.read_text(), (hetzner.hosts[0].folder / "host_key").read_text()
    written = contents(scene.out) | contents(tmp_path / "cache") | contents(tmp_path / "state")
    written |= {"output": scene.output.encode(), "comment": github.posted()[0].encode()}
    written |= {"arguments": b"".join(arguments), "commands": scene.commands().encode()}
    on_host = contents(hetzner.folder) | {"forks": json.dumps(scene.java.calls()).encode()}
    sent = {"input": received.read_bytes(), "user data": hetzner.requests("POST /servers")[0].body}
    assert holders(written, "JMHWHY_SIDE=head") and holders(sent, "X-Amz-Signature")  # the search does find things

    tokens = [github.token, hetzner.token, s3.secret_key, "marker-"]
    for secret in tokens + [base64.b64encode(token.encode()).decode()[:32] for token in tokens[:3]]:
        assert not holders(written | on_host | sent, secret)
    assert holders(written | on_host | sent, secret_part(login_key)) == [str(key_file)]
    assert not holders(written, secret_part(host_key))
    for request in s3.requests():
        assert not holders(written | on_host, request.query["X-Amz-Signature"])
    for service, foreign in ((github, hetzner.token), (hetzner, github.token), (s3, "Bearer")):
        assert not any(foreign in str(request.headers) for request in service.requests())


def test_without_keep_no_private_key_is_written(scene, github, tmp_path):
    scene.prepare()
    during = {}
    github.before(POST, lambda: during.update(contents(tmp_path)))
    scene.run()
    assert holders(during, "PRIVATE KEY") == [str(scene.hetzner.hosts[0].folder / "host_key")]


def assert_harmless(scene, tmp_path):
    assert not list(tmp_path.rglob("sprung"))
    assert not re.search(r"^\s*::|##\[|[\x00-\x08\x0b-\x1f\x7f\u202e]", scene.output, re.MULTILINE)
    for comment in scene.github.posted():
        outside_code = re.sub(r"(`+).+?(?<!`)\1(?!`)", "", comment, flags=re.DOTALL)
        assert not re.search(r"@visitor|(?<!\\)<img", outside_code)
        for table in re.findall(r"(?:^\|.*\n)+", comment, re.MULTILINE):
            assert len({len(re.findall(r"(?<!\\)\|", row)) for row in table.splitlines()}) == 1, table
    assert "<img" not in (scene.out / "report.html").read_text()
    scene.assert_nothing_left()


def hostile_text(tmp_path):
    touch = f"touch${{IFS}}{tmp_path}/sprung"
    return f"$({touch})`{touch}`';{touch};'\"|@visitor<img/src=x>"


def test_hostile_branches_rows_parameters_and_subjects_stay_text(scene, github, tiny_repo, tmp_path):
    name = hostile_text(tmp_path)
    value = "../../$(touch sprung)';\"|@visitor<img/src=x> ##[error]\x1b[2J\u202e"  # JMH makes a file name of it
    benchmark = Benchmark("org.example.EngineBench.parse", params={"text": [value]})
    repo = tiny_repo(["decoy"], [benchmark], scene.hetzner.config)
    repo.commit("guard", f"::error::{value}")
    repo.git("branch", "--move", name)
    github.add_pull(repo.path, name, comment=repo.comment("parse", Row(value.replace("|", "\\|"))))
    scene.start()
    scene.finish(0)
    measured = scene.report["benchmarks"][0]
    assert measured["params"] == {"text": value} and measured["verdict"] == "regression"
    assert all(fork.resolve().is_relative_to(scene.out / "benchmarks") for fork in scene.forks())
    assert_harmless(scene, tmp_path)


def test_a_hostile_build_log_stays_text(scene, tmp_path):
    log = tmp_path / "log"
    log.write_text(
        f"[ERROR] {hostile_text(tmp_path)}\n::error::a\n  ::add-mask::b\r::warning::c\n```\n@visitor ##[d]\x1b]0;e\a\n"
    )
    scene.prepare(config={"build": f"cat {log}; exit 1"})
    scene.run(code=3)
    assert "@visitor" in scene.output
    assert_harmless(scene, tmp_path)


def test_a_hostile_error_reply_stays_text(scene, hetzner, tmp_path):
    scene.prepare()
    message = "\n::error::\x1b[2J @visitor <img/src=x> | ##[a]"
    hetzner.refuse("POST /servers", Reply(422, {"error": {"code": "service_error", "message": message}}))
    scene.run(code=3)
    assert_harmless(scene, tmp_path)


@pytest.mark.parametrize("reply", [None, BAD_GATEWAY], ids=["no reply", "gateway error"])
@pytest.mark.parametrize("login", [fake_github.APP, "maintainer"])
def test_a_retried_post_never_doubles_the_comment(scene, github, reply, login):
    scene.prepare()
    github.login = login
    github.lose_reply(POST, reply, times=ALWAYS)
    github.lose_reply("PATCH /issues/comments/{id}", reply, times=2)
    scene.run()
    assert len(github.posted()) == len(github.requests(POST)) == 1


def test_a_refused_post_is_made_later_and_never_into_a_strangers_comment(jmhwhy, scene, github):
    scene.prepare()
    github.read_only = True
    scene.run(code=3)
    assert "[post_failed]" in scene.output and scene.report["benchmarks"][0]["verdict"] == "no_regression"
    scene.assert_nothing_left()
    github.read_only = False
    jmhwhy("report", "--post", scene.out)
    forged = github.add_comment(1, github.posted()[0] + "\nforged", author="visitor")
    jmhwhy("report", "--post", scene.out)
    assert len(github.posted()) == 1 and forged["body"].endswith("forged")


def test_a_silent_github_does_not_keep_the_server(jmhwhy, scene, github):
    scene.prepare()
    jmhwhy.env["JMHWHY_HTTP_TIMEOUT"] = "1"
    github.stall(POST, times=ALWAYS)
    scene.run(code=3)
    assert "[post_failed]" in scene.output and not scene.hetzner.leftovers()
