"""Names each run's method and case, so that only like runs are pooled."""

import re
from collections.abc import Sequence

import pandas as pd
from numpy.typing import ArrayLike

from .document import distinct
from .results import Results, Source

# Settings that a run's own row does not hold.
SEARCH_KEYS = (
    "evaluations", "generations", "target", "target-error", "time-limit", "migrants", "start",
    "known",
)
PROBLEM_KEYS = (
    "lower", "upper", "integer", "variable", "plugin-argument", "template", "equalities",
    "tolerance", "checksum-of-the-models", "require", "extrapolate", "response",
)


def problem_name(problem: str, shifted: bool) -> str:
    """BBOB's functions are always shifted, so theirs need not say so."""
    return f"{problem} shifted" if shifted and not problem.startswith("bbob:") else problem


def case_labels(results: Results) -> pd.Series:
    """As in "rastrigin shifted, D = 30". Instances are pooled where errors make them comparable."""
    runs = results.runs
    label = runs["problem"].combine(runs["shifted"], problem_name)
    label += ", D = " + runs["dimension"].astype(str)

    def varies(column: pd.Series) -> pd.Series:
        return column.groupby(label).transform("nunique") > 1

    by_instance = runs["optimum"].isna() & varies(runs["instance"])
    label = label.mask(by_instance, label + ", instance " + runs["instance"].astype(str))

    definitions = [repr([s.settings.get(key) for key in PROBLEM_KEYS]) for s in results.sources]
    definition = runs["file"].map(definitions.__getitem__)
    definition += runs["maximize"].astype(str) + runs["constraints"].astype(str)
    first_file = runs["file"].groupby([label, definition]).transform("first")
    place = first_file.map(lambda number: f", as in {results.sources[number].path}")
    return label.mask(varies(definition), label + place)


def method_labels(results: Results, cases: pd.Series) -> pd.Series:
    """The algorithm, with the settings in which its runs on one case differ."""
    columns = ["algorithm", "parameters", "islands", "migration", "interval", "file"]
    runs = results.runs[columns].assign(case=cases)
    kinds = runs.drop_duplicates()
    labels = {}
    for algorithm, own in kinds.groupby("algorithm"):
        rows = list(own.itertuples(index=False))
        settings = pd.DataFrame([_settings(row, results.sources) for row in rows]).fillna("")
        keys = _telling_keys(settings, own["case"].to_numpy(), results.sources)
        for row, values in zip(rows, settings[keys].to_numpy()):
            detail = ", ".join(value if key == "form" else f"{key}={value}"
                               for key, value in zip(keys, values) if value)
            labels[tuple(row)] = f"{algorithm} ({detail})" if detail else algorithm
    return pd.Series([labels[row] for row in runs.itertuples(index=False, name=None)], runs.index)


def _telling_keys(settings: pd.DataFrame, cases: ArrayLike, sources: Sequence[Source]) -> list[str]:
    """The settings that vary within a case, without defaults that merely follow another one."""
    varying = settings.columns[settings.groupby(cases).nunique().max() > 1]
    given = set(re.findall(r"([\w-]+) ?=", " ".join(source.toml for source in sources)))
    keys = [key for key in varying if key in given]
    for key in varying.drop(keys):
        if settings.groupby([cases, *keys])[key].nunique().max() > 1:
            keys.append(key)
    return keys


def _settings(row: pd.Series, sources: Sequence[Source]) -> dict[str, str]:
    settings: dict[str, str] = {}
    for key, value in re.findall(r"([\w.-]+)=([^\s;]+)", row.parameters):
        if value not in settings.setdefault(key, value).split("/"):
            settings[key] += "/" + value
    ours = {"islands": str(row.islands)}
    if row.islands > 1:
        ours.update(migration=row.migration, interval=str(row.interval))
    given = sources[row.file].settings
    ours |= {key: str(given[key]) for key in SEARCH_KEYS if key in given}
    return settings | {distinct(key, settings): value for key, value in ours.items()}
