"""A real OpenSSH server on loopback, with its own keys, home and PATH, that can be made to misbehave.

The tools that would change this machine are replaced by shims, which note their arguments in `calls()`.
"""

import contextlib
import getpass
import os
import signal
import socket
import subprocess
import time
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

SHIMS = ("sysctl", "systemctl", "apt-get", "cloud-init")


def make_key(path: Path) -> tuple[str, str]:
    """Writes a new ed25519 pair, and returns its private and public texts."""
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-C", "", "-f", path], check=True)
    return path.read_text(), Path(f"{path}.pub").read_text().strip()


def free_port(address: str = "127.0.0.1") -> int:
    with socket.socket() as probe:
        probe.bind((address, 0))
        return probe.getsockname()[1]


def processes(name: str) -> Iterator[tuple[int, bytes]]:
    """Each process's id, with the content of its /proc file of that name."""
    for entry in filter(str.isdigit, os.listdir("/proc")):
        with contextlib.suppress(OSError):
            yield int(entry), Path("/proc", entry, name).read_bytes()


def send(pids: Iterable[int], number: int) -> None:
    for pid in pids:
        with contextlib.suppress(ProcessLookupError):
            os.kill(pid, number)


class Sshd:
    """Starts at once. All its files are under `folder`; `path` comes before the shims and the usual PATH."""

    def __init__(
        self,
        folder: Path,
        host_key: str,
        authorized_keys: Iterable[str],
        address: str = "127.0.0.1",
        port: int = 0,
        path: Iterable[Path | str] = (),
        env: Mapping[str, str] | None = None,
    ) -> None:
        self.folder, self.home, self.shims = folder, folder / "home", folder / "shims"
        self.address, self.port, self.user = address, port or free_port(address), getpass.getuser()
        self.url = f"ssh://{self.user}@{address}:{self.port}"
        for made in (self.home / ".m2", self.shims, folder / "tmp"):
            made.mkdir(parents=True, exist_ok=True)
        with contextlib.suppress(FileExistsError):  # only ever read: it spares real builds their downloads
            (self.home / ".m2" / "repository").symlink_to(Path.home() / ".m2" / "repository")
        for name in SHIMS:
            self.shim(name, "")
        self.shim("sudo", 'shift; exec "$@"')
        (folder / "host_key").touch(0o600)
        (folder / "host_key").write_text(host_key)
        (folder / "authorized_keys").write_text("".join(f"{key}\n" for key in authorized_keys))
        variables = {
            "HOME": self.home,
            "TMPDIR": folder / "tmp",
            "PATH": os.pathsep.join(map(str, [*path, self.shims, "/usr/local/bin", "/usr/bin", "/bin"])),
            "FAKE_SSHD": folder,
            **(env or {}),
        }
        self._write_config(" ".join(f'"{name}={value}"' for name, value in variables.items()))
        self.start()

    def _write_config(self, variables: str) -> None:
        (self.folder / "sshd_config").write_text(f"""
            ListenAddress {self.address}:{self.port}
            HostKey "{self.folder}/host_key"
            AuthorizedKeysFile "{self.folder}/authorized_keys"
            PidFile none
            StrictModes no
            UsePAM no
            PasswordAuthentication no
            KbdInteractiveAuthentication no
            PermitUserRC no
            LogLevel VERBOSE
            SetEnv {variables}
        """)

    def start(self) -> None:
        if os.geteuid() == 0:  # as root, sshd insists on its empty privilege-separation folder
            os.makedirs("/run/sshd", exist_ok=True)
        with (self.folder / "sshd.log").open("w") as log:
            command = ["/usr/sbin/sshd", "-D", "-e", "-f", self.folder / "sshd_config"]
            self.process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, env={})
        while "Server listening" not in self.log():
            if self.process.poll() is not None:
                raise RuntimeError(f"sshd did not start: {self.log()}")
            time.sleep(0.005)

    def shim(self, name: str, script: str) -> None:
        """Puts a command on the server's PATH that notes its arguments and then runs `script`."""
        (self.shims / name).write_text(f'#!/bin/sh\necho "{name} $*" >>"{self.folder}/calls"\n{script}\n')
        (self.shims / name).chmod(0o755)

    def calls(self) -> list[str]:
        calls = self.folder / "calls"
        return calls.read_text().splitlines() if calls.exists() else []

    def log(self) -> str:
        return (self.folder / "sshd.log").read_text()

    def jobs(self) -> list[int]:
        """Every process that was started through this server, detached or not."""
        mark = f"FAKE_SSHD={self.folder}".encode()
        return [pid for pid, environment in processes("environ") if mark in environment.split(b"\0")]

    def _connections(self) -> list[int]:
        table = [(pid, int(stat.rpartition(b")")[2].split()[1]), b"(sshd" in stat) for pid, stat in processes("stat")]
        found = [self.process.pid]
        for known in found:
            found += [pid for pid, parent, is_sshd in table if parent == known and is_sshd]
        return found[1:]

    def drop_connections(self) -> None:
        """Cuts every connection. Commands go on, as they would after a network failure."""
        send(self._connections(), signal.SIGKILL)

    def freeze_connections(self) -> None:
        """Leaves every connection open and silent for ever. New ones work."""
        send(self._connections(), signal.SIGSTOP)

    def stop(self) -> None:
        """The server is gone, with all that ran on it."""
        if self.process.poll() is None:
            self.process.send_signal(signal.SIGSTOP)
            self.drop_connections()
            self.process.kill()
            self.process.wait()
        while jobs := self.jobs():
            send(jobs, signal.SIGKILL)
            time.sleep(0.005)

    def __enter__(self) -> "Sshd":
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()


def own_host(folder: Path, user_home: Path, **options: object) -> Sshd:
    """A server that the user has logged in to before: `user_home/.ssh` gets its key and a known_hosts entry."""
    folder.mkdir(parents=True, exist_ok=True)
    (user_home / ".ssh").mkdir(parents=True, exist_ok=True)
    host_private, host_public = make_key(folder / "generated_key")
    _, user_public = make_key(user_home / ".ssh" / "id_ed25519")
    server = Sshd(folder, host_private, [user_public], **options)
    (user_home / ".ssh" / "known_hosts").write_text(f"[{server.address}]:{server.port} {host_public}\n")
    return server
