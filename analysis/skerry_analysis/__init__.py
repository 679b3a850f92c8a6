"""Statistics, reports and figures from skerry's HDF5 files."""

from .files import InputError
from .results import Results, load
from .study import Study

__all__ = ["InputError", "Results", "Study", "load"]
