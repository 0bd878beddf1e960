import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from landform import InputError, Scene
from landform.bmi import Landform

ELEVATION = "land_surface__elevation"
DEPTH = "land_surface_water__depth"
RAIN = "atmosphere_water__rainfall_volume_flux"
NODES = 8 * 12


@pytest.fixture
def model():
    Path("scene.toml").write_text("terrain = { cells = [12, 8], cell_size = 5, generator = 'flat' }\n[water]")
    Path("bmi.toml").write_text(
        "\ufeffscene = 'scene.toml'\r\ntime_step = 40\r\nend_time = 100\r\n", "utf-8", newline=""
    )
    model = Landform()
    model.initialize("bmi.toml")
    return model


def test_bmi_test_passes(model):
    arguments = ["landform.bmi:Landform", "--root-dir", ".", "--config-file", "bmi.toml"]
    result = subprocess.run([sys.executable, "-m", "bmi_tester", *arguments], capture_output=True, text=True)
    assert result.returncode == 0 and " passed" in result.stdout, result.stdout + result.stderr


def test_nodes_start_at_the_south_west(model):
    assert model.get_grid_shape(0, np.empty(2, int)).tolist() == [8, 12]
    assert model.get_grid_origin(0, np.empty(2)).tolist() == [2.5, 2.5]
    assert model.get_grid_spacing(0, np.empty(2)).tolist() == [5, 5]
    model.set_value_at_indices(ELEVATION, np.array([1]), np.array([7.0]))
    assert model.world.to_xarray().height.sel(x=7.5, y=2.5) == 7
    assert model.get_value_at_indices(ELEVATION, np.empty(2), np.array([0, 1])).tolist() == [0, 7]


def test_set_value_drives_the_flow(model):
    model.set_value(RAIN, np.full(NODES, 360.0))
    for _ in range(3):
        model.update()
    assert model.get_current_time() == model.get_end_time() == 100
    assert model.get_value(DEPTH, np.empty(NODES)) == pytest.approx(0.01, rel=1e-3)

    # Tilting the ground sends that water to the south row.
    model.set_value(RAIN, np.zeros(NODES))
    model.set_value(ELEVATION, np.repeat(np.arange(8.0), 12))
    model.update_until(700)
    assert model.get_value(DEPTH, np.empty(NODES))[:12] == pytest.approx(0.08, rel=0.02)


def test_a_pointer_follows_the_model_and_changes_it(model):
    rain, depth = model.get_value_ptr(RAIN), model.get_value_ptr(DEPTH)
    rain[:] = 90
    depth += 1
    model.update()
    assert depth == pytest.approx(1.001, abs=1e-5)


def test_years_are_the_other_clock():
    Path("land.toml").write_text("terrain = { cells = [16, 16], generator = 'flat' }\n[evolution]")
    Path("bmi.toml").write_text("scene = 'land.toml'\ntime_units = 'year'")
    model = Landform()
    model.initialize("bmi.toml")
    model.set_value("bedrock__uplift_rate", np.full(256, 3.0))
    model.update()
    assert model.get_current_time() == 1000
    assert model.world.layer("uplift")[8, 8] == pytest.approx(3, rel=1e-4)


def test_a_scene_needs_no_file(heights):
    model = Landform()
    model.initialize(Scene(heights=heights, cell_size=10))
    assert np.array_equal(model.get_value(ELEVATION, np.empty((24, 32))), heights[::-1])


def test_mistakes_are_refused(model):
    Path("wrong.toml").write_text("scene = 'scene.toml'\ntimestep = 5")
    for mistake in [
        lambda: model.set_value(DEPTH, np.ones(5)),
        lambda: model.set_value(DEPTH, np.full(NODES, -1.0)),
        lambda: model.set_value("land_surface_water__time_max_of_depth", np.ones(NODES)),
        lambda: model.get_var_units("sea_water__salinity"),
        lambda: model.update_until(-5),
        lambda: Landform().initialize("wrong.toml"),
    ]:
        with pytest.raises(InputError):
            mistake()
