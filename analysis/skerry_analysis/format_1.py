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
        numeric = np.isfinite(pd.to_numeric(choices, errors="coerce")).all()
        found.append(Variable(
            table.get("name", f"x{i + 1}"), "choice" if choices else "continuous",
            table.get("lower", lower[i]), table.get("upper", upper[i]), table.get("log", False),
            {} if numeric else dict(enumerate(choices))))
    return found


def causes(log: pd.DataFrame) -> pd.Series:
    return (log.groupby(["status", "exit_code"]).ngroup() + 1).where(log["status"] != "ok", 0)
