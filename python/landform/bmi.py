"""The Basic Model Interface (BMI 2.0), through which Landlab and other models couple to a world."""

import math
import os
import sys
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn

import numpy as np
from bmipy import Bmi
from numpy.typing import NDArray

from landform._scene import Source
from landform._world import World
from landform.errors import InputError, LandformError

__all__ = ["Landform"]


@dataclass(frozen=True)
class _Variable:
    # The name of a layer, or the dotted key of a field.
    source: str
    units: str
    is_input: bool = False

    @property
    def is_field(self) -> bool:
        return "." in self.source


_VARIABLES = {
    "land_surface__elevation": _Variable("height", "m", is_input=True),
    "land_surface_water__depth": _Variable("water", "m", is_input=True),
    "land_surface_water__time_max_of_depth": _Variable("water_max", "m"),
    "land_surface_water_flow__x_component_of_velocity": _Variable("velocity_x", "m s-1"),
    "land_surface_water_flow__y_component_of_velocity": _Variable("velocity_y", "m s-1"),
    "land_surface_water_flow__manning_n_parameter": _Variable("water.manning", "s m-1/3", is_input=True),
    "land_surface_water_sediment~suspended__equivalent_thickness": _Variable("sediment", "m"),
    "atmosphere_water__rainfall_volume_flux": _Variable("water.rain", "mm h-1", is_input=True),
    "snowpack__liquid-equivalent_depth": _Variable("snow", "m", is_input=True),
    "soil_water__equivalent_depth": _Variable("moisture", "m", is_input=True),
    "glacier_ice__thickness": _Variable("ice", "m"),
    "basin__total_contributing_area": _Variable("drainage", "m2"),
    "bedrock__uplift_rate": _Variable("evolution.uplift", "mm year-1", is_input=True),
}
_DEFAULT_STEPS = {"s": 60.0, "year": 1000.0}
_GRID = 0


@dataclass(frozen=True)
class _Config:
    scene: str
    time_units: str = "s"
    time_step: float = _DEFAULT_STEPS["s"]
    end_time: float = sys.float_info.max

    @classmethod
    def read(cls, name: str) -> "_Config":
        """Reads a TOML file with a `scene` key. Anything else is itself the scene."""
        path = Path(name)
        try:
            keys = tomllib.loads(path.read_text("utf-8-sig")) if path.suffix.lower() == ".toml" else {}
        except (OSError, ValueError):
            # The reader of scenes explains the fault, with its line.
            keys = {}
        if "scene" not in keys:
            return cls(name)
        scene, units = keys.pop("scene"), keys.pop("time_units", "s")
        if not isinstance(scene, str) or units not in list(_DEFAULT_STEPS):
            raise InputError(f'{name}: `scene` is a preset\'s name or a path, and `time_units` is "s" or "year"')
        for key, value in keys.items():
            if key not in ("time_step", "end_time"):
                raise InputError(f"{name}: there is no key `{key}`; use scene, time_units, time_step or end_time")
            if type(value) not in (int, float) or not 0 < value < math.inf:
                raise InputError(f"{name}: `{key}` is a positive number, not {value!r}")
        times = {"time_step": _DEFAULT_STEPS[units]} | {key: float(value) for key, value in keys.items()}
        return cls(str(path.parent / scene) if Path(scene).suffix else scene, units, **times)


class Landform(Bmi):
    """A world as a BMI model.

    Values are float64, at the nodes of one uniform grid. The nodes are the cells' centres, and as in Landlab they
    start at the south-west corner. `world` is the `World` itself, for all that the interface lacks.
    """

    def __init__(self) -> None:
        self._world: World | None = None
        self._config = _Config("")
        self._start_time = 0.0
        self._variables: dict[str, _Variable] = {}
        # The arrays that `get_value_ptr` has given out, and a copy of each that shows what the caller has changed.
        self._lent: dict[str, tuple[NDArray[np.float64], NDArray[np.float64]]] = {}

    @property
    def world(self) -> World:
        """The world, from `initialize` until `finalize`."""
        if self._world is None:
            raise LandformError("the model has no world; call `initialize` first")
        return self._world

    def initialize(self, config_file: Source) -> None:
        """Builds the world of a scene, or of a TOML file with `scene`, `time_step`, `end_time` and `time_units`."""
        is_name = isinstance(config_file, str | os.PathLike)
        self._config = _Config.read(str(config_file)) if is_name else _Config("")
        self._world = world = World(self._config.scene if is_name else config_file, progress=False)
        self._start_time = self.get_current_time()
        self._lent = {}
        self._variables = {name: each for name, each in _VARIABLES.items() if _has(world, each)}

    def update(self) -> None:
        """Advances by one time step, or to the end time if that is nearer."""
        now, end = self.get_current_time(), self._config.end_time
        self.update_until(min(now + self._config.time_step, end if now < end else math.inf))

    def update_until(self, time: float) -> None:
        """Advances exactly to a time."""
        now = self.get_current_time()
        if time < now and not math.isclose(time, now):
            raise InputError(f"the model is at {now}, and cannot go back to {time}")
        self._take_lent_changes()
        advance = self.world.advance if self._config.time_units == "s" else self.world.evolve
        advance(max(time - now, 0.0))
        self._refresh_lent()

    def finalize(self) -> None:
        """Frees the world."""
        self._world, self._variables, self._lent = None, {}, {}

    def get_component_name(self) -> str:
        return "Landform"

    def get_input_item_count(self) -> int:
        return len(self.get_input_var_names())

    def get_output_item_count(self) -> int:
        return len(self.get_output_var_names())

    def get_input_var_names(self) -> tuple[str, ...]:  # type: ignore[override]
        return tuple(name for name, variable in self._variables.items() if variable.is_input)

    def get_output_var_names(self) -> tuple[str, ...]:  # type: ignore[override]
        return tuple(name for name, variable in self._variables.items() if not variable.is_field)

    def get_var_grid(self, name: str) -> int:
        self._variable(name)
        return _GRID

    def get_var_type(self, name: str) -> str:
        self._variable(name)
        return "float64"

    def get_var_units(self, name: str) -> str:
        return self._variable(name).units

    def get_var_itemsize(self, name: str) -> int:
        return np.dtype(self.get_var_type(name)).itemsize

    def get_var_nbytes(self, name: str) -> int:
        return self.get_var_itemsize(name) * self.get_grid_size(_GRID)

    def get_var_location(self, name: str) -> str:
        self._variable(name)
        return "node"

    def get_current_time(self) -> float:
        return self.world.time if self._config.time_units == "s" else self.world.years

    def get_start_time(self) -> float:
        return self._start_time

    def get_end_time(self) -> float:
        return self._config.end_time

    def get_time_units(self) -> str:
        return self._config.time_units

    def get_time_step(self) -> float:
        return self._config.time_step

    def get_value(self, name: str, dest: NDArray[Any]) -> NDArray[Any]:
        """Copies a variable into `dest`."""
        self._take_lent_changes()
        dest[...] = self._read(name).reshape(dest.shape)
        return dest

    def get_value_ptr(self, name: str) -> NDArray[np.float64]:
        """An array that follows a variable. The state is on the GPU, so it is copied both ways at each update."""
        if name not in self._lent:
            values = self._read(name)
            values.flags.writeable = self._variable(name).is_input
            self._lent[name] = values, values.copy()
        return self._lent[name][0]

    def get_value_at_indices(self, name: str, dest: NDArray[Any], inds: NDArray[np.int_]) -> NDArray[Any]:
        self._take_lent_changes()
        dest[...] = self._read(name)[inds]
        return dest

    def set_value(self, name: str, src: NDArray[Any]) -> None:
        """Replaces an input. The mass balance counts the water and the ground that this adds or takes."""
        self._take_lent_changes()
        self._write(name, src)
        self._refresh_lent()

    def set_value_at_indices(self, name: str, inds: NDArray[np.int_], src: NDArray[Any]) -> None:
        values = self.get_value(name, np.empty(self.get_grid_size(_GRID)))
        values[inds] = src
        self.set_value(name, values)

    def get_grid_rank(self, grid: int) -> int:
        return len(self._shape(grid))

    def get_grid_size(self, grid: int) -> int:
        return math.prod(self._shape(grid))

    def get_grid_type(self, grid: int) -> str:
        self._shape(grid)
        return "uniform_rectilinear"

    def get_grid_shape(self, grid: int, shape: NDArray[np.int_]) -> NDArray[np.int_]:
        shape[:] = self._shape(grid)
        return shape

    def get_grid_spacing(self, grid: int, spacing: NDArray[np.float64]) -> NDArray[np.float64]:
        """The distances between rows and between columns, in the scene's map units."""
        self._shape(grid)
        spacing[:] = np.abs(np.subtract(self.world.point(1, 1), self.world.point(0, 0)))[::-1]
        return spacing

    def get_grid_origin(self, grid: int, origin: NDArray[np.float64]) -> NDArray[np.float64]:
        """The y and the x of the south-west node."""
        origin[:] = self.world.point(self._shape(grid)[0] - 1, 0)[::-1]
        return origin

    def get_grid_x(self, grid: int, x: NDArray[np.float64]) -> NDArray[np.float64]:
        x[:] = [self.world.point(0, column)[0] for column in range(self._shape(grid)[1])]
        return x

    def get_grid_y(self, grid: int, y: NDArray[np.float64]) -> NDArray[np.float64]:
        y[:] = [self.world.point(row, 0)[1] for row in reversed(range(self._shape(grid)[0]))]
        return y

    def get_grid_z(self, grid: int, z: NDArray[np.float64]) -> NoReturn:
        raise NotImplementedError("the grid has two dimensions")

    def get_grid_node_count(self, grid: int) -> int:
        return self.get_grid_size(grid)

    def get_grid_edge_count(self, grid: int) -> int:
        rows, columns = self._shape(grid)
        return rows * (columns - 1) + (rows - 1) * columns

    def get_grid_face_count(self, grid: int) -> int:
        rows, columns = self._shape(grid)
        return (rows - 1) * (columns - 1)

    def get_grid_edge_nodes(self, grid: int, edge_nodes: NDArray[np.int_]) -> NoReturn:
        _refuse_connectivity()

    def get_grid_face_edges(self, grid: int, face_edges: NDArray[np.int_]) -> NoReturn:
        _refuse_connectivity()

    def get_grid_face_nodes(self, grid: int, face_nodes: NDArray[np.int_]) -> NoReturn:
        _refuse_connectivity()

    def get_grid_nodes_per_face(self, grid: int, nodes_per_face: NDArray[np.int_]) -> NoReturn:
        _refuse_connectivity()

    def _shape(self, grid: int) -> tuple[int, int]:
        if grid != _GRID:
            raise InputError(f"there is no grid {grid}; the only one is {_GRID}")
        return self.world.shape

    def _variable(self, name: str) -> _Variable:
        if name not in self._variables:
            raise InputError(f"{self.world!r} has no variable `{name}`; it has {', '.join(self._variables)}")
        return self._variables[name]

    def _read(self, name: str) -> NDArray[np.float64]:
        variable = self._variable(name)
        read = self.world.field if variable.is_field else self.world.layer
        return read(variable.source)[::-1].ravel().astype(np.float64)

    def _write(self, name: str, values: NDArray[Any]) -> None:
        variable = self._variable(name)
        if not variable.is_input:
            raise InputError(f"`{name}` is not an input; these are: {', '.join(self.get_input_var_names())}")
        rows, columns = self.world.shape
        if np.shape(values) not in [(rows * columns,), (rows, columns)]:
            raise InputError(f"{name}: the array has the shape {np.shape(values)}, for {rows * columns} nodes")
        write = self.world.set if variable.is_field else self.world.set_layer
        write(variable.source, np.reshape(values, (rows, columns))[::-1])

    def _take_lent_changes(self) -> None:
        for name, (values, last) in self._lent.items():
            if not np.array_equal(values, last, equal_nan=True):
                self._write(name, values)
                last[:] = values

    def _refresh_lent(self) -> None:
        for name, (values, last) in self._lent.items():
            is_writeable = values.flags.writeable
            last[:] = self._read(name)
            values.flags.writeable = True
            values[:] = last
            values.flags.writeable = is_writeable


def _has(world: World, variable: _Variable) -> bool:
    """Whether a world has a variable. A field that follows a series of the scene is no input."""
    if not variable.is_field:
        return variable.source in world.layer_names
    value = world.get(variable.source)
    follows_series = isinstance(value, list) or (isinstance(value, dict) and bool({"series", "frames"} & set(value)))
    return value is not None and not follows_series and not str(value).lower().endswith(".csv")


def _refuse_connectivity() -> NoReturn:
    raise NotImplementedError("a uniform grid's connectivity follows from its shape")
