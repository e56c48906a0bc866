"""`jmhwhy reap` destroys what is ours and has expired, and nothing else."""

import fcntl
import json
import subprocess
import time

import pytest

from fakes.hetzner_rules import error
from fakes.web import ALWAYS, Reply

KINDS = ("servers", "firewalls", "ssh_keys")
DAY = 86400


def labels(run, seconds_left):
    return {"jmhwhy-run": run, "jmhwhy-lease": f"jmhwhy-{run}", "jmhwhy-expires": str(int(time.time() + seconds_left))}


def plant_lease(hetzner, run, seconds_left, **options):
    server, firewall, _ = (hetzner.plant(kind, f"jmhwhy-{run}", labels(run, seconds_left), **options) for kind in KINDS)
    server["public_net"]["firewalls"].append({"id": firewall["id"], "status": "applied"})


def names(hetzner):
    return sorted(item["name"] for kind in KINDS for item in getattr(hetzner, kind).values())


def test_only_what_is_ours_and_expired_goes(jmhwhy, hetzner):
    plant_lease(hetzner, "old", -5)
    plant_lease(hetzner, "live", 600)
    hetzner.plant("servers", "database")
    hetzner.plant("servers", "jmhwhy-look-alike", {"jmhwhy-run": "x", "jmhwhy-expires": "1"})
    hetzner.plant("servers", "odd-expiry", labels("odd", 0) | {"jmhwhy-expires": "never"})
    before = names(hetzner)
    assert jmhwhy("reap", "--dry-run").stdout.splitlines()[0] == "would delete server jmhwhy-old"
    assert {request.method for request in hetzner.requests()} == {"GET"}
    done = jmhwhy.json("reap")["resources"]
    assert [(each["kind"], each["run"], each["deleted"]) for each in done] == [
        (kind, "old", True) for kind in ("server", "ssh_key", "firewall")
    ]
    assert names(hetzner) == [name for name in before if name != "jmhwhy-old"]
    assert jmhwhy("reap").stdout == "nothing to delete\n"


def test_a_named_run_goes_before_its_expiry_and_alone(jmhwhy, hetzner):
    plant_lease(hetzner, "mine", 600)
    plant_lease(hetzner, "mine-too", -5)
    jmhwhy("reap", "--run", "mine")
    assert names(hetzner) == ["jmhwhy-mine-too"] * 3


@pytest.mark.parametrize("id", ["", "a,!b", "a b", "../x", "x" * 64])
def test_an_id_cannot_widen_the_selector(jmhwhy, hetzner, id):
    assert "[bad_usage]" in jmhwhy("reap", "--run", id, code=2).stderr
    assert not hetzner.requests()


def test_labels_are_checked_again_if_the_api_ignores_the_selector(jmhwhy, hetzner):
    plant_lease(hetzner, "other", 600)
    hetzner.plant("servers", "database")
    hetzner.refuse("GET /servers", Reply(200, {"servers": [*hetzner.servers.values()]}), times=ALWAYS)
    jmhwhy("reap", "--run", "mine")
    assert len(hetzner.servers) == 2


def test_all_pages_are_listed_before_any_delete(jmhwhy, hetzner):
    for i in range(120):
        hetzner.plant("ssh_keys", f"key-{i}", labels(f"run-{i}", -5))
    jmhwhy("reap")
    assert not hetzner.ssh_keys


def test_a_failed_delete_action_is_asked_for_again(jmhwhy, hetzner):
    plant_lease(hetzner, "old", -5)
    hetzner.failing_deletes = 2
    jmhwhy("reap")
    assert not names(hetzner)


def test_one_that_resists_spares_no_other_and_exits_4(jmhwhy, hetzner):
    plant_lease(hetzner, "protected", -5, protected=True)
    plant_lease(hetzner, "old", -5)
    done = jmhwhy("reap", code=4)
    assert "could not delete server jmhwhy-protected" in done.stdout and "deletion is protected" in done.stderr
    assert names(hetzner) == ["jmhwhy-protected"] * 2  # the server keeps its firewall


def test_an_outage_exits_4_and_a_bad_token_2(jmhwhy, hetzner):
    hetzner.refuse("*", error(503, "unavailable"), times=ALWAYS)
    assert "jmhwhy reap --run mine" in jmhwhy("reap", "--run", "mine", code=4).stderr
    hetzner.heal()
    jmhwhy.env["HCLOUD_TOKEN"] = "wrong"
    assert "[cloud_auth]" in jmhwhy("reap", code=2).stderr


def test_old_run_folders_go_only_when_asked(jmhwhy, hetzner, tmp_path):
    runs = tmp_path / "state" / "jmhwhy" / "runs"

    def store(folder, days, **last):
        folder.mkdir(parents=True)
        entries = [{"event": "journal", "format": 1, "time": 1}, {"time": time.time() - days * DAY, **last}]
        (folder / "journal.jsonl").write_text("".join(json.dumps(entry) + "\n" for entry in entries))

    store(runs / "old", 8)
    store(runs / "recent", 6)
    store(runs / "in-use", 8)
    store(runs / "kept", 8, event="lease_kept", expires=int(time.time() + DAY))
    store(tmp_path / "elsewhere", 8)
    (runs / "link").symlink_to(tmp_path / "elsewhere")
    (runs / "old" / "link").symlink_to(tmp_path / "elsewhere")
    (runs / "not-a-run").mkdir()
    before = set(runs.iterdir())
    with (runs / "in-use" / "journal.jsonl").open("a") as journal:
        fcntl.lockf(journal, fcntl.LOCK_EX)
        jmhwhy("reap")
        del jmhwhy.env["HCLOUD_TOKEN"]
        assert jmhwhy("reap", "--runs-older-than=7d", "--dry-run").stdout == f"would delete folder {runs}/old\n"
        assert set(runs.iterdir()) == before
        jmhwhy("reap", "--runs-older-than=7d")
    assert before - set(runs.iterdir()) == {runs / "old"}
    assert (tmp_path / "elsewhere" / "journal.jsonl").exists()
    assert "--runs-older-than" in jmhwhy("reap", "--runs-older-than=7", code=2).stderr


def test_a_watchdog_cannot_be_started_by_hand(jmhwhy, hetzner):
    plant_lease(hetzner, "live", 600)
    jmhwhy("watchdog", "jmhwhy-live", "1", "2", stdin=subprocess.DEVNULL, code=2)
    assert not hetzner.requests()
