"""The script that writes docs/results.md, on small rounds."""

import re
import shutil
import sys
from importlib import import_module
from pathlib import Path

import liarsolve as ls

ROOT = Path(__file__).parent.parent


def test_every_table_is_written_and_the_rounds_are_kept(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    paper, page = import_module("paper"), tmp_path / "results.md"
    small = ls.Rules.preset("taenkeboks", sides=3, start_dice=1)
    rounds = [(small, (1, 1)), (small, (1, 1, 1))]
    settings = {"ROUNDS": rounds, "VARIANTS": {"small": small}, "PICTURES": {"seats": rounds[1]}}
    for name, value in (settings | {"DOCS": tmp_path, "SEEDS": (0, 1)}).items():
        monkeypatch.setattr(paper, name, value)
    monkeypatch.setattr("pages.DOCS", tmp_path)
    monkeypatch.setattr(sys, "argv", ["paper", "--directory", str(tmp_path), "--threads", "1"])
    (tmp_path / "images").mkdir()
    shutil.copy(ROOT / "docs" / "results.md", page)
    tables = re.compile("(?s)(<!-- paper-[a-z]+ -->\n)(.*?)(<!-- end -->)")
    page.write_text(tables.sub(r"\1\3", page.read_text("utf-8")), "utf-8")

    paper.main()
    written = page.read_text("utf-8")
    found = [table for _, table, _ in tables.findall(written)]
    assert len(found) == 7 and all("%" in table for table in found)
    low, high = map(float, re.search(r"\*\*([\d.]+)–([\d.]+)%", found[0]).groups())
    assert low <= 50 * (1 - ls.exact_value(small, "1v1")) <= high
    assert (tmp_path / "images" / "seats.png").exists()

    monkeypatch.setattr(ls, "solve", None)
    paper.main()
    assert page.read_text("utf-8") == written
