"""The fake services satisfy the official clients, and are as strict as the real ones."""

import json
import re
import subprocess
import urllib.error
import urllib.request

import pytest

from fakes import s3 as fake_s3
from fakes.sshd import make_key
from fakes.web import wait_until


def command(jmhwhy, *words, fails=False, **env):
    done = subprocess.run([*map(str, words)], env=jmhwhy.env | env, capture_output=True, text=True, timeout=120)
    assert (done.returncode != 0) == fails, done.stdout + done.stderr
    return done.stdout + done.stderr if fails else done.stdout


@pytest.fixture
def hcloud(jmhwhy, hetzner):
    return lambda *words, **options: command(jmhwhy, "hcloud", "--poll-interval=20ms", *words, **options)


@pytest.fixture
def gh_api(jmhwhy, github):
    def call(path, *words, token=github.token, **options):
        env = {"GH_HOST": "127.0.0.1", "GH_ENTERPRISE_TOKEN": token, "GH_TOKEN": token, "GH_NO_UPDATE_NOTIFIER": "1"}
        url = f"{github.url}/repos/example/{path}"
        return command(jmhwhy, "gh", "api", url, "-H", f"Authorization: Bearer {token}", *words, **env, **options)

    return call


def create(name="one", type="ccx33", location="fsn1"):
    return ["server", "create", f"--name={name}", f"--type={type}", "--image=ubuntu-24.04", f"--location={location}"]


def test_hcloud_rents_a_server_that_ssh_can_log_in_to(jmhwhy, hetzner, hcloud, tmp_path):
    make_key(tmp_path / "login")
    host_private, host_public = make_key(tmp_path / "host")
    (tmp_path / "data").write_text("#cloud-config\n" + json.dumps({"ssh_keys": {"ed25519_private": host_private}}))
    rule = {"direction": "in", "protocol": "tcp", "port": str(hetzner.ssh_port), "source_ips": ["127.0.0.0/8"]}
    (tmp_path / "rules").write_text(json.dumps([rule]))
    hcloud("ssh-key", "create", "--name=key", f"--public-key-from-file={tmp_path}/login.pub")
    hcloud("firewall", "create", "--name=wall", f"--rules-file={tmp_path}/rules")
    hcloud(*create(), "--ssh-key=key", "--firewall=wall", f"--user-data-from-file={tmp_path}/data")
    host = wait_until(lambda: hetzner.hosts)[0]
    assert hcloud("server", "ip", "one").strip() == host.address

    (tmp_path / "known").write_text(f"[{host.address}]:{host.port} {host_public}\n")
    options = [f"-oUserKnownHostsFile={tmp_path}/known", "-oStrictHostKeyChecking=yes", f"-i{tmp_path}/login"]
    assert command(jmhwhy, "ssh", "-Fnone", *options, host.url, "echo $HOME").strip() == str(host.home)

    again = ["ssh-key", "create", "--name=other", f"--public-key-from-file={tmp_path}/login.pub"]
    assert "uniqueness_error" in hcloud(*again, fails=True)
    assert "resource_in_use" in hcloud("firewall", "delete", "wall", fails=True)
    hcloud("server", "delete", "one")
    wait_until(lambda: not hetzner.servers)
    hcloud("firewall", "delete", "wall")
    hcloud("ssh-key", "delete", "key")
    assert not hetzner.leftovers() and host.process.poll() is not None


@pytest.mark.parametrize(
    ("selector", "count"),
    [("", 120), ("third=0", 40), ("third!=0", 80), ("third in (0,1),even", 40), ("!even", 60), ("third notin (2)", 80)],
)
def test_hcloud_follows_pages_and_selectors(hetzner, hcloud, selector, count):
    for i in range(120):
        hetzner.plant("servers", f"s{i}", {"third": str(i % 3)} | ({} if i % 2 else {"even": ""}))
    assert len(hcloud("server", "list", "-onoheader", "-ocolumns=name", f"--selector={selector}").split()) == count


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        (create("ends-in-"), "invalid_input"),
        ([*create(), "--label=repository=example/shop"], "invalid_input"),
        (create(type="cx23"), "unsupported location"),
        (create(location="hel1"), "resource_unavailable"),
        (create("taken"), "uniqueness_error"),
        (["server", "delete", "taken"], "protected"),
    ],
)
def test_hcloud_understands_refusals(hetzner, hcloud, words, complaint):
    hetzner.sold_out.add("hel1")
    hetzner.plant("servers", "taken", protected=True)
    assert complaint in hcloud(*words, fails=True)
    assert not hetzner.leftovers()


def test_hcloud_reads_prices_and_needs_the_token(hcloud):
    assert re.search(r"Location:\s+hel1:?\s+Hourly:.*0\.299", hcloud("server-type", "describe", "ccx33"))
    assert "unauthorized" in hcloud("server", "list", fails=True, HCLOUD_TOKEN="x" * 64)


def test_gh_follows_pages_and_a_rename(github, gh_api, tiny_repo):
    github.add_pull(tiny_repo().path)
    ids = [github.add_comment(1, f"comment {i}")["id"] for i in range(205)]
    github.former_name = "example/store"
    assert gh_api("store/issues/1/comments", "--paginate", "--jq=.[].id|tostring").split() == [*map(str, ids)]
    assert len(json.loads(gh_api("shop/issues/1/comments"))) == 30


def test_gh_reads_and_writes(github, gh_api, tiny_repo):
    repo = tiny_repo()
    github.add_pull(repo.path)
    assert gh_api("shop/pulls?head=example:change", "--jq=.[].head.sha").strip() == repo.head
    assert json.loads(gh_api("shop/pulls?head=example:other")) == []
    assert len(json.loads(gh_api("shop/pulls?head=other"))) == 1
    assert gh_api("shop/compare/main...change", "--jq=.merge_base_commit.sha").strip() == repo.base
    comment = json.loads(gh_api("shop/issues/1/comments", "-fbody=first"))
    gh_api(f"shop/issues/comments/{comment['id']}", "-XPATCH", "-fbody=second")
    assert github.posted() == ["second"]


def test_gh_understands_refusals(github, gh_api, tiny_repo):
    github.add_pull(tiny_repo().path)
    assert "Bad credentials (HTTP 401)" in gh_api("shop", token="wrong", fails=True)
    assert "Not Found (HTTP 404)" in gh_api("shop/pulls/2", fails=True)
    assert "Body is too long" in gh_api("shop/issues/1/comments", f"-fbody={'x' * 65537}", fails=True)
    github.remaining = 0
    assert "rate limit exceeded (HTTP 403)" in gh_api("shop", fails=True)


def download(url):
    try:
        return urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url).read()
    except urllib.error.HTTPError as refusal:
        return refusal.code


@pytest.mark.parametrize("server", ["s3", "real_s3"])
def test_s3_serves_only_what_botocore_signed(request, server):
    s3, key = request.getfixturevalue(server), "ldbc/a b+c~é.json"
    s3.put("sets", key, b"content")

    def signed(secret=s3.secret_key, key=key):
        signer = fake_s3.client(s3.origin, s3.access_key, secret)
        return signer.generate_presigned_url("get_object", {"Bucket": "sets", "Key": key})

    assert download(signed()) == b"content"
    assert download(signed(key="missing")) == 404
    assert download(signed(secret="wrong")) == 403
    assert download(signed().replace("Expires=3600", "Expires=3601")) == 403
    assert download(signed().partition("?")[0]) == 403
