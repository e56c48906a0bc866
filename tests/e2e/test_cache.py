"""What a second run on a host reuses, and that reuse never changes a result."""

import os

import pytest

RUN = ("run", "--bench", "parse", "--no-prove")
DATA = [{"from": "../rows.txt", "into": "target/db"}]


def slowdown(report):
    return pytest.approx(report["benchmarks"][0]["slowdown"], abs=0.02)


def reused(report):
    return [note for note in report["notes"] if "reused" in note]


def before_each_fork(fake_java, script):
    """Has the stand-in run the script in the fork's folder first."""
    java = fake_java.bin / "java"
    first, rest = java.read_text().split("\n", 1)
    java.write_text(f'{first}\ncase "$*" in *jmh.Main*) {script} ;; esac\n{rest}')


def repo_with_a_moving_dependency(tiny_repo, commits):
    """Once the variable is set, every commit builds to a jar that is 50% slower."""
    slow = tiny_repo(["guard"]).path / "prebuilt.bin"
    build = f'mkdir -p target && cp "$([ -z "$MOVED" ] && echo prebuilt.bin || echo {slow})" target/benchmarks.jar'
    return tiny_repo(commits, config={"build": build})


def test_a_new_head_is_never_held_against_an_old_base(jmhwhy, tiny_repo):
    repo = repo_with_a_moving_dependency(tiny_repo, ["decoy"])
    first = jmhwhy.json(*RUN)
    assert (slowdown(first), reused(first)) == (0, [])
    jmhwhy.env["MOVED"] = "yes"
    again = jmhwhy.json(*RUN)
    assert slowdown(again) == 0 and first["run"]["id"] in reused(again)[0]
    repo.commit("cold")
    harmless = jmhwhy.json(*RUN, "--always-measure")
    assert (slowdown(harmless), reused(harmless)) == (0, [])
    repo.git("reset", "--hard", "HEAD~1")  # its build is still there, but base's is now of another day
    assert slowdown(jmhwhy.json(*RUN, "--always-measure")) == 0


@pytest.mark.parametrize("moved", ["", "yes"])
def test_new_commits_are_held_against_reused_builds_only_if_base_still_builds_the_same(jmhwhy, tiny_repo, moved):
    repo = repo_with_a_moving_dependency(tiny_repo, ["decoy", "cold", "filtered"])
    jmhwhy(*RUN)
    jmhwhy.env["MOVED"] = moved
    [benchmark] = jmhwhy.json(*RUN[:-1])["benchmarks"]
    tried = [each for each in benchmark["experiments"] if any(at[:10] in each["experiment"] for at in repo.commits)]
    assert {"--fresh" in (each.get("reason") or "") for each in tried} == {bool(moved)}


def test_a_base_whose_head_did_not_build_is_not_reused(jmhwhy, tiny_repo):
    slow = tiny_repo(["guard"]).path / "prebuilt.bin"
    build = f'mkdir -p target; [ -z "$MOVED" ] || exec cp {slow} target/benchmarks.jar; [ $JMHWHY_SIDE = base ] && '
    tiny_repo(["decoy"], config={"build": build + "cp prebuilt.bin target/benchmarks.jar"})
    assert jmhwhy.json(*RUN, code=None)["status"] == "build_failed"
    jmhwhy.env["MOVED"] = "yes"
    assert slowdown(jmhwhy.json(*RUN, "--always-measure")) == 0


def test_maven_resolves_snapshots_again_for_both_sides(jmhwhy, tiny_repo, tmp_path):
    jmhwhy.env["HOME"] = str(tmp_path)
    own = "$(echo $MAVEN_OPTS | sed 's/.*repo.local=//; s/ .*//')"
    build = f"true mvn; cd {own}; ls -d */*/* >{tmp_path}/$JMHWHY_SIDE; mkdir -p g/a/1.0 g/a/1.1-SNAPSHOT; cd -; "
    repo = tiny_repo(["decoy"], config={"build": build + "mkdir -p target; cp prebuilt.bin target/benchmarks.jar"})
    jmhwhy(*RUN)
    repo.commit("cold")
    jmhwhy(*RUN)
    assert [(tmp_path / side).read_text() for side in ("base", "head")] == ["g/a/1.0\n"] * 2


@pytest.mark.parametrize("config", [{}, {"data": DATA, "preload": {"match": "steady"}}], ids=["built", "loaded"])
def test_each_run_starts_from_files_of_the_same_age(jmhwhy, fake_java, tiny_repo, tmp_path, config):
    (tmp_path / "rows.txt").write_text("row\n")
    tiny_repo(["guard"], config=config)
    look = "{ find . -name .git -prune -o -printf '%p %y\\n' | sort; cat .gitignore target/db/*; } 2>&1 | cksum"
    write = "mkdir -p target/db; echo row >>target/db/rows.txt; echo more >target/db/$$; rm -rf src/main/resources"
    disguise = "touch -r .gitignore target/when; printf '%07d\\n' $$ >.gitignore; touch -r target/when .gitignore"
    before_each_fork(fake_java, f'{look} >>{tmp_path}/seen-$(basename "$(dirname "$PWD")"); {write}; {disguise}')
    firsts = []
    for _ in range(3):
        report = jmhwhy.json(*RUN)
        loads = "preload" in config and not firsts
        firsts.append({path.name: path.read_text().splitlines()[loads] for path in tmp_path.glob("seen-*")})
        for path in tmp_path.glob("seen-*"):
            path.unlink()
    assert len(firsts[0]) == 2 and firsts[0] == firsts[1] == firsts[2] and reused(report)


def test_a_local_data_file_is_known_by_its_content(jmhwhy, fake_java, tiny_repo, tmp_path):
    rows = tmp_path / "rows.txt"
    rows.write_text("old\n")
    tiny_repo(["guard"], config={"data": DATA})
    before_each_fork(fake_java, f"cp target/db/rows.txt {tmp_path}/seen")
    jmhwhy(*RUN)
    rows.touch()
    assert reused(jmhwhy.json(*RUN))
    was = rows.stat()
    rows.write_text("new\n")
    os.utime(rows, ns=(was.st_atime_ns, was.st_mtime_ns))
    assert not reused(jmhwhy.json(*RUN)) and (tmp_path / "seen").read_text() == "new\n"


def test_a_failed_preload_keeps_the_builds_and_a_slow_one_shows_its_progress(jmhwhy, fake_java, tiny_repo, tmp_path):
    (tmp_path / "rows.txt").write_text("row\n")
    tiny_repo(["guard"], config={"data": DATA, "preload": {"match": "steady"}})
    half = f"touch {tmp_path}/tried half-loaded; rm target/db/rows.txt; echo 'loaded 5 rows'; sleep 3; exit 1"
    whole = "[ ! -e half-loaded ] && [ -e target/db/rows.txt ] || exit 1"
    before_each_fork(fake_java, f"if [ ! -e {tmp_path}/tried ]; then {half}; fi; {whole}")
    assert ": loaded 5 rows" in jmhwhy(*RUN, code=3).stderr
    assert reused(jmhwhy.json(*RUN))
