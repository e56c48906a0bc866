"""This machine's clock may be hours from a service's, and may be set while a run is under way."""

from pathlib import Path

import pytest

from e2e.test_lease import HOUR, expiries
from e2e.test_reap import names, plant_lease
from fakes import github as fake_github
from fakes.web import wait_until

OFFSETS = pytest.mark.parametrize("offset", [-6 * HOUR, 6 * HOUR], ids=["we are ahead", "we are behind"])


@OFFSETS
def test_reap_goes_by_the_time_of_hetzner(jmhwhy, hetzner, offset):
    hetzner.clock_offset = offset
    plant_lease(hetzner, "live", offset + 600)
    plant_lease(hetzner, "old", offset - 600)
    jmhwhy("reap")
    assert names(hetzner) == ["jmhwhy-live"] * 3


@OFFSETS
def test_a_run_labels_pays_and_signs_by_the_time_of_the_services(scene, hetzner, s3, offset):
    hetzner.clock_offset = s3.clock_offset = offset
    scene.prepare()
    scene.run("--max-time=2h", "--max-cost=0.3")
    expires = int(hetzner.requests("POST /servers")[0].json["labels"]["jmhwhy-expires"])
    assert expires - hetzner.now() == pytest.approx(2.25 * HOUR, abs=600)
    assert scene.report["run"]["cost"]["amount"] == pytest.approx(0.25) and not hetzner.leftovers()


@OFFSETS
def test_a_kept_server_goes_at_its_expiry_by_the_time_of_hetzner(scene, hetzner, offset):
    hetzner.clock_offset = offset
    hetzner.age = HOUR - 60 - 6  # the cost limit brings the expiry forward to six seconds from now
    deleted = []
    hetzner.before(
        "DELETE /servers/{id}", lambda: deleted.extend(hetzner.now() - end for end in expiries(hetzner)), times=2
    )
    scene.prepare()
    scene.run("--keep", "--max-cost=0.25", code=3)
    wait_until(lambda: not hetzner.leftovers())
    assert 0 <= deleted[0] < 600


def test_a_rate_limit_ends_by_the_time_of_github(jmhwhy, github, tiny_repo):
    repo = tiny_repo()
    github.add_pull(repo.path, comment=repo.comment("steady"))
    github.clock_offset = 6 * HOUR
    limit = {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": str(int(github.now()) + 1)}
    github.refuse("*", fake_github.error(403, "API rate limit exceeded", limit))
    assert jmhwhy.json("run")["status"] == "complete"


def test_setting_the_clock_neither_ends_nor_lengthens_a_run(jmhwhy, scene, tmp_path):
    (clock := tmp_path / "clock").write_text("+0")
    jmhwhy.env |= {
        "LD_PRELOAD": str(next(Path("/usr/lib").glob("*/faketime/libfaketimeMT.so.1"))),
        "ASAN_OPTIONS": "verify_asan_link_order=0",
        "FAKETIME_TIMESTAMP_FILE": str(clock),
        "FAKETIME_NO_CACHE": "1",
        "FAKETIME_DONT_FAKE_MONOTONIC": "1",
    }
    scene.prepare()
    scene.hetzner.before("GET /servers/{id}", lambda: clock.write_text("+6h"))
    scene.run("--max-time=1h")
    assert scene.report["run"]["seconds"] < HOUR and scene.report["run"]["cost"]["amount"] == pytest.approx(0.25)
    scene.assert_nothing_left()
