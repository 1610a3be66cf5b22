"""What does solved Tænkeboks look like? A chart for each question, saved in the current folder."""

import liarsolve as ls

solution = ls.solve("taenkeboks", "2v2", target=0.01)
charts = {
    "openings": ls.chart(solution, "openings"),
    "calls": ls.chart(solution, "calls", title="Tænkeboks: lift the cups, or go on?"),
    "range": ls.chart(solution, history="2 ens"),
    "odds": ls.chart(ls.odds_table("taenkeboks", hand="1 3", others=[2])),
}
for name, figure in charts.items():
    figure.savefig(f"{name}.png")
    print(f"Drew {name}.png")
