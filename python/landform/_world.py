"""Worlds: a landscape on the GPU."""

import json
import os
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image

from landform import _devices, _native
from landform._arrays import as_map
from landform._progress import Progress, reporting
from landform._scene import CellSize, Scene, Source
from landform._values import Encoder, check_shapes, decode, merged
from landform.errors import GpuError, InputError, LandformWarning

if TYPE_CHECKING:
    import xarray

Path: TypeAlias = str | os.PathLike[str]
Kernel: TypeAlias = Literal["auto", "tiled", "march"] | None
Target: TypeAlias = Literal["unreal", "unity", "godot", "blender", "gis"]
Tool: TypeAlias = Literal["raise", "lower", "smooth", "flatten", "roughen", "pour", "wave"]


@dataclass(frozen=True)
class Balance:
    """The balance of one conserved quantity, in m³. `start + added - removed` equals `end`, to rounding."""

    start: float
    added: float
    removed: float
    end: float


@dataclass(frozen=True)
class MassBalance:
    """A world's mass balance since time 0.

    Attributes:
        water: Surface water, soil water and snow together.
        ground: The ground above height 0, with the suspended sediment.
        water_skipped: The part of `water.removed` that ran off in the time that `weather.time_lapse` skipped.
    """

    water: Balance
    ground: Balance
    water_skipped: float


class World:
    """A landscape on the GPU, and everything that changes it.

    Arrays have the shape (rows, columns), with the north row first. Points are `(x, y)` in the scene's coordinates.
    Long calls release the GIL and stop at Ctrl-C, after which the world can go on. A world serves one call at a time.

    Args:
        scene: A `Scene`, or anything that makes one: a dict, a preset's name or a path.
        heights: The terrain in metres, as for a `Scene`.
        cell_size: A cell's side in metres, as for a `Scene`.
        adapter: A part of the name of the GPU to use. By default the best.
        kernel: The variant of the water step. By default the faster on this GPU.
        progress: True or False for a bar, or a function of a task's name and the fraction that is done, which may
            raise to stop it. By default long tasks show a bar in a terminal or a notebook.
    """

    def __init__(
        self,
        scene: Source = None,
        *,
        heights: ArrayLike | None = None,
        cell_size: CellSize = None,
        adapter: str | None = None,
        kernel: Kernel = None,
        progress: Progress = None,
    ) -> None:
        self._build(Scene(scene, heights=heights, cell_size=cell_size), _devices.device(adapter, kernel), progress)
        self._warn_of_news()

    @classmethod
    def load(cls, path: Path, *, adapter: str | None = None, kernel: Kernel = None, progress: Progress = None) -> Self:
        """Resumes a world that `save` or `landform run` wrote."""
        return cls(path, adapter=adapter, kernel=kernel, progress=progress)

    def __repr__(self) -> str:
        return f"<landform.World of shape {self.shape} at {self.time:g} s and {self.years:g} years>"

    @property
    def time(self) -> float:
        """Simulated seconds since the world started."""
        return self._native.clocks()[0]

    @property
    def steps(self) -> int:
        """Steps since the world started."""
        return self._native.clocks()[1]

    @property
    def years(self) -> float:
        """Geological years since the world started. They are counted apart from `time`."""
        return self._native.clocks()[2]

    @property
    def shape(self) -> tuple[int, int]:
        """The rows and the columns."""
        columns, rows = self._native.size()
        return rows, columns

    @property
    def cell_size(self) -> tuple[float, float] | None:
        """A cell's width and height in metres. A planet that is seen from orbit has none."""
        sides = self._native.cell_size()
        return None if sides is None else (sides[0], sides[1])

    @property
    def adapter(self) -> str:
        """The name of the GPU that it runs on."""
        return self._native.adapter()

    @property
    def layer_names(self) -> list[str]:
        """The layers that it has now."""
        return self._native.layer_names()

    @property
    def warnings(self) -> list[str]:
        """All that was assumed in reading its inputs. Each was also issued as a `LandformWarning`."""
        return self._native.warnings()

    def point(self, row: float, column: float) -> tuple[float, float]:
        """The map point at the centre of a cell."""
        x, y = self._native.map_point((column + 0.5, row + 0.5))
        return x, y

    def get(self, key: str) -> Any:
        """The present value of a key such as `"water.rain"`, or None if it has none. `field` gives it as an array."""
        return decode(self._native.get(key))

    def set(self, key: str, value: object) -> None:
        """Changes one key from now on. A field takes an array, and `set("fire", {})` turns a system on.

        A dict for a table such as `"water"` changes only the keys that it has. Keys that shape the starting world are
        refused. A failure changes nothing.
        """
        encoder = Encoder()
        assignment = encoder.assignment(key, merged(key, value, self.get))
        check_shapes(self._terrain_shape | encoder.shapes, self.shape)
        self._native.set(assignment, encoder.held)
        self._warn_of_news()

    def field(self, key: str) -> NDArray[np.float32]:
        """The value at each cell of a field such as `"water.manning"`. For a storm it is the spatial pattern."""
        return self._native.field(key).values()

    def advance(self, seconds: float) -> None:
        """Runs for exactly this many simulated seconds."""
        with reporting(self.progress) as report:
            self._native.advance(seconds, report)
        self._warn_of_news()

    def step(self, steps: int = 1) -> None:
        """Runs this many steps, each as long as stability allows."""
        with reporting(self.progress) as report:
            self._native.step(count(steps, "steps"), report)
        self._warn_of_news()

    def evolve(self, years: float) -> None:
        """Evolves the land for geological years. The scene needs `evolution`, `glaciers`, `dunes` or the like."""
        with reporting(self.progress) as report:
            self._native.evolve(years, report)
        self._warn_of_news()

    def run(self, folder: Path, seconds: float = 0.0) -> dict[str, Any]:
        """Like `advance`, and then writes what `landform run` writes. Returns the contents of `report.json`."""
        with reporting(self.progress) as report:
            text, notes = self._native.run(folder, seconds, report)
        self._warn_of_news(notes)
        contents: dict[str, Any] = json.loads(text)
        return contents

    def layer(self, name: str) -> NDArray[np.float32]:
        """A copy of one of `layer_names`, with NaN where the terrain has no data."""
        return self._native.layer(name).values()

    def set_layer(self, name: str, values: ArrayLike) -> None:
        """Replaces `height`, `water`, `sediment`, `snow` or `moisture`, in metres. A cell of NaN keeps its value.

        The mass balance counts what is added or taken.
        """
        given = as_map(values, name).in_metres(name)
        check_shapes({name: given.values.shape}, self.shape)
        if given.geotransform is not None:
            west, width, _, north, _, height = given.geotransform
            for row, column in [(0, 0), self.shape]:
                x, y = self._native.map_point((column, row))
                if max(abs((x - west) / width - column), abs((y - north) / height - row)) > 0.5:
                    raise InputError(f"{name}: its coordinates are not the world's; give its `.values` to ignore them")
        self._native.set_layer(name, given.raster())

    def to_xarray(self, layers: Iterable[str] | None = None) -> "xarray.Dataset":
        """Layers with their units, `x` and `y` coordinates, and a CRS that rioxarray reads. By default all of them."""
        from landform import _datasets

        # The cluster has a grid of its own.
        names = [name for name in self.layer_names if name != "dla"] if layers is None else as_names(layers)
        dataset = _datasets.maps({name: self._native.layer(name) for name in names})
        return dataset.assign_attrs(time_s=self.time, years=self.years)

    def gauges(self) -> "xarray.Dataset":
        """The stage hydrographs of `water.gauges`: `level` and `speed`, along `gauge` and `time`."""
        from landform import _datasets

        return _datasets.hydrographs(self._native.gauges(), "gauge", {"level": "m", "speed": "m s-1"})

    def discharges(self) -> "xarray.DataArray":
        """The hydrographs in m³/s of the `outflow` from the map, each section and each culvert, along `section`."""
        from landform import _datasets

        return _datasets.hydrographs(self._native.discharges(), "section", {"discharge": "m3 s-1"})["discharge"]

    def mass_balance(self) -> MassBalance:
        """Sums the water and the ground on the map, and compares them with time 0."""
        (water, ground), skipped = self._native.mass_balance()
        return MassBalance(Balance(**water), Balance(**ground), skipped)

    def brush(self, tool: Tool, at: Sequence[float], radius: float, amount: float) -> None:
        """Applies a brush once at a map point, fading to nothing at `radius` metres.

        `amount` is the metres to raise, lower, roughen or pour, the height to flatten to, or the fraction from 0 to 1
        by which to smooth or to raise a wave.
        """
        self._native.brush(tool, amount, tuple(at), radius)

    def ignite(self, at: Sequence[float], radius: float) -> None:
        """Sets fire to whatever can burn within `radius` metres of a map point. The world needs `fire`."""
        self._native.ignite(tuple(at), radius)

    def render(
        self,
        width: int = 960,
        height: int = 540,
        *,
        map: bool = False,
        target: Sequence[float] | None = None,
        distance: float | None = None,
        heading: float | None = None,
        pitch: float | None = None,
    ) -> Image.Image:
        """Draws the world from its scene's camera. A notebook shows the image, and `numpy.asarray` gives its pixels.

        Args:
            width: In pixels.
            height: In pixels.
            map: Looks straight down, with north up.
            target: The map point to look at.
            distance: The metres from the eye to the target.
            heading: The direction of view, in degrees clockwise from north.
            pitch: How steeply it looks down, in degrees.
        """
        point = None if target is None else tuple(target)
        camera = {"map": map, "target": point, "distance": distance, "heading": heading, "pitch": pitch}
        pixels = self._native.render(count(width, "width"), count(height, "height"), camera)
        return Image.frombytes("RGBA", (width, height), pixels).convert("RGB")

    def export(
        self,
        folder: Path,
        target: Target,
        *,
        size: int | None = None,
        tiles: tuple[int, int] = (1, 1),
        plants: int | None = None,
        debris: int | None = None,
    ) -> str:
        """Writes what `landform export` writes, and returns the steps for importing it.

        Args:
            folder: Where to write.
            target: The program that will read it.
            size: The samples along a tile's longer side. By default the target's size that suits the cells.
            tiles: The columns and rows of tiles.
            plants: Keeps only this many plants, the tallest.
            debris: Keeps only this many pieces of debris, the largest.
        """
        with reporting(self.progress) as report:
            return self._native.export(folder, export_options(target, size, tiles, plants, debris), report)

    def save(self, path: Path) -> None:
        """Writes the whole state as a `.landform` file, which resumes exactly."""
        if os.path.splitext(path)[1].lower() != ".landform":
            raise InputError(f"{os.fspath(path)}: a saved world's name must end in .landform, or it cannot be opened")
        self._native.save(path)

    def _build(self, scene: Scene, gpu: _native.Gpu, progress: Progress) -> None:
        self.progress = progress
        self._warnings_issued = 0
        self._terrain_shape = {key: shape for key, shape in scene._shapes.items() if key == "terrain.file"}
        try:
            with reporting(progress) as report:
                self._native = _native.World(gpu, scene._native, report)
        except GpuError:
            _devices.forget()
            raise
        check_shapes(scene._shapes, self.shape)

    def _warn_of_news(self, others: Iterable[str] = ()) -> None:
        """Issues the warnings that have not been, as if from the caller of a public method."""
        known = self.warnings
        news, self._warnings_issued = known[self._warnings_issued :], len(known)
        for message in [*news, *others]:
            warnings.warn(message, LandformWarning, stacklevel=3)


def as_names(names: Iterable[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def count(value: int, name: str) -> int:
    """Refuses what the library's whole numbers cannot hold."""
    if not isinstance(value, int | np.integer) or not 0 <= value < 2**32:
        raise InputError(f"{name}: it is a whole number from 0 to {2**32 - 1}, not {value!r}")
    return int(value)


def pair(values: Sequence[int], name: str) -> list[int]:
    if np.shape(values) != (2,):
        raise InputError(f"{name}: it is two whole numbers, across and then down, such as (3, 2); got {values!r}")
    return [count(value, name) for value in values]


def export_options(
    target: Target, size: int | None, tiles: tuple[int, int], plants: int | None, debris: int | None
) -> dict[str, object]:
    optional = {"size": size, "plants": plants, "debris": debris}
    counts = {name: None if value is None else count(value, name) for name, value in optional.items()}
    return {"target": target, "tiles": pair(tiles, "tiles"), **counts}
