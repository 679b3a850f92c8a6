"""The sections about one run."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd

from ..design import Design
from ..document import Cell, Chart, Page, Section, Table, count, number, plural, shortened
from ..failure_region import Flags, failure_region
from ..files import Floats
from ..labels import problem_name
from ..plots import run as plots
from ..results import Results
from ..variables import Variable
from .design import design_sections, findings, headline

MOST_ROWS = 40
MOST_LETTERS = 200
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
    row, design = results.row(run), Design(results, run)
    support = [
        *findings(design),
        f"The run made {plural(row['evaluations'], 'evaluation')} with {row['algorithm']} on "
        f"{plural(row['islands'], 'island')} in {number(row['seconds'])} s, and stopped because "
        f"{STOPS.get(row['stopped'], row['stopped'])}."
    ]
    cautions = []
    if row["stopped"] == "unfinished":
        cautions.append("The run is unfinished: this is its state at the last checkpoint.")
    if row["failed"]:
        cautions.append(f"{row['failed']:,} of {row['evaluations']:,} evaluations failed.")
    improvements = results.table("improvements", run)
    searched = len(improvements) > 0 and not design.is_experiment
    if len(improvements) and design.has_best:
        support += _last_improvement(improvements["evaluations"].iloc[-1], row, searched)

    sections = list(design_sections(design))
    if design.has_best and not design.logged:
        sections[0].text.append("The run has no log of its evaluations, so runners-up and the "
                                "variables' effects cannot be shown.")
    if row["failed"]:
        sections.append(_failures(results, run))
    if searched:
        sections += [_search(design, improvements), *_islands(results, row)]
    problem = shortened(problem_name(row["problem"], row["shifted"]), 80)
    subject = f"Run {run} · {problem}, D = {row['dimension']} · seed {row['seed']}"
    finding = headline(design) if row["responses"] and len(design.x) else _headline(row)
    page = Page(subject, finding, support, cautions, sections)
    if design.logged or row["problem"].startswith(LOGGED_PROBLEMS):
        page.records["evaluations"] = partial(results.log, run)
    return page


def _last_improvement(last: int, row: pd.Series, searched: bool) -> Iterator[str]:
    if last == 0:
        yield "The best design was known beforehand (--known), and the run did not improve on it."
    elif searched:
        yield (f"The last improvement came at evaluation {last:,}, "
               f"{last / max(1, row['evaluations']):.0%} of the way through.")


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


def _search(design: Design, improvements: pd.DataFrame) -> Section:
    section, row = Section("Search"), design.run
    feasible = improvements["violation"] == 0
    evaluations = improvements["evaluations"].clip(lower=1)  # 0 is a known point's
    if feasible.any() and design.goal is not None:
        name = design.responses[design.goal].label if row["responses"] else "value"
        values, label = improvements["best"][feasible], f"Best {name}"
        if not math.isnan(row["optimum"]):
            values, label = (values - row["optimum"]).abs(), "Error"
        section.charts.append(Chart("run-best", "The run's best feasible point so far.", partial(
            plots.history, evaluations[feasible], values, row["evaluations"],
            "Convergence", label)))
    if not feasible.all():
        section.charts.append(Chart("run-feasibility", "The least violation so far.", partial(
            plots.history, evaluations, improvements["violation"],
            row["evaluations"], "Feasibility", "Sum of violations")))
    if row["constraints"] and feasible.any():
        first = improvements["evaluations"][feasible].iloc[0]
        section.text.append(f"The first feasible point came at evaluation {first:,}." if first else
                            "A feasible point was known beforehand.")
    section.text.append("One run supports no statistics; --runs repeats it with other seeds.")
    return section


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
        return Section("Failures", ["This run's evaluations are not logged, so its failures have a "
                                    "count but no causes."])
    x, variables = results.logged_points(run)[0], results.variables(run)
    charts = [
        Chart("run-failures", "Failures over all islands.", partial(
            plots.share_over_time, log["number"], failed,
            "When evaluations failed", "Evaluation on its island", "Evaluations that failed")),
    ]
    text = []
    if np.ptp(x, axis=0).any() and not failed.all():
        text.append(_where(x, failed.to_numpy(), variables))
        charts.append(Chart(
            "run-failed-points", "Failed points (crosses) under the others, by variable. Those "
            "that tell the two apart best come first.",
            partial(plots.failed_points, x, failed.to_numpy(), variables)))
    messages = log[failed].sort_values("cause", kind="stable").drop_duplicates("cause")
    listings = {f"The whole message of cause {row.cause}": row.message
                for row in messages.head(MOST_ROWS).itertuples() if len(row.message) > MOST_LETTERS}
    return Section("Failures", text, charts, [_causes(log[failed], x, variables)], listings)


def _where(x: Floats, failed: Flags, variables: list[Variable]) -> str:
    conditions, inside = failure_region(x, failed, variables)
    if not conditions:
        return "No range of one variable has clearly more than its share of the failures."
    return (f"Where {' and '.join(conditions)}, {failed[inside].sum():,} of "
            f"{plural(inside.sum(), 'evaluation')} failed; elsewhere, {failed[~inside].sum():,} of "
            f"{(~inside).sum():,} did.")


def _causes(failed: pd.DataFrame, x: Floats, variables: list[Variable]) -> Table:
    groups = failed.groupby("cause").groups.values()
    rows = []
    for places in sorted(groups, key=len, reverse=True)[:MOST_ROWS]:
        first = failed.loc[places[0]]
        rows.append([Cell(shortened(first["message"], MOST_LETTERS) or first["status"]),
                     Cell(first["status"]), count(first["exit_code"]), count(len(places)),
                     Cell(_as_line(x[places[0]], variables))])
    return Table("run-failures", "The commonest causes, each with a point as skerry eval reads it.",
                 ["Message", "Status", "Exit code", "Evaluations", "First point"], rows)


def _as_line(x: Floats, variables: list[Variable]) -> str:
    if len(x) > MOST_ROWS:
        return "in the exported evaluations.csv"
    return " ".join(variable.typed(value) for variable, value in zip(variables, x.tolist()))
