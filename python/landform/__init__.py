"""Landform simulates landscapes on the GPU: rain falls, rivers form, and the ground erodes.

>>> import landform
>>> world = landform.World({"terrain": {"cells": [64, 64]}, "water": {"rain": 50}})
>>> world.advance(600)
>>> world.layer("water").shape
(64, 64)
"""

from landform import bmi
from landform._build import build
from landform._ensemble import ensemble
from landform._scene import Scene
from landform._world import Balance, MassBalance, World
from landform.errors import FileError, GpuError, InputError, LandformError, LandformWarning, OutOfMemoryError

__all__ = [
    "Balance",
    "FileError",
    "GpuError",
    "InputError",
    "LandformError",
    "LandformWarning",
    "MassBalance",
    "OutOfMemoryError",
    "Scene",
    "World",
    "bmi",
    "build",
    "ensemble",
]
