"""Compares Landform's `[evolution]` with fastscapelib: the time of a step, and the response to a step in uplift.

Both solve dz/dt = U - K * sqrt(A) * S, with one receiver for each cell and the edges fixed at height 0.
They take turns, so that both meet the same load.
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import fastscapelib
import numpy as np
from numpy.typing import NDArray

Heights = NDArray[np.float64]

CELL_METRES = 100.0
UPLIFT = 1e-3  # metres a year
ERODIBILITY = 2e-5  # a year
AREA_EXPONENT = 0.5
STEP_YEARS = 2000.0
TIMED_STEPS = 30
RUNS = 3
RESPONSE_SIDE = 128
PLAIN_LAW = "talus_angle = 90\ncreep = 0\ndeposition = 0"


def run_landform(program: str, start: Heights, uplift: float, years: float, keys: str) -> tuple[float, float]:
    """Returns the seconds of stepping, and the mean height at the end."""
    side = len(start)
    scene = f"""
        terrain = {{ file = 'start.r32', cell_size = {CELL_METRES} }}
        [evolution]
        uplift = {1e3 * uplift}
        erodibility = {ERODIBILITY}
        area_exponent = {AREA_EXPONENT}
        {keys}
    """
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        start.astype("<f4").tofile(folder / "start.r32")
        (folder / "scene.toml").write_text(scene)
        command = [program, "run", str(folder / "scene.toml"), "--out", name, "--years", str(years)]
        subprocess.run(command, check=True, capture_output=True)
        report = json.loads((folder / "report.json").read_text())
    return report["stepping_s"], report["ground"]["end"] / (side * CELL_METRES) ** 2


def run_fastscapelib(start: Heights, uplift: float, steps: int, step_years: float) -> tuple[float, Heights]:
    """Returns the seconds of stepping, and the heights at the end."""
    side = len(start)
    grid = fastscapelib.RasterGrid([side, side], [CELL_METRES, CELL_METRES], fastscapelib.NodeStatus.FIXED_VALUE)
    graph = fastscapelib.FlowGraph(grid, [fastscapelib.SingleFlowRouter(), fastscapelib.MSTSinkResolver()])
    eroder = fastscapelib.SPLEroder(graph, k_coef=ERODIBILITY, area_exp=AREA_EXPONENT, slope_exp=1, tolerance=1e-5)
    interior = np.pad(np.ones((side - 2, side - 2)), 1)
    heights = start
    areas = np.empty_like(heights)
    began = time.perf_counter()
    for _ in range(steps):
        raised = heights + step_years * uplift * interior
        graph.update_routes(raised)
        graph.accumulate(areas, 1.0)
        heights = raised - eroder.erode(raised, areas, step_years)
    return time.perf_counter() - began, heights


def steady_land(side: int) -> Heights:
    noise = np.pad(np.random.default_rng(1).random((side - 2, side - 2)), 1)
    return run_fastscapelib(noise, UPLIFT, 100, 1e5)[1]


def compare_steps(program: str, sides: list[int]) -> None:
    """Landform's times include compiling its kernels, which a run of one step measures and which is taken off."""
    print(f"ms a step\n{'cells':>7}{'plain law':>12}{'defaults':>12}{'fastscapelib':>14}")
    for side in sides:
        start = steady_land(side)
        runs = []
        for _ in range(RUNS):
            seconds = []
            for keys in (PLAIN_LAW, ""):
                keys += f"\ntime_step = {STEP_YEARS}"
                short, long = (
                    run_landform(program, start, UPLIFT, n * STEP_YEARS, keys)[0] for n in (1, 1 + TIMED_STEPS)
                )
                seconds.append(long - short)
            runs.append([*seconds, run_fastscapelib(start, UPLIFT, TIMED_STEPS, STEP_YEARS)[0]])
        plain, full, peer = (1e3 * statistics.median(column) / TIMED_STEPS for column in zip(*runs, strict=True))
        print(f"{side:>6}²{plain:>12.1f}{full:>12.1f}{peer:>14.1f}", flush=True)


def compare_response(program: str) -> None:
    print(
        f"\nmean rise in metres, after the uplift of steady land is made four times as fast, on {RESPONSE_SIDE}² cells"
    )
    print(f"{'years':>9}{'Landform':>10}{'fastscapelib':>14}")
    start = steady_land(RESPONSE_SIDE)
    for years in (5e4, 1e5, 2e5, 4e5, 1e6):
        own = run_landform(program, start, 4 * UPLIFT, years, PLAIN_LAW)[1]
        peer = run_fastscapelib(start, 4 * UPLIFT, round(years / 1000), 1000.0)[1].mean()
        print(f"{years:>9.0f}{own - start.mean():>10.1f}{peer - start.mean():>14.1f}", flush=True)


if __name__ == "__main__":
    compare_steps(sys.argv[1], [int(side) for side in sys.argv[2:]] or [512, 1024])
    compare_response(sys.argv[1])
