"""The record of a `skerry fit`, as tidy data frames."""

from pathlib import Path

import h5py
import pandas as pd

from .files import attributes, opened, read_column, read_table

PARTS = ("train", "validation", "test")
DATES, CLOCKS = 1, 2  # kinds of time column


def _read_part(file: h5py.File, part: str) -> pd.DataFrame:
    rows = read_table(file[part]).assign(part=part)
    if f"{part}_adapted" in file:
        adapted = read_table(file[f"{part}_adapted"]).set_index("row")["predicted"]
        rows["adapted"] = rows["row"].map(adapted)
    return rows


class Model:
    """`predictions` and `errors` have a column `part`, which is train, validation or test.

    For a log, `predictions` also has `adapted`: what `predict --adapt` says of the held-out rows.
    With a time column it has `time`, as dates or as the table's numbers.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        with opened(path) as file:
            root = attributes(file)
            self.version: str = root["skerry_version"]
            self.toml: str = root["study"]
            self.kind: str = root["model"]
            self.target: str = root["target"]
            self.source: str = root["source"]
            self.split: str = root["split"]
            self.lags = int(root["lags"])
            self.folds = int(root["folds"])
            self.dropped = int(root["dropped"])

            time = attributes(file["model/time"]) if "model/time" in file else {}
            self.time_column: str = time.get("column", "")
            self.predictions: pd.DataFrame = pd.concat(
                [_read_part(file, part) for part in PARTS if part in file], ignore_index=True)
            if time.get("kind") == DATES:
                self.predictions["time"] = pd.to_datetime(
                    self.predictions["time"], unit="s", errors="coerce")
            elif time.get("kind") == CLOCKS:
                self.predictions["time"] /= 3600
                self.time_column += ", in hours"
            names = read_table(file["errors"], without=PARTS)
            self.errors: pd.DataFrame = pd.concat(
                [names.assign(part=part).join(read_table(file["errors"][part]))
                 for part in self.predictions["part"].unique()], ignore_index=True)
            self.importance: pd.DataFrame = read_table(file["importance"])
            self.effects: pd.DataFrame = (
                read_table(file["effects"]) if "effects" in file
                else pd.DataFrame(columns=["input", "value", "label", "predicted"]))
            self.tuning: pd.DataFrame = read_table(file["tuning"])
            self.left_out: list[str] = list(read_column(file["left_out"]))
            self.notes: list[str] = list(read_column(file["notes"]))
