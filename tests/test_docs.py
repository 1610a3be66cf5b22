"""Run the `pycon` examples of the README and the manual, each page in an empty folder."""

import doctest
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [
    page
    for page in sorted([*ROOT.glob("README.md"), *ROOT.glob("docs/*.md")])
    if "```pycon" in page.read_text(encoding="utf-8")
]


def examples_only(text):
    """The page with all else blanked, so that a failure names the page's own line."""
    parts = re.split(r"(?ms)(?<=^```pycon\n)(.*?)(?=^```)", text)
    return "".join(part if i % 2 else "\n" * part.count("\n") for i, part in enumerate(parts))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    source = examples_only(page.read_text(encoding="utf-8"))
    test = doctest.DocTestParser().get_doctest(source, {}, page.name, str(page), 0)
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    report = []
    failed, attempted = runner.run(test, out=report.append)
    assert attempted and not failed, "".join(report)
