"""Python values as the TOML of a scene, and back."""

import dataclasses
import datetime
import hashlib
import json
import os
import re
import tomllib
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from landform import _native
from landform._arrays import Map, as_map
from landform.errors import InputError

# Under these keys an array is a list of pairs. Under any other it is a map.
_PAIR_KEYS = {"flow", "line", "observed", "path", "points", "rating", "sea", "series"}
# No key of a scene is nested this deep.
_MAX_DEPTH = 16


class Encoder:
    """Writes values as TOML, with the name of a raster in memory in place of each map."""

    def __init__(self, cell_size: tuple[float, float] | None = None) -> None:
        # It is given to any terrain that has no position.
        self._cell_size = cell_size
        self.held: list[tuple[str, _native.Raster]] = []
        # The shape of each map that has no position, and so must have the terrain's shape.
        self.shapes: dict[str, tuple[int, ...]] = {}

    def document(self, tables: Mapping[str, object]) -> str:
        """A line for each key of each table, so that a dotted key may add to a table, or override one of its keys."""
        flat: dict[str, object] = {}
        for name, value in tables.items():
            keys = value if isinstance(value, Mapping) and "." not in str(name) else {}
            flat |= {f"{name}.{key}": own for key, own in keys.items() if own is not None} or {str(name): value}
        is_extended = {name.partition(".")[0] for name in flat if "." in name}
        kept = {
            name: value for name, value in flat.items() if name not in is_extended or not isinstance(value, Mapping)
        }
        return "\n".join(self._pairs(kept, ""))

    def assignment(self, key: str, value: object) -> str:
        if not isinstance(key, str) or "=" in key:
            raise InputError(f"a key is a name such as 'water.rain', and its value comes after it; got {key!r}")
        return f"{key}={self._value(value, key)}"

    def _pairs(self, table: Mapping[Any, object], path: str) -> list[str]:
        return [
            f"{_dotted(str(key))} = {self._value(value, f'{path}{key}')}"
            for key, value in table.items()
            if value is not None
        ]

    def _value(self, value: object, key: str) -> str:
        if key.count(".") > _MAX_DEPTH:
            raise InputError(f"{key}: it is nested over {_MAX_DEPTH} deep")
        match value:
            case bool():
                return "true" if value else "false"
            case np.generic() if not isinstance(value.item(), np.generic):
                return self._value(value.item(), key)
            case int() | float():
                return repr(value)
            case str() | os.PathLike():
                return _quoted(os.fspath(value))
            case datetime.date() | datetime.time():
                return _quoted(value.isoformat())
            case Map():
                return self._hold(value, key)
            case Mapping():
                return f"{{ {', '.join(self._pairs(value, f'{key}.'))} }}"
            case list() | tuple() | range():
                return f"[{', '.join(self._value(item, f'{key}.{index}') for index, item in enumerate(value))}]"
        if not hasattr(value, "__array__") or isinstance(value, np.generic):
            raise InputError(f"{key}: a scene cannot hold {value!r}")
        if np.ndim(value) == 1 and (hasattr(value, "index") or hasattr(value, "coords")):
            raise InputError(f"{key}: give a series as a list of [seconds, value] pairs, and a point as [x, y]")
        if np.ndim(value) < 2 or key.rpartition(".")[2] in _PAIR_KEYS:
            return self._value(np.asarray(value).tolist(), key)
        return self._hold(as_map(value, key), key)

    def _hold(self, given: Map, key: str) -> str:
        if key == "terrain.file":
            given = given.in_metres(key)
            if given.geotransform is None and self._cell_size is not None:
                width, height = self._cell_size
                given = dataclasses.replace(given, geotransform=(0, width, 0, height * len(given.values), 0, -height))
        digest = hashlib.sha256(given.values.data)
        digest.update(repr((given.values.shape, given.geotransform, given.crs)).encode())
        name = f"{re.sub(r'[^A-Za-z0-9_.]', '_', key)}-{digest.hexdigest()[:12]}.tif"
        self.held.append((name, given.raster()))
        is_stamp = key.startswith("stack.") and key.endswith(".file") and key.count(".") == 2
        if given.geotransform is None and not is_stamp:
            self.shapes[key] = given.values.shape
        return _quoted(name)


def check_shapes(shapes: Mapping[str, tuple[int, ...]], grid: tuple[int, int]) -> None:
    """Refuses a map whose shape is neither the grid's nor that of the heights that the grid was resampled from."""
    for key, shape in shapes.items():
        if shape not in (grid, shapes.get("terrain.file")):
            hint = "; give a series or a path as a list" if shape[1] == 2 else ""
            raise InputError(f"{key}: the array has the shape {shape}, and the world's is {grid}{hint}")


def merged(key: str, value: object, get: Callable[[str], Any]) -> object:
    """The keys of a dict for one of the scene's own tables, with the others that the table has. Else `value`."""
    is_table = isinstance(key, str) and "." not in key and isinstance(value, Mapping)
    present = get(key) if is_table else None
    return {**present, **value} if isinstance(present, dict) and isinstance(value, Mapping) else value


def decode(text: str | None) -> Any:
    return None if text is None else tomllib.loads(f"value = {text}")["value"]


def _quoted(text: str) -> str:
    # TOML has JSON's escapes, and also forbids a bare DEL.
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")


def _dotted(key: str) -> str:
    return ".".join(part if re.fullmatch(r"[A-Za-z0-9_-]+", part) else _quoted(part) for part in key.split("."))
