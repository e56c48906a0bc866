"""What every end-to-end test gets: the binary, in an environment that can reach nothing but the test's own fakes."""

import contextlib
import json
import os
import socket
import subprocess
from pathlib import Path

import pytest

pytest_plugins = ["fakes.jmh.fixtures", "fakes.fixtures", "services.fixtures"]

ROOT = Path(__file__).resolve().parent.parent
BINARY = Path(os.environ.get("JMHWHY_BINARY", ROOT / "build" / "asan" / "jmhwhy"))
INHERITED = ("GITHUB_", "GH_", "HCLOUD_", "HETZNER_", "AWS_", "XDG_", "SSH_", "RUNNER_")
os.environ["LSAN_OPTIONS"] = f"suppressions={ROOT / 'tests' / 'leaks.supp'}:print_suppressions=0"


class Tool:
    """Runs jmhwhy. Change `env` and `cwd` to point it at fakes and repositories."""

    def __init__(self, env, cwd):
        self.env, self.cwd, self.binary = env, cwd, BINARY

    def start(self, *args, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, **options}
        return subprocess.Popen([self.binary, *map(str, args)], env=self.env, cwd=self.cwd, **options)

    def __call__(self, *args, code=0, timeout=400, **options):
        options = {"capture_output": True, "text": True, **options}
        done = subprocess.run([self.binary, *map(str, args)], env=self.env, cwd=self.cwd, timeout=timeout, **options)
        assert code is None or done.returncode == code, f"exit {done.returncode}\n{done.stdout}\n{done.stderr}"
        return done

    def json(self, *args, **options):
        return json.loads(self(*args, "--json", **options).stdout)


@contextlib.contextmanager
def isolated_tool(tmp_path):
    with socket.socket() as reserved:  # bound but not listening, so it refuses every connection
        reserved.bind(("127.0.0.1", 0))
        nowhere = f"http://127.0.0.1:{reserved.getsockname()[1]}"
        env = {name: value for name, value in os.environ.items() if not name.startswith(INHERITED)}
        env |= {
            "GITHUB_API_URL": nowhere,
            "HCLOUD_ENDPOINT": f"{nowhere}/v1",
            "HETZNER_S3_ENDPOINT": nowhere,
            "HCLOUD_CONFIG": str(tmp_path / "no-hcloud.toml"),
            "GH_CONFIG_DIR": str(tmp_path / "no-gh"),
            "XDG_STATE_HOME": str(tmp_path / "state"),
            "XDG_CACHE_HOME": str(tmp_path / "cache"),
            "XDG_CONFIG_HOME": str(tmp_path / "config"),
            "TMPDIR": str(tmp_path),  # runs that share it take turns
            "G_SLICE": "always-malloc",
        }
        yield Tool(env, tmp_path)


@pytest.fixture
def jmhwhy(tmp_path):
    with isolated_tool(tmp_path) as tool:
        yield tool
