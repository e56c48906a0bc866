"""Comments as people write them. In each, `pack` got 30% slower and `scan` faster; a misreading shows at once."""

# ruff: noqa: E501 (a comment is a line)
import pytest

HEADER = "Benchmark       Mode  Cnt    Score   Error  Units\n"


def rows(pack, scan, end=""):
    return f"Bench.pack      avgt   10  {pack}.000 ± 1.000  ns/op{end}\nBench.scan     thrpt   10  {scan}.000 ± 1.000  ops/s{end}\n"


BASE, HEAD = (f"\n```\n{HEADER}{rows(*scores)}```\n" for scores in [(100, 400), (130, 500)])
BARE = "\n\n| Benchmark | Base | Head |\n|-|-|-|\n| Bench.pack | 130 | 100 |\n| Bench.scan | 400 | 500 |\n\n"  # rates


def single(pack, scan):
    return (
        f"\n\n| Benchmark | Score | Units |\n|-|-|-|\n| Bench.pack | {pack} | ms |\n| Bench.scan | {scan} | ops/s |\n\n"
    )


def columns(base, head):
    return f"| Benchmark | {head} | {base} |\n|-|-|-|\n| Bench.pack | 130 ms | 100 ms |\n| Bench.scan | 4 ms | 5 ms |\n"


LABELS = [
    ("Current", "Proposed"),
    ("Current implementation", "Optimized implementation"),
    ("Previous", "Current"),
    ("main", "main + this PR"),
    ("trunk", "trunk+cache"),
    ("develop", "develop with the fix"),
    ("Without this patch", "With this patch"),
    ("Before this PR", "This PR (rebased on main)"),
    ("HEAD~1", "HEAD"),
    ("v2.3.1", "This PR"),
    ("master", "faster-packing"),
    ("Old", "New"),
    ("PR base", "PR head"),
    ("No patch", "Patch"),
    ("Without optimization", "With optimization"),
    ("master", "Rebased on master"),
    ("upstream/main", "upstream/main with #12 applied"),
]
UNCLEAR_LABELS = [
    ("Current", "v2"),
    ("JDK 17", "JDK 21"),
    ("With lock", "Without lock"),
    ("main", "develop"),
    ("HEAD", "Working tree"),
    ("First commit", "Last commit"),
    ("Current", "Target"),
]

CLEAR = {
    "a heading over a sentence": f"## Before\nThe new check is off.{BASE}## After\nUnlike master it checks.{HEAD}",
    "a heading over a short line": f"## Before\nNo new checks{BASE}## After\nOld shortcut removed{HEAD}",
    "a bold label over a sentence": f"**Before**\n{BASE}**After**\n\nThe old shortcut, as on master, is gone.{HEAD}",
    "labels under one heading": f"## After this PR\nBefore:{BASE}After:{HEAD}",
    "sentences": f"## After this PR\nI ran it with the patch applied, and got:{HEAD}And these are from a run on master.{BASE}",
    "subheadings": f"## PR\n### Results{HEAD}## master\n### Results{BASE}",
    "details": f"<details><summary>PR</summary>\n\n# Results{HEAD}</details>\n<details><summary>main</summary>\n{BASE}</details>",
    "two runs a side": f"## Before{BASE}{BASE}## After{HEAD}{HEAD}",
    "one fence": f"```\n# after\n{HEADER}{rows(130, 500)}\n# before\n{HEADER}{rows(100, 400)}```",
    "a diff": f"```diff\n {HEADER}-{rows(100, 400).replace('Bench.s', '-Bench.s')}+{rows(130, 500).replace('Bench.s', '+Bench.s')}```",
    "a remark on each row": f"```\n{HEADER}{rows(130, 500, '  <- PR')}{rows(100, 400, '  <- master')}```",
    "console logs": f"PR:\n```\n# JMH version: 1.37\n# Benchmark: baseline\n{HEADER}{rows(130, 500)}```\nmain:{BASE}",
    "in the cells of a table": "<table><tr><th>After</th><th>Before</th></tr>\n<tr><td><pre>"
    f"{HEADER}{rows(130, 500)}</pre></td><td><pre>\n{HEADER}{rows(100, 400)}</pre></td></tr></table>",
    "after a marked summary": f"| Step | Before | After |\n|-|-|-|\n| Start | 9 s | 9 s |\n| Heap | 1 MB | 2 MB 🔴 |\n\nBefore:{BASE}After:{HEAD}",
    "a table for each side": f"### This PR{single(130, 500)}### main{single(100, 400)}",
    "a row for each side": "| Benchmark | Branch | Score |\n|-|-|-|\n| Bench.pack | PR | 130 ms |\n| | main | 100 ms |\n"
    "| Bench.scan | PR | 4 ms |\n| | main | 5 ms |",
    "the side in the name": "| Benchmark | Time |\n|-|-|\n| Bench.pack (after) | 130 ms |\n| Bench.pack (before) | 100 ms |",
    "the side as a parameter": "```\nBenchmark   (build)  Mode  Cnt    Score  Units\nBench.pack       PR  avgt    5  130.000  ns/op\n"
    "Bench.pack   master  avgt    5  100.000  ns/op\n```",
    "a column for each benchmark": "| | Bench.pack | Bench.scan |\n|-|-|-|\n| after | 130 ms | 4 ms |\n| before | 100 ms | 5 ms |",
    "names in the cells": "| PR | main |\n|-|-|\n| Bench.pack: 130 ms | Bench.scan: 5 ms |\n| Bench.scan: 4 ms | Bench.pack: 100 ms |",
    "two pairs of columns": "| Benchmark | Base 17 | Head 17 | Base 21 | Head 21 |\n|-|-|-|-|-|\n"
    "| Bench.pack | 100 ms | 99 ms | 10 ms | 13 ms |\n| Bench.scan | 5 ms | 4 ms | 9 ms | 8 ms |",
    "tabs": "\tmain\tPR\nBench.pack\t100 ms\t130 ms\nBench.scan\t5 ms\t4 ms",
    "blanks": "Test        Before (ms)  After (ms)\n----------  -----------  ----------\nBench.pack      100 ±  1     130 ±  1\n"
    "Bench.scan        5            4",
    "a blank line between rows": "Test        Before   After\nBench.scan  5 ms     4 ms\n\nBench.pack  100 ms   130 ms",
    "a box": "┌────────────┬────────┬────────┐\n│ Test       │ Before │ After  │\n├────────────┼────────┼────────┤\n"
    "│ Bench.pack │ 100 ms │ 130 ms │\n└────────────┴────────┴────────┘",
    "labels on the fence's line": f"After: ```{HEADER}{rows(130, 500)}```\nBefore: ```{HEADER}{rows(100, 400)}```",
    "names and blanks in the cells": "| PR | main |\n|-|-|\n| Bench.pack 130 ms | Bench.pack - 100 ms |",
    "JMH's table with two scores": "```\nBenchmark    Mode  Cnt   Before    After  Units\nBench.pack   avgt   10  100.000  130.000  ns/op\n"
    "Bench.scan  thrpt   10  400.000  500.000  ops/s\n```",
    "titles over the scores": "```\n                    PR              master\nBenchmark   Mode  Score  Error  Score  Error  Units\n"
    "Bench.pack  avgt  130.0 ± 1.0  100.0 ± 1.0  ns/op\n```",
    "an after that tells when": f"After warm-up, master gives:{BASE}and this branch:{HEAD}",
    "a corrected figure": "| Benchmark | Before | After |\n|-|-|-|\n| Bench.pack | 100 ms | ~~90 ms~~ 130 ms |\n"
    "| Bench.scan | 5 ms | <del>9 ms</del> 4 ms |",
    "a column of units a side": "| Benchmark | Before | Units | After | Units |\n|-|-|-|-|-|\n"
    "| Bench.pack | 1000 | us/op | 1.3 | ms/op |\n| Bench.scan | 5 | ms/op | 4000 | us/op |",
    "an arrow from head": "| Benchmark | new → old |\n|-|-|\n| Bench.pack | 130 ms → 100 ms |\n| Bench.scan | 4 ms → 5 ms |",
    "sides in title rows": "| Benchmark | Score |\n|-|-|\n| **After** | |\n| Bench.pack | 130 ms |\n| **Before** | |\n| Bench.pack | 100 ms |",
    "a direction in a title row": "## Throughput\n| Benchmark | Before | After |\n|-|-|-|\n| Bench.scan | 400 | 500 |\n"
    "| **Latency (ms)** | | |\n| Bench.pack | 100 | 130 |",
    "a direction in each row": "Higher is better for throughput, lower for latency.\n\n| Benchmark | Metric | Before | After |\n|-|-|-|-|\n"
    "| Bench.pack | latency | 100 | 130 |\n| Bench.scan | throughput | 400 | 500 |",
    "CSV": '```\nBenchmark,Before,After,Unit\n"Bench.pack","1,000","1,300",ns/op\nBench.scan,400,500,ops/s\n```',
    "CSV with gaps": "Benchmark,Before,After\n,ms,ms\nBench.scan,5,4\nBench.new,,7\n\n,,\nBench.pack,100,130\n",
    "CSV twice": "Benchmark,Before,After\nBench.scan,5 ms,4 ms\nBenchmark,After,Before\nBench.pack,130 ms,100 ms\n",
    "a row of units": "| Benchmark | Before | After |\n|-|-|-|\n| | ms | s |\n| Bench.pack | 1000 | 1.3 |",
    "CSV with semicolons": "Benchmark;Base (ms);Head (ms)\nBench.pack;10,0;13,0\nBench.scan;5,5;4,5\n",
    "JMH's CSV for each side": "".join(
        f'{side}:\n```\n"Benchmark","Mode","Threads","Samples","Score","Score Error (99.9%)","Unit"\n'
        f'"Bench.pack","avgt",1,5,{score},1.0,"ns/op"\n```\n'
        for side, score in [("After", 130), ("Before", 100)]
    ),
    "a direction under the table": f"Each fork ran for 10 s.{BARE}Higher is better.",
    "a direction in another section": f"## Method\nLower scores are worse.\n## Results{BARE}",
    "a unit in a heading": f"### Results (ops/ms)\nEach run took 30 ms of warm-up time.{BARE}",
    "a unit in another table": f"Lower is better for memory.{BARE}```\n{HEADER}Bench.pack  thrpt  5  100.0 ± 1.0  ops/s\n"
    "Bench.scan  thrpt  5  500.0 ± 1.0  ops/s\n```",
}
CLEAR |= {f"{base} | {head}": columns(base, head) for base, head in LABELS}
CLEAR |= {f"{base}, then {head}": f"{base}:{BASE}{head}:{HEAD}" for base, head in LABELS}
CLEAR |= {f"{head}, then {base}": f"**{head}**{HEAD}**{base}**{BASE}" for base, head in LABELS}

UNCLEAR = {
    "no labels": (BASE + HEAD, "base_column"),
    "a word in a sentence": (f"The old shortcut is gone now.{HEAD}Here is what we had.{BASE}", "base_column"),
    "a template's headings": (
        f"## Before this PR\nSlow.\n## After this PR\nFast.\n## Numbers{BASE}{HEAD}",
        "base_column",
    ),
    "captions": (f"{BASE}^ master{HEAD}^ PR", "base_column"),
    "both sides in one label": (f"Before and after:{BASE}{HEAD}", "base_column"),
    "versions": (
        "| Benchmark | Version | Score |\n|-|-|-|\n| Bench.pack | 1.2 | 100 ms |\n| Bench.pack | 1.3 | 130 ms |\n"
        "| Bench.scan | 1.2 | 5 ms |\n| Bench.scan | 1.3 | 4 ms |",
        "base_column",
    ),
    "no unit": (BARE, "direction"),
    "a unit in a sentence": (f"We ran five forks of 10 s each, at another time.{BARE}", "direction"),
    "another table's direction": (
        f"## Memory\nLower is better.\n\n| A | B |\n|-|-|\n| c | d |\n## Speed{BARE}",
        "direction",
    ),
    "a heading against a sentence": (f"## Throughput\nLower is better.{BARE}", "direction"),
}
NO_DIRECTIONS = [
    "Ratio = base / head; lower is better.",
    "Less allocation is better, but see the scores.",
    "Lower is better for memory.",
    "## Reduce latency of the parser",
    "## Time series",
    "Latency was not measured.",
    "Warm-up (s): 10",
    "Results on MS Windows",
    "Let us see:",
    "A few seconds each:",
]
UNCLEAR |= {words: (words + BARE, "direction") for words in NO_DIRECTIONS}
UNCLEAR["an amount in a column's heading"] = (BARE.replace("Head", "Head (10 s)"), "direction")
UNCLEAR["what head is on top of"] = (
    f"This PR adds a benchmark. The results are{BASE}Once the cache is added on top of master we get{HEAD}",
    "base_column",
)
UNCLEAR["a before and an after that tell when"] = (
    f"Before merging I ran the numbers:{HEAD}After that I checked out v1.2:{BASE}",
    "base_column",
)
UNCLEAR |= {f"{one} | {other}": (columns(one, other), "base_column") for one, other in UNCLEAR_LABELS}
UNCLEAR |= {f"{one}, then {other}": (f"{one}:{BASE}{other}:{HEAD}", "base_column") for one, other in UNCLEAR_LABELS}


def show(jmhwhy, text):
    (jmhwhy.cwd / "comment.md").write_text(text)
    shown = jmhwhy.json("show", "comment.md")
    return [(row["name"], row["slowdown"] and round(row["slowdown"], 3)) for row in shown["flagged"]], shown


@pytest.mark.parametrize("name", CLEAR)
def test_the_slower_row_alone_is_flagged(jmhwhy, name):
    flagged, shown = show(jmhwhy, CLEAR[name])
    assert (flagged, shown["warnings"]) == ([("Bench.pack", 0.3)], [])


@pytest.mark.parametrize("name", UNCLEAR)
def test_where_it_is_unclear_all_that_moved_is_flagged_and_no_sign_is_claimed(jmhwhy, name):
    text, setting = UNCLEAR[name]
    flagged, shown = show(jmhwhy, text)
    assert flagged == [("Bench.pack", None), ("Bench.scan", None)]
    assert f"comment.{setting}" in shown["warnings"][0]


def test_what_did_not_move_is_not_flagged_even_then(jmhwhy):
    flagged, _ = show(jmhwhy, "| Benchmark | A | B |\n|-|-|-|\n| pack | 130 | 100 |\n| scan | 400 | 401 |")
    assert flagged == [("pack", None)]


def test_the_settings_settle_it(jmhwhy):
    (jmhwhy.cwd / ".jmhwhy.yml").write_text("comment: {direction: higher-is-better, base_column: A1, head_column: B1}")
    assert show(jmhwhy, BARE.replace("Base", "A1").replace("Head", "B1"))[0] == [("Bench.pack", 0.3)]
    assert show(jmhwhy, f"B1{HEAD}A1{BASE}")[0] == [("Bench.pack", 0.3)]


@pytest.mark.parametrize(
    "prose",
    [
        "Base: 1111111 | Head: 2222222",
        "Candidate: `PR #12` at `2222222`\nBaseline: `release/2.x` at `1111111`",
        "- **Base commit** 1111111\n- **PR:** topic (2222222)",
        "Previous: main@1111111, current: topic @ 2222222",
    ],
)
def test_the_commits(jmhwhy, prose):
    _, shown = show(jmhwhy, f"{prose}\n\n{columns('Base', 'Head')}")
    assert (shown["base"], shown["head"]) == ("1111111", "2222222")


@pytest.mark.parametrize(
    "text",
    [
        "| File | Before | After |\n|-|-|-|\n| app.jar | 10 MB | 12 MB 🔴 |",
        "| Module | Base | Head |\n|-|-|-|\n| core | 81.5 | 70.0 |",
    ],
    ids=["sizes", "coverage"],
)
def test_other_tables_are_no_comparison(jmhwhy, text):
    (jmhwhy.cwd / "comment.md").write_text(text)
    assert "no benchmark comparison" in jmhwhy("show", "comment.md", code=2).stderr


@pytest.mark.parametrize("mark", [" ", "\u00a0"])
def test_jmh_results_from_a_spreadsheet_are_still_results(jmhwhy, mark):
    (jmhwhy.cwd / "runs.csv").write_text(
        "Benchmark;Mode;Threads;Samples;Score;Error;Unit;Param: kind\n;;n;n;;;;\n"
        f"a.B.c;avgt;1;5;1{mark}034,25;1.5;ns/op;flat pack\na.B.c:gc.count;avgt;1;5;3,5;1,5;counts;flat{mark}pack\n"
    )
    [result] = jmhwhy.json("show", "runs.csv")["results"]
    assert (result["score"], result["params"], len(result["secondary"])) == (1034.25, {"kind": "flat pack"}, 1)


def test_two_runs_in_one_file_are_still_results(jmhwhy):
    (jmhwhy.cwd / "runs.txt").write_text(HEADER + rows(100, 400) + HEADER + rows(130, 500))
    assert len(jmhwhy.json("show", "runs.txt")["results"]) == 4
