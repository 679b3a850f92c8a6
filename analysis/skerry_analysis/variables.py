"""A run's variables, as its file describes them."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .document import listed, number
from .files import Floats


@dataclass(frozen=True)
class Variable:
    name: str
    kind: str  # "continuous", "integer" or "choice"
    lower: float
    upper: float
    log: bool
    words: dict[int, str]  # if its choices are words, by the values that points hold for them
    step: float = 0.0

    @property
    def range(self) -> str:
        if self.words:
            return listed(list(self.words.values()), 4).replace(" and ", " or ")
        if not self.lower < self.upper:
            return "fixed" if self.lower == self.upper else ""
        notes = {"whole": self.kind == "integer", "listed": self.kind == "choice", "log": self.log,
                 f"step {number(self.step, '.6g')}": self.step > 0}
        span = f"{number(self.lower, '.6g')} to {number(self.upper, '.6g')}"
        return ", ".join([span, *(note for note, applies in notes.items() if applies)])

    @property
    def logarithmic(self) -> bool:
        """Catalogue sizes over a wide range are spaced by ratios too."""
        return self.log or (self.kind == "choice" and 0 < 10 * self.lower <= self.upper)

    def place(self, values: Floats) -> Floats:
        """From 0 at the lower bound to 1 at the upper."""
        ends = np.array([self.lower, self.upper] if self.lower < self.upper else
                        [values.min(), values.max()])  # a file of format 1 may not hold the bounds
        (low, high), scaled = (np.log(ends), np.log(values)) if self.logarithmic else (ends, values)
        return np.asarray((scaled - low) / (high - low or 1))

    def shown(self, values: Floats) -> NDArray[Any]:
        return np.array([self.words[int(value)] for value in values]) if self.words else values

    def typed(self, value: float) -> str:
        """For skerry eval, which parts words at blanks and commas, but also takes their place."""
        if self.words and not re.search(r"[\s,]", self.words[int(value)]):
            return self.words[int(value)]
        return repr(value).removesuffix(".0")


def from_tables(variables: pd.DataFrame, choices: pd.DataFrame, dimension: int) -> list[Variable]:
    """From one run's rows of /variables and /choices."""
    words = {place: dict(zip(own["value"].astype(int), own["word"]))
             for place, own in choices.groupby("variable") if own["word"].any()}
    rows = list(variables.itertuples()) * (dimension // len(variables))
    return [Variable(row.name or f"x{i + 1}", row.kind, row.lower, row.upper, row.log,
                     words.get(i, {}), getattr(row, "step", 0.0))
            for i, row in enumerate(rows)]
