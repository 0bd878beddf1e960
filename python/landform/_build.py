"""Tiled builds, in this process or spread over Dask."""

import contextlib
import os
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeVar

from landform import _devices, _native
from landform._progress import Callback, Progress, reporting
from landform._scene import Scene, Source
from landform._workers import Hardware, run_jobs
from landform._world import Kernel, Path, Target, export_options, pair
from landform.errors import FileError, LandformWarning

if TYPE_CHECKING:
    from distributed import Client

Result = TypeVar("Result")


@dataclass(frozen=True)
class _Order:
    scene: Scene
    options: dict[str, object]


def build(
    scene: Source,
    folder: Path,
    target: Target,
    *,
    size: int | None = None,
    tiles: tuple[int, int] = (1, 1),
    tile: tuple[int, int] | None = None,
    plants: int | None = None,
    time: float = 0.0,
    years: float = 0.0,
    client: "Client | None" = None,
    adapter: str | None = None,
    kernel: Kernel = None,
    progress: Progress = None,
) -> str:
    """Evaluates a scene at an export's own size, as `landform export --build` does. Returns the steps for importing it.

    It goes on from the tiles that `folder` holds, so a build that was stopped can be called again.

    Args:
        scene: A `Scene`, or anything that makes one. It travels to the workers with its files.
        folder: Where to write. On a cluster, every worker must reach it by the same path.
        target: The program that will read it.
        size: The samples along a tile's longer side.
        tiles: The columns and rows of tiles.
        tile: Builds only the tile of this column and row.
        plants: About this many plants in all.
        time: The seconds to simulate first.
        years: The geological years to evolve before that.
        client: A `dask.distributed.Client` to spread the tiles over. By default they are built in this process.
        adapter: A part of the name of the GPU to use.
        kernel: The variant of the water step.
        progress: As for a `World`.
    """
    export = export_options(target, size, tiles, plants, None)
    order = _Order(Scene(scene), {"folder": os.path.abspath(folder), "export": export, "years": years, "seconds": time})
    only = None if tile is None else pair(tile, "tile")
    with reporting(progress) as report:
        if client is None:
            steps, notes = _write(_devices.device(adapter, kernel), order, only, report)
        else:
            steps, notes = _spread(order, only, Hardware(adapter, kernel), client, report)
    for note in notes:
        warnings.warn(note, LandformWarning, stacklevel=2)
    return steps


def _spread(
    order: _Order, only: Sequence[int] | None, hardware: Hardware, client: "Client", report: Callback | None
) -> tuple[str, list[str]]:
    def once(function: Callable[[_native.Gpu, _Order, Sequence[int] | None], Result]) -> Result:
        [(_, outcome)] = run_jobs(function, order, {0: only}, hardware, client)
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    if only is not None:
        return once(_write)
    missing = dict(enumerate(once(_prepare)))
    failures = []
    with contextlib.closing(run_jobs(_write, order, missing, hardware, client)) as outcomes:
        for done, (_, outcome) in enumerate(outcomes, start=1):
            failures += [outcome] if isinstance(outcome, Exception) else []
            if report is not None:
                report("Building the tiles", done / len(missing))
    if failures:
        failures[0].add_note(f"{len(failures)} tiles failed. The others are kept, and a new call builds only these.")
        raise failures[0]
    if once(_prepare):
        raise FileError(f"{order.options['folder']}: some tiles are not there; every worker must share this folder")
    return once(_write)


def _prepare(gpu: _native.Gpu, order: _Order, _: object) -> list[list[int]]:
    return _native.prepare_build(gpu, order.scene._native, order.options, None)


def _write(
    gpu: _native.Gpu, order: _Order, tile: Sequence[int] | None, report: Callback | None = None
) -> tuple[str, list[str]]:
    return _native.write_build(gpu, order.scene._native, order.options, tile, report)
