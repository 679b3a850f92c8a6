"""The record of a `skerry fit`, as tidy data frames."""

from pathlib import Path

import pandas as pd

from .files import attributes, opened, read_column, read_table

PARTS = ("train", "validation", "test")


class Model:
    """`predictions` and `errors` have a column `part`, which is train, validation or test."""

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

            self.predictions: pd.DataFrame = pd.concat(
                [read_table(file[part]).assign(part=part) for part in PARTS if part in file],
                ignore_index=True)
            names = read_table(file["errors"], without=PARTS)
            self.errors: pd.DataFrame = pd.concat(
                [names.assign(part=part).join(read_table(file["errors"][part]))
                 for part in self.predictions["part"].unique()], ignore_index=True)
            self.importance: pd.DataFrame = read_table(file["importance"])
            self.tuning: pd.DataFrame = read_table(file["tuning"])
            self.left_out: list[str] = list(read_column(file["left_out"]))
            self.notes: list[str] = list(read_column(file["notes"]))
