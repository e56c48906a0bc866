"""A case is two releases of a public library and a benchmark of our own. Its repository is made at run time.

A file of cases/ starts with the truth, in comments that never reach the repository:

    artifact  The library, as Maven names it.
    releases  Base's and head's. Where the later one comes first, an optimisation is reversed.
    form      `sources`: the library's released sources are the project's own. `bump`: only its version changes.
    needs     What those sources need to compile.
    source    Where the change is reported.
    cause     What it is. A harmless case has no source, no cause and nothing guilty.
    guilty    The file that upstream changed, and a word of the lines that matter.
    set       `development`, or `held-out` if no rule was changed after it was first run.
"""

import re
import shutil
import subprocess
import zipfile
from dataclasses import dataclass
from pathlib import Path

from sample.job import BUILD
from sample.repository import commit_all, git

HERE = Path(__file__).parent
SOURCES = BUILD / "real" / "sources"
JMH = ["org.openjdk.jmh:jmh-core:1.37", "org.openjdk.jmh:jmh-generator-annprocess:1.37"]
DEPENDENCY = "    <dependency><groupId>{}</groupId><artifactId>{}</artifactId><version>{}</version></dependency>\n"


@dataclass(frozen=True)
class Case:
    name: str
    benchmark: str
    artifact: str
    releases: str
    form: str
    set: str
    needs: str = ""
    source: str = ""
    cause: str = ""
    guilty: str = ""


def load_all() -> list[Case]:
    cases = []
    for path in sorted((HERE / "cases").glob("*.java")):
        header, start, rest = path.read_text().partition("package demo;")
        cases.append(Case(path.stem, start + rest, **dict(re.findall(r"^// (\w+): (.*)", header, re.MULTILINE))))
    return cases


def sources_jar(artifact: str, release: str) -> Path:
    jar = SOURCES / f"{artifact.partition(':')[2]}-{release}-sources.jar"
    if not jar.exists():
        SOURCES.mkdir(parents=True, exist_ok=True)
        wanted = [f"-Dartifact={artifact}:{release}:jar:sources", f"-DoutputDirectory={SOURCES}"]
        copy = "org.apache.maven.plugins:maven-dependency-plugin:3.6.1:copy"
        subprocess.run(["mvn", "-B", "-q", copy, *wanted], cwd=SOURCES, check=True)
    return jar


def write_release(case: Case, release: str, repository: Path) -> None:
    main = repository / "src" / "main"
    shutil.rmtree(main, ignore_errors=True)
    if case.form == "sources":
        with zipfile.ZipFile(sources_jar(case.artifact, release)) as jar:
            for name in jar.namelist():
                # GWT's replacements for some classes lie under `super`.
                if not re.search(r"^META-INF|^module-info|/super/|/$", name):
                    jar.extract(name, main / ("java" if name.endswith(".java") else "resources"))
    (main / "java" / "demo").mkdir(parents=True)
    (main / "java" / "demo" / "Bench.java").write_text(case.benchmark)
    shutil.copy(HERE / "Timed.java", main / "java" / "demo")
    needs = case.needs.split() if case.form == "sources" else [f"{case.artifact}:{release}"]
    dependencies = "".join(DEPENDENCY.format(*each.split(":")) for each in needs + JMH)
    (repository / "pom.xml").write_text((HERE / "pom.xml").read_text().replace("    <!-- listed -->\n", dependencies))


def create(case: Case, repository: Path) -> None:
    """`main` has base's release, and `pr`, which is checked out, has head's in one commit."""
    repository.mkdir(parents=True)
    git(repository, "init", "--quiet", "--initial-branch=main")
    base, head = case.releases.split()
    write_release(case, base, repository)
    commit_all(repository, f"Release {base}")
    git(repository, "checkout", "--quiet", "-b", "pr")
    write_release(case, head, repository)
    commit_all(repository, f"Release {head}")
