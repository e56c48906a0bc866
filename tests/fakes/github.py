"""GitHub's REST API for one repository. fakes/fixtures.py shows how to use it."""

import itertools
import secrets
import subprocess
import time
from pathlib import Path
from urllib.parse import urlencode

from fakes.web import Json, Refusal, Reply, Request, Service, route, timestamp
from sample.repository import git

APP = "github-actions[bot]"
REPOSITORY_ID = 4711
LONGEST_COMMENT = 65536


def error(status: int, message: str, headers: dict[str, str] | None = None, **more: object) -> Reply:
    return Reply(status, {"message": message, "status": str(status), **more}, headers or {})


NOT_FOUND = error(404, "Not Found")
NOT_ACCESSIBLE = error(403, "Resource not accessible by integration")


def account(login: str | None) -> Json | None:
    return login and {"login": login, "type": "Bot" if login.endswith("[bot]") else "User"}


class FakeGitHub(Service):
    """Routes under the repository are named without it: "GET /pulls/{n}". The repository itself is "GET /".

    `login` owns the token: a user, or an App if it ends in "[bot]". `prefix` is "/api/v3" for an Enterprise Server.
    """

    name = "github"

    def __init__(self, log: list[Request] | None = None, repository: str = "example/shop", prefix: str = "") -> None:
        super().__init__(log)
        self.repository, self.prefix, self.url = repository, prefix, self.origin + prefix
        self.token, self.login = f"ghs_{secrets.token_hex(18)}", APP
        self.env = {"GITHUB_API_URL": self.url, "GITHUB_TOKEN": self.token, "GITHUB_REPOSITORY": repository}
        self.private, self.read_only, self.default_branch = False, False, "main"
        self.former_name: str | None = None  # requests for it are redirected
        self.remaining, self.reset = 1000, int(time.time()) + 3600
        self.permissions = {"maintainer": "write", "visitor": "read"}
        self.clone: Path | None = None  # answers for commits
        self.pulls: dict[int, Json] = {}
        self._comments: dict[int, list[Json]] = {}
        self._reviews: dict[int, list[Json]] = {}
        self._ids = itertools.count(4_300_000_001)

    def add_pull(
        self,
        clone: Path,
        head: str = "change",
        base: str = "main",
        fork: str | None = None,
        labels: tuple[str, ...] = (),
        comment: str | None = None,
    ) -> Json:
        """Opens pull request 1, 2... for two branches of `clone`. `fork` is "owner/name"; a bot posts `comment`."""
        self.clone, number = clone, len(self.pulls) + 1
        self._comments[number], self._reviews[number] = [], []
        self.pulls[number] = {
            "number": number,
            "state": "open",
            "html_url": f"{self.origin}/{self.repository}/pull/{number}",
            "labels": [{"name": name} for name in labels],
            "head": self._end(head, fork or self.repository),
            "base": self._end(base, self.repository),
        }
        if comment:
            self.add_comment(number, comment)
        return self.pulls[number]

    def add_comment(self, number: int, body: str, author: str | None = "benchmarks[bot]") -> Json:
        comment = self._writing(number, body, author, "issuecomment")
        self._comments[number].append(comment)
        comment["created_at"] = comment["updated_at"] = self._time_of(comment)
        return comment

    def add_review(self, number: int, body: str, author: str = "benchmarks[bot]", state: str = "COMMENTED") -> Json:
        review = self._writing(number, body, author, "pullrequestreview")
        self._reviews[number].append(review)
        review |= {"state": state, "submitted_at": self._time_of(review)}
        return review

    def comments(self, number: int = 1) -> list[Json]:
        return self._comments[number]

    def posted(self, number: int = 1) -> list[str]:
        """The bodies of the comments that the token's account wrote."""
        return [each["body"] for each in self._comments[number] if each["user"] == account(self.login)]

    def _end(self, ref: str, repository: str) -> Json:
        number = REPOSITORY_ID + (repository != self.repository)
        sha, label = self._git("rev-parse", f"refs/heads/{ref}"), f"{repository.partition('/')[0]}:{ref}"
        return {"ref": ref, "sha": sha, "label": label, "repo": {"id": number, "full_name": repository}}

    def _writing(self, number: int, body: str, author: str | None, anchor: str) -> Json:
        id = next(self._ids)
        url = f"{self.pulls[number]['html_url']}#{anchor}-{id}"
        return {"id": id, "body": body, "user": account(author), "author_association": "NONE", "html_url": url}

    def _time_of(self, writing: Json) -> str:
        """A second apart, so that their order is plain."""
        return timestamp(1_767_225_600 + writing["id"] % 1_000_000)

    def _git(self, *args: str, missing: Reply = NOT_FOUND) -> str:
        try:
            return git(self.clone or Path("/nonexistent"), *args)
        except subprocess.CalledProcessError:
            raise Refusal(missing) from None

    def _commit(self, ref: str, missing: Reply = NOT_FOUND) -> str:
        return self._git("rev-parse", "--quiet", "--verify", "--end-of-options", f"{ref}^{{commit}}", missing=missing)

    def _root(self, request: Request) -> str | None:
        path = request.path + "/"
        roots = (f"/repos/{self.repository}", f"/repositories/{REPOSITORY_ID}", f"/repos/{self.former_name}")
        return next((root for root in roots if path.lower().startswith(f"{self.prefix}{root}/".lower())), None)

    def local_path(self, request: Request) -> str:
        if root := self._root(request):
            return request.path[len(self.prefix + root) :] or "/"
        return "/user" if request.path == f"{self.prefix}/user" else f"outside {request.path}"

    def _by_id(self, request: Request, query: dict[str, object]) -> str:
        return f"{self.url}/repositories/{REPOSITORY_ID}{self.local_path(request).rstrip('/')}?{urlencode(query)}"

    def admit(self, request: Request) -> None:
        if not request.headers.get("User-Agent"):
            raise Refusal(Reply(403, b"Request forbidden by administrative rules. Please send a User-Agent header."))
        if request.headers.get("X-GitHub-Api-Version", "2022-11-28") != "2022-11-28":
            raise Refusal(error(400, "Bad Request"))
        if "Authorization" in request.headers and request.token != self.token:
            raise Refusal(error(401, "Bad credentials"))
        if time.time() >= self.reset:
            self.remaining, self.reset = 1000, int(time.time()) + 3600
        if self.remaining == 0:
            raise Refusal(error(403, "API rate limit exceeded"))
        self.remaining -= 1
        if self.private and not request.token:
            raise Refusal(NOT_FOUND)
        if self._root(request) == f"/repos/{self.former_name}":
            status = 301 if request.method == "GET" else 307
            raise Refusal(error(status, "Moved Permanently", {"Location": self._by_id(request, request.query)}))
        if not request.token and (request.method != "GET" or request.route.endswith(("/user", "/permission"))):
            raise Refusal(error(401, "Requires authentication"))
        if self.read_only and request.method != "GET":
            raise Refusal(NOT_ACCESSIBLE)

    def common_headers(self) -> dict[str, str]:
        figures = {"Limit": 1000, "Remaining": self.remaining, "Reset": self.reset}
        return {f"X-RateLimit-{name}": str(value) for name, value in figures.items()}

    def not_found(self) -> Reply:
        return NOT_FOUND

    def _page(self, request: Request, items: list[Json]) -> Reply:
        size, page = min(int(request.query.get("per_page", 30)), 100), int(request.query.get("page", 1))
        last = max(1, -(-len(items) // size))
        links = ({"prev": page - 1} if page > 1 else {}) | ({"last": last, "next": page + 1} if page < last else {})
        header = ", ".join(
            f'<{self._by_id(request, request.query | {"page": to})}>; rel="{rel}"' for rel, to in links.items()
        )
        return Reply(200, items[(page - 1) * size : page * size], {"Link": header} if header else {})

    def _number(self, text: str) -> int:
        if not text.isdigit() or int(text) not in self.pulls:
            raise Refusal(NOT_FOUND)
        return int(text)

    def _body(self, request: Request) -> str:
        try:
            body = request.json.get("body")
        except ValueError:
            raise Refusal(error(400, "Problems parsing JSON")) from None
        if isinstance(body, str) and 0 < len(body) <= LONGEST_COMMENT:
            return body
        reason = f"Body is too long (maximum is {LONGEST_COMMENT} characters)" if body else "Body cannot be blank"
        detail = {"resource": "IssueComment", "code": "custom", "field": "body", "message": reason}
        raise Refusal(error(422, "Validation Failed", errors=[detail]))

    @route("GET /user")
    def _get_user(self, _: Request) -> Reply:
        return NOT_ACCESSIBLE if self.login.endswith("[bot]") else Reply(200, account(self.login))

    @route("GET /")
    def _get_repository(self, _: Request) -> Reply:
        facts = {"full_name": self.repository, "private": self.private, "default_branch": self.default_branch}
        return Reply(200, {"id": REPOSITORY_ID, **facts})

    @route("GET /pulls")
    def _list_pulls(self, request: Request) -> Reply:
        state, head = request.query.get("state", "open"), request.query.get("head", "")
        pulls = [pull for pull in reversed(self.pulls.values()) if state in ("all", pull["state"])]
        # Without an owner, the filter is silently ignored.
        return self._page(request, [pull for pull in pulls if ":" not in head or pull["head"]["label"] == head])

    @route("GET /pulls/{n}")
    def _get_pull(self, _: Request, number: str) -> Reply:
        return Reply(200, self.pulls[self._number(number)])

    @route("GET /commits/{sha}/pulls")
    def _pulls_of_commit(self, request: Request, sha: str) -> Reply:
        commit = self._commit(sha, error(422, f"No commit found for SHA: {sha}"))
        spans = {number: f"{pull['base']['sha']}..{pull['head']['sha']}" for number, pull in self.pulls.items()}
        holders = [self.pulls[number] for number, span in spans.items() if commit in self._git("rev-list", span)]
        return self._page(request, holders)

    @route("GET /compare/{base*}...{head*}")
    def _compare(self, _: Request, base: str, head: str) -> Reply:
        commit = self._git("merge-base", self._commit(base), self._commit(head))
        return Reply(200, {"merge_base_commit": {"sha": commit}})

    @route("GET /collaborators/{user}/permission")
    def _get_permission(self, _: Request, user: str) -> Reply:
        if user not in self.permissions:
            return error(404, f"{user} is not a user")
        return Reply(200, {"permission": self.permissions[user], "user": account(user)})

    @route("GET /pulls/{n}/reviews")
    def _list_reviews(self, request: Request, number: str) -> Reply:
        return self._page(request, self._reviews[self._number(number)])

    @route("GET /issues/{n}/comments")
    def _list_comments(self, request: Request, number: str) -> Reply:
        return self._page(request, self._comments[self._number(number)])

    @route("POST /issues/{n}/comments")
    def _post_comment(self, request: Request, number: str) -> Reply:
        return Reply(201, self.add_comment(self._number(number), self._body(request), self.login))

    @route("PATCH /issues/comments/{id}")
    def _edit_comment(self, request: Request, id: str) -> Reply:
        for comment in itertools.chain(*self._comments.values()):
            if str(comment["id"]) == id:
                comment |= {"body": self._body(request), "updated_at": timestamp()}
                return Reply(200, comment)
        return NOT_FOUND
