"""Finds the Manning's n that best fits a measured hydrograph, with SciPy."""

import numpy as np
import xarray
from scipy.optimize import minimize_scalar

import landform

rows, columns = np.mgrid[:48, :48]
HEIGHTS = 30 - 0.2 * rows + 0.5 * abs(columns - 24)
STORM = [[0, 0], [300, 90], [900, 0]]


def outflow(manning: float) -> xarray.DataArray:
    water = {"rain": STORM, "manning": manning, "edges": {"south": "open"}, "gauge_interval": 60}
    world = landform.World({"water": water}, heights=HEIGHTS, cell_size=10.0)
    world.advance(1800)
    return world.discharges().sel(section="outflow")


# A run with a known n and 3% noise stands in for a gauge's record.
measured = outflow(0.045)
measured *= np.random.default_rng(1).normal(1, 0.03, measured.size)


def misfit(manning: float) -> float:
    return float(((outflow(manning) - measured) ** 2).mean())


fit = minimize_scalar(misfit, bounds=(0.01, 0.15), options={"xatol": 2e-4})
print(f"n = {fit.x:.4f} after {fit.nfev} runs, with an RMS error of {fit.fun**0.5:.3f} m³/s")
