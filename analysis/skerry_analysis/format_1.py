"""What the results of skerry 0.1.1 lack, as nearly as it can be told from the rest of them."""

from typing import Any

import numpy as np
import pandas as pd

from .variables import Variable


def variables(settings: dict[str, Any], dimension: int) -> list[Variable]:
    lower, upper = (np.resize(settings.get(key, np.nan), dimension) for key in ("lower", "upper"))
    found = []
    for i, table in enumerate(settings.get("variable") or [{}] * dimension):
        choices = table.get("choices", [table["value"]] if "value" in table else [])
        numbers = pd.to_numeric(choices, errors="coerce")
        words = {} if np.isfinite(numbers).all() else dict(enumerate(choices))
        whole = table.get("integer") or i + 1 in np.atleast_1d(settings.get("integer", []))
        kind = "choice" if choices else "integer" if whole else "continuous"
        values = [*words] or [*numbers] or [table.get("lower", lower[i]),
                                            table.get("upper", upper[i])]
        found.append(Variable(table.get("name", f"x{i + 1}"), kind, min(values), max(values),
                              table.get("log", False), words))
    return found


def causes(log: pd.DataFrame) -> pd.Series:
    return (log.groupby(["status", "exit_code"]).ngroup() + 1).where(log["status"] != "ok", 0)
