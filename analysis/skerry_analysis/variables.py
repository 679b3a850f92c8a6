"""A run's variables, as its file describes them."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .files import Floats


@dataclass(frozen=True)
class Variable:
    name: str
    kind: str  # "continuous", "integer" or "choice"
    lower: float
    upper: float
    log: bool
    words: dict[int, str]  # if its choices are words, by the values that points hold for them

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
                     words.get(i, {})) for i, row in enumerate(rows)]
