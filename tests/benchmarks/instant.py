"""An objective that costs nothing, for objective_cost.cpp."""


def objective(x):
    return x[0]
