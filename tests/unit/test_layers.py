"""The folders depend one way only, and each fact of the design has one owner."""

import graphlib
import re
from collections import defaultdict
from pathlib import Path

import pytest

from conftest import ROOT

MAY_USE = {
    "analysis": {"analysis"},
    "cloud": {"cloud", "analysis"},
    "remote": {"remote", "analysis"},
    "orchestrator": {"orchestrator", "cloud", "remote", "analysis"},
}


def sources():
    for top in MAY_USE:
        for path in sorted((ROOT / top).rglob("*.[ch]")):
            yield path.relative_to(ROOT), path.read_text()


def includes():
    for path, text in sources():
        for header in re.findall(r'^#include "(.+)"', text, re.M):
            yield path, Path(header)


def order_of(node, top=""):
    """Raises if the nodes include each other in a circle."""
    uses = defaultdict(set)
    for path, header in includes():
        if str(path).startswith(top):
            uses[node(path)] |= {node(header)} - {node(path)}
    return list(graphlib.TopologicalSorter(uses).static_order())


def test_a_top_folder_uses_only_those_below_it():
    assert [(path, header) for path, header in includes() if header.parts[0] not in MAY_USE[path.parts[0]]] == []


def test_no_subfolders_include_each_other():
    # A module that lies directly in a top folder stands for itself.
    order = order_of(lambda path: path.parent if len(path.parts) > 2 else path.with_suffix(""))
    assert order.index(Path("analysis/stats")) < order.index(Path("orchestrator/run"))


def test_no_modules_of_the_core_include_each_other():
    order = order_of(lambda path: path.with_suffix(""), "analysis")
    assert order.index(Path("analysis/model/cause")) < order.index(Path("analysis/proof/apply"))


def test_the_loose_files_of_the_core_lie_below_its_folders():
    order = order_of(lambda path: path.parent, "analysis")
    assert order[0] in (Path("analysis"), Path("analysis/stats"))


def test_the_model_knows_no_reader_judge_or_renderer():
    used = {str(header.parent) for path, header in includes() if path.parent == Path("analysis/model")}
    assert used <= {"analysis", "analysis/model", "analysis/stats", "analysis/text"}


OWNERS = {
    "the journal": (r"\bjournal_[a-z_]+\(", ("orchestrator/store/",)),
    "the run folder's paths": (
        r'"(settings\.json|filters\.txt|journal\.jsonl|code/\w+|benchmarks/|%s/proof/|%s/set-aside/)',
        ("orchestrator/store/", "analysis/stacks/filters.c"),  # the second has the built-in file of that name
    ),
    "the whole run": (r"\bRun \*", ("orchestrator/run/steps.c", "analysis/comment/")),  # there, of lines
    "making a report": (
        r"\breport_new\(",
        ("analysis/model/report.", "orchestrator/report/build.c", "orchestrator/actions/publish.c"),  # an empty one
    ),
    # These read, write or render report.json.
    "a cause, an experiment or a report as JSON": (
        r"json_t \*(\w+_)?(cause|concern|experiment|proof|report)s?\b",
        ("analysis/report/", "orchestrator/mcp/", "orchestrator/report/earlier."),
    ),
    "the clock, processes and printing": (
        r"\b(g_get_real_time|g_get_monotonic_time|g_spawn_\w+|popen|f?printf|fopen|g_file_\w+)\(",
        ("orchestrator/", "cloud/", "remote/"),
    ),
}


@pytest.mark.parametrize("what", OWNERS)
def test_it_has_its_owners_alone(what):
    pattern, owners = OWNERS[what]
    users = [str(path) for path, text in sources() if re.search(pattern, text)]
    assert users
    assert [path for path in users if not path.startswith(owners)] == []
