"""The work that every solver is given: rain on a thin film over rough land, between walls."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Grid = NDArray[np.float64]

CELL_M = 10.0
RELIEF_M = 500.0
FILM_M = 0.05
RAIN_MM_H = 50.0
RAIN_M_S = RAIN_MM_H / 3.6e6
MANNING = 0.03
SECONDS = 120.0


@dataclass
class Outcome:
    simulated_s: float
    stepping_s: float
    depths: Grid

    @property
    def pace(self) -> float:
        return self.simulated_s / self.stepping_s

    @property
    def volume_error(self) -> float:
        return float(self.depths.mean() / (FILM_M + RAIN_M_S * self.simulated_s) - 1)


def land(side: int) -> Grid:
    """Octaves of Perlin noise, from two lattice cells across down to one for every four cells."""
    random, heights, across = np.random.default_rng(1), np.zeros((side, side)), 2
    while side / across >= 4:
        heights += perlin(side, across, random) / across
        across *= 2
    return np.asarray((heights - heights.min()) * RELIEF_M / np.ptp(heights))


def perlin(side: int, across: int, random: np.random.Generator) -> Grid:
    places = np.arange(side) * (across / side)
    x, y = (places + random.random())[None, :], (places + random.random())[:, None]
    angles = random.random((across + 3, across + 3)) * 2 * np.pi
    total = np.zeros((side, side))
    for column in (x.astype(int), x.astype(int) + 1):
        for row in (y.astype(int), y.astype(int) + 1):
            slope = np.cos(angles[row, column]) * (x - column) + np.sin(angles[row, column]) * (y - row)
            total += slope * fade(1 - abs(x - column)) * fade(1 - abs(y - row))
    return total


def fade(share: Grid) -> Grid:
    return share**3 * (share * (6 * share - 15) + 10)
