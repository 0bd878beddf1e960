"""Checks the arrays that users give, and finds their positions."""

import sys
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from landform import _native
from landform.errors import InputError

if TYPE_CHECKING:
    import xarray

_X_NAMES = ("x", "lon", "longitude", "easting")
_Y_NAMES = ("y", "lat", "latitude", "northing")
# Coordinates may stray from an even spacing by this fraction of a cell, as those in float32 do.
_SPACING_TOLERANCE = 0.05
_METRES = {
    **dict.fromkeys(["", "m", "metre", "metres", "meter", "meters"], 1.0),
    **dict.fromkeys(["ft", "foot", "feet"], 0.3048),
    **dict.fromkeys(["us ft", "ftus", "us survey foot"], 1200 / 3937),
    "km": 1e3,
    "cm": 1e-2,
    "mm": 1e-3,
}


@dataclass(frozen=True)
class Map:
    """Values with the north row first, and their geotransform and coordinate system if they came with any."""

    values: NDArray[np.float32]
    geotransform: tuple[float, ...] | None = None
    crs: str | None = None
    units: str | None = None

    def in_metres(self, subject: str) -> "Map":
        """Converts lengths from the unit that they are labelled with, if they have one."""
        if self.units is None:
            return self
        factor = _METRES.get(self.units.strip().lower().replace("_", " ").replace("-", " "))
        if factor is None:
            raise InputError(f"{subject}: its `units` are `{self.units}`; convert it to metres, and label it `m`")
        return replace(self, values=self.values * np.float32(factor), units=None)

    def raster(self) -> _native.Raster:
        return _native.Raster(self.values, self.geotransform, self.crs)


def as_map(array: ArrayLike, subject: str) -> Map:
    """Converts any array of real numbers with two dimensions. An error starts with `subject`."""
    # Importing xarray is slow, and nothing is a DataArray until it has been imported.
    if "xarray" in sys.modules and isinstance(array, sys.modules["xarray"].DataArray):
        units = array.attrs.get("units")
        return replace(_placed(array, subject), units=units if isinstance(units, str) else None)
    return Map(_as_float32(array, subject))


def _as_float32(array: Any, subject: str) -> NDArray[np.float32]:
    try:
        given = np.ma.asarray(array)
    except ValueError as error:
        raise InputError(f"{subject}: its rows must all have one length") from error
    if given.dtype.kind not in "biuf":
        raise InputError(f"{subject}: an array must hold real numbers, and this holds {given.dtype}")
    if given.ndim != 2 or given.size == 0:
        raise InputError(f"{subject}: an array must have the shape (rows, columns), and this has {given.shape}")
    with np.errstate(over="ignore"):
        values = np.ascontiguousarray(np.ma.filled(given.astype(np.float32), np.nan))
    if np.isinf(values).any():
        row, column = np.argwhere(np.isinf(values))[0]
        raise InputError(
            f"{subject}: row {row}, column {column} is {given[row, column]}, which is infinite or too large;"
            " use NaN for no data"
        )
    return values


def _placed(array: "xarray.DataArray", subject: str) -> Map:
    """Turns a labelled array north up, and takes its position from its coordinates."""
    array = array.squeeze()
    x, y = (next((dim for dim in array.dims if str(dim).lower() in names), None) for names in (_X_NAMES, _Y_NAMES))
    if x is None or y is None or array.ndim != 2:
        return Map(_as_float32(array.values, subject))
    array = array.transpose(y, x)
    if "_FillValue" in array.attrs:
        array = array.where(array != array.attrs["_FillValue"])
    if "scale_factor" in array.attrs or "add_offset" in array.attrs:
        array = array.copy(data=array.values * array.attrs.get("scale_factor", 1.0) + array.attrs.get("add_offset", 0))
    if x not in array.coords or y not in array.coords:
        return Map(_as_float32(array.values, subject))
    array = array.sortby(x).sortby(y, ascending=False)
    (west, width), (north, height) = (_edge_and_step(array[dim], subject) for dim in (x, y))
    crs = _crs_of(array) or ("EPSG:4326" if str(x).lower().startswith("lon") else None)
    return Map(_as_float32(array.values, subject), (west, width, 0.0, north, 0.0, height), crs)


def _edge_and_step(coordinate: "xarray.DataArray", subject: str) -> tuple[float, float]:
    centres = coordinate.values.astype(float)
    even, step = np.linspace(centres[0], centres[-1], len(centres), retstep=True)
    if not np.abs(centres - even).max() < _SPACING_TOLERANCE * abs(step):
        raise InputError(f"{subject}: its `{coordinate.name}` coordinates are not evenly spaced")
    return float(centres[0] - step / 2), float(step)


def _crs_of(array: "xarray.DataArray") -> str | None:
    """The coordinate system that rioxarray or the CF conventions have given an array."""
    mappings = [coordinate.attrs for coordinate in array.coords.values() if coordinate.ndim == 0]
    text = next((attrs[key] for attrs in mappings for key in ("crs_wkt", "spatial_ref") if key in attrs), None)
    if text is None:
        return None
    import pyproj

    crs = pyproj.CRS(text).to_2d()
    code = crs.to_epsg()
    # A GeoTIFF's codes have 16 bits.
    return f"EPSG:{code}" if code is not None and code < 2**16 else crs.to_wkt("WKT1_GDAL")
