"""Experiments that undo hunks. The compiler and git are real; the stand-in's score follows strings in the methods."""

import io
import shlex
import shutil
import subprocess
import zipfile

import pytest

from e2e.test_report import check_schema
from fakes.jmh import program
from fakes.jmh.program import RUN, source_path

CODEC, TABLE = source_path("org.example.Codec"), source_path("org.example.Table")
ENCODE = f"{RUN};org/example/Codec.encode"
FILES = {
    CODEC: f"""package org.example;

import java.util.List;

public class Codec {{
    private int calls;

    Codec() {{
        calls = 0;
    }}

    int encode(int value) {{
        String usual = "cost: {ENCODE} 100;";
        calls++;

        value += 1;

        return Table.lookUp(value);
    }}

    static int count(List<String> names) {{
        return names.size();
    }}
}}
""",
    TABLE: """package org.example;

public class Table {
    static int lookUp(int key) {
        return key * 3;
    }

    static String name() {
        return "table";
    }
}
""",
}
SLOW = f'String slow = "cost: {ENCODE};java/lang/String.matches 300;";'
GUILTY = {"        value += 1;\n": f'        {SLOW}\n        value += slow.matches("x") ? 2 : 1;\n'}
HARMLESS = {"calls++;": "calls += 2;", "names.size()": "names.size() + 0 * names.hashCode()"}


class Project:
    """`main` has the files; each `commit` adds one on the branch."""

    def __init__(self, jmhwhy, repo, files):
        self.jmhwhy, self.repo = jmhwhy, repo
        repo.files |= files
        repo.commit("", "Add the codec")
        repo.git("branch", "--force", "main")

    def commit(self, edits):
        for path, change in edits.items():
            if change is None:
                del self.repo.files[path]
                (self.repo.path / path).unlink()
            elif isinstance(change, str):
                self.repo.files[path] = change
            for old, new in change.items() if isinstance(change, dict) else ():
                assert old in self.repo.files[path], old
                self.repo.files[path] = self.repo.files[path].replace(old, new)
        return self.repo.commit("", "Change the codec")

    def prove(self, *options):
        self.folder = self.repo.path.parent / "run"
        self.report = self.jmhwhy.json("run", "--bench", "parse", "--out", self.folder, *options)
        check_schema(self.report)
        [self.benchmark] = self.report["benchmarks"]
        self.outcomes = [each["outcome"] for each in self.benchmark["experiments"]]
        return self.benchmark["causes"]

    def changed_by(self, patch):
        """Applies it to head, which must then compile, and gives the lines that it removed and added."""
        subprocess.run(["git", "apply", "-"], input=patch.encode(), cwd=self.repo.path, check=True)
        sources = sorted(self.repo.path.glob("src/**/*.java"))
        subprocess.run(["javac", "-encoding", "latin1", "-d", self.repo.path / "target", *sources], check=True)
        self.repo.git("add", "--all")
        diff = subprocess.check_output(["git", "diff", "--cached", "-U0"], cwd=self.repo.path).decode("latin-1")
        self.repo.git("reset", "--quiet", "--hard")
        return [
            f"{line[0]}{line[1:].strip()}" for line in diff.splitlines() if line[:1] in "+-" and line[1:2] not in "+-"
        ]


@pytest.fixture
def project(jmhwhy, fake_java, tiny_repo):
    fake_java.add_javac()
    return lambda files=None, **config: Project(jmhwhy, tiny_repo([], config=config), FILES | (files or {}))


UNDONE = [f"-{SLOW}", '-value += slow.matches("x") ? 2 : 1;', "+value += 1;"]


def test_one_hunk_of_a_method_is_proved_dated_and_handed_over(project, jmhwhy, fake_java):
    codec = project()
    codec.commit({TABLE: {'"table"': '"the table"'}})
    guilty = codec.commit({CODEC: GUILTY})
    codec.commit({CODEC: HARMLESS | {"public class": "// It encodes.\npublic class"}})
    [cause] = codec.prove()
    assert (cause["method"], cause["proof"]["outcome"]) == ("org.example.Codec.encode", "confirmed")
    assert (cause["proof"]["experiment"], cause["commit"]) == ("undoing the hunk at `Codec.java:17`", guilty)
    assert cause["share"] == pytest.approx(min(cause["proof"]["recovered"], 1))
    assert codec.outcomes == ["confirmed", "confirmed"]  # the method, then the hunk; and no bisection
    assert codec.changed_by(cause["patch"]) == UNDONE
    assert (codec.folder / "undo.patch").read_text() == cause["patch"]
    comment = (codec.folder / "report.md").read_text()
    assert "restores the speed, and may undo wanted behaviour" in comment and "+        value += 1;" in comment
    folders = {
        patched: {fork["cwd"] for fork in fake_java.forks() if ("-proof-" in str(fork["args"])) == patched}
        for patched in (True, False)
    }
    assert len(folders[True]) == 1 and not folders[True] & folders[False]
    assert jmhwhy.json("report", codec.folder)["benchmarks"] == codec.report["benchmarks"]


def test_a_cause_in_a_methods_own_code_moves_to_the_hunk_that_is_proved(project):
    codec = project()
    loop = f'        for (int i = 0; i < value; i++) {{ usual = "cost: {ENCODE} 300;"; }}\n'
    codec.commit({CODEC: {"calls++;": "calls--;", "        value += 1;\n": loop}})
    [cause] = codec.prove()
    assert codec.outcomes == ["confirmed", "refuted", "confirmed"]
    assert cause["line"] == 16 and "(Codec.java:16) gained a loop" in cause["summary"]


def test_the_compiler_asks_for_an_import_a_field_and_a_signature_and_no_more(project):
    codec = project(
        {
            CODEC: FILES[CODEC]
            .replace("import java.util.List;", "import java.util.BitSet;\nimport java.util.List;")
            .replace("    private int calls;", "    private int calls;\n\n    private BitSet seen;")
            .replace("calls = 0;", "calls = 0;\n        seen = new BitSet();")
            .replace("lookUp(value)", "lookUp(value, seen.length())"),
            TABLE: FILES[TABLE].replace("int key", "int key, int offset"),
        }
    )
    slow = {"return Table.lookUp(value);": f"{SLOW}\n        return Table.lookUp(value + slow.length());"}
    codec.commit({CODEC: FILES[CODEC], TABLE: FILES[TABLE].replace('"table"', '"the table"')})
    codec.commit({CODEC: slow | {"names.size()": "names.size() + 1"}})
    [cause] = codec.prove()
    changed = codec.changed_by(cause["patch"])
    assert {"+import java.util.BitSet;", "+private BitSet seen;", "+seen = new BitSet();"} < set(changed)
    assert "+static int lookUp(int key, int offset) {" in changed
    assert not any("names" in line or "table" in line for line in changed)
    assert (cause["method"], cause["proof"]["outcome"]) == ("org.example.Codec.encode", "confirmed")


def test_a_member_that_comes_back_takes_no_namesake_of_its_variable_along(project):
    hint = "    int hint() {\n        return 1;\n    }\n\n    static String name"
    spare = "    static int spare() {\n        int table = 2;\n        return table;\n    }\n\n    static int count"
    hinted = "Table table = new Table();\n        value += table.hint();"
    codec = project(
        {
            CODEC: FILES[CODEC].replace("value += 1;", hinted).replace("    static int count", spare),
            TABLE: FILES[TABLE].replace("    static String name", hint),
        }
    )
    codec.commit(FILES)
    codec.commit({CODEC: GUILTY})
    changed = codec.changed_by(codec.prove()[0]["patch"])
    assert "+int hint() {" in changed and not any("spare" in line for line in changed)


@pytest.mark.parametrize("comment", ["", "    /**\n     * Gives %s.\n     */\n"], ids=["bare", "with comments"])
def test_of_several_removed_methods_only_the_needed_one_comes_back(project, comment):
    def method(name):
        return f"{comment and comment % name}    static int {name}() {{\n        return {len(name)};\n    }}\n\n"

    def table(*names):
        return FILES[TABLE].replace("    static String name", "".join(map(method, names)) + "    static String name")

    needing = FILES[CODEC].replace("value += 1;", "value += Table.needed();")
    codec = project({CODEC: needing, TABLE: table("first", "needed", "unwanted", "kept")})
    codec.commit({CODEC: FILES[CODEC], TABLE: table("kept")})
    codec.commit({CODEC: GUILTY})
    changed = codec.changed_by(codec.prove()[0]["patch"])
    assert [line for line in changed if "static" in line] == ["+static int needed() {"]


def test_a_wrong_guess_at_what_the_compiler_wants_stays_out_of_the_patch(project):
    def with_spare(text, declaration):
        return text.replace("    static int count", f"    {declaration}\n\n    static int count")

    base = FILES[CODEC].replace("value += 1;", "value += spare().get();")
    getter = FILES[TABLE].replace("    static String name", "    int get() { return 1; }\n\n    static String name")
    codec = project({CODEC: with_spare(base, "ThreadLocal<Integer> spare() { return null; }"), TABLE: getter})
    codec.commit({CODEC: with_spare(FILES[CODEC], "Object spare() { return null; }"), TABLE: FILES[TABLE]})
    codec.commit({CODEC: GUILTY})
    [cause] = codec.prove()
    assert "+    ThreadLocal<Integer> spare()" in cause["patch"] and "Table.java" not in cause["patch"]


def test_a_new_file_goes_with_its_callers_and_a_deleted_one_comes_back(project):
    fast, slow = source_path("org.example.Fast"), source_path("org.example.Slow")
    helper = "package org.example;\n\nclass {} {{\n    static int step(int value) {{\n        {}\n    }}\n}}\n"
    codec = project(
        {fast: helper.format("Fast", "return 1;"), CODEC: FILES[CODEC].replace("+= 1", "+= Fast.step(value)")}
    )
    body = "\n        ".join(f"value = value * {n} + 7;" for n in range(3, 20))
    cost = f'return value + "cost: {ENCODE};org/example/Slow.step 300;".length();'
    codec.commit({fast: None, slow: helper.format("Slow", f"{body}\n        {cost}"), CODEC: {"Fast.": "Slow."}})
    cause = codec.prove()[0]
    assert cause["proof"]["outcome"] == "confirmed"
    assert {"+class Fast {", "-class Slow {", "+value += Fast.step(value);"} < set(codec.changed_by(cause["patch"]))


def test_a_second_suspect_that_only_came_along_is_not_confirmed(project):
    """Some of the guilty code's samples land in an edited callee, as inlining makes them."""
    codec = project()
    misplaced = f'String elsewhere = "cost: {ENCODE};org/example/Table.lookUp 150;";'
    slower = f'        {SLOW}\n        {misplaced}\n        value += slow.matches("x") ? 2 : 1;\n'
    loop = "for (int i = 0; i < 2; i++) {\n            key++;\n        }\n        return key * 3;"
    codec.commit({CODEC: {"        value += 1;\n": slower}, TABLE: {"return key * 3;": loop}})
    assert len(codec.prove("--no-prove")) == 2
    shutil.rmtree(codec.folder)
    [cause] = codec.prove()
    assert (cause["method"], cause["share"]) == ("org.example.Codec.encode", pytest.approx(1, abs=0.05))
    assert codec.outcomes == ["confirmed"] and "Table.java" not in cause["patch"]


def test_two_causes_in_one_file_make_one_patch(project):
    codec = project()
    counting = (
        f'return names.size() + "cost: {RUN};org/example/Codec.count;java/lang/String.trim 300;".trim().length();'
    )
    codec.commit({CODEC: GUILTY | {"return names.size();": counting}, TABLE: {'"table"': '"a table"'}})
    causes = codec.prove()
    assert [cause["share"] for cause in causes] == pytest.approx([0.5, 0.5], abs=0.05)
    together = codec.changed_by((codec.folder / "undo.patch").read_text())
    assert sorted(together) == sorted(line for cause in causes for line in codec.changed_by(cause["patch"]))


def test_a_statement_that_moved_is_put_back_and_not_deleted(project):
    call = f'        count(List.of("cost: {ENCODE} 1;"));\n'
    codec = project({CODEC: FILES[CODEC].replace("        return Table", f"{call}        return Table")})
    loop = f"        for (int i = 0; i < value; i++) {{\n    {call}{SLOW}\nslow.matches(usual);\n        }}\n"
    codec.commit({CODEC: {call: "", "        calls++;\n": f"{loop}        calls++;\n"}})
    [cause] = codec.prove()
    assert {f"-{call.strip()}", f"+{call.strip()}"} <= set(codec.changed_by(cause["patch"]))


def test_the_patch_has_both_copies_of_a_mirrored_source(project):
    mirror = f"android/{CODEC}"
    codec = project({mirror: FILES[CODEC]})
    codec.commit({CODEC: GUILTY | HARMLESS, mirror: GUILTY | HARMLESS})
    [cause] = codec.prove()
    assert codec.changed_by(cause["patch"]) == 2 * UNDONE


def test_uncommitted_edits_are_given_no_commit(project):
    codec = project()
    codec.commit({CODEC: GUILTY})
    codec.repo.git("reset", "--quiet", "HEAD~")
    [cause] = codec.prove("--dirty")
    assert (cause["proof"]["outcome"], cause["commit"]) == ("confirmed", None)


def test_an_edit_with_no_samples_is_found_among_many(project):
    many = {
        source_path(f"org.example.Part{n}"): f"package org.example;\n\nclass Part{n} {{\n    String text() {{\n"
        f'        return "part";\n    }}\n}}\n'
        for n in range(12)
    }
    codec = project(many)
    edits = {path: {'"part"': '"a part"'} for path in many}
    codec.commit(edits | {source_path("org.example.Part7"): {'"part"': f'"cost: {RUN};org/example/Buf.put 300;"'}})
    [cause] = codec.prove()
    assert (cause["method"], cause["line"], cause["proof"]["outcome"]) == ("org.example.Part7.text", 5, "confirmed")
    assert len(codec.changed_by(cause["patch"])) == 2 and len(codec.outcomes) <= 5


def test_a_dropped_cache_is_tried_before_the_edited_methods_that_it_spared(project):
    many = {
        source_path(f"org.example.Part{n}"): f"package org.example;\n\nclass Part{n} {{\n    String text() {{\n"
        f'        return "part";\n    }}\n}}\n'
        for n in range(8)
    }

    def costs(call, each):
        stacks = "".join(
            f' String part{n} = "cost: {ENCODE};org/example/Table.{call};org/example/Part{n}.text {each};";'
            for n in range(8)
        )
        return f"{stacks} return Table.{call}(value);"

    cached = {
        CODEC: FILES[CODEC].replace(" return Table.lookUp(value);", costs("recall", 10)),
        TABLE: FILES[TABLE].replace("{\n", "{\n    static int recall(int key) { return key; }\n", 1),
    }
    codec = project(many | cached)
    edits = {path: {'"part"': '"a part"'} for path in many}
    codec.commit(edits | {CODEC: {costs("recall", 10): costs("lookUp", 60)}})
    [cause] = codec.prove()
    assert (cause["method"], cause["proof"]["outcome"]) == ("org.example.Codec.encode", "confirmed")
    assert codec.outcomes == ["confirmed", "confirmed", "refuted"]  # the last looks for an accomplice


def test_a_resource_is_narrowed_and_dated_without_a_bisection(project):
    settings = f"{program.RESOURCES}engine.properties"
    codec = project({settings: "retries=0\na=1\nb=2\nc=3\n"})
    codec.commit({settings: {"retries=0": "retries=1"}})
    guilty = codec.commit({settings: {"c=3\n": f"c=3\n# cost: {ENCODE} 300;\n"}})
    codec.commit({TABLE: {'"table"': '"a table"'}})
    [cause] = codec.prove()
    assert (cause["file"], cause["line"], cause["commit"]) == (settings, 5, guilty)
    assert codec.changed_by(cause["patch"]) == [f"-# cost: {ENCODE} 300;"]
    assert not any("commit" in each["experiment"] for each in codec.benchmark["experiments"])


def real_build(prepare="cp -r src/main/java target/java"):
    """The committed jar, with the classes that javac makes of the tree's sources."""
    javac = shlex.quote(shutil.which("javac"))
    return (
        f"rm -rf target/java target/classes && mkdir -p target/classes && {prepare} && "
        f"{javac} -J-XX:TieredStopAtLevel=1 -encoding latin1 -g -d target/classes "
        "$(find target/java -name '*.java') && "
        "cp prebuilt.bin target/benchmarks.jar && cd target/classes && zip -qr ../benchmarks.jar ."
    )


def test_undoing_a_class_for_a_newer_java_leaves_the_one_that_it_hid(project):
    javac, versioned = shlex.quote(shutil.which("javac")), "target/classes/META-INF/versions/11"
    codec = project(
        build=f"{real_build()} && cd ../.. && mkdir -p {versioned} && if [ -d src/main/java11 ]; then "
        f"{javac} -g -cp target/classes -d {versioned} src/main/java11/org/example/*.java; fi && cd target/classes && "
        "printf 'Main-Class: org.openjdk.jmh.Main\\nMulti-Release: true\\n' >META-INF/MANIFEST.MF && "
        "zip -qr ../benchmarks.jar META-INF"
    )
    newer = CODEC.replace("/java/", "/java11/")
    codec.commit({newer: FILES[CODEC].replace(*next(iter(GUILTY.items())))})
    [cause] = codec.prove()
    assert cause["proof"]["outcome"] == "confirmed" and f"--- a/{newer}\n+++ /dev/null" in cause["patch"]
    assert cause["proof"]["recovered"] == pytest.approx(1, abs=0.1)


def test_generated_code_is_made_by_the_projects_own_build(project):
    """Here the build edits the source, so javac alone makes other classes, as it does without Lombok."""
    generate = "cp -r src/main/java target/java && sed -i 's/calls = 0/calls = 5/' target/java/org/example/Codec.java"
    codec = project(build=real_build(generate))
    codec.commit({CODEC: GUILTY | HARMLESS})
    [cause] = codec.prove()
    assert cause["proof"]["outcome"] == "confirmed" and codec.changed_by(cause["patch"]) == UNDONE
    assert (codec.folder / "logs" / "build-rebuilt.log").exists()


@pytest.mark.parametrize("saved_as", ["crlf", "latin-1", "no last newline"])
def test_the_patch_applies_however_the_file_was_saved(project, saved_as):
    def save(codec):
        text = codec.repo.files[CODEC].replace("calls++;", "calls++; // naïve")
        data = {"crlf": text.replace("\n", "\r\n").encode(), "latin-1": text.encode("latin-1")}
        (codec.repo.path / CODEC).write_bytes(data.get(saved_as, text.rstrip().encode()))
        codec.repo.git("commit", "--quiet", "--all", "--amend", "--no-edit")

    codec = project(build=real_build())
    save(codec)
    codec.repo.git("branch", "--force", "main")
    codec.commit({CODEC: GUILTY})
    save(codec)
    [cause] = codec.prove()
    assert codec.changed_by(cause["patch"]) == UNDONE


def test_converted_line_endings_are_no_edit(project):
    codec = project()
    (codec.repo.path / CODEC).write_bytes(FILES[CODEC].replace("\n", "\r\n").encode())
    codec.repo.git("commit", "--quiet", "--all", "--amend", "--no-edit")
    codec.repo.git("branch", "--force", "main")
    codec.commit({CODEC: GUILTY})
    [cause] = codec.prove()
    assert codec.changed_by(cause["patch"]) == UNDONE


def test_a_patch_that_would_show_a_secret_is_left_out(project):
    codec = project(
        {CODEC: FILES[CODEC].replace("calls++;", 'calls += "https://ci:hunter2hunter2@example.org".length();')}
    )
    codec.commit({CODEC: GUILTY})
    [cause] = codec.prove()
    assert (cause["proof"]["outcome"], cause["patch"]) == ("confirmed", None)
    assert not [path for path in codec.folder.rglob("*.patch")]


@pytest.mark.parametrize("config", [{"preload": {"match": "parse"}}, {}], ids=["pre-load", "first fork"])
def test_a_build_that_writes_a_slower_layout_gets_data_of_its_own(project, config):
    codec = project(
        {TABLE: FILES[TABLE].replace('"table"', f'"stored: {ENCODE};org/example/Table.lookUp 50;"')}, **config
    )
    codec.commit({TABLE: {" 50;": " 350;"}, CODEC: {"names.size()": "names.size() + 1"}})
    cause = codec.prove()[0]
    assert (cause["method"], cause["proof"]["outcome"]) == ("org.example.Table.name", "confirmed")


def test_a_build_gets_data_of_its_own_also_when_the_others_are_reused(project, jmhwhy, tmp_path):
    (tmp_path / "rows.csv").write_text("1,2\n")
    stored = FILES[TABLE].replace('"table"', f'"stored: {ENCODE};org/example/Table.lookUp 50;"')
    codec = project({TABLE: stored}, preload={"match": "parse"}, data=[{"from": str(tmp_path / "rows.csv")}])
    codec.commit({TABLE: {" 50;": " 350;"}})
    jmhwhy("run", "--bench", "parse", "--no-prove")
    assert codec.prove()[0]["proof"]["outcome"] == "confirmed" and "reused" in codec.report["notes"][0]


def test_the_same_crash_twice_ends_the_proof_and_is_quoted(project, fake_java):
    codec = project()
    codec.commit({CODEC: GUILTY | HARMLESS, TABLE: {'"table"': '"a table"', "* 3": "* 4"}})
    fake_java.on("throw", match=r"-cp \S*proof\S*\.jar")
    reason = codec.prove()[0]["proof"]["reason"]
    assert codec.outcomes == ["not_run", "not_run"]
    assert "on patched failed" in reason and "`java.lang.IllegalStateException: the engine is not started`" in reason


def test_a_stopped_proof_goes_on_where_it_was(project, jmhwhy):
    codec = project(proof={"max_experiments": 1})
    codec.commit({CODEC: GUILTY | HARMLESS})
    [cause] = codec.prove()
    assert cause["proof"]["experiment"] == "undoing 2 hunks in `Codec.java`"
    assert "ended before it could tell" in cause["evidence"][-1]
    config = codec.repo.path.parent / "more.yml"
    config.write_text(codec.repo.files[".jmhwhy.yml"].replace("max_experiments: 1", "max_experiments: 5"))
    [benchmark] = jmhwhy.json("run", "--resume", codec.folder, "--config", config)["benchmarks"]
    assert len(benchmark["experiments"]) == 2 and codec.changed_by(benchmark["causes"][0]["patch"]) == UNDONE


PARSER = """package com.acme.text;

public class Scanner {{
    public static int scan(int input) {{
        String usual = "cost: {run};com/acme/text/Scanner.scan 100;";
        return Chars.width(input){more};
    }}
}}
"""
CHARS = """package com.acme.text;

public class Chars {{
    static int width(int input) {{
        {first}
        return input;
    }}

    static String name() {{
        return "{name}";
    }}
}}
"""


def library(version):
    stack = f"{RUN};com/acme/text/Scanner.scan;com/acme/text/Chars.width;java/lang/String.trim"
    slow = f'input += "cost: {stack} 300;".trim().length();'
    new = version == "2.0"
    return {
        "com/acme/text/Scanner.java": PARSER.format(run=RUN, more=" + 1" * new),
        "com/acme/text/Chars.java": CHARS.format(first=slow if new else "input++;", name=version),
    }


def add_to_zip(path, entries):
    with zipfile.ZipFile(path, "a") as archive:
        for name, data in entries.items():
            archive.writestr(zipfile.ZipInfo(name), data)


@pytest.fixture
def bumped(project, jmhwhy, tmp_path):
    """A pull request that takes com.acme:text, which is shaded in, from 1.0 to 2.0."""

    def make(with_sources):
        codec = project()
        jmhwhy.env["HOME"] = str(tmp_path / "home")
        for version in ("1.0", "2.0"):
            versions = f"  <other>9.{version}</other>\n  <text>{version}</text>\n"
            codec.repo.files["pom.xml"] = f"<project>\n  <version>7</version>\n{versions}</project>\n"
            codec.repo.edit("")
            label = {
                "META-INF/maven/com.acme/text/pom.properties": f"groupId=com.acme\nartifactId=text\nversion={version}\n"
            }
            add_to_zip(codec.repo.path / "prebuilt.bin", label | program.compiled(library(version)))
            codec.repo.git("add", "--all")
            codec.repo.git("commit", "--quiet", "--message", f"Use text {version}")
            if version == "1.0":
                codec.repo.git("branch", "--force", "main")
            folder = tmp_path / "home/.m2/repository/com/acme/text" / version
            folder.mkdir(parents=True)
            sources = io.BytesIO()
            add_to_zip(sources, library(version))
            (folder / f"text-{version}-sources.jar").write_bytes(sources.getvalue() if with_sources else b"no jar")
        return codec

    return make


def test_a_dependency_is_narrowed_to_a_line_of_its_sources(bumped):
    codec = bumped(with_sources=True)
    [cause] = codec.prove()
    assert (cause["method"], cause["file"], cause["line"]) == (
        "com.acme.text.Chars.width",
        "com/acme/text/Chars.java",
        5,
    )
    assert cause["dependency"] == {"name": "com.acme:text", "base": "1.0", "head": "2.0"}
    assert codec.outcomes == ["confirmed"] and "+        input++;" in cause["dependency_patch"]
    assert codec.changed_by(cause["patch"]) == ["-<text>2.0</text>", "+<text>1.0</text>"]
    assert cause["commit"] == codec.repo.git("rev-parse", "HEAD") and "Chars.java:5" in cause["fix"]


def test_a_dependency_without_sources_is_narrowed_to_a_class(bumped):
    codec = bumped(with_sources=False)
    [cause] = codec.prove()
    assert (cause["proof"]["experiment"], cause["proof"]["outcome"]) == ("restoring `Chars.class` alone", "confirmed")
    assert (cause["method"], cause["dependency"]["name"]) == ("com.acme.text.Chars.width", "com.acme:text")
    assert any("could not be had" in note for note in codec.report["notes"])
