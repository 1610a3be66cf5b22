"""A table in LaTeX."""

import re
from typing import IO, TYPE_CHECKING, Any

from liarsolve.reports.formats.text import one_line, printed, widths

if TYPE_CHECKING:
    from liarsolve.reports.table import Table

_PAGE_ROWS = 36  # what a floating table can hold beside its notes
_LINE = 28  # characters in a LaTeX cell before it wraps

_LATEX = str.maketrans(
    {mark: f"\\{mark}" for mark in "#$%&_{}"}
    | {mark: f"{{{mark}}}" for mark in "[]*"}  # or a line break would take them as its options
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": "$<$", ">": "$>$", "|": "$|$"}
    | {"`": r"\textasciigrave{}", '"': r"\texttt{\char34}"}
)
_LATEX_OPENING = r"""% Compile this file as it is, or \input it with the packages PACKAGES.
\expandafter\ifx\csname @nodocument\endcsname\relax \def\liarsolveend{}\else
  \documentclass{article}\usepackage[margin=2cm]{geometry}\usepackage{PACKAGES}
  \def\liarsolveend{\end{document}}\begin{document}
\fi"""


def write_latex(table: "Table[Any]", file: IO[str], name: str = "liarsolve") -> None:
    """A booktabs table labelled tab:`name`: a float if it fits on a page, or else a longtable."""
    columns, lines = printed(table)
    sizes = widths(lines)
    floats = len(table) <= _PAGE_ROWS and max(sizes) <= _LINE
    # Without fixed widths, a longtable lines up only on a second run.
    layout = "".join(f"p{{{0.52 * min(width, _LINE) + 0.3:.1f}em}}" for width in sizes)
    if floats:
        layout = "".join("r" if column.figure else "l" for column in columns)
    pushes = [r"\hfill " if column.figure and not floats else "" for column in columns]
    header, *rows = (
        " & ".join(push + _latex(cell) for push, cell in zip(pushes, line, strict=True)) + r" \\"
        for line in lines
    )
    caption, head = rf"\caption{{{_latex(one_line(table.title))}}}", rf"\toprule {header} \midrule"
    caption += rf"\label{{tab:{re.sub('[^A-Za-z0-9_.-]', '-', name)}}}"
    notes = [
        r"\begin{flushleft}\footnotesize",
        *(_latex(one_line(note)) + r"\par" for note in table.notes),
        r"\end{flushleft}",
    ]
    if floats:
        packages = "booktabs"
        body = [r"\begin{table}[htbp]\centering\small", caption + r"\smallskip"]
        body += [rf"\begin{{tabular}}{{{layout}}}", head, *rows, r"\bottomrule\end{tabular}"]
        body += [*notes, r"\end{table}"]
    else:
        packages = "booktabs,longtable"
        body = [rf"{{\small\begin{{longtable}}{{{layout}}}", caption + r" \\"]
        body += [head + r"\endfirsthead", head + r"\endhead", r"\bottomrule\endfoot"]
        body += [*rows, r"\end{longtable}}", *notes]
    opening = _LATEX_OPENING.replace("PACKAGES", packages)
    file.writelines(f"{line}\n" for line in (opening, *body, r"\liarsolveend"))


def _latex(text: str) -> str:
    signed = re.sub(r"(?<![\w-])-(?=\d)", "$-$", text.translate(_LATEX))
    return re.sub("-(?=-)", "-{}", signed)  # or a command's -- would become a dash
