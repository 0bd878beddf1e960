"""Each solver on the storm. Only the stepping is timed."""

import json
import subprocess
import time
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import anuga
import numpy as np
from itzi_core.data_containers import SurfaceFlowParameters
from itzi_core.rasterdomain import RasterDomain
from itzi_core.surfaceflow import SurfaceFlowSimulation
from scipy.ndimage import map_coordinates

from storm import CELL_M, FILM_M, MANNING, RAIN_M_S, RAIN_MM_H, Grid, Outcome

# Itzi diverges on this land at steps of a second.
ITZI_LONGEST_STEP_S = 0.5


def landform(program: str, heights: Grid, seconds: float) -> Outcome:
    side = len(heights)
    with TemporaryDirectory() as name:
        folder = Path(name)
        heights.astype("<f4").tofile(folder / "land.r32")
        (folder / "storm.toml").write_text(
            f"terrain = {{ file = 'land.r32', cell_size = {CELL_M}, read.size = [{side}, {side}] }}\n"
            f"water = {{ depth = {FILM_M}, rain = {RAIN_MM_H}, manning = {MANNING} }}"
        )
        command = [program, "run", str(folder / "storm.toml"), "--out", name, "--time", str(seconds)]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        stepping_s = json.loads((folder / "report.json").read_text())["stepping_s"]
        return Outcome(seconds, stepping_s, np.load(folder / "world.landform")["water"][1:-1, 1:-1, 1].astype(float))


def itzi(heights: Grid, seconds: float) -> Outcome:
    domain = RasterDomain(np.float32, np.zeros(heights.shape, bool), (CELL_M, CELL_M))
    given: dict[str, Grid | float] = {
        "ground_elevation": heights,
        "friction": MANNING,
        "water_depth": FILM_M,
        "effective_precipitation": RAIN_M_S,
    }
    for name, values in given.items():
        domain.update_array(name, np.full(heights.shape, values, np.float32))
    domain.update_ext_array()
    flow = SurfaceFlowSimulation(domain, SurfaceFlowParameters(dtmax=ITZI_LONGEST_STEP_S))
    began, left = time.perf_counter(), timedelta(seconds=seconds)
    while left:
        flow.solve_dt()
        flow.dt = min(flow.dt, left)
        left -= flow.dt
        flow.step(compute_vdir=False, compute_froude=False)
    return Outcome(seconds, time.perf_counter() - began, domain.get_array("water_depth").astype(float))


def anuga_de0(heights: Grid, seconds: float) -> Outcome:
    """Its fastest scheme, on two triangles to a cell."""
    side = len(heights)
    domain = anuga.Domain(*anuga.rectangular(side, side, len1=side * CELL_M, len2=side * CELL_M))
    domain.set_flow_algorithm("DE0")
    domain.set_store(False)
    domain.set_evolve_max_timestep(1.0)
    columns, rows = domain.centroid_coordinates.T / CELL_M
    bed = map_coordinates(heights, [rows - 0.5, columns - 0.5], order=1, mode="nearest")
    domain.set_quantity("elevation", bed, location="centroids")
    domain.set_quantity("stage", bed + FILM_M, location="centroids")
    domain.set_quantity("friction", MANNING)
    domain.set_boundary({edge: anuga.Reflective_boundary(domain) for edge in ("left", "right", "top", "bottom")})
    anuga.Rate_operator(domain, rate=RAIN_M_S)
    began = time.perf_counter()
    for _ in domain.evolve(yieldstep=seconds, finaltime=seconds):
        pass
    stepping_s = time.perf_counter() - began
    depths = domain.quantities["stage"].centroid_values - bed
    sums = np.bincount(rows.astype(int) * side + columns.astype(int), depths)
    return Outcome(seconds, stepping_s, sums.reshape(side, side) / 2)
