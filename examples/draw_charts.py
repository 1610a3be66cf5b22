"""What does solved Tænkeboks look like? The charts that docs/charts.md shows.

The pictures go to the current folder, so run this from docs/images to redraw those.
"""

import liarsolve as ls

ls.solve("taenkeboks", "1v1")  # loads the solver, which would count in the chart of the error
solution = ls.solve("taenkeboks", "3v3", max_seconds=20)
charts = {
    "range": ls.chart(solution, history="3 ens"),
    "reply": ls.chart(solution, "reply"),
    "sheet": ls.chart(solution, "sheet"),
    "error": ls.chart(solution, "error"),
    "odds": ls.chart(ls.odds_table("taenkeboks", hand="1 3 3", others=[3])),
    "match": ls.chart(ls.solve_match("taenkeboks", "2v2")),
}
for name, figure in charts.items():
    figure.savefig(f"{name}.png", dpi=90)
    print(f"Drew {name}.png")
