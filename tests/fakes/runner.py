"""A GitHub Actions runner, as far as action.yml needs one: it checks out, and runs a composite action's steps."""

import functools
import json
import re
import shutil
import subprocess
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import yaml

from fakes.web import Json
from sample.repository import git

ACTION = Path(__file__).resolve().parents[2]
OPERATORS = {"||": "or", "&&": "and", "always()": "True"}


def evaluate(expression: str, context: Json) -> object:
    """The expression language is near enough to Python's once its names are looked up."""

    def translate(token: re.Match) -> str:
        if token[0] in OPERATORS or token[0].startswith("'"):
            return OPERATORS.get(token[0], token[0])
        return repr(functools.reduce(lambda value, key: (value or {}).get(key), token[0].split("."), context))

    return eval(re.sub(r"'[^']*'|\|\||&&|always\(\)|[a-z][\w.-]*", translate, expression), {"__builtins__": {}})


def expand(text: str, context: Json) -> str:
    return re.sub(r"\$\{\{(.*?)\}\}", lambda part: str(evaluate(part[1], context) or ""), text)


def read_outputs(path: Path) -> dict[str, str]:
    entries = re.findall(r"^([\w-]+)(?:=([^\n]*)|<<([^\n]+)\n(.*?)\n\3)$", path.read_text(), re.M | re.S)
    return {name: line or lines for name, line, _, lines in entries}


@dataclass
class Job:
    code: int = 0  # of the first step that failed
    log: str = ""
    summary: str = ""
    outputs: dict[str, str] = field(default_factory=dict)


class Runner:
    """`origin` is GitHub's copy of the repository. Uploads become folders under `artifacts`."""

    def __init__(self, folder: Path, origin: Path, env: dict[str, str]) -> None:
        self.folder, self.origin, self.env = folder, origin, env
        self.workspace, self.artifacts, self.temp = folder / "workspace", folder / "artifacts", folder / "temp"
        self.while_running: Callable[[str, subprocess.Popen], object] = lambda step, process: None
        for made in (self.workspace, self.artifacts, self.temp):
            made.mkdir(parents=True)

    def checkout(self, ref: str) -> None:
        """As actions/checkout: one commit, no branch, and a detached HEAD."""
        git(self.workspace, "init", "--quiet", "--template=")
        git(self.workspace, "remote", "add", "origin", self.origin.as_uri())
        git(self.workspace, "fetch", "--quiet", "--no-tags", "--depth=1", "origin", ref)
        git(self.workspace, "checkout", "--quiet", "--detach", "FETCH_HEAD")

    def use(self, event_name: str, event: Json, inputs: dict[str, str]) -> Job:
        action, job = yaml.safe_load((ACTION / "action.yml").read_text()), Job()
        assert inputs.keys() <= action["inputs"].keys()
        (self.temp / "event.json").write_text(json.dumps(event))
        (self.temp / "summary.md").write_text("")
        context = {"github": {"token": self.env["GITHUB_TOKEN"], "event": event}, "env": {}, "steps": {}}
        defaults = {name: expand(each.get("default", ""), context) for name, each in action["inputs"].items()}
        context["inputs"] = defaults | inputs
        for step in action["runs"]["steps"]:
            condition = step.get("if", "")
            if (job.code and "always()" not in condition) or (condition and not evaluate(condition, context)):
                continue
            if step.get("uses", "").startswith("actions/cache/"):
                self._cache(step, context)
            elif "uses" in step:
                self._upload(step, context)
            else:
                self._run(step, event_name, context, job)
        job.summary = (self.temp / "summary.md").read_text()
        job.outputs = {name: expand(each["value"], context) for name, each in action["outputs"].items()}
        return job

    def _cache(self, step: Json, context: Json) -> None:
        """The jobs of one test share it."""
        key, path = (expand(step["with"][name], context) for name in ("key", "path"))
        kept = self.folder.parent / "actions-cache" / key
        if "/save@" in step["uses"]:
            shutil.copytree(path, kept)
        elif kept.exists():
            shutil.copytree(kept, path)

    def _upload(self, step: Json, context: Json) -> None:
        assert step["uses"].startswith("actions/upload-artifact@")
        name, path = (expand(step["with"][key], context) for key in ("name", "path"))
        if Path(path).exists():
            shutil.copytree(path, self.artifacts / name)

    def _run(self, step: Json, event_name: str, context: Json, job: Job) -> None:
        outputs, script, log = self.temp / "outputs", self.temp / "step.sh", self.temp / "step.log"
        outputs.write_text("")
        script.write_text(expand(step["run"], context))
        env = {name: value for name, value in self.env.items() if name not in ("GITHUB_TOKEN", "HCLOUD_TOKEN")} | {
            "GITHUB_ACTIONS": "true",
            "GITHUB_ACTION_PATH": str(ACTION),
            "GITHUB_EVENT_NAME": event_name,
            "GITHUB_EVENT_PATH": str(self.temp / "event.json"),
            "GITHUB_OUTPUT": str(outputs),
            "GITHUB_SERVER_URL": self.env["GITHUB_API_URL"],
            "GITHUB_STEP_SUMMARY": str(self.temp / "summary.md"),
            "RUNNER_TEMP": str(self.temp),
            **{name: expand(value, context) for name, value in step.get("env", {}).items()},
        }
        command = ["bash", "--noprofile", "--norc", "-eo", "pipefail", script]
        with log.open("w") as to, subprocess.Popen(command, cwd=self.workspace, env=env, stdout=to, stderr=to) as shell:
            self.while_running(step["name"], shell)
        job.code, job.log = job.code or shell.returncode, job.log + log.read_text()
        context["steps"][step.get("id")] = {"outputs": read_outputs(outputs)}
