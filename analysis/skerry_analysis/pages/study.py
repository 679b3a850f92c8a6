"""The sections of a study's report."""

import math
from collections.abc import Iterator
from functools import partial

import pandas as pd

from .. import stats
from ..centre import FACTOR
from ..comparison import Comparison
from ..document import Cell, Chart, Page, Section, Table, count, distinct, number, plural
from ..plots import study as plots
from ..study import FEWEST_FRIEDMAN_CASES, Case, Study
from . import finding
from .finding import p_text

MARKS = {"+": "−", "-": "+", "=": "≈"}  # from the other method's side, as papers print them
OUTCOMES = {"+": "better", "-": "worse", "=": "not separated"}
MOST_OPEN_ROWS = 150


def study_page(study: Study) -> Page:
    comparison = Comparison(study)
    sections = []
    if len(study.methods) > 1 and study.ranked_cases:
        sections.append(_ranking(comparison))
    sections += [_convergence(comparison), _final_results(study)]
    if len(comparison.effects):
        sections.append(_centre(comparison))
    sections.append(_runtimes(comparison))
    if len(study.methods) > 1:
        sections.append(_tests(study))
    sizes = {"method": study.methods, "problem": study.cases, "run": study.runs}
    return Page(
        " · ".join(plural(len(items), noun) for noun, items in sizes.items()),
        finding.headline(comparison), list(finding.support(comparison)),
        list(finding.cautions(comparison)), sections, {"runs": partial(_runs, study)},
    )


def _runs(study: Study) -> pd.DataFrame:
    runs = study.runs.drop(columns=["file", "x_offset"])
    return study.results.with_responses(runs.set_index(["case", "method"]).reset_index())


def _ranking(comparison: Comparison) -> Section:
    study, table = comparison.study, comparison.by_method
    columns = {
        "rank": ("Mean rank", ".2f"), "equal_rank": ("Rank at equal evaluations", ".2f"),
        "losses": ("Better", ".0f"), "ties": ("Alike", ".0f"), "wins": ("Worse", ".0f"),
        "solved": ("Runs solved", ".0%"), "evaluations": ("Evaluations", ",.0f"),
        "seconds": ("Seconds", "#.3g"),
    }
    columns = {key: column for key, column in columns.items() if table[key].notna().any()}
    rows = [
        [Cell(method, mark="†" * (method in comparison.flagged)),
         *(Cell(row[key], style) for key, (_, style) in columns.items())]
        for method, row in table.iterrows()
    ]
    caption = (f"Ranks by median result over {plural(len(study.ranks), 'problem')}, with a run's "
               "mean evaluations and seconds.")
    if "wins" in columns:
        caption += f" Better, alike and worse count problems, against {study.reference}."
    if comparison.flagged:
        caption += " † Depends on a central optimum."
    headings = ["Method", *(heading for heading, _ in columns.values())]
    section = Section("Ranking", list(_ties(study)))
    section.tables.append(Table("ranking", caption, headings, rows))

    test = study.friedman
    if test is None:
        section.text.append(
            f"Friedman's test is left out: it needs 3 methods and {FEWEST_FRIEDMAN_CASES} "
            f"problems, and there are {len(study.methods)} and {len(study.ranks)}.")
        return section
    result = (f"Friedman's χ² is {test.statistic:.1f} with {len(table) - 1} degrees of freedom, "
              f"{p_text(test.p)}")
    if test.p > stats.ALPHA:
        section.text.append(f"{result}, so the critical-difference diagram is left out.")
        return section
    ranks = table["rank"].head(2 * plots.MOST_LINES)
    section.charts.append(Chart(
        "critical-difference",
        f"{result}. Nemenyi's test at 5% does not separate methods that share a black bar.",
        partial(plots.critical_difference, ranks, test.critical_difference, len(table)),
    ))
    return section


def _ties(study: Study) -> Iterator[str]:
    if study.twins:
        yield "Where a function was run both centred and shifted, only the shifted one is ranked."
    if study.tolerance > 0 and any(case.has_optimum for case in study.cases):
        yield f"Errors up to {number(study.tolerance, 'g')} count as solved and tie."
    if (study.runs["stopped"] == "target").any():
        yield "Runs that stopped at their target tie, unless another run went further."


def _convergence(comparison: Comparison) -> Section:
    study = comparison.study
    text = ("Lines are medians of the best feasible point so far, and end where the method's runs "
            "did. Bands span the quartiles")
    if len(study.methods) > plots.MOST_BANDS:
        text += f" of each problem's first {plots.BANDS_IN_A_CROWD} methods"
    text += ". Legends are in order of the final result."
    if len(study.methods) > plots.MOST_LINES:
        text += f" Only the first {plots.MOST_LINES} methods of the ranking are drawn."
    shown = set(plots.shown_methods(study))
    charts = [
        Chart(f"convergence-{case.label}", f"{case.label}; {_runs_each(case)}.",
              partial(plots.convergence, comparison.progress, case))
        for case in _in_pairs(study) if shown & case.rows.keys()
    ]
    return Section("Convergence", [text], charts)


def _in_pairs(study: Study) -> list[Case]:
    """Each shifted case straight after its centred twin."""
    paired = {case.label: case for pair in study.twins for case in pair}
    return [*paired.values(), *(case for case in study.cases if case.label not in paired)]


def _runs_each(case: Case) -> str:
    sizes = sorted(len(rows) for rows in case.rows.values())
    amount = plural(sizes[-1], "run")
    return f"{amount if sizes[0] == sizes[-1] else f'{sizes[0]} to {amount}'} of each method"


def _final_results(study: Study) -> Section:
    methods = list(study.ranks.columns)
    summary = {(row.case, row.method): row for row in study.summary.itertuples()}
    marks = {(test.case, test.method): MARKS[test.outcome] for test in study.tests.itertuples()}

    def cell(case: Case, method: str, key: str) -> Cell:
        row = summary.get((case.label, method))
        if row is None:
            return Cell(math.nan)
        if key != "median":
            incomplete = f"({row.feasible}/{row.runs})" * (row.feasible < row.runs)
            style = case.style if key == "mean" else "#.3g"
            return Cell(getattr(row, key), style, mark=incomplete)
        ranks = study.case_ranks[case.label]
        leads = len(ranks) > 1 and row.rank == min(ranks.values()) and math.isfinite(row.median)
        shade = (1 - (row.rank - 1) / (len(ranks) - 1)) ** 2 if len(ranks) > 1 else 0
        mark = marks.get((case.label, method), "")
        return Cell(row.median, case.style, leads, mark, shade)

    rows = [
        [Cell(case.label), Cell(name), *(cell(case, method, key) for method in methods)]
        for case in _in_pairs(study)
        for name, key in (("mean", "mean"), ("SD", "deviation"), ("median", "median"))
    ]
    quantities = " or ".join(sorted({case.quantity for case in study.cases}, reverse=True))
    caption = f"Final {quantities}: mean, standard deviation (SD) and median."
    if len(methods) > 1:
        caption += " The best medians are bold."
        if study.tolerance > 0 and any(case.has_optimum for case in study.cases):
            caption += f" Errors up to {number(study.tolerance, 'g')} tie."
    if marks:
        caption += (f" A method is significantly better than {study.reference} (+), worse (−) or "
                    "not separated from it (≈).")
    if not study.runs["feasible"].all():
        caption += " Brackets count the feasible runs, which alone enter the mean and SD."
    if study.runs["maximize"].any():
        caption += " Higher values are better on maximised problems."
    columns = [distinct("Problem", methods), distinct("Statistic", methods), *methods]
    table = Table("results", caption, columns, rows, keys=2, folded=len(rows) > MOST_OPEN_ROWS)
    return Section("Final results", tables=[table, _details(study)])


def _details(study: Study) -> Table:
    styles = {case.label: case.style for case in study.cases}
    rows = [
        [Cell(row.case), Cell(row.method), *map(count, (row.runs, row.feasible, row.solved)),
         *(Cell(value, styles[row.case]) for value in (row.best, row.median, row.worst)),
         count(row.evaluations), Cell(row.seconds)]
        for row in study.summary.itertuples()
    ]
    columns = "Problem Method Runs Feasible Solved Best Median Worst Evaluations Seconds".split()
    caption = "The best and worst runs, with a run's mean evaluations and seconds."
    return Table("details", caption, columns, rows, keys=2, folded=True)


def _centre(comparison: Comparison) -> Section:
    effects = comparison.effects
    text = (f"A method depends on the centre (†) for a function if shifting the optimum makes its "
            f"median error {FACTOR} times as large and the rank-sum test, with Holm's correction "
            "over its functions, agrees. It is flagged if that holds for a third of its functions.")
    if effects["p"].isna().any():
        text += " Where runs are too few for the test, no p is given and the medians alone decide."
    rows = [
        [Cell(row.case), Cell(row.method), Cell(row.centred), Cell(row.shifted), Cell(row.p, ".2g"),
         Cell("yes" if row.depends else "no", bold=row.depends)]
        for _, own in effects.groupby("case", sort=False) for row in own.itertuples()
    ]
    columns = ["Problem", "Method", "Centred", "Shifted", "Holm's p", "Depends on the centre"]
    table = Table("centre", "Median errors with the optimum centred and shifted.", columns, rows,
                  keys=2, folded=len(rows) > 20)
    charts = [
        Chart(f"centre-{label}", f"{label}, centred and shifted.",
              partial(plots.centre, own, label, comparison.study.tolerance))
        for label, own in effects.groupby("case", sort=False)
    ]
    return Section("Centred and shifted", [text], charts, [table])


def _runtimes(comparison: Comparison) -> Section:
    study = comparison.study
    text = ["The share of all pairs of a run and a target that is reached within a number of "
            "evaluations. A run that fails or stays infeasible reaches none."]
    if any(case.has_optimum for case in study.cases):
        text.append("The targets are 51 errors, evenly spaced in logarithm from 100 to 1e−8.")
    if not all(case.has_optimum for case in study.cases):
        text.append("With no known optimum, 51 targets close in on the best value of any run, from "
                    "the median first value to a millionth of that distance.")
    groups: dict[int, list[Case]] = {}
    for case in study.ranked_cases:
        groups.setdefault(case.dimension, []).append(case)
    if not groups:
        text = ["Left out, because no problem was run by every method."]
    charts = []
    for dimension, cases in sorted(groups.items()):
        title = cases[0].label if len(cases) == 1 else f"{len(cases)} problems, D = {dimension}"
        charts.append(Chart(f"runtimes-{dimension}", f"Runtime distributions: {title}.",
                            partial(plots.runtimes, comparison.progress, cases, title)))
    return Section("Runtime distributions", text, charts)


def _tests(study: Study) -> Section:
    reference, section = study.reference, Section("Rank-sum tests")
    possible = [case for case in study.cases if reference in case.rows and len(case.rows) > 1]
    if missing := sum(len(case.rows) - 1 for case in possible) - len(study.tests):
        family = max(map(study.family, possible))
        needed = next(n for n in range(2, 1000) if stats.can_differ(n, n, family))
        section.text.append(
            f"{plural(missing, 'test')} left out: with so few runs, no outcome could be "
            f"significant. Among {plural(family, 'comparison')}, each method needs {needed} runs.")
    if not possible:
        section.text.append(f"Left out, because {reference} shares no problem with another method.")
    if study.tests.empty:
        return section
    scope = (f"over the comparisons with {reference}" if study.named_reference else
             f"over all pairs of methods, because {reference} was picked for ranking first")
    section.text.insert(0, (
        f"Two-sided Wilcoxon rank-sum tests at 5%. Holm's correction is applied within each "
        f"problem, {scope}. The effect size A12 is the chance that a run of {reference} beats one "
        "of the other method; 0.5 is no effect, and 0.71 or more is a large one."))
    rows = [
        [Cell(test.case), Cell(test.method), Cell(test.a12, ".2f"), Cell(test.p, ".2g"),
         Cell(test.p_holm, ".2g"), Cell(OUTCOMES[test.outcome])]
        for test in study.tests.itertuples()
    ]
    columns = ["Problem", "Against", "A12", "p", "Holm's p", f"{reference} is"]
    section.tables.append(Table("tests", f"Rank-sum tests of {reference} against each method.",
                                columns, rows, keys=2, folded=len(rows) > 20))
    return section
