"""The scripts that write the tables of docs/results.md and draw docs/images, on small rounds."""

import re
from importlib import import_module
from pathlib import Path

import pytest
from PIL import Image

import liarsolve as ls

ROOT = Path(__file__).parent.parent
PAGE = (ROOT / "docs" / "results.md").read_text("utf-8")
PLACES = re.compile("(?s)<!-- ([a-z-]+) -->\n(.*?)<!-- end -->")
SMALL = ls.Rules.preset("taenkeboks", sides=3, start_dice=1)


@pytest.fixture
def results(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    settings = {"ROUNDS": [(SMALL, (1, 1)), (SMALL, (1, 1, 1))], "VARIANTS": {"small": SMALL}}
    for name, value in (settings | {"KEPT": tmp_path / "kept", "SEEDS": (0, 1)}).items():
        monkeypatch.setattr(f"findings.{name}", value)
    monkeypatch.setattr("pages.DOCS", tmp_path)
    return import_module("results")


def test_the_script_has_every_table_of_the_page(results):
    assert sorted(results.TABLES) == sorted(name for name, _ in PLACES.findall(PAGE))


def test_the_findings_are_written_and_a_second_run_solves_nothing(results, tmp_path, monkeypatch):
    own = {name: table for name, table in results.TABLES.items() if table.__module__ == "findings"}
    monkeypatch.setattr(results, "TABLES", own)
    (page := tmp_path / "results.md").write_text(
        PLACES.sub(r"<!-- \1 -->\n<!-- end -->", PAGE), "utf-8"
    )
    results.main([])
    written = page.read_text("utf-8")
    found = dict(PLACES.findall(written))
    assert len(own) == 6 and all("%" in found[name] for name in own)
    low, high = map(float, re.search(r"\*\*([\d.]+)–([\d.]+)%", found["rounds"]).groups())
    assert low <= 50 * (1 - ls.exact_value(SMALL, "1v1")) <= high

    monkeypatch.setattr(ls, "solve", None)
    results.findings.summary.cache_clear()
    results.main(["rounds"])  # from the kept rounds
    monkeypatch.setattr(results, "TABLES", dict.fromkeys(own))
    results.main([])  # from the kept tables
    assert page.read_text("utf-8") == written


def test_the_page_names_a_favourite_only_where_the_bounds_do(results):
    rows = re.findall(r"\*\*(\S+) to (\S+)\*\* \| (.*?) \|", dict(PLACES.findall(PAGE))["values"])
    assert rows and all(results.favoured((float(a), float(b))) == who for a, b, who in rows)
    bounds = (-0.01, 0.02), (0.0, 0.0), (0.01, 0.02), (-0.02, -0.01)
    assert list(map(results.favoured, bounds)) == ["cannot tell", "cannot tell", "opener", "second"]


def test_the_script_draws_the_manuals_charts(results, tmp_path, monkeypatch):
    pictures = import_module("pictures")
    drawn_elsewhere = {"explorer", "performance"}
    kept = {path.stem for path in (ROOT / "docs" / "images").iterdir()}
    assert kept - drawn_elsewhere <= set(pictures.PICTURES) <= kept
    monkeypatch.setattr(pictures, "DOCS", tmp_path)
    (tmp_path / "images").mkdir()
    pictures.main(["odds"])
    with Image.open(tmp_path / "images" / "odds.png") as picture:
        assert picture.width == pictures.PIXELS
