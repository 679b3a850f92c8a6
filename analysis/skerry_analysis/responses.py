"""What a run measured at each point, and what was asked of it."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from .document import number
from .files import Floats

COLUMNS = ["run", "name", "goal", "at_least", "at_most", "equals", "value", "unit"]
RELATIONS = {"at_least": "≥", "at_most": "≤", "equals": "="}
TOLERANCE = 1e-4  # skerry's default, for equalities


@dataclass(frozen=True)
class Limit:
    name: str  # of its response
    relation: str  # "≥", "≤" or "="
    bound: float
    size: float  # what its margin is measured by; 0 if nothing says
    tolerance: float = 0.0  # of an equality, in the response's units
    unit: str = ""

    def __str__(self) -> str:
        return f"{self.name} {self.asked}"

    @property
    def asked(self) -> str:
        return f"{self.relation} {number(self.bound, '.6g')} {self.unit}".rstrip()

    def margin(self, values: Floats) -> Floats:
        """In the response's units; negative where the limit is broken."""
        if self.relation == "=":
            return np.asarray(self.tolerance - np.abs(values - self.bound))
        return values - self.bound if self.relation == "≥" else self.bound - values


@dataclass(frozen=True)
class Response:
    name: str
    goal: str = ""  # "minimize", "maximize" or neither
    limits: tuple[Limit, ...] = ()
    unit: str = ""

    @property
    def label(self) -> str:
        return f"{self.name} ({self.unit})" if self.unit else self.name

    @property
    def asked(self) -> str:
        return ", ".join(filter(None, [self.goal, *(limit.asked for limit in self.limits)]))


def named(table: pd.DataFrame, settings: dict[str, Any]) -> list[Response]:
    """From one run's rows of /responses."""
    tolerance = settings.get("tolerance", TOLERANCE)
    responses = []
    for _, row in table.iterrows():
        bounds = {sign: row[key] for key, sign in RELATIONS.items() if not math.isnan(row[key])}
        limits = []
        for relation, bound in bounds.items():
            size = abs(bound) or max(abs(end) for end in bounds.values())  # as skerry scales it
            limits.append(Limit(row["name"], relation, bound, size, tolerance * (size or 1),
                                row["unit"]))
        responses.append(Response(row["name"], row["goal"], tuple(limits), row["unit"]))
    return responses


def numbered(run: pd.Series, settings: dict[str, Any]) -> list[Response]:
    """The objective and the constraints of a run whose responses have no names."""
    inequalities = run["constraints"] - settings.get("equalities", 0)
    responses = [Response("objective", "maximize" if run["maximize"] else "minimize")]
    for c in range(1, run["constraints"] + 1):
        name, relation = f"constraint {c}", "≤" if c <= inequalities else "="
        limit = Limit(name, relation, 0.0, 0.0, settings.get("tolerance", TOLERANCE))
        responses.append(Response(name, limits=(limit,)))
    return responses
