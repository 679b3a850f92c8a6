"""The words at the top of a study's report: no more than the data support."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from .. import stats
from ..comparison import Comparison, leaders
from ..document import listed, number, plural, shortened
from ..study import Case, Study


def p_text(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.2g}"


def headline(comparison: Comparison) -> str:
    study, table = comparison.study, comparison.by_method
    cases = study.ranked_cases
    if not np.isfinite(study.loss).any():
        return f"None of the {len(study.runs):,} runs found a feasible point."
    if len(study.methods) == 1:
        return _lone_method(study)
    if not cases:
        return "No problem was run by every method, so the methods are not ranked."

    kind = "shifted problems" if study.twins and all(case.shifted for case in cases) else "problems"
    where = f"over {len(cases)} {kind}" if len(cases) > 1 else f"on {shortened(cases[0].label, 60)}"
    first = leaders(table["rank"])
    if len(first) > 1:
        return f"{listed(first)} share first place {where}."
    claim = f"{first[0]} ranks first of {len(table)} methods {where}"
    if study.tests.empty:
        return claim + ", on too few runs for a test."
    rivals = list(table.index[table["wins"] <= table["losses"]])
    if rivals and first[0] == study.reference:
        return f"{claim}, but is not clearly ahead of {listed(rivals, 3)}."
    return claim + "."


def _lone_method(study: Study) -> str:
    method, runs = study.methods[0], plural(len(study.runs), "run")
    if len(study.cases) == 1:
        case, row = study.cases[0], study.summary.iloc[0]
        median, best = (number(row[key], case.style) for key in ("median", "best"))
        if not np.isfinite(row["median"]):
            return f"Only {row['feasible']} of {runs} of {method} ended feasible, at best {best}."
        return f"{method} reached a median {case.quantity} of {median} in {runs}, at best {best}."
    if all(case.has_optimum for case in study.cases):
        return (f"{method} solved {study.summary['solved'].sum():,.0f} of {runs} on "
                f"{len(study.cases)} problems, to an error of {number(study.tolerance, 'g')}.")
    return f"{method} ended feasible in {study.summary['feasible'].sum():,} of {runs}."


def support(comparison: Comparison) -> Iterator[str]:
    study, table = comparison.study, comparison.by_method
    if len(study.methods) == 1 or not study.ranked_cases:
        return
    first, second = table.index[:2]
    if len(study.ranked_cases) == 1:
        case = study.ranked_cases[0]
        medians = study.summary.set_index(["case", "method"])["median"]
        one, two = (number(medians[case.label, m], case.style) for m in (first, second))
        yield f"The median {case.quantity} is {one} for {first} and {two} for {second}."
    else:
        one, two = table["rank"].iloc[:2]
        yield f"The mean rank is {one:.2f} for {first} and {two:.2f} for {second}."

    tested = table.dropna(subset="wins")
    if len(tested):
        yield _against(study, tested.iloc[0])
    if study.friedman:
        yield _friedman(study, study.friedman)
    if table["solved"].max() > 0:
        best = table.sort_values(["solved", "solved_after"], ascending=[False, True]).iloc[0]
        equals = (table["solved"] == best["solved"]).sum()
        share = f"{best['solved']:.0%} of runs to an error of {number(study.tolerance, 'g')}"
        after = f"a median of {best['solved_after']:,.0f} evaluations"
        if equals > 1:
            yield f"{equals} methods solve {share}; {best.name} is the quickest, at {after}."
        else:
            yield f"The most reliable is {best.name}, which solves {share}, after {after}."


def _against(study: Study, rival: pd.Series) -> str:
    if len(study.ranked_cases) > 1:
        return (f"Against {rival.name}, {study.reference} is significantly better on "
                f"{plural(rival['wins'], 'problem')} and worse on {rival['losses']:.0f}, and the "
                f"test cannot tell them apart on {rival['ties']:.0f}.")
    test = study.tests.set_index(["case", "method"]).T[study.ranks.index[0], rival.name]
    return (f"A run of {study.reference} beats one of {rival.name} {test['a12']:.0%} of the time, "
            f"with ties halved; that is {'not ' * bool(rival['ties'])}significant "
            f"({p_text(test['p_holm'])}).")


def _friedman(study: Study, test: stats.Friedman) -> str:
    if test.p > stats.ALPHA:
        return f"Across problems, Friedman's test finds no difference ({p_text(test.p)})."
    ranks = study.ranks.mean()
    behind = (ranks >= ranks.min() + test.critical_difference).sum()
    return (f"Across problems the methods differ (Friedman, {p_text(test.p)}), and the critical "
            f"difference separates the leader from {behind} of the other {len(ranks) - 1}.")


def cautions(comparison: Comparison) -> Iterator[str]:
    study, table = comparison.study, comparison.by_method
    if comparison.flagged:
        yield (f"Results that depend on a central optimum: {listed(comparison.flagged, 12)}. "
               "Once it is shifted, errors grow a hundredfold or more.")
    centred = [case for case in study.ranked_cases if _is_centred(case)]
    if centred and len(study.methods) > 1:
        yield (f"The optimum is at or near the centre of the box in "
               f"{plural(len(centred), 'ranked problem')}, which flatters methods that drift "
               "there. Run the study with --shift too, and report on both files.")
    if table["equal_rank"].notna().any():
        yield (f"Budgets are unequal: the methods averaged {table['evaluations'].min():,.0f} to "
               f"{table['evaluations'].max():,.0f} evaluations. At equal evaluations, first place "
               f"goes to {listed(leaders(table['equal_rank']))}.")
    if len(study.methods) > 1 and (partial := sum(
        len(case.rows) < len(study.methods) for case in study.cases
    )):
        yield f"Not ranked, because some method has no run there: {plural(partial, 'problem')}."

    runs = study.runs
    planned = sum(source.planned_runs for source in study.results.sources)
    for amount, text in (
        (runs["best"].isna().sum(), "in which every evaluation failed, ranked last"),
        ((~runs["feasible"] & runs["best"].notna()).sum(),
         "without a feasible point, ranked below the others by violation and left out of means"),
        ((runs["stopped"] == "time-limit").sum(), "stopped by the time limit"),
        (study.unfinished, "unfinished and left out; --resume finishes them"),
        (planned - len(study.results.runs), "planned but not in these files"),
        (study.repeated, "left out as repeats, with the same settings and seed"),
    ):
        if amount > 0:
            yield f"{plural(amount, 'run')} {text}."
    if failed := runs["failed"].sum():
        yield f"{failed:,} of {runs['evaluations'].sum():,} evaluations failed."


def _is_centred(case: Case) -> bool:
    """Schwefel 2.26 has its optimum near a corner, and is never shifted."""
    return case.has_optimum and not case.shifted and case.problem != "schwefel226"
