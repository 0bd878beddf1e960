"""Ensembles: many runs of one scene, each with its own changes."""

import contextlib
import dataclasses
import math
import os
import warnings
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from landform import _native
from landform._progress import Progress, reporting
from landform._scene import CellSize, Packed, Scene, Source
from landform._workers import Hardware, run_jobs
from landform._world import Kernel, World, as_names
from landform.errors import InputError, LandformError, LandformWarning

if TYPE_CHECKING:
    import xarray
    from distributed import Client


@dataclasses.dataclass(frozen=True)
class _Study:
    """What all the members share."""

    scene: Scene
    seconds: float
    years: float
    layers: list[str]


@dataclasses.dataclass(frozen=True)
class _Outcome:
    maps: "xarray.Dataset"
    # The hydrographs and the mass balance.
    records: "xarray.Dataset"
    warnings: list[str]


def ensemble(
    scene: Source,
    members: Iterable[Mapping[str, object]],
    *,
    time: float = 0.0,
    years: float = 0.0,
    layers: Iterable[str] = ("water_max",),
    client: "Client | None" = None,
    heights: ArrayLike | None = None,
    cell_size: CellSize = None,
    adapter: str | None = None,
    kernel: Kernel = None,
    progress: Progress = None,
) -> "xarray.Dataset":
    """Runs a scene once for each member, and gathers the results along a `member` dimension.

    A member that fails gets NaN and its message in `error`, with a `LandformWarning`. If all fail, the first
    exception is raised.

    Args:
        scene: A `Scene`, or anything that makes one. It travels to the workers with its files.
        members: For each member, the keys to change and their values, such as `{"water.manning": 0.05}`.
        time: The seconds to simulate.
        years: The geological years to evolve before that.
        layers: The layers to keep from the end of each run.
        client: A `dask.distributed.Client` to run on. By default the members run in turn, in this process.
        heights: The terrain in metres, as for a `Scene`.
        cell_size: A cell's side in metres, as for a `Scene`.
        adapter: A part of the name of the GPU to use. The workers of one machine take turns among those that match.
        kernel: The variant of the water step.
        progress: As for a `World`.

    Returns:
        Each of `layers`; `gauge_level`, `gauge_speed` and `discharge` where the scene records them; the water's
        balance as `water_start`, `water_added`, `water_removed` and `water_end`; and `error`, which is empty for a
        member that ran. Each key that every member sets to a number or a string is a coordinate.
    """
    members = list(members)
    if not members or not all(isinstance(member, Mapping) for member in members):
        raise InputError("members: it is a list of one or more dicts, such as [{'water.rain': 20}, {'water.rain': 40}]")
    if not all(math.isfinite(span) and span >= 0 for span in (time, years)):
        raise InputError(f"time and years are each 0 or more, not {time} and {years}")
    study = _Study(Scene(scene, heights=heights, cell_size=cell_size), time, years, as_names(layers))
    results = _Results(len(members))
    jobs: dict[int, Packed] = {}
    for number, changes in enumerate(members):
        try:
            jobs[number] = _changed(study, changes)._pack(study.scene)
        except LandformError as error:
            results.add(number, error)

    outcomes = run_jobs(_run_member, study, jobs, Hardware(adapter, kernel), client)
    with reporting(progress) as report, contextlib.closing(outcomes):
        for done, (number, outcome) in enumerate(outcomes, start=1):
            results.add(number, outcome)
            if report is not None:
                report("Running the members", done / len(jobs))
    dataset = results.dataset().assign_coords(_parameters(members)).assign_attrs(time_s=time, years=years)
    for message in results.warnings():
        warnings.warn(message, LandformWarning, stacklevel=2)
    return dataset


def _changed(study: _Study, changes: Mapping[str, object]) -> Scene:
    scene = Scene(study.scene)
    for key, value in changes.items():
        scene.set(key, value)
    scene._native.check_spans(study.seconds, study.years)
    return scene


def _run_member(gpu: _native.Gpu, study: _Study, packed: Packed) -> _Outcome:
    import xarray

    world = World.__new__(World)
    world._build(Scene._unpack(packed, study.scene), gpu, False)
    # This refuses a wrong name before the run.
    world.to_xarray(name for name in study.layers if name not in world.layer_names and study.years == 0)
    # The public methods would issue the warnings in the worker, where no one sees them.
    world._native.evolve(study.years, None)
    world._native.advance(study.seconds, None)

    water = dataclasses.asdict(world.mass_balance().water)
    balance = xarray.Dataset({f"water_{term}": ((), volume, {"units": "m3"}) for term, volume in water.items()})
    hydrographs = [world.gauges().rename(level="gauge_level", speed="gauge_speed"), world.discharges().to_dataset()]
    recorded = [table for table in hydrographs if all(table.sizes.values())]
    records = xarray.merge([balance, *recorded], join="outer", compat="no_conflicts")
    return _Outcome(world.to_xarray(study.layers), records, world.warnings)


def _parameters(members: Sequence[Mapping[str, object]]) -> dict[str, tuple[str, list[Any]]]:
    """The keys that every member sets to a number, or every member to a string or a path."""
    columns = {key: [member.get(key) for member in members] for key in members[0]}
    numbers = {key: all(isinstance(value, int | float | np.number) for value in row) for key, row in columns.items()}
    texts = {key: all(isinstance(value, str | os.PathLike) for value in row) for key, row in columns.items()}
    return {
        key: ("member", row if numbers[key] else list(map(str, row)))
        for key, row in columns.items()
        if numbers[key] or texts[key]
    }


class _Results:
    """Collects outcomes in any order. Each layer goes straight into its place, so that it is held only once."""

    def __init__(self, count: int) -> None:
        self._count = count
        self._errors: dict[int, Exception] = {}
        self._notes: dict[int, list[str]] = {}
        self._records: dict[int, xarray.Dataset] = {}
        self._grids: list[_Stack] = []

    def add(self, number: int, outcome: _Outcome | Exception) -> None:
        if isinstance(outcome, Exception):
            self._errors[number] = outcome
            return
        stack = next((stack for stack in self._grids if stack.has_grid_of(outcome.maps)), None)
        if stack is None:
            stack = _Stack(outcome.maps, self._count)
            self._grids.append(stack)
        stack.add(number, outcome.maps)
        self._records[number] = outcome.records
        self._notes[number] = outcome.warnings

    def dataset(self) -> "xarray.Dataset":
        import xarray

        if not self._records:
            raise self._errors[0]
        kept = min(self._grids, key=lambda stack: min(stack.numbers))
        for number in set(self._records) - kept.numbers:
            del self._records[number]
            cause = f"its grid differs from that of member {min(kept.numbers)}; run each grid as an ensemble of its own"
            self._errors[number] = InputError(cause)
        records = [self._records[number].expand_dims(member=[number]) for number in sorted(self._records)]
        gathered = xarray.concat(records, "member", data_vars="all", join="outer").reindex(member=range(self._count))
        errors = np.array([self._message(number) for number in range(self._count)], dtype=str)
        return kept.dataset().assign(gathered.data_vars).assign(error=("member", errors))

    def warnings(self) -> list[str]:
        """Each distinct warning of the members, and then one about those that failed."""
        notes = dict.fromkeys(note for number in sorted(self._notes) for note in self._notes[number])
        if self._errors:
            first = min(self._errors)
            summary = f"{len(self._errors)} of {self._count} members failed, and `error` has each cause"
            notes[f"{summary}. Member {first}: {self._message(first)}"] = None
        return list(notes)

    def _message(self, number: int) -> str:
        error = self._errors.get(number)
        return "" if error is None else f"{type(error).__name__}: {error}"


class _Stack:
    """The layers of the members that share one grid."""

    def __init__(self, first: "xarray.Dataset", count: int) -> None:
        self.numbers: set[int] = set()
        self._first = first
        # Memory that is never written is never taken, which matters if the members have many grids.
        self._layers: dict[Any, NDArray[np.float32]] = {
            name: np.empty((count, *layer.shape), np.float32) for name, layer in first.items()
        }

    def has_grid_of(self, maps: "xarray.Dataset") -> bool:
        return maps.coords.equals(self._first.coords)

    def add(self, number: int, maps: "xarray.Dataset") -> None:
        self.numbers.add(number)
        for name, stacked in self._layers.items():
            stacked[number] = maps[name].values

    def dataset(self) -> "xarray.Dataset":
        import xarray

        variables = {}
        for name, stacked in self._layers.items():
            stacked[[number for number in range(len(stacked)) if number not in self.numbers]] = np.nan
            layer = self._first[name]
            variables[name] = xarray.Variable(("member", "y", "x"), stacked, layer.attrs, layer.encoding)
        return xarray.Dataset(variables, self._first.coords)
