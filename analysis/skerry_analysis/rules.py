"""How much room a point has under a rule such as `W1 + W3 <= 300`."""

import ast
import math
import operator
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from .responses import Limit

RELATION = r"([<>]=?|==?)"
RELATIONS = {">=": "≥", ">": "≥", "<=": "≤", "<": "≤", "==": "=", "=": "="}
OPERATORS: dict[type, Callable[..., float]] = {
    ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv,
    ast.Pow: math.pow, ast.USub: operator.neg, ast.UAdd: operator.pos,
}
FUNCTIONS: dict[str, Callable[..., float]] = {
    "abs": abs, "min": min, "max": max, "ln": math.log,
    **{name: getattr(math, name) for name in "sqrt exp log2 log10 sin cos tan".split()},
}


@dataclass(frozen=True)
class Sides:
    """A rule at one point: its left side, under the limit that its right side sets."""

    left: float
    limit: Limit


def comparisons(rule: str) -> list[str]:
    """`a < b < c` has two, and so has `a < b && b < c`."""
    if re.search(r"\|\||\?|!=|\([^)]*[<>=]", rule):
        return [rule]
    chains = [re.split(RELATION, part) for part in rule.split("&&")]
    found = ["".join(chain[at - 1:at + 2]).strip() for chain in chains
             for at in range(1, len(chain), 2)]
    return found or [rule]


def sides(rule: str, point: Mapping[str, float]) -> Sides | None:
    """None for a rule that is more than one comparison of plain arithmetic."""
    try:
        left, relation, right = re.split(RELATION, rule)
        value, bound = (_value(ast.parse(side.strip().replace("^", "**"), mode="eval").body, point)
                        for side in (left, right))
    except (ArithmeticError, KeyError, RecursionError, SyntaxError, TypeError, ValueError):
        return None
    return Sides(value, Limit(left.strip(), RELATIONS[relation], bound, abs(bound)))


def _value(node: ast.expr, point: Mapping[str, float]) -> float:
    match node:
        case ast.Constant(value=int() | float() as constant):
            return float(constant)
        case ast.Name(id=name):
            return {"pi": math.pi, **point}[name]
        case ast.UnaryOp(op=op, operand=operand):
            return OPERATORS[type(op)](_value(operand, point))
        case ast.BinOp(left=left, op=op, right=right):
            return OPERATORS[type(op)](_value(left, point), _value(right, point))
        case ast.Call(func=ast.Name(id=name), args=arguments):
            return FUNCTIONS[name](*(_value(argument, point) for argument in arguments))
    raise ValueError("not plain arithmetic")
