"""The sections about a run's designs: the best, its limits, its rivals, and what moves them."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd

from ..design import BINDING, DISTINCT, MOST_MODELS, Design
from ..document import Cell, Chart, Section, Table, distinct, listed, number, plural
from ..plots import design as plots
from ..sensitivity import FEWEST_POINTS, GOOD, TRUSTED, Sensitivity
from ..variables import Variable

MOST_OPEN_ROWS = 45
MOST_DRAWN_VARIABLES = 32
MOST_TRADE_OFFS = 4
FEWEST_TRADE_OFF_POINTS = 5
AT_BOUND = 1e-3  # of a variable's range
STEADY = 0.9  # a trend from which an arrow is shown
NOTABLE = 0.1  # a share from which a variable is named


def design_sections(design: Design) -> Iterator[Section]:
    if design.has_best:
        yield _best(design)
        if len(design.margins):
            yield _limits(design)
        if design.logged and design.free:
            yield from _trade_offs(design)
            yield _runners_up(design)
    if design.logged and design.is_experiment:
        yield _ranges(design)
    if design.logged and design.free:
        yield _importance(design)
        yield _scatter(design)


def findings(design: Design) -> Iterator[str]:
    """What holds the best design back, and what moves its goal."""
    if design.has_best and design.feasible[0]:
        binding = design.margins.query("state == 'binds'")["limit"].tolist()
        if binding and design.goal is not None:
            yield f"The design is held by {listed(binding)}."
        elif design.margins["share"].notna().any():
            nearest = design.margins.loc[design.margins["share"].idxmin()]
            yield f"The narrowest margin is {nearest['share']:.1%}, on {nearest['limit']}."
        elif design.limits:
            yield "No limit binds."
    if design.has_best and not design.is_experiment:
        if ends := [v.name for v, x in zip(design.variables, design.x[0]) if _bound(v, x)]:
            yield f"At a bound, where a wider range may do better: {listed(ends)}."
    named = range(len(design.responses))[:3] if design.goal is None else [design.goal]
    models = design.sensitivities if design.logged else {}
    clear = [c for c in named if c in models and models[c].r_squared >= GOOD
             and models[c].shares[design.sample.entangled()].sum() < NOTABLE]
    if drivers := [_drivers(design, c) for c in clear]:
        yield f"Over the designs tried, {'; '.join(drivers)}."


def _best(design: Design) -> Section:
    section = Section("Best design" if design.feasible[0] else "Nearest design")
    if design.goal is None and design.feasible[0]:
        section.text.append("There is no goal, so this is the design with the widest margins.")
    rows = [[Cell(variable.name), _setting(variable, value, ".10g", _bound(variable, value)),
             Cell(variable.range)] for variable, value in zip(design.variables, design.x[0])]
    section.tables.append(Table("run-point", "The design's variables.",
                                ["Variable", "Value", "Range"], rows,
                                folded=len(rows) > MOST_OPEN_ROWS))
    rows = [[Cell(response.label), Cell(value, ".7g", bold=bool(response.goal)),
             Cell(response.asked)] for response, value in zip(design.responses, design.y[0])]
    section.tables.append(Table("run-responses", "Its responses.", ["Response", "Value", "Asked"],
                                rows, folded=len(rows) > MOST_OPEN_ROWS))
    return section


def _setting(variable: Variable, value: float, style: str, mark: str = "", bold: bool = False
             ) -> Cell:
    return Cell(variable.words[int(value)] if variable.words else value, style, bold, mark,
                shade=0.6 * bold)


def _bound(variable: Variable, value: float) -> str:
    if variable.words or not variable.lower < variable.upper:
        return ""
    place = variable.place(np.array(value))
    if place <= AT_BOUND:
        return "(lower bound)"
    last_step = variable.step > 0 and value + variable.step * (1 - 1e-9) > variable.upper
    return "(upper bound)" if place >= 1 - AT_BOUND or last_step else ""


def _limits(design: Design) -> Section:
    margins = design.margins
    goal = "" if design.goal is None else design.responses[design.goal].name
    columns = {
        "value": ("Value", ".6g"), "margin": ("Margin", ".3g"), "share": ("Of the limit", ".1%"),
        "met": ("Designs that meet it", ".0%"), "without": (f"Best {goal} without it", ".6g"),
    }
    columns = {key: column for key, column in columns.items() if margins[key].notna().any()}
    rows = [[Cell(row["limit"], mark="(rule)" * row["rule"]),
             Cell(row["state"], bold=row["state"] != "slack"),
             *(Cell(row[key], style) for key, (_, style) in columns.items())]
            for _, row in margins.iterrows()]
    caption = "Each limit's margin at this design, in the response's units."
    if "without" in columns:
        caption += (" The last column is what a design that was tried reaches by breaking that "
                    "limit alone, if that is better.")
    text = [f"A limit binds if its margin is within {BINDING:.0%} of its size."]
    if any(limit.size == 0 and limit.relation != "=" for _, limit in design.limits):
        text.append("The size of a limit of 0 is " + (
            "the span of the middle 80% of its values." if design.logged else "taken as 1."))
    if any(limit.relation == "=" for _, limit in design.limits):
        text.append("An equality's margin is what is left of its tolerance.")
    if margins["rule"].any():
        text.append("Every design keeps the rules; a rule's value is that of its left side.")
    headings = ["Limit", "State", *(heading for heading, _ in columns.values())]
    return Section("Limits", text, tables=[
        Table("run-limits", caption, headings, rows, folded=len(rows) > MOST_OPEN_ROWS)])


def _trade_offs(design: Design) -> Iterator[Section]:
    if design.goal is None:
        return
    goal = design.responses[design.goal].name
    margins = design.margins[:len(design.limits)]
    costly = margins[(margins["state"] != "slack") | margins["without"].notna()]
    narrowest = costly.sort_values(["state", "share"]).index
    charts = [
        Chart(f"run-trade-off-{limit.name}", f"{goal} against {limit.name}.",
              partial(plots.trade_off, design, k, design.goal))
        for k in narrowest[:MOST_TRADE_OFFS] for c, limit in [design.limits[k]]
        if limit.relation != "=" and c != design.goal
        and len(np.unique(design.y[design.meeting_others(k), c])) >= FEWEST_TRADE_OFF_POINTS
    ]
    if charts:
        yield Section("What the limits cost", [
            f"Dots are the designs that meet the other limits. The line is the best {goal} among "
            "them if the limit were moved there; a search with that limit may do better."], charts)


def _runners_up(design: Design) -> Section:
    leaders = design.leaders()
    kind = "design that meets the limits" if design.limits and design.feasible[0] else "design"
    apart = f"a word or by {DISTINCT:.0%} of a variable's range"
    if len(leaders) == 1:
        return Section("Runners-up", [f"No other {kind} differs by {apart}."])
    rows = [[Cell(design.responses[c].label, mark=design.responses[c].asked),
             *(Cell(value, ".5g", bold=c == design.goal) for value in design.y[leaders, c])]
            for c in design.by_interest]
    differs = design.differs(np.array(leaders), 0)
    for i in design.free:
        variable = design.variables[i]
        rows.append([Cell(variable.name), *(
            _setting(variable, value, ".5g", bold=bool(other))
            for value, other in zip(design.x[leaders, i], differs[:, i]))])
    columns = ["Design", "Best", "2nd", "3rd", "4th", "5th"][:1 + len(leaders)]
    table = Table("run-runners-up", "Responses, then variables. Those that differ from the best "
                  "design's are shaded.", columns, rows, folded=len(rows) > MOST_OPEN_ROWS)
    text = (f"Each is the next best {kind} and differs from all those before it, by {apart}. "
            "They were evaluated on the way, and need not be optima of their own.")
    return Section("Runners-up", [text], tables=[table])


def _ranges(design: Design) -> Section:
    rows = []
    for response, values in zip(design.responses, design.y[1:].T):
        known = values[np.isfinite(values)]
        levels = np.quantile(known if len(known) else [math.nan], [0, 0.05, 0.5, 0.95, 1])
        rows.append([Cell(response.label), *(Cell(level, ".5g") for level in levels)])
    caption = f"Each response over {plural(design.logged, 'design')}."
    columns = ["Response", "Least", "5%", "Median", "95%", "Greatest"]
    return Section("Ranges", tables=[Table("run-ranges", caption, columns, rows)])


def _drivers(design: Design, response: int) -> str:
    shares = design.sensitivities[response].shares
    order = np.argsort(-shares)[:3]
    names = [f"{design.variables[design.free[i]].name} ({shares[i]:.0%})"
             for i in order if shares[i] >= NOTABLE]
    name = design.responses[response].name
    if not names:
        return f"no variable has {NOTABLE:.0%} of the effect on {name}"
    return f"{name} depends most on {listed(names)}"


def _greatest_shares(design: Design) -> pd.Series:
    """Of any trusted response, in falling order, by the variable's place in `design.free`."""
    shares = [model.shares for model in design.sensitivities.values() if model.trusted]
    greatest = pd.Series(np.max(shares or [np.zeros(len(design.free))], axis=0))
    return greatest.round(2).sort_values(ascending=False, kind="stable")


def _importance(design: Design) -> Section:
    section, models = Section("Which variables matter"), design.sensitivities
    if not models:
        section.text.append(f"No model is fitted: {design.why_no_model or 'no response varies'}.")
        if len(design.spread) < FEWEST_POINTS and not design.is_experiment:
            section.text.append("A run of --algorithm sobol covers the ranges evenly.")
        return section
    section.text += _quality(design)
    entangled, greatest = design.sample.entangled(), _greatest_shares(design)
    names = [design.variables[i].name for i in design.free]
    shown = greatest.index[greatest > 0]
    if entangled[shown].any():
        section.text.append("Variables marked † mostly moved together with others, so the model "
                            "may credit one with another's effect, however well it predicts.")
    if 0 < len(shown) < len(names):
        idle = [names[i] + "†" * entangled[i].item() for i in greatest.index[greatest == 0]]
        section.text.append(f"Left out: {listed(idle, 100)}, with under 1% of every effect shown, "
                            "over the values that were tried.")

    rows = [[Cell("R² on held-out designs"),
             *(Cell(model.r_squared, ".2f", bold=True) for model in models.values())]]
    rows += [[Cell(names[i], mark="†" * entangled[i].item()),
              *(_share(model, i, entangled[i]) for model in models.values())] for i in shown]
    caption = ("Each variable's share of the effect on a response, with its interactions. Raising "
               "the variable nearly always raises (↑) or lowers (↓) the response.")
    responses = [design.responses[c].name for c in models]
    columns = [distinct("Variable", responses), *responses]
    section.tables.append(Table("run-importance", caption, columns, rows,
                                folded=len(rows) > MOST_OPEN_ROWS))
    return section


def _quality(design: Design) -> Iterator[str]:
    models = {design.responses[c].name: model for c, model in design.sensitivities.items()}
    held_out = min(model.held_out for model in models.values())
    yield (f"A model of each response was fitted to {plural(len(design.sample.rows), 'design')}, "
           f"and tested by predicting {held_out} of them while they were held out. An R² of 1 is "
           "perfect, and 0 is no better than the mean.")
    if poor := [name for name, model in models.items() if not model.trusted]:
        yield (f"For {listed(poor)} it is too poor to trust (R² under {TRUSTED}), so no shares are "
               "given. More designs, or narrower ranges, may help.")
    if rough := [name for name in models if name not in poor and models[name].r_squared < GOOD]:
        yield f"For {listed(rough)} it is rough: trust only the largest shares."
    if logs := [name for name, model in models.items() if model.logarithmic]:
        yield f"It is of the logarithm of {listed(logs)}."
    if len(design.responses) > MOST_MODELS:
        yield f"Only {MOST_MODELS} responses are modelled."
    if not design.is_experiment:
        yield "The shares hold where the search went; --algorithm sobol covers the ranges evenly."


def _share(model: Sensitivity, i: int, entangled: bool) -> Cell:
    if not model.trusted:
        return Cell(math.nan)
    share, trend = model.shares[i], model.trends[i]
    steady = abs(trend) >= STEADY and share >= 0.02 and not entangled
    arrow = "" if not steady else "↑" if trend > 0 else "↓"
    return Cell(share, ".0%", bold=share >= NOTABLE, mark=arrow, shade=min(2, 3 * share))


def _scatter(design: Design) -> Section:
    variables = [design.free[i] for i in _greatest_shares(design).index[:MOST_DRAWN_VARIABLES]]
    responses = [c for c in design.by_interest[:MOST_MODELS] if np.isfinite(design.y[:, c]).any()]
    text = ["Each dot is a design. All the variables differ from dot to dot, so a clear slope "
            "or edge marks a variable that rules the response. Wild values are drawn at the edge."]
    if len(design.x) > plots.MOST_POINTS:
        text.append(f"A sample of the {design.logged:,} designs is drawn.")
    if len(variables) < len(design.free):
        text.append(f"{len(variables)} of the {len(design.free):,} variables are drawn.")
    charts = []
    for rows in _even_parts(responses, plots.MOST_ROWS):
        for columns in _even_parts(variables, plots.MOST_COLUMNS):
            caption = (f"{listed([design.responses[c].name for c in rows], 10)} against "
                       f"{listed([design.variables[i].name for i in columns], 10)}.")
            charts.append(Chart("run-responses", caption,
                                partial(plots.scatter_matrix, design, rows, columns),
                                wide=len(columns) > 2))
    return Section("Responses against variables", text, charts)


def _even_parts(items: list[int], most: int) -> list[list[int]]:
    parts = math.ceil(len(items) / most)
    return [part.tolist() for part in np.array_split(items, parts)] if parts else []


def headline(design: Design) -> str:
    """For a run with named responses."""
    if design.limits and not design.feasible[0]:
        broken = design.margins.query("state == 'broken'")["limit"].tolist()
        return f"No design met every limit; the nearest misses {listed(broken) or 'narrowly'}."
    if design.goal is not None:
        goal = design.responses[design.goal]
        return (f"The {'highest' if goal.goal == 'maximize' else 'lowest'} {goal.name} found"
                f"{' within the limits' * bool(design.limits)} is "
                f"{number(design.y[0, design.goal], '.6g')} {goal.unit}".rstrip() + ".")
    if design.limits and design.logged:
        return (f"Every limit is met by {design.feasible[1:].sum():,} of "
                f"{plural(design.logged, 'design')}.")
    return (f"{plural(design.logged, 'design')} gave "
            f"{listed([response.name for response in design.responses])}.")
