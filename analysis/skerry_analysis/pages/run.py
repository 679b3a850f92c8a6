"""The sections about one run."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd

from ..document import Cell, Chart, Page, Section, Table, count, number, plural, shortened
from ..files import Floats
from ..labels import problem_name
from ..plots import run as plots
from ..results import Results
from ..variables import Variable

MOST_ROWS = 40
LOGGED_PROBLEMS = ("command:", "worker:", "python:")
STOPS = {
    "evaluations": "its budget of evaluations was spent",
    "generations": "it had run its generations",
    "target": "it reached its target",
    "exhausted": "every point had been tried",
    "time-limit": "its time limit was reached",
    "failures": "its first evaluations all failed",
    "unfinished": "it was interrupted",
}


def run_page(results: Results, run: int) -> Page:
    row = results.row(run)
    improvements = results.table("improvements", run)
    support = [
        f"It made {plural(row['evaluations'], 'evaluation')} on {plural(row['islands'], 'island')} "
        f"in {number(row['seconds'])} s, and stopped because "
        f"{STOPS.get(row['stopped'], row['stopped'])}."
    ]
    if len(improvements):
        last = improvements["evaluations"].iloc[-1]
        support.append(f"The last improvement came at evaluation {last:,}, "
                       f"{last / max(1, row['evaluations']):.0%} of the way through.")
    cautions = []
    if row["stopped"] == "unfinished":
        cautions.append("The run is unfinished: this is its state at the last checkpoint.")
    if row["failed"]:
        cautions.append(f"{row['failed']:,} of {row['evaluations']:,} evaluations failed.")
    if len(results.runs) == 1:
        support.append("One run supports no statistics; --runs repeats it with other seeds.")

    sections = [_best_point(results, row, improvements)] if len(improvements) else []
    sections += _islands(results, row)
    if row["failed"]:
        sections.append(_failures(results, run))
    problem = shortened(problem_name(row["problem"], row["shifted"]), 80)
    subject = f"Run {run} · {problem}, D = {row['dimension']} · seed {row['seed']}"
    page = Page(subject, _headline(row), support, cautions, sections)
    if row["problem"].startswith(LOGGED_PROBLEMS):
        page.records["evaluations"] = partial(results.log, run)
    return page


def _headline(row: pd.Series) -> str:
    if math.isnan(row["best"]):
        return "No evaluation succeeded, so there is no best point."
    if not row["feasible"]:
        return (f"{row['algorithm']} found no feasible point; the least violation is "
                f"{number(row['violation'])}.")
    text = (f"The {'highest' if row['maximize'] else 'lowest'} "
            f"{'feasible ' * bool(row['constraints'])}value that {row['algorithm']} found is "
            f"{number(row['best'], '.7g')}")
    if math.isnan(row["error"]):
        return text + "."
    if row["optimum"] == 0:
        return text + "; the optimum is 0."
    return f"{text}, {number(row['error'])} from the optimum."


def _best_point(results: Results, row: pd.Series, improvements: pd.DataFrame) -> Section:
    section = Section("Best point" if row["feasible"] else "Least violating point")
    feasible = improvements["violation"] == 0
    if feasible.any():
        values, label = improvements["best"][feasible], "Best value"
        if not math.isnan(row["optimum"]):
            values, label = (values - row["optimum"]).abs(), "Error"
        section.charts.append(Chart("run-best", "The run's best feasible point so far.", partial(
            plots.history, improvements["evaluations"][feasible], values, row["evaluations"],
            "Convergence", label)))
    if not feasible.all():
        section.charts.append(Chart("run-feasibility", "The least violation so far.", partial(
            plots.history, improvements["evaluations"], improvements["violation"],
            row["evaluations"], "Feasibility", "Sum of violations")))
    if row["constraints"] and feasible.any():
        first = improvements["evaluations"][feasible].iloc[0]
        section.text.append(f"The first feasible point came at evaluation {first:,}.")

    x, constraints = results.best_point(row["run"])
    rows = [[Cell(variable.name), _setting(variable, value)]
            for variable, value in zip(results.variables(row["run"]), x)]
    section.tables.append(Table("run-point", "The point's variables.", ["Variable", "Value"], rows,
                                folded=len(rows) > 12))
    if len(constraints):
        rows = [[count(c), Cell(value, ".4g")] for c, value in enumerate(constraints, 1)]
        caption = "Its constraint values. An inequality holds where its value is at most 0."
        section.tables.append(Table("run-constraints", caption, ["Constraint", "Value"], rows,
                                    folded=len(rows) > 12))
    return section


def _setting(variable: Variable, value: float) -> Cell:
    if variable.words:
        return Cell(variable.words[int(value)])
    ends = {variable.lower: "(lower bound)", variable.upper: "(upper bound)"}
    ranges = variable.kind != "choice" and variable.lower < variable.upper
    return Cell(value, ".10g", mark=ends.get(value, "") if ranges else "")


def _islands(results: Results, row: pd.Series) -> Iterator[Section]:
    trace = results.table("trace", row["run"])
    if trace.empty:
        return
    known = not math.isnan(row["optimum"])
    shown = (trace["best"] - row["optimum"]).abs() if known else trace["best"]
    trace = trace.assign(shown=shown.where(trace["violation"] == 0),
                         loss=-trace["best"] if row["maximize"] else trace["best"])
    leader = int(trace.sort_values(["violation", "loss", "generation"])["island"].iloc[0])
    section = Section("Islands")
    if row["islands"] > plots.MOST_NAMED_ISLANDS:
        others = "the others" if row["islands"] <= plots.MOST_ISLANDS else "a sample of the others"
        section.text.append(f"Island {leader} ended best, and is drawn against {others}.")
    for column, title, label, caption in (
        ("shown", "Each island's best", "Error" if known else "Best value",
         "The best feasible point that each island had found or taken in."),
        ("diversity", "Each island's diversity", "Spread, in box widths",
         "The members' root-mean-square spread in each variable."),
    ):
        if trace[column].notna().any():
            section.charts.append(Chart(f"run-{title}", caption, partial(
                plots.islands, trace, column, leader, title, label)))
    yield section
    if row["islands"] > 1:
        yield _migrations(results.table("migrations", row["run"]), row)


def _migrations(arrivals: pd.DataFrame, row: pd.Series) -> Section:
    if arrivals.empty:
        return Section("Migrations", [f"None is recorded; the migration is {row['migration']}."])
    text = (f"The migration is {row['migration']}, every {plural(row['interval'], 'generation')}. "
            "A migrant helped if it beat every member of the island that it reached: "
            f"{arrivals['improved'].sum():,} of {plural(len(arrivals), 'recorded arrival')} did.")
    routes = arrivals.groupby(["source", "destination"])["improved"].agg(["size", "sum"])
    routes = routes.sort_values("sum", ascending=False, kind="stable").head(MOST_ROWS)
    rows = [[Cell(f"{source} to {destination}"), count(size), count(helped),
             Cell(helped / size, ".0%")]
            for (source, destination), size, helped in routes.itertuples()]
    table = Table("run-migrations", "The routes between islands that helped most.",
                  ["Route", "Arrivals", "Helped", "Share"], rows, folded=len(rows) > 12)
    chart = Chart("run-migrations", "Later exchanges are sampled more thinly.", partial(
        plots.share_over_time, arrivals["generation"], arrivals["improved"] == 1,
        "When migrants helped", "Generation", "Arrivals that helped"))
    return Section("Migrations", [text], [chart], [table])


def _failures(results: Results, run: int) -> Section:
    log = results.table("evaluations", run)
    failed = log["status"] != "ok"
    if not failed.any():
        return Section("Failures", ["Only the calls of workers and commands are logged, so these "
                                    "failures have a count but no causes."])
    x, variables = results.logged_points(run)[0], results.variables(run)
    charts = [
        Chart("run-failures", "Failures over all islands.", partial(
            plots.share_over_time, log["number"], failed,
            "When evaluations failed", "Evaluation on its island", "Evaluations that failed")),
    ]
    if np.ptp(x, axis=0).any() and not failed.all():
        charts.append(Chart(
            "run-failed-points", "Failed points (crosses) under the others, by variable. Those "
            "that tell the two apart best come first.",
            partial(plots.failed_points, x, failed.to_numpy(), variables)))
    return Section("Failures", [], charts, [_causes(log[failed], x, variables)])


def _causes(failed: pd.DataFrame, x: Floats, variables: list[Variable]) -> Table:
    groups = failed.groupby("cause").groups.values()
    rows = []
    for places in sorted(groups, key=len, reverse=True)[:MOST_ROWS]:
        first = failed.loc[places[0]]
        rows.append([Cell(shortened(first["message"], 200) or first["status"]),
                     Cell(first["status"]), count(first["exit_code"]), count(len(places)),
                     Cell(_as_line(x[places[0]], variables))])
    return Table("run-failures", "The commonest causes, each with a point as skerry eval reads it.",
                 ["Message", "Status", "Exit code", "Evaluations", "First point"], rows)


def _as_line(x: Floats, variables: list[Variable]) -> str:
    if len(x) > MOST_ROWS:
        return "in the exported evaluations.csv"
    return " ".join(variable.typed(value) for variable, value in zip(variables, x.tolist()))
