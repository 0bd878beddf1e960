"""Maps the probability of a flood from 50 storms, on a Dask cluster."""

import numpy as np
import rioxarray  # noqa: F401 (it adds `rio` to xarray's objects)
from distributed import Client

import landform

FLOOD_DEPTH = 0.3

if __name__ == "__main__":
    scene = {
        "terrain": {"generator": "valley", "cells": [96, 96], "cell_size": 20, "height_range": [0, 60]},
        "water": {"edges": "open", "manning": 0.05},
        "infiltration": {"conductivity": 5},
    }
    # Each is a year's worst storm: a triangle of one hour, whose depth in mm follows Gumbel's distribution.
    random = np.random.default_rng(1)
    storms = zip(random.gumbel(30, 10, 50), random.uniform(600, 3000, 50), strict=True)
    members = [{"water.rain": [[0, 0], [peak, 2 * depth], [3600, 0]]} for depth, peak in storms]

    # Give `Client` a scheduler's address to use other machines.
    with Client(n_workers=2, threads_per_worker=1, dashboard_address=None) as client:
        results = landform.ensemble(scene, members, time=4500, layers=["water_max"], client=client)

    depths = results.water_max.sel(member=results.error == "")
    probability = (depths > FLOOD_DEPTH).mean("member")
    probability.rio.to_raster("flood_probability.tif")
    print(f"{float((probability >= 0.5).mean()):.1%} of the land floods in at least one year of two")
    print(f"{float((probability >= 0.1).mean()):.1%} of the land floods in at least one year of ten")
