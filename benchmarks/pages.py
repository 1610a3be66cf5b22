"""Putting a table into the page of docs/ that has a place for it."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

DOCS = Path(__file__).parent.parent / "docs"


def line(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


def publish(name: str, columns: Sequence[str], *rows: Sequence[str]) -> None:
    """Replace what stands between `<!-- name -->` and the next `<!-- end -->`."""
    table = "\n".join(map(line, (columns, ["---"] * len(columns), *rows)))
    place = re.compile(f"(?<=<!-- {name} -->\n).*?(?=<!-- end -->)", re.DOTALL)
    for page in DOCS.glob("*.md"):
        text = page.read_text(encoding="utf-8")
        if place.search(text):
            page.write_text(place.sub(lambda _: f"\n{table}\n\n", text, count=1), encoding="utf-8")
