"""The lightest tension spring that meets four design rules; the best weighs 0.012665."""

from typing import Tuple


def objective(wire: float, coil: float, turns: float) -> Tuple[float, ...]:
    weight = (turns + 2) * coil * wire**2
    # Each constraint is met where it is 0 or less.
    deflection = 1 - coil**3 * turns / (71785 * wire**4)
    stress = (4 * coil**2 - wire * coil) / (12566 * wire**3 * (coil - wire)) + 1 / (5108 * wire**2)
    surge = 1 - 140.45 * wire / (coil**2 * turns)
    diameter = (wire + coil) / 1.5 - 1
    return weight, deflection, stress - 1, surge, diameter
