"""Tables for readers, with figures rounded: Markdown, LaTeX, HTML and plain text."""

import html
import re
from dataclasses import replace
from typing import IO, Any

from liarsolve.reports.table import Column, Table

PREVIEW_ROWS = 30
_PAGE_ROWS = 36  # what a floating table can hold beside its notes
_LINE = 28  # characters in a LaTeX cell before it wraps

_LATEX = str.maketrans(
    {mark: f"\\{mark}" for mark in "#$%&_{}"}
    | {mark: f"{{{mark}}}" for mark in "[]*"}  # or a line break would take them as its options
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": "$<$", ">": "$>$", "|": "$|$", "\n": " "}
)
_LATEX_OPENING = r"""% Compile this file as it is, or \input it with the packages PACKAGES.
\expandafter\ifx\csname @nodocument\endcsname\relax \def\liarsolveend{}\else
  \documentclass{article}\usepackage[margin=2cm]{geometry}\usepackage{PACKAGES}
  \def\liarsolveend{\end{document}}\begin{document}
\fi"""


def write_markdown(table: Table[Any], file: IO[str]) -> None:
    """A pipe table, lined up so that its source reads well too."""
    columns, lines = _page(table)
    header, *rows = _lined_up(columns, [[_markdown(cell) for cell in line] for line in lines])
    rule = [
        "-" * (len(cell) - 1) + (":" if column.figure else "-")
        for column, cell in zip(columns, header, strict=True)
    ]
    file.write(f"**{_markdown(table.title)}**\n\n")
    file.writelines(f"| {' | '.join(line)} |\n" for line in (header, rule, *rows))
    file.write("\n")
    file.writelines(f"- {_markdown(note)}\n" for note in table.notes)


def write_latex(table: Table[Any], file: IO[str]) -> None:
    """A booktabs table: a float if it fits on a page, and otherwise a longtable."""
    columns, lines = _page(table)
    widths = _widths(lines)
    floats = len(table) <= _PAGE_ROWS and max(widths) <= _LINE
    # Without fixed widths, a longtable lines up only on a second run.
    layout = "".join(
        "lr"[column.figure] if floats else f"p{{{0.52 * min(width, _LINE) + 0.3:.1f}em}}"
        for column, width in zip(columns, widths, strict=True)
    )
    pushes = [r"\hfill " * (column.figure and not floats) for column in columns]
    header, *rows = (
        " & ".join(push + _latex(cell) for push, cell in zip(pushes, line, strict=True)) + r" \\"
        for line in lines
    )
    caption, head = rf"\caption{{{_latex(table.title)}}}", rf"\toprule {header} \midrule"
    notes = [r"\begin{flushleft}\footnotesize", *map(_latex, table.notes), r"\end{flushleft}"]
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


def write_html(table: Table[Any], file: IO[str]) -> None:
    """A plain web page."""
    file.write(
        '<!doctype html>\n<html lang="en"><meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width">\n'
        f"<title>{html.escape(table.title)}</title>\n"
        "<style>body {font-family: sans-serif} td, th {padding: 0.1em 0.6em}</style>\n"
        f"{_html(table)}\n</html>\n"
    )


def html_preview(table: Table[Any]) -> str:
    """The first rows and the notes, for a notebook."""
    return _html(_preview(table))


def html_summary(title: str, notes: list[str]) -> str:
    """A result that has no rows of its own, for a notebook."""
    return f"<div><b>{html.escape(title)}</b><br>{_html_lines(notes)}</div>"


def text_preview(table: Table[Any]) -> str:
    """The first rows and the notes, for `print`."""
    table = _preview(table)
    lines = ("  ".join(line).rstrip() for line in _lined_up(*_page(table)))
    return "\n".join((table.title, *lines, *table.notes))


def _preview(table: Table[Any]) -> Table[Any]:
    if len(table) <= 3 * PREVIEW_ROWS:
        return table
    shown = f"Shown: the first {PREVIEW_ROWS} of {len(table):,} rows."
    return replace(table, rows=table[:PREVIEW_ROWS], notes=(shown, *table.notes))


def _page(table: Table[Any]) -> tuple[list[Column], list[list[str]]]:
    """The columns that a page shows, and their names and cells line by line."""
    kept = [place for place, column in enumerate(table.columns) if column.printed]
    lines = [table.names, *table.cells([column.show for column in table.columns], "")]
    return [table.columns[place] for place in kept], [[line[i] for i in kept] for line in lines]


def _widths(lines: list[list[str]]) -> list[int]:
    return [max(3, *map(len, cells)) for cells in zip(*lines, strict=True)]


def _lined_up(columns: list[Column], lines: list[list[str]]) -> list[list[str]]:
    forms = [
        f"{'>' if column.figure else '<'}{width}"
        for column, width in zip(columns, _widths(lines), strict=True)
    ]
    return [list(map(format, line, forms)) for line in lines]


def _markdown(text: str) -> str:
    text = re.sub(r"[\\`*\[\]|~$]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", " ".join(text.split()))
    return html.escape(text, quote=False)


def _latex(text: str) -> str:
    return re.sub(r"(?<![\w-])-(?=\d)", "$-$", text.translate(_LATEX))


def _html(table: Table[Any]) -> str:
    columns, (header, *rows) = _page(table)

    def line(tag: str, cells: list[str]) -> str:
        sides = ("right" if column.figure else "left" for column in columns)
        return "".join(
            f'<{tag} style="text-align:{side}">{html.escape(cell)}</{tag}>'
            for side, cell in zip(sides, cells, strict=True)
        )

    body = "".join(f"<tr>{line('td', row)}</tr>" for row in rows)
    return (
        f"<div><b>{html.escape(table.title)}</b><table><thead><tr>{line('th', header)}</tr></thead>"
        f"<tbody>{body}</tbody></table><small>{_html_lines(table.notes)}</small></div>"
    )


def _html_lines(lines: tuple[str, ...] | list[str]) -> str:
    return "<br>".join(map(html.escape, lines))
