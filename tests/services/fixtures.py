"""The services as pytest fixtures. Each is stopped when its test ends."""

import shutil
import subprocess
from pathlib import Path

import pytest

from services.running import SMALL_JVM, Service, artifact, build_go, build_shop

# In namespaces of its own, a process is number 1 and has a /tmp that nobody else sees.
CONTAINER = ["unshare", "--pid", "--fork", "--mount-proc", "sh", "-c"]
CONTAINER += [
    'mount -t tmpfs none /tmp && cp -r . /tmp/app && chmod -R a+rX /tmp/app && cd /tmp/app && exec "$@"',
    "sh",
]


@pytest.fixture(scope="session")
def shop_releases(tmp_path_factory):
    return [build_shop(tmp_path_factory.mktemp("shop"), slow) for slow in (False, True)]


@pytest.fixture
def start():
    started = []

    def start_service(command, **options):
        started.append(Service(command, **options))
        return started[-1]

    yield start_service
    for service in started:
        service.stop()


@pytest.fixture
def contain(start, shop_releases):
    """Starts a command as a container would, in a copy of the Java service's folder."""
    if subprocess.run([*CONTAINER, "true"], cwd=shop_releases[0], capture_output=True).returncode:
        pytest.skip("only root can make namespaces")

    def start_contained(command):
        service = start([*CONTAINER, *command], cwd=shop_releases[0])
        children = subprocess.check_output(["pgrep", "-P", str(service.pid)], text=True)
        service.pid = int(children)
        return service

    return start_contained


@pytest.fixture
def profiler_jars(jmhwhy):
    cache = Path(jmhwhy.env["XDG_CACHE_HOME"], "jmhwhy/host/artifacts")
    cache.mkdir(parents=True)
    for name in ("async-profiler", "jfr-converter"):
        shutil.copy(artifact(name), cache)


def shop_command(*args, java="java", options=()):
    return [java, *SMALL_JVM, *options, "-cp", ".:profiler.jar", "shop.Shop", *args]


@pytest.fixture
def shop(start, shop_releases, profiler_jars):
    return lambda *args, slow=False, **how: start(shop_command(*args, **how), cwd=shop_releases[slow])


@pytest.fixture(scope="session")
def go_program():
    return build_go()
