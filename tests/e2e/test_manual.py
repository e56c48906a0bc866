"""The manual against the code."""

import re

from conftest import ROOT


def test_the_troubleshooting_page_has_every_status_with_its_exit_code():
    header, table = ((ROOT / "orchestrator" / name).read_text() for name in ("status.h", "status.c"))
    codes = dict(re.findall(r"(EXIT_\w+) = (\d+)", header))
    statuses = {name: codes[code] for name, code in re.findall(r'\{"(\w+)",\s+(EXIT_\w+)', table)}
    page = (ROOT / "docs" / "troubleshooting.md").read_text()
    assert len(statuses) > 40 and dict(re.findall(r"^\| `(\w+)` \| (\d+) \|", page, re.MULTILINE)) == statuses


def test_links_between_pages_lead_somewhere():
    links = [
        (page, target)
        for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]
        for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text())
    ]
    assert links and [(page.name, target) for page, target in links if not (page.parent / target).exists()] == []
