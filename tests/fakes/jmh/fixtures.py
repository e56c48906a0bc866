"""The stand-in as pytest fixtures."""

import fcntl
import itertools
import subprocess

import pytest

from fakes.jmh.java import FakeJava
from fakes.jmh.program import BUILD
from fakes.jmh.repo import TinyRepo


@pytest.fixture(scope="session")
def stand_in_program():
    BUILD.mkdir(parents=True, exist_ok=True)
    with open(BUILD / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        subprocess.run(["make", "-s", "build/fakes/java"], cwd=BUILD.parents[1], check=True)
    return BUILD / "java"


@pytest.fixture
def fake_java(jmhwhy, stand_in_program, tmp_path):
    """The `java` that jmhwhy finds on this machine. Give its `env` to an sshd for jmhwhy to find it there."""
    java = FakeJava(tmp_path / "jdk", stand_in_program)
    jmhwhy.env |= java.env
    return java


@pytest.fixture
def tiny_repo(jmhwhy, fake_java, tmp_path):
    """Makes a TinyRepo from the arguments after its `library`, and has jmhwhy run in it."""
    numbers = itertools.count(1)

    def make(*args, **options):
        repo = TinyRepo(tmp_path / f"repo-{next(numbers)}", fake_java.library, *args, **options)
        jmhwhy.cwd = repo.path
        return repo

    return make
