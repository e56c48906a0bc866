"""The HTTP, Hetzner, GitHub and S3 clients against the fakes, through the commands that cost least."""

import datetime
import time
from unittest import mock

import pytest

from fakes import github as fake_github
from fakes import s3 as fake_s3
from fakes.hetzner_rules import error
from fakes.web import ALWAYS, BAD_GATEWAY, Reply, Service

RETRIED = [
    BAD_GATEWAY,
    None,  # the connection is closed
    error(409, "conflict"),
    error(423, "locked"),
    error(429, "rate_limit_exceeded"),
    error(500, "server_error"),
    error(503, "unavailable"),
    error(403, "maintenance"),
    error(504, "timeout"),
]
FINAL = [
    (error(401, "unauthorized"), "cloud_auth"),
    (error(403, "forbidden"), "cloud_auth"),
    (error(410, "deprecated_api_endpoint"), "service_refused"),
    (error(422, "invalid_input"), "service_refused"),
    (Reply(200, b"<html>Log in to this network</html>"), "service_refused"),
    (Reply(200, {"servers": "none"}), "service_refused"),
    (Reply(200, b" " * (33 << 20)), "service_refused"),
]


def look(jmhwhy, code=0):
    return jmhwhy.json("reap", "--dry-run", code=code)


@pytest.mark.parametrize("reply", RETRIED, ids=lambda reply: reply and reply.status)
def test_passing_trouble_is_retried(jmhwhy, hetzner, reply):
    hetzner.refuse("GET /servers", reply, times=2)
    look(jmhwhy)
    assert len(hetzner.requests("GET /servers")) == 3


@pytest.mark.parametrize(("reply", "status"), FINAL)
def test_a_final_answer_is_not(jmhwhy, hetzner, reply, status):
    hetzner.refuse("*", reply, times=ALWAYS)
    assert look(jmhwhy, None)["status"] == status
    assert len(hetzner.requests()) == 1


@pytest.mark.parametrize(("reply", "status"), [(BAD_GATEWAY, "service_unreachable"), (RETRIED[4], "rate_limited")])
def test_retries_end(jmhwhy, hetzner, reply, status):
    hetzner.refuse("*", reply, times=ALWAYS)
    assert look(jmhwhy, 3)["status"] == status
    assert len(hetzner.requests()) == 6


def test_an_error_names_the_request_and_never_the_token(jmhwhy, hetzner):
    echo = error(400, "json_error", f"cannot read 'Bearer {hetzner.token}'")
    hetzner.refuse("*", Reply(400, echo.body, {"X-Correlation-Id": "0a1b2c"}))
    assert "cannot read 'Bearer ***' (request 0a1b2c)" in look(jmhwhy, 3)["error"]["message"]


def test_a_redirect_to_another_origin_drops_the_token(jmhwhy, hetzner):
    with Service() as elsewhere:
        elsewhere.refuse("*", Reply(302, headers={"Location": f"{hetzner.url}/servers"}))
        hetzner.refuse("GET /servers", Reply(307, headers={"Location": f"{elsewhere.origin}/v1/servers"}))
        look(jmhwhy)
        assert [request.headers["Authorization"] for request in elsewhere.requests()] == [None]
    assert [request.token for request in hetzner.requests("GET /servers")] == [hetzner.token] * 2


def test_a_redirect_loop_ends(jmhwhy, hetzner):
    hetzner.refuse("*", Reply(302, headers={"Location": "/v1/servers"}), times=ALWAYS)
    assert "HTTP 302" in look(jmhwhy, 3)["error"]["message"]


@pytest.fixture
def repo(github, tiny_repo):
    repo = tiny_repo()
    github.add_pull(repo.path, comment=repo.comment("steady"))
    return repo


def test_the_newest_comment_is_on_the_last_page_of_a_renamed_repository(jmhwhy, github, repo):
    for i in range(230):
        github.add_comment(1, f"remark {i}", author=None if i % 7 else "visitor")
    github.add_comment(1, repo.comment("parse"))
    github.former_name = jmhwhy.env["GITHUB_REPOSITORY"] = "example/store"
    plan = jmhwhy("plan").stdout
    assert "parse" in plan and "steady" not in plan


def test_a_next_page_on_another_origin_gets_no_token(jmhwhy, github, repo):
    with Service() as elsewhere:
        elsewhere.refuse("*", Reply(200, github.comments()))
        github.refuse("GET /issues/{n}/comments", Reply(200, [], {"link": f'<{elsewhere.origin}/2>; rel="next"'}))
        jmhwhy("plan")
        assert [request.headers["Authorization"] for request in elsewhere.requests()] == [None]


@pytest.mark.parametrize(
    ("status", "message", "headers"),
    [(403, "Slow down", {"retry-after": "1"}), (429, "", {"Retry-After": "1"}), (403, "A secondary rate limit", {})],
)
def test_a_short_rate_limit_is_waited_out(jmhwhy, github, repo, status, message, headers):
    jmhwhy.env["JMHWHY_POLL_INTERVAL"] = "0.04"  # a secondary limit lasts thirty of these
    github.refuse("*", fake_github.error(status, message, headers))
    jmhwhy("plan")
    first, second, *_ = github.requests()
    assert second.time - first.time >= 1


def test_a_long_rate_limit_is_an_error_at_once(jmhwhy, github, repo):
    github.remaining, github.reset = 0, int(time.time()) + 1800
    assert "[rate_limited]" in jmhwhy("plan", code=3).stderr
    assert len(github.requests()) == 1


def test_a_private_repository_asks_for_a_token(jmhwhy, github, repo):
    github.private = True
    del jmhwhy.env["GITHUB_TOKEN"]
    assert "needs a token" in jmhwhy("plan", code=2).stderr


@pytest.mark.parametrize("key", ["set.csv", "ldbc/a b+c~é.json", "a//b/../c%2F&d=e*'(f)"])
@pytest.mark.parametrize("session_token", [None, "tok/en+="])
def test_urls_are_signed_as_botocore_signs_them(jmhwhy, s3, tiny_repo, key, session_token):
    tiny_repo(config={"data": [{"from": f"s3://sets/{key}"}]})
    del jmhwhy.env["HETZNER_S3_ACCESS_KEY"]
    jmhwhy.env |= {"AWS_ENDPOINT_URL": s3.origin, "AWS_REGION": "fsn1", "AWS_SESSION_TOKEN": session_token or ""}
    jmhwhy.env |= {"AWS_ACCESS_KEY_ID": s3.access_key, "AWS_SECRET_ACCESS_KEY": s3.secret_key}
    assert "404 NoSuchKey" in jmhwhy("run", "--bench=parse", "--no-post", code=2).stderr
    [ours] = s3.requests()

    signer = fake_s3.client(s3.origin, s3.access_key, s3.secret_key, session_token, "fsn1")
    with mock.patch("botocore.auth.datetime") as clock:
        clock.datetime.utcnow.return_value = datetime.datetime.strptime(ours.query["X-Amz-Date"], "%Y%m%dT%H%M%SZ")
        theirs = signer.generate_presigned_url("get_object", {"Bucket": "sets", "Key": key})
    assert theirs.startswith(s3.origin + ours.path) and theirs.endswith(f"={ours.query['X-Amz-Signature']}")
