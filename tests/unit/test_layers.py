"""The folders depend one way only."""

import graphlib
import re
from collections import defaultdict
from pathlib import Path

from conftest import ROOT

MAY_USE = {
    "analysis": {"analysis"},
    "cloud": {"cloud", "analysis"},
    "remote": {"remote", "analysis"},
    "orchestrator": {"orchestrator", "cloud", "remote", "analysis"},
}


def includes():
    for top in MAY_USE:
        for path in (ROOT / top).rglob("*.[ch]"):
            for header in re.findall(r'^#include "(.+)"', path.read_text(), re.M):
                yield path.relative_to(ROOT), Path(header)


def test_a_top_folder_uses_only_those_below_it():
    assert [(path, header) for path, header in includes() if header.parts[0] not in MAY_USE[path.parts[0]]] == []


def test_no_subfolders_include_each_other():
    def node(path):  # a module that lies directly in a top folder stands for itself
        return path.parent if len(path.parts) > 2 else path.with_suffix("")

    uses = defaultdict(set)
    for path, header in includes():
        uses[node(path)] |= {node(header)} - {node(path)}
    order = list(graphlib.TopologicalSorter(uses).static_order())  # which raises on a cycle
    assert order.index(Path("analysis/stats")) < order.index(Path("orchestrator/run"))
