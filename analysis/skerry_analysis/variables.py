"""A run's variables, as the settings in its file describe them."""

import math
import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .files import Floats


@dataclass(frozen=True)
class Variable:
    """Bounds are NaN if it is fixed, has choices, or keeps those of a built-in problem."""

    name: str
    lower: float
    upper: float
    log: bool
    words: list[str]  # if its choices are words; files then hold the place of the chosen one

    def shown(self, values: Floats) -> NDArray[Any]:
        return np.take(self.words, values.astype(int)) if self.words else values

    def typed(self, value: float) -> str:
        """For skerry eval, which parts words at blanks and commas, but also takes their place."""
        if self.words and not re.search(r"[\s,]", self.words[int(value)]):
            return self.words[int(value)]
        return repr(value).removesuffix(".0")


def read_variables(settings: dict[str, Any], dimension: int) -> list[Variable]:
    tables = settings.get("variable") or [{}] * dimension
    lower, upper = (np.resize(settings.get(key, math.nan), dimension) for key in ("lower", "upper"))
    return [_variable({"name": f"x{i + 1}", "lower": lower[i], "upper": upper[i], **table})
            for i, table in enumerate(tables)]


def _variable(table: dict[str, Any]) -> Variable:
    choices = table.get("choices", [table["value"]] if "value" in table else [])
    if not choices:
        return Variable(table["name"], table["lower"], table["upper"], table.get("log", False), [])
    numeric = pd.to_numeric(pd.Series(choices), errors="coerce").abs().lt(math.inf).all()
    return Variable(table["name"], math.nan, math.nan, False, [] if numeric else choices)
