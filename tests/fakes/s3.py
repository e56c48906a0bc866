"""Two S3 servers that check signatures: a small fake, and SeaweedFS. Both have `env`, `secret_key` and `put`."""

import calendar
import contextlib
import hashlib
import hmac
import json
import os
import re
import secrets
import shutil
import socket
import subprocess
import time
from pathlib import Path
from urllib.parse import quote, unquote

from fakes.web import Refusal, Reply, Request, Service, route, wait_until

INSTALLED_WEED = Path(__file__).resolve().parents[2] / "build" / "tools" / "weed" / "bin"


def error(status: int, code: str) -> Reply:
    body = f'<?xml version="1.0" encoding="UTF-8"?><Error><Code>{code}</Code></Error>'
    return Reply(status, body.encode(), {"Content-Type": "application/xml"})


def environment(endpoint: str, access_key: str, secret_key: str) -> dict[str, str]:
    return {"HETZNER_S3_ENDPOINT": endpoint, "HETZNER_S3_ACCESS_KEY": access_key, "HETZNER_S3_SECRET_KEY": secret_key}


def client(
    endpoint: str, access_key: str, secret_key: str, session_token: str | None = None, region: str = "us-east-1"
):
    """botocore's client, for path-style URLs and Signature V4."""
    import botocore.config  # slow to load, and few tests need it
    import botocore.session

    config = botocore.config.Config(signature_version="s3v4", s3={"addressing_style": "path"}, proxies={})
    keys = {"aws_access_key_id": access_key, "aws_secret_access_key": secret_key, "aws_session_token": session_token}
    return botocore.session.Session().create_client("s3", region, endpoint_url=endpoint, config=config, **keys)


class FakeS3(Service):
    """Serves path-style presigned GETs, as the route "GET /{bucket}/{key*}"."""

    name = "s3"

    def __init__(self, log: list[Request] | None = None) -> None:
        super().__init__(log)
        self.access_key, self.secret_key = secrets.token_hex(10).upper(), secrets.token_urlsafe(30)
        self.env = environment(self.origin, self.access_key, self.secret_key)
        self.objects: dict[tuple[str, str], bytes] = {}

    def put(self, bucket: str, key: str, content: bytes) -> str:
        self.objects[bucket, key] = content
        return f"s3://{bucket}/{key}"

    def _signature(self, request: Request, scope: str) -> str:
        query = sorted(item for item in request.query.items() if item[0] != "X-Amz-Signature")
        encoded = "&".join(f"{quote(name, safe='')}={quote(value, safe='')}" for name, value in query)
        lines = [request.method, quote(unquote(request.path)), encoded, f"host:{request.headers['Host']}", "", "host"]
        digest = hashlib.sha256("\n".join([*lines, "UNSIGNED-PAYLOAD"]).encode()).hexdigest()
        key = f"AWS4{self.secret_key}".encode()
        for part in [*scope.split("/"), f"AWS4-HMAC-SHA256\n{request.query['X-Amz-Date']}\n{scope}\n{digest}"]:
            key = hmac.digest(key, part.encode(), "sha256")
        return key.hex()

    def admit(self, request: Request) -> None:
        query = request.query
        if query.get("X-Amz-Algorithm") != "AWS4-HMAC-SHA256":
            raise Refusal(error(403, "AccessDenied"))
        access_key, _, scope = query["X-Amz-Credential"].partition("/")
        if access_key != self.access_key:
            raise Refusal(error(403, "InvalidAccessKeyId"))
        lifetime = int(query["X-Amz-Expires"])
        if lifetime > 604800 or not re.fullmatch(rf"{query['X-Amz-Date'][:8]}/[\w-]+/s3/aws4_request", scope):
            raise Refusal(error(400, "AuthorizationQueryParametersError"))
        if query.get("X-Amz-Signature") != self._signature(request, scope):
            raise Refusal(error(403, "SignatureDoesNotMatch"))
        signed = calendar.timegm(time.strptime(query["X-Amz-Date"], "%Y%m%dT%H%M%SZ"))
        if not signed - 900 <= self.now() <= signed + lifetime:
            raise Refusal(error(403, "AccessDenied"))

    @route("GET /{bucket}/{key*}")
    def _get(self, request: Request, bucket: str, key: str) -> Reply:
        if (content := self.objects.get((bucket, key))) is None:
            return error(404, "NoSuchKey")
        if not (span := re.fullmatch(r"bytes=(\d+)-(\d*)", request.headers.get("Range", ""))):
            return Reply(200, content)
        first, last = int(span[1]), min(int(span[2] or len(content)), len(content) - 1)
        if first > last:
            return error(416, "InvalidRange")
        return Reply(206, content[first : last + 1], {"Content-Range": f"bytes {first}-{last}/{len(content)}"})


def find_weed() -> str | None:
    return shutil.which("weed", path=f"{os.environ['PATH']}:{INSTALLED_WEED}")


class SeaweedFS:
    """Listens on a loopback address of its own, so that its many fixed ports clash with nothing."""

    def __init__(self, program: str, folder: Path) -> None:
        self.address = ".".join(["127", *(str(1 + secrets.randbelow(254)) for _ in range(3))])
        self.origin, self.access_key, self.secret_key = f"http://{self.address}:8333", "tests", secrets.token_hex(20)
        self.env = environment(self.origin, self.access_key, self.secret_key)
        keys = {"accessKey": self.access_key, "secretKey": self.secret_key}
        identity = {"name": "tests", "credentials": [keys], "actions": ["Admin", "Read", "Write", "List"]}
        (folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
        command = [program, "server", "-s3", "-s3.config=s3.json", "-dir=.", f"-ip={self.address}"]
        command += [f"-ip.bind={self.address}", "-master.peers=none", "-master.telemetry=false", "-volume.max=100"]
        command += ["-master.volumeSizeLimitMB=64", "-filer.localSocket=filer.sock", "-s3.localSocket=s3.sock"]
        self.output = folder / "weed.log"
        with self.output.open("w") as log:
            self.process = subprocess.Popen(command, cwd=folder, env={"HOME": str(folder)}, stdout=log, stderr=log)

    def _listens(self) -> bool:
        assert self.process.poll() is None, self.output.read_text()
        with socket.socket() as probe:
            return probe.connect_ex((self.address, 8333)) == 0

    def put(self, bucket: str, key: str, content: bytes) -> str:
        wait_until(self._listens, 120)
        s3 = client(self.origin, self.access_key, self.secret_key)
        with contextlib.suppress(s3.exceptions.BucketAlreadyExists, s3.exceptions.BucketAlreadyOwnedByYou):
            s3.create_bucket(Bucket=bucket)
        s3.put_object(Bucket=bucket, Key=key, Body=content)
        return f"s3://{bucket}/{key}"

    def __enter__(self) -> "SeaweedFS":
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.wait()
