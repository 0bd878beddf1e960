"""Layers and hydrographs as xarray objects that follow the CF conventions."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pyproj
import xarray

from landform import _native
from landform.errors import InputError

# The description and the unit of each layer.
LAYERS = {
    "height": ("height of the ground", "m"),
    "water": ("depth of the water", "m"),
    "water_max": ("greatest depth of the water", "m"),
    "velocity_x": ("velocity toward the east", "m s-1"),
    "velocity_y": ("velocity toward the north", "m s-1"),
    "speed": ("speed of the water", "m s-1"),
    "speed_max": ("greatest speed of the water", "m s-1"),
    "hazard_max": ("greatest depth times speed", "m2 s-1"),
    "arrival": ("time of the flood's arrival", "s"),
    "infiltration": ("water that has soaked in", "m"),
    "sediment": ("suspended sediment, as a thickness of ground", "m"),
    "snow": ("snow water equivalent", "m"),
    "moisture": ("soil water", "m"),
    "cloud_cover": ("cloud cover", "1"),
    "burn": ("freshness of a burn scar", "1"),
    "drainage": ("drainage area", "m2"),
    "wear": ("rock eroded", "m"),
    "deposit": ("scree and sediment deposited", "m"),
    "uplift": ("uplift so far", "m"),
    "erosion_rate": ("erosion less deposition", "mm year-1"),
    "ice": ("thickness of ice", "m"),
    "ice_speed": ("speed of ice", "m year-1"),
    "sand": ("thickness of loose sand", "m"),
    "lava": ("thickness of molten lava", "m"),
    "volcanic_rock": ("thickness of erupted rock", "m"),
    "wave_exposure": ("exposure to waves", "1"),
    "floodplain_age": ("time since the channel left", "year"),
    "dla": ("order of joining the cluster", "1"),
}
_GRID_MAPPING = "spatial_ref"


def maps(rasters: Mapping[str, _native.Raster]) -> xarray.Dataset:
    """Layers of one grid, with the coordinates of the cells' centres."""
    if not rasters:
        return xarray.Dataset()
    values = {name: raster.values() for name, raster in rasters.items()}
    if len({array.shape for array in values.values()}) > 1:
        raise InputError(f"the layers {', '.join(values)} have different grids; ask for them one at a time")
    coordinates = _coordinates(next(iter(rasters.values())), next(iter(values.values())).shape)
    variables = {name: xarray.Variable(("y", "x"), array, _attributes(name)) for name, array in values.items()}
    for variable in variables.values():
        # This is where rioxarray keeps these, and a netCDF file gets them as attributes.
        variable.encoding |= {"grid_mapping": _GRID_MAPPING, "_FillValue": np.nan}
    return xarray.Dataset(variables, coordinates)


def hydrographs(
    records: Sequence[tuple[str, list[float], list[list[float]]]], dimension: str, units: Mapping[str, str]
) -> xarray.Dataset:
    """Records that share their times, with a variable for each of `units` along `dimension` and `time`."""
    times = records[0][1] if records else []
    shape = (len(records), len(times))
    variables = {
        name: ((dimension, "time"), np.reshape([values[index] for *_, values in records], shape), {"units": unit})
        for index, (name, unit) in enumerate(units.items())
    }
    names = np.array([name for name, *_ in records], dtype=str)
    return xarray.Dataset(variables, {dimension: names, "time": ("time", np.array(times, float), {"units": "s"})})


def _attributes(name: str) -> dict[str, str]:
    description, unit = LAYERS.get(name, (f"footprint of {name.removeprefix('mask_')}", "1"))
    return {"long_name": description, "units": unit}


def _coordinates(raster: _native.Raster, shape: tuple[int, ...]) -> dict[str, Any]:
    geotransform = raster.geotransform() or [0.0, 1.0, 0.0, float(shape[0]), 0.0, -1.0]
    west, width, _, north, _, height = geotransform
    mapping: dict[str, Any] = {"GeoTransform": " ".join(map(repr, geotransform))}
    axes = {axis: {"axis": axis, "units": "m"} for axis in "XY"}
    if (definition := raster.crs()) is not None:
        crs = pyproj.CRS(definition)
        mapping |= crs.to_cf() | {"spatial_ref": crs.to_wkt()}
        axes |= {axis["axis"]: axis for axis in crs.cs_to_cf()}
    return {
        "x": ("x", west + width * (np.arange(shape[1]) + 0.5), axes["X"]),
        "y": ("y", north + height * (np.arange(shape[0]) + 0.5), axes["Y"]),
        _GRID_MAPPING: ((), 0, mapping),
    }
