"""Writes a table as CSV, Markdown or LaTeX. Whatever a name holds, it stays text."""

import csv
import io
import math
import re
import statistics
from collections.abc import Callable, Iterable, Iterator

import pandas as pd

from .document import Cell, Table

LATEX_LINE = 80  # letters
LATEX_ESCAPES = str.maketrans({
    **{letter: "\\" + letter for letter in "&%$#_{}"},
    **{letter: f"{{{letter}}}" for letter in "[]*"},  # else options of a \\ before them
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}",
    "<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", '"': r"\texttt{\char34}",
    "−": "$-$", "–": "--", "≈": r"$\approx$", "≤": r"$\le$", "†": r"\dag{}", "²": "$^2$",
    "≥": r"$\ge$", "↑": r"$\uparrow$", "↓": r"$\downarrow$",
    "χ": r"$\chi$", "…": r"\dots{}", "\n": " ", "\r": " ",
})


def to_csv(table: Table) -> str:
    """With numbers at full precision, and a cell left empty where there is none."""
    return _csv(table.columns, ([cell.value for cell in row] for row in table.rows))


def records_to_csv(records: pd.DataFrame) -> str:
    return _csv(records.columns, records.itertuples(index=False, name=None))


def _csv(columns: Iterable[str], rows: Iterable[Iterable[str | float]]) -> str:
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(map(_csv_field, columns))
    writer.writerows(map(_csv_field, row) for row in rows)
    return out.getvalue()


def _csv_field(value: str | float) -> str:
    if isinstance(value, str):
        is_formula = value.lstrip().startswith(("=", "+", "-", "@"))
        return "'" + value if is_formula else value
    if isinstance(value, int):  # a seed may have more digits than a float
        return str(int(value))
    return repr(float(value)).removesuffix(".0") if math.isfinite(value) else ""


def to_markdown(table: Table) -> str:
    def escaped(text: str) -> str:
        return re.sub(r"([\\`*_\[\]<>|&$~])", r"\\\1", " ".join(text.split()))

    def shown(cell: Cell) -> str:
        text = f"**{escaped(cell.text)}**" if cell.bold else escaped(cell.text)
        return f"{text} {cell.mark}".rstrip()

    rule = ["---" if c < table.keys else "--:" for c in range(len(table.columns))]
    rows: list[Iterable[str]] = [map(escaped, table.columns), rule]
    rows += [map(shown, row) for row in table.rows]
    return "\n".join([escaped(table.caption), "", *(f"| {' | '.join(r)} |" for r in rows), ""])


def to_latex(table: Table) -> str:
    """For the booktabs and longtable packages. A wide table is cut into parts that fit a page."""
    lines = [r"% Needs \usepackage{booktabs,longtable}, and two passes.",
             r"{\footnotesize\setlength\tabcolsep{3pt}"]
    parts = table.parts(_columns_that_fit(table))
    for part, columns in enumerate(parts, 1):
        caption = table.caption.translate(LATEX_ESCAPES) + rf"\label{{tab:{table.name}}}"
        if part > 1:
            caption = f"Continued, part {part} of {len(parts)}."
        lines += _latex_part(table, columns, caption)
    return "\n".join([*lines, "}", ""])


def _columns_that_fit(table: Table) -> int:
    widths = table.widths()
    room = LATEX_LINE - sum(widths[:table.keys])
    return table.keys + max(2, int(room / statistics.mean(widths[table.keys:])))


def _latex_part(table: Table, columns: list[int], caption: str) -> Iterator[str]:
    head = " & ".join(table.columns[c].translate(LATEX_ESCAPES) for c in columns)
    yield rf"\begin{{longtable}}{{{'l' * table.keys}{'r' * (len(columns) - table.keys)}}}"
    yield rf"\caption{{{caption}}} \\"
    for ending in ("endfirsthead", "endhead"):
        yield rf"\toprule {head} \\ \midrule \{ending}"
    yield r"\bottomrule \endfoot"
    above = None
    for row in table.rows:
        cells = [_latex_cell(row[c]) for c in columns]
        if table.keys > 1 and row[0].value == above:
            cells[0] = ""
        elif table.keys > 1 and above is not None:
            yield r"\addlinespace"
        above = row[0].value
        yield " & ".join(cells) + r" \\"
    yield r"\end{longtable}"


def _latex_cell(cell: Cell) -> str:
    text = cell.text.translate(LATEX_ESCAPES)
    if not isinstance(cell.value, str) and "e" in cell.text and math.isfinite(cell.value):
        mantissa, exponent = cell.text.replace("−", "-").split("e")
        text = rf"${mantissa}{{\times}}10^{{{exponent}}}$"
    if cell.bold:
        text = rf"{{\bfseries\boldmath {text}}}"
    return rf"{text}\,{cell.mark.translate(LATEX_ESCAPES)}" if cell.mark else text


WRITERS: dict[str, Callable[[Table], str]] = {"csv": to_csv, "md": to_markdown, "tex": to_latex}
