"""Scenes: what a world is built from."""

import os
from collections.abc import Mapping
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from landform import _native
from landform._arrays import as_map
from landform._values import Encoder, decode, merged
from landform.errors import InputError

Source: TypeAlias = "Scene | Mapping[str, Any] | str | os.PathLike[str] | None"
CellSize: TypeAlias = float | tuple[float, float] | None


class Scene:
    """The description of a world. It needs no GPU, and it pickles with every file that it names.

    Args:
        source: A dict of the scene's tables, a preset's name, another scene, or the path of a `.toml` scene, a
            heightmap or a saved `.landform` world. In a dict, an array can stand wherever a raster's file can.
        heights: The terrain in metres, north row first, with NaN or a mask for no data. An xarray `DataArray`
            brings its coordinates and its CRS.
        cell_size: A cell's side in metres. With `heights` it may be a width and a height.
    """

    def __init__(self, source: Source = None, *, heights: ArrayLike | None = None, cell_size: CellSize = None) -> None:
        self._shapes: dict[str, tuple[int, ...]] = {}
        self._cell_size: tuple[float, float] | None = None
        if isinstance(source, Scene):
            self._native: _native.Scene = source._native
            self._shapes, self._cell_size = dict(source._shapes), source._cell_size
        elif isinstance(source, str | os.PathLike):
            self._native = _native.Scene.open(source)
        elif isinstance(source, Mapping) or source is None:
            encoder = Encoder()
            self._native = _native.Scene.from_toml(encoder.document(source or {}), encoder.held)
            self._shapes = encoder.shapes
        else:
            hint = "give an array as `Scene(heights=...)`, and a world as the file that `save` writes"
            raise InputError(f"a scene is a dict, a preset or a path, not {type(source).__name__}; {hint}")
        if heights is not None:
            is_preset = isinstance(source, str) and not os.path.splitext(source)[1] and not os.path.isfile(source)
            self._set_heights(heights, cell_size, is_preset)
        elif cell_size is not None:
            self.set("terrain.cell_size", cell_size)

    def set(self, key: str, value: object) -> None:
        """Overrides one key, such as `"water.rain"`. A failure changes nothing.

        A dict for a table such as `"water"` changes only the keys that it has. Under a dotted key it replaces all.
        """
        self._replace(key, merged(key, value, self.get))

    def _replace(self, key: str, value: object) -> None:
        encoder = Encoder(self._cell_size)
        self._native = self._native.changed(encoder.assignment(key, value), encoder.held)
        kept = {own: shape for own, shape in self._shapes.items() if not f"{own}.".startswith(f"{key}.")}
        self._shapes = kept | encoder.shapes

    def get(self, key: str) -> Any:
        """The value of a key, or None if it has none. An array comes back as the name that it is held under."""
        return decode(self._native.get(key))

    def __copy__(self) -> "Scene":
        return Scene(self)

    def __reduce__(self) -> tuple[object, ...]:
        return Scene._unpack, (self._pack(None), None)

    def _pack(self, base: "Scene | None") -> "Packed":
        """The scene with its files, except those that it shares with `base`."""
        return self._native.pack(base._native if base else None), self._shapes

    @classmethod
    def _unpack(cls, packed: "Packed", base: "Scene | None") -> Self:
        scene = cls()
        scene._native = _native.Scene.unpack(packed[0], base._native if base else None)
        scene._shapes = dict(packed[1])
        return scene

    def _set_heights(self, heights: ArrayLike, cell_size: CellSize, is_preset: bool) -> None:
        terrain = as_map(heights, "heights")
        if cell_size is not None:
            sides = np.atleast_1d(cell_size)
            if sides.dtype.kind not in "iuf" or sides.shape not in [(1,), (2,)] or not np.all(sides > 0):
                raise InputError(f"cell_size: it is one or two positive numbers of metres, not {cell_size!r}")
            self._cell_size = float(sides[0]), float(sides[-1])
        # A preset's own size and relief would resample the heights.
        if is_preset:
            self._replace("terrain", {"file": terrain})
        else:
            self.set("terrain.file", terrain)
        self._shapes["terrain.file"] = terrain.values.shape
        # Heights that have coordinates keep them, as those of a file do.
        if cell_size is not None and terrain.geotransform is not None:
            self.set("terrain.cell_size", cell_size)


Packed: TypeAlias = tuple[bytes, dict[str, tuple[int, ...]]]
