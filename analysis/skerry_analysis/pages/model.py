"""The report on a fitted model."""

import math
from collections.abc import Iterator
from functools import partial

import pandas as pd

from ..document import Cell, Chart, Page, Section, Table, listed, number, plural, shortened
from ..model import Model
from ..plots import model as plots

SPLITS = {
    "shuffled": "rows held out at random",
    "blocks": "contiguous blocks of rows held out",
    "forward": "each block of rows predicted from earlier ones",
}
MEASURES = {"rmse": "RMSE", "mae": "MAE", "mape": "MAPE, %", "max": "Largest", "r2": "R²"}
PLAIN_BASELINES = {"mean": "the mean", "previous value": "the previous value"}
FEWEST_ROWS = 20  # to judge an error or an interval by


def model_page(model: Model) -> Page:
    parts = {part: rows for part, rows in model.predictions.groupby("part", sort=False)}
    # The rows that say most about new data; the training rows only if nothing was held out.
    judged = list(parts)[-1]
    errors = model.errors[model.errors["part"] == judged]
    plain = errors[errors["name"].isin(PLAIN_BASELINES)].sort_values("rmse").iloc[0]
    own = errors.iloc[0]

    finding = (f"The model predicts {shortened(model.target, 60)} with an RMSE of "
               f"{number(own['rmse'])} on {plural(len(parts[judged]), f'{judged} row')}")
    if own["rmse"] < plain["rmse"]:
        finding += f", against {number(plain['rmse'])} for {PLAIN_BASELINES[plain['name']]}."
    else:
        finding += f", no better than {PLAIN_BASELINES[plain['name']]} ({number(plain['rmse'])})."
    subject = f"{model.path.name} · {model.kind} · {plural(len(parts['train']), 'row')} of "
    subject += model.source + (f" · {plural(model.lags, 'lag')}" if model.lags else "")

    held_out = {part: rows for part, rows in reversed(parts.items()) if part != "train"}
    sections = [_predictions(model, held_out or parts), _errors(model), _inputs(model)]
    sections += [_tuning(model), Section("Settings", listings={
        f"{model.path}, written by skerry {model.version}": model.toml})]
    return Page(subject, finding, list(_support(model, own, parts[judged])),
                list(_cautions(model, parts[judged], judged)), sections)


def _coverage(rows: pd.DataFrame) -> float:
    return float(rows["measured"].between(rows["lower"], rows["upper"]).mean())


def _support(model: Model, own: pd.Series, rows: pd.DataFrame) -> Iterator[str]:
    if math.isfinite(own["r2"]):
        yield f"R² is {number(own['r2'], '.3f')}."
    if own["part"] == "test":
        yield f"Its 90% intervals hold {_coverage(rows):.0%} of those rows."
    for rmse in model.errors.query("role == 'model' and part == 'validation'")["rmse"]:
        yield (f"Validation, with {SPLITS.get(model.split, model.split)} in "
               f"{plural(model.folds, 'fold')}, gave an RMSE of {number(rmse)}.")
    if "adapted" in rows and rows["adapted"].notna().any():
        error = math.sqrt(((rows["measured"] - rows["adapted"]) ** 2).mean())
        yield f"Adapting to the measurements of earlier rows gives {number(error)}."
    leading = model.importance.query("share > 0.05").head(3)
    if len(leading):
        shares = [f"{row.input} ({row.share:.0%})" for row in leading.itertuples()]
        yield f"It relies most on {listed(shares)}."


def _cautions(model: Model, rows: pd.DataFrame, part: str) -> Iterator[str]:
    rmse = model.errors.query("role == 'model'").set_index("part")["rmse"]
    if part == "train":
        yield "No rows were held out, so this error flatters the model."
    elif len(rows) < FEWEST_ROWS:
        yield f"So few {part} rows give only a rough estimate of the error."
    elif part == "test" and rmse["test"] > 1.5 * rmse.get("validation", math.inf):
        yield ("The test error is far above the validation error: the test rows may come from "
               "other conditions than the training rows.")
    if model.dropped:
        yield f"{plural(model.dropped, 'training row')} left out for want of a reading."


def _predictions(model: Model, parts: dict[str, pd.DataFrame]) -> Section:
    section = Section("Predictions")
    if "validation" in parts:
        section.text.append("A validation row is a training row, predicted by a model that was "
                            "tuned and fitted without it.")
    for part, rows in parts.items():
        title = f"{part.capitalize()} rows"
        if model.split == "forward":
            section.charts.append(Chart(
                f"{part}-time", f"Measured and predicted values of the {part} rows in time order, "
                "with the grey 90% interval.",
                partial(plots.course, rows, f"{title} in time", model.target, model.time_column)))
        section.charts += [
            Chart(f"{part}-predicted", f"Predicted against measured: {len(rows):,} {part} rows.",
                  partial(plots.agreement, rows, title, model.target)),
            Chart(f"{part}-residuals",
                  f"Residuals in row order. The grey 90% interval holds {_coverage(rows):.0%}.",
                  partial(plots.residuals, rows, f"{title}: residuals")),
        ]
    return section


def _errors(model: Model) -> Section:
    errors = model.errors.assign(
        name=model.errors["name"].mask(model.errors["role"] == "model", "this model"))
    errors = errors.dropna(subset="rmse")
    rmse = errors.groupby(["name", "part"], sort=False)["rmse"].first().unstack()
    rmse = rmse.reindex(errors["name"].unique())
    held_out = [part for part in ("validation", "test") if part in rmse] or ["train"]
    rmse = rmse[held_out].dropna(how="all")
    rmse = pd.concat([rmse[:1], rmse[1:].sort_values(held_out[0])])
    chart = Chart("errors", "The model beside its candidates and the baselines.",
                  partial(plots.errors, rmse, model.target))

    weights = errors.query("role == 'candidate' and weight > 0").drop_duplicates("name")
    shares = [f"{row.name} ({row.weight:.0%})" for row in weights.itertuples()]
    text = [f"The model is a weighted average of {listed(shares, 12)}."] if len(shares) > 1 else []

    def table(name: str, caption: str, rows: pd.DataFrame, folded: bool) -> Table:
        cells = [[Cell(row["part"]), Cell(row["name"]),
                  *(Cell(row[key], ".3f" if key == "r2" else "#.4g") for key in MEASURES)]
                 for _, row in rows.iterrows()]
        return Table(name, caption, ["Rows", "Predictor", *MEASURES.values()], cells, 2, folded)

    is_candidate = errors["role"] == "candidate"
    tables = [table("errors", f"Errors in {model.target}.", errors[~is_candidate], False)]
    if is_candidate.any():
        tables.append(table("candidates", "Each candidate's errors.", errors[is_candidate], True))
    return Section("Errors", text, [chart], tables)


def _inputs(model: Model) -> Section:
    section = Section("Inputs", [f"Note: {note}." for note in model.notes])
    if model.left_out:
        section.text.append(f"Not used: {listed(model.left_out, 20)}.")
    if not model.importance["share"].any():
        section.text.append("The model is constant, so no input is important.")
        return section
    caption = "How much the model relies on each input, which need not be a cause."
    section.charts.append(Chart("importance", caption, partial(plots.importance, model.importance)))
    limits = (model.effects["predicted"].min(), model.effects["predicted"].max())
    for place, (name, points) in enumerate(model.effects.groupby("input", sort=False), 1):
        section.charts.append(Chart(
            f"effect-{place}", f"The mean prediction as {name} alone is varied over its range.",
            partial(plots.effect, points, model.target, limits)))
    rows = [[Cell(row.input), Cell(row.share, ".1%")] for row in model.importance.itertuples()]
    section.tables.append(Table("importance", "Every input's share of the importance.",
                                ["Input", "Share"], rows, folded=len(rows) > plots.MOST_INPUTS))
    return section


def _tuning(model: Model) -> Section:
    final = model.tuning[model.tuning["fold"] == 0]
    if final.empty:
        return Section("Tuning", ["Nothing was tuned."])
    text = ("The final fit, on all training rows. The fitness is an RMSE or minus the log "
            "evidence; lower is better.")
    return Section("Tuning", [text], [
        Chart(f"tuning-{candidate}", f"The best fitness so far of {candidate}.",
              partial(plots.tuning, rows, candidate))
        for candidate, rows in final.groupby("candidate", sort=False)
    ])
