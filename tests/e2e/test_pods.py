"""`jmhwhy profile` through the real kubectl, against a stand-in for a cluster whose containers are real namespaces."""

import json
import os
import zipfile
from pathlib import Path

import pytest

from fakes.cluster import FakeCluster, ago
from services.fixtures import shop_command
from services.running import artifact, tool

BRIEF = ("--duration", "1s", "--events", "cpu")
IDLE = ["sh", "-c", "echo ready; exec sleep 600"]
ALWAYS = {"profile-mode": "continuous"}


@pytest.fixture
def cluster(jmhwhy, profiler_jars, tmp_path):
    kubectl = Path(tool("kubectl", "kubernetes-client=1.34"))
    with FakeCluster(tmp_path) as fake:
        jmhwhy.env |= fake.env | {"PATH": f"{kubectl.parent}:{jmhwhy.env['PATH']}"}
        yield fake
        fake.shutdown()


def statuses(result):
    return {target["name"]: target["status"] for target in result["targets"]}


def test_each_pod_ends_with_its_own_status(jmhwhy, cluster, contain, shop_releases):
    zipfile.ZipFile(artifact("async-profiler")).extract("linux-x64/libasyncProfiler.so", shop_releases[0])
    agent = "-agentpath:/tmp/app/linux-x64/libasyncProfiler.so=start,event=ctimer"
    jvm, again, idle = contain(shop_command()), contain(shop_command()), contain(IDLE)
    temporary = {"profile-mode": " Temporary", "profile-duration": "10m"}
    cluster.add_pod("always", {"proxy": None, "helper": idle.pid, "app": jvm.pid}, ALWAYS, version="7")
    annotated = {"time": ago(5), "fieldsV1": {"f:metadata": {"f:annotations": {"f:jmhwhy/profile-mode": {}}}}}
    cluster.add_pod("just-annotated", {"app": again.pid}, temporary)["metadata"]["managedFields"] = [annotated]
    cluster.add_pod("expired", {"app": jvm.pid}, temporary)
    cluster.add_pod("silent", {"app": jvm.pid}, {})
    cluster.add_pod("disabled", {"app": jvm.pid}, ALWAYS | {"profile-disabled": "true"})
    cluster.add_pod("mistyped", {"app": jvm.pid}, ALWAYS | {"startup-delay": "soon"})
    cluster.add_pod("no-jvm", {"app": idle.pid}, ALWAYS)
    cluster.add_pod("busy", {"app": contain(shop_command(options=[agent])).pid}, ALWAYS)
    cluster.add_pod("no-shell", {"app": None}, ALWAYS)
    cluster.add_pod("pending", {}, ALWAYS)
    cluster.add_pod("finished", {"app": jvm.pid}, ALWAYS)["status"]["phase"] = "Succeeded"
    cluster.add_pod("unrelated", {"app": jvm.pid}, ALWAYS, app="till")

    result = jmhwhy.json("profile", "--selector", "app=shop", *BRIEF, "--out", "pods", code=3)
    assert statuses(result) == {
        "always/app": "complete",
        "just-annotated/app": "complete",
        "expired": "temporary_expired",
        "silent": "disabled_by_metadata",
        "disabled": "disabled_by_metadata",
        "mistyped": "disabled_by_metadata",
        "no-jvm": "unsupported_jvm",
        "busy/app": "profiler_conflict",
        "no-shell": "attach_failed",
        "pending": "attach_failed",
    }
    assert all(target["hint"] and (target["message"] or target["window"]) for target in result["targets"])
    assert cluster.entered == {"always", "just-annotated", "no-jvm", "busy", "no-shell"}
    assert os.listdir(f"/proc/{idle.pid}/root/tmp") == ["app"]
    assert set(os.listdir(f"/proc/{jvm.pid}/root/tmp")) == {"app", "hsperfdata_root", ".java_pid1"}
    assert jmhwhy.json("show", "pods")["windows"]["count"] == 2
    assert jmhwhy.json("show", "pods", "--label", "version=7")["windows"]["targets"] == ["always/app"]
    assert "there is `version=7`" in jmhwhy("show", "pods@version=8", code=2).stderr


def test_a_named_pod_needs_no_opt_in_but_can_refuse(jmhwhy, cluster, contain):
    jvm = contain(shop_command())
    cluster.add_pod("disabled", {"app": jvm.pid}, {"profile-disabled": "True"})
    assert statuses(jmhwhy.json("profile", "--pod", "disabled", code=2)) == {"disabled": "disabled_by_metadata"}
    cluster.add_pod("young", {"app": jvm.pid}, {"startup-delay": "4s"}, age=0)
    earliest = ago(-2)
    [target] = jmhwhy.json("profile", "--pod", "pod/young", "-n", "shop", "--context", "fake", *BRIEF)["targets"]
    assert target["status"] == "complete" and target["started"] >= earliest and cluster.entered == {"young"}
    assert 'pods "gone" not found' in jmhwhy("profile", "--pod", "gone", code=3).stderr
    assert "no Pod" in jmhwhy("profile", "--selector", "app=none", code=2).stderr


def test_a_continuous_store_follows_a_rollout_and_a_withdrawal(jmhwhy, cluster, contain):
    def await_round(wanted):
        assert any(statuses(json.loads(process.stdout.readline())) == wanted for _ in range(30))

    old, new = contain(shop_command()), contain(shop_command())
    cluster.add_pod("shop-1", {"app": old.pid}, ALWAYS)
    with jmhwhy.start("profile", "-l", "app=shop", "--continuous", *BRIEF, "--out", "store", "--json") as process:
        try:
            await_round({"shop-1/app": "complete"})
            pod = cluster.add_pod("shop-2", {"app": new.pid}, ALWAYS)
            del cluster.pods["shop-1"]
            await_round({"shop-2/app": "complete"})
            pod["metadata"]["annotations"]["jmhwhy/profile-disabled"] = "true"
            await_round({"shop-2": "disabled_by_metadata"})
        finally:
            process.terminate()
        assert process.wait() == 0
    assert jmhwhy.json("show", "store")["windows"]["targets"] == ["shop-1/app", "shop-2/app"]
