"""The sections about one run, and about the job that made the files."""

import math
from collections.abc import Iterator
from functools import partial
from typing import Any

import pandas as pd

from ..document import Cell, Chart, Page, Section, Table, count, number, plural, shortened
from ..labels import problem_name
from ..plots import run as plots
from ..results import Results

MOST_ROWS = 40
STOPS = {
    "evaluations": "its budget of evaluations was spent",
    "generations": "it had run its generations",
    "target": "it reached its target",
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
        sections.append(_failures(results.table("evaluations", run)))
    problem = shortened(problem_name(row["problem"], row["shifted"]), 80)
    subject = f"Run {run} · {problem}, D = {row['dimension']} · seed {row['seed']}"
    return Page(subject, _headline(row), support, cautions, sections)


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
    variables = results.sources[row["file"]].settings.get("variable", [])
    if len(variables) != len(x):
        variables = [{}] * len(x)
    rows = [[Cell(variable.get("name", f"x{place}")), Cell(_setting(variable, value), ".10g")]
            for place, (variable, value) in enumerate(zip(variables, x), 1)]
    section.tables.append(Table("run-point", "The point's variables.", ["Variable", "Value"], rows,
                                folded=len(rows) > 12))
    if len(constraints):
        rows = [[count(c), Cell(value, ".4g")] for c, value in enumerate(constraints, 1)]
        caption = "Its constraint values. An inequality holds where its value is at most 0."
        section.tables.append(Table("run-constraints", caption, ["Constraint", "Value"], rows,
                                    folded=len(rows) > 12))
    return section


def _setting(variable: dict[str, Any], value: float) -> str | float:
    """Where a variable's choices are words, the file holds the place of the chosen one."""
    choices = variable.get("choices", [variable.get("value", 0)])
    numeric = pd.to_numeric(pd.Series(choices), errors="coerce").abs().lt(math.inf).all()
    return value if numeric else str(choices[int(value)])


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


def _failures(log: pd.DataFrame) -> Section:
    failed = log[log["status"] != "ok"]
    if failed.empty:
        return Section("Failures", ["Only the calls of workers and commands are logged, so these "
                                    "failures have a count but no causes."])
    causes = failed.value_counts(["status", "exit_code", "message"]).head(MOST_ROWS)
    rows = [[Cell(shortened(message, 200) or status), Cell(status), count(code), count(times)]
            for (status, code, message), times in causes.items()]
    table = Table("run-failures", "The commonest causes.",
                  ["Message", "Status", "Exit code", "Evaluations"], rows)
    chart = Chart("run-failures", "Failures over all islands.", partial(
        plots.share_over_time, log["number"], log["status"] != "ok",
        "When evaluations failed", "Evaluation on its island", "Evaluations that failed"))
    return Section("Failures", [], [chart], [table])


def time_section(results: Results) -> Iterator[Section]:
    section = Section("Time")
    for file, ranks in results.ranks.groupby("file"):
        times = ranks[["algorithm", "evaluating", "exchanging", "waiting", "writing"]]
        total = times.sum()
        if total.sum() > 0:
            name = results.sources[file].path.name
            shares = ", ".join(f"{key} {value / total.sum():.0%}" for key, value in total.items())
            caption = f"{name}, on {plural(len(times), 'rank')}: {shares}."
            section.charts.append(Chart(f"time-{name}", caption, partial(plots.rank_times, times)))
    if section.charts:
        yield section


def settings_section(results: Results) -> Section:
    return Section("Settings", listings={
        f"{source.path}, written by skerry {source.version}": source.toml
        for source in results.sources
    })
