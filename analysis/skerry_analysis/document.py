"""What a report holds, apart from the format that it is written in."""

import math
from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass, field

import pandas as pd
from matplotlib.figure import Figure


@dataclass(frozen=True, slots=True)
class Cell:
    """A text or a number. NaN is no value, and infinity is no feasible result."""

    value: str | float
    style: str = "#.3g"  # a number's format specification
    bold: bool = False
    mark: str = ""
    shade: float = 0.0  # from 0 to 1, in HTML only

    @property
    def text(self) -> str:
        return self.value if isinstance(self.value, str) else number(self.value, self.style)

    @property
    def width(self) -> int:
        return len(self.text) + len(self.mark) + bool(self.mark)


def count(value: float) -> Cell:
    return Cell(value, ",.0f")


@dataclass
class Table:
    name: str  # of the exported file
    caption: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    keys: int = 1  # how many leading columns say what a row is
    folded: bool = False  # in HTML, shown only when opened

    def widths(self) -> list[int]:
        """Of each column, in letters."""
        return [
            2 + max(len(name), *(row[c].width for row in self.rows))
            for c, name in enumerate(self.columns)
        ]

    def parts(self, most: int) -> list[list[int]]:
        """The columns of each part of a table cut to `most` columns; the keys are in all."""
        values = range(self.keys, len(self.columns))
        width = math.ceil(len(values) / math.ceil(len(values) / (most - self.keys)))
        return [[*range(self.keys), *values[at:at + width]] for at in range(0, len(values), width)]


@dataclass
class Chart:
    name: str
    caption: str
    draw: Callable[[], Figure]
    wide: bool = False  # it takes a whole line


@dataclass
class Section:
    title: str
    text: list[str] = field(default_factory=list)
    charts: list[Chart] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    listings: dict[str, str] = field(default_factory=dict)


@dataclass
class Page:
    subject: str
    finding: str
    support: list[str]
    cautions: list[str]
    sections: list[Section]
    records: dict[str, Callable[[], pd.DataFrame]] = field(default_factory=dict)  # for CSV alone


def number(value: float, style: str = "#.3g") -> str:
    if math.isnan(value):
        return "–"
    if math.isinf(value):
        return "none"
    if value == 0 and style.endswith("g"):
        return "0"
    mantissa, _, exponent = format(value, style).partition("e")
    text = mantissa.rstrip(".") + (f"e{int(exponent)}" if exponent else "")
    return text.replace("-", "−")


def plural(amount: float, noun: str) -> str:
    return f"{amount:,.0f} {noun}{'' if amount == 1 else 's'}"


def listed(names: Sequence[str], most: int = 5) -> str:
    """As in "a, b and c"."""
    if len(names) > most:
        names = [*names[:most - 1], f"{len(names) - most + 1} others"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def distinct(ours: str, theirs: Container[str]) -> str:
    """A column's name, beside columns that have the user's names."""
    while ours in theirs:
        ours = f"skerry_{ours}"
    return ours


def shortened(text: str, most: int) -> str:
    text = " ".join("".join(c if c.isprintable() else " " for c in text).split())
    return text if len(text) <= most else f"{text[:most // 2 - 1]}…{text[-(most // 2):]}"
