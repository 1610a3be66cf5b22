"""With one die each, is it good to open? Proved values, and a Markdown table for an article."""

from pathlib import Path
from tempfile import TemporaryDirectory

import liarsolve as ls

for game in "chuiniu", "perudo", "dahua", "taenkeboks":
    value = ls.exact_value(game, "1v1")
    print(f"In {game}, the opener wins {(1 + value) / 2} of rounds.")

solution = ls.solve("perudo", "1v1")
with TemporaryDirectory() as folder:
    page = Path(folder, "openings.md")
    solution.export(page, depth=0)
    print(f"\n{page.read_text(encoding='utf-8')}")
print(solution.cite())
