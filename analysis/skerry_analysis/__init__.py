"""Statistics, reports and figures from skerry's HDF5 files."""

from pathlib import Path

from .design import Design
from .files import MODEL, InputError, format_of
from .model import Model
from .results import Results
from .study import Study

__all__ = ["Design", "InputError", "Model", "Results", "Study", "load"]


def load(path: str | Path, *more: str | Path) -> Results | Model:
    """Reads one model file, or any number of results files."""
    if not more and format_of(Path(path)) == MODEL:
        return Model(Path(path))
    return Results([Path(each) for each in (path, *more)])
