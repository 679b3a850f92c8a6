#!/usr/bin/env python3
"""Writes the tables in this folder. They are all synthetic.

Each is a made-up formula plus noise, with the size of a paper's private data set. They show the
commands at work, and say nothing about any real plant.
"""

import csv
import math
import pathlib
import random
from collections.abc import Callable

FOLDER = pathlib.Path(__file__).parent
Row = dict[str, float]
rng = random.Random()


def noise(deviation: float) -> float:
    """Nearly normal, from random() alone, whose stream every version of Python keeps."""
    return deviation * 2 * (rng.random() + rng.random() + rng.random() - 1.5)


def between(low: float, high: float) -> float:
    return low + (high - low) * rng.random()


def boiler(_: int) -> Row:
    """More air burns the coal better, but makes more NOx."""
    load = between(180, 330)
    oxygen = 6.4 - 0.011 * load + between(-1, 1)
    overfire, tilt = between(10, 70), between(-20, 20)
    nox = (150 + 0.55 * load + 14 * oxygen * (1 + load / 300) - 70 * math.tanh(overfire / 45)
           + 0.04 * (tilt + 5) ** 2)
    efficiency = (93.6 - 0.22 * (oxygen - 4.2) ** 2 - 0.00035 * overfire ** 2 + 0.008 * tilt
                  - 0.00004 * (load - 290) ** 2)
    return {"load": load, "coal": 0.41 * load + noise(2), "oxygen": oxygen, "overfire": overfire,
            "tilt": tilt, "ambient": between(2, 32), "efficiency": efficiency + noise(0.05),
            "NOx": nox + noise(4)}


def instrumented_boiler(inputs: int) -> Callable[[int], Row]:
    """The boiler, with air dampers that bring its inputs up to this many."""
    def row(number: int) -> Row:
        readings = boiler(number)
        del readings["efficiency"]
        nox = readings.pop("NOx")
        for k in range(1, inputs - len(readings) + 1):
            opening = between(-1, 1)
            readings[f"damper_{k}"] = 0.15 * readings["load"] + 10 * opening
            nox += 12 * math.sin(k + opening) / k
        return {**readings, "NOx": nox}
    return row


def turbine(_: int) -> Row:
    load, cooling = between(300, 600), between(8, 30)
    steam, reheat, spray = 566 + noise(3), 566 + noise(4), between(0, 25)
    condenser = 2.5 + 0.004 * load + 0.005 * cooling ** 2 + noise(0.2)
    rate = (7450 + 190_000 / load + 55 * condenser * (600 / load) ** 0.5 - 2.4 * (steam - 566)
            - 1.9 * (reheat - 566) + 1.1 * spray)
    return {"load": load, "steam_pressure": min(24.2, 0.045 * load) + noise(0.2),
            "steam_temp": steam, "hot_reheat_pressure": 0.0064 * load + noise(0.03),
            "hot_reheat_temp": reheat, "cold_reheat_pressure": 0.0071 * load + noise(0.03),
            "cold_reheat_temp": 290 + 0.03 * load + noise(2), "spray": spray,
            "feedwater_flow": 2.9 * load + noise(15), "feedwater_temp": 200 + 0.13 * load,
            "condenser_pressure": condenser, "cooling_temp": cooling, "heat_rate": rate + noise(9)}


def water(number: int) -> Row:
    supply = 10 + 22 / (1 + math.exp((14 - number) / 5)) + 0.5 * math.sin(number / 1.5)
    return {"supply": supply + noise(0.15)}


def ash(_: int) -> Row:
    silica, alumina, lime = between(35, 60), between(15, 35), between(3, 20)
    temperature = between(1300, 1650)
    stiffness = (silica + 0.7 * alumina) / (lime + 30)
    return {"silica": silica, "alumina": alumina, "lime": lime, "temperature": temperature,
            "log_viscosity": 3300 * stiffness ** 0.4 / (temperature - 650) - 3.2 + noise(0.03)}


def write(name: str, row: Callable[[int], Row], train: int, test: int = 0) -> None:
    rng.seed(name)
    rows = [{key: f"{value:.5g}" for key, value in row(n).items()} for n in range(train + test)]
    parts = {f"{name}-train": rows[:train], f"{name}-test": rows[train:]} if test else {name: rows}
    for stem, part in parts.items():
        with open(FOLDER / f"{stem}.csv", "w", newline="") as file:
            writer = csv.DictWriter(file, list(part[0]), lineterminator="\n")
            writer.writeheader()
            writer.writerows(part)


if __name__ == "__main__":
    write("boiler", boiler, 400)
    write("fluidised-bed", instrumented_boiler(20), 231, 57)
    write("pulverised-coal", instrumented_boiler(23), 500, 50)
    write("water", water, 34, 4)
    write("turbine", turbine, 550, 48)
    write("ash", ash, 120, 30)
