import os
import subprocess

import numpy as np
import pytest


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def heights():
    """A valley of 24 × 32 cells that falls to the south, and is not symmetric."""
    rows, columns = np.mgrid[:24, :32]
    return 20 - 0.25 * rows + 0.5 * abs(columns - 12)


@pytest.fixture
def storm():
    return {
        "water": {"rain": 80, "edges": {"south": "open"}, "gauges": [{"name": "ford", "at": [125, 45]}]},
    }


@pytest.fixture(scope="session")
def command():
    """Runs the `landform` command, whose path `scripts/test` gives."""
    return lambda line: subprocess.run([os.environ["LANDFORM"], *line.split()], check=True, capture_output=True)
