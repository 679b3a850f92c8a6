"""Opens skerry's HDF5 files and reads their tables."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import h5py
import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .seal import seal_is_broken

Floats = NDArray[np.float64]

RESULTS = "skerry-results"
MODEL = "skerry-model"
NEWEST_VERSION = {RESULTS: 2, MODEL: 2}


class InputError(Exception):
    """A file or option is wrong. The message is one line and names the cause."""


@contextmanager
def opened(path: Path, check_seal: bool = True) -> Iterator[h5py.File]:
    """The file, checked to be skerry's. Damage met while reading it becomes an InputError."""
    try:
        with path.open("rb") as raw:
            if check_seal and seal_is_broken(raw):
                raise InputError(f"{path}: the file is cut short or damaged")
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    try:
        if not h5py.is_hdf5(path):
            raise InputError(f"{path}: not an HDF5 file; give the --output of skerry run or fit")
        # Skerry replaces files by renaming, so a lock adds nothing, and some clusters have none.
        with h5py.File(path, "r", locking=False) as file:
            _check_format(file, path)
            yield file
    except (OSError, KeyError, IndexError, RuntimeError, TypeError, ValueError) as error:
        cause = " ".join(str(error).split())
        raise InputError(f"{path}: the file is cut short or damaged ({cause})") from error


def _check_format(file: h5py.File, path: Path) -> None:
    name = str(attributes(file).get("format"))
    if name not in NEWEST_VERSION:
        raise InputError(f"{path}: an HDF5 file, but not skerry's results or model")
    version = int(file.attrs["format_version"])
    if version > NEWEST_VERSION[name]:
        raise InputError(
            f"{path}: {name} format version {version} is newer than this package reads "
            f"({NEWEST_VERSION[name]}); update skerry_analysis"
        )


def root_attributes(path: Path) -> dict[str, Any]:
    with opened(path) as file:
        return attributes(file)


def format_of(path: Path) -> str:
    return str(root_attributes(path)["format"])


def attributes(group: h5py.Group) -> dict[str, Any]:
    """With every text valid Unicode, whatever bytes a path or a command held."""
    found = dict(group.attrs)
    for key, value in found.items():
        if isinstance(value, str):
            value = value.encode(errors="surrogateescape")
        if isinstance(value, bytes):
            found[key] = value.decode(errors="replace")
    return found


def read_column(dataset: h5py.Dataset, rows: slice = slice(None)) -> NDArray[Any]:
    if h5py.check_string_dtype(dataset.dtype) and dataset.size > 0:
        return np.asarray(dataset.asstr("utf-8", "replace")[rows])
    values = np.asarray(dataset[rows])
    return values.astype(bool) if values.dtype == np.uint8 else values


def read_table(
    group: h5py.Group, rows: slice = slice(None), without: Sequence[str] = ()
) -> pd.DataFrame:
    """A group of equally long columns."""
    names = [name for name in group if name not in without]
    return pd.DataFrame({name: read_column(group[name], rows) for name in names})
