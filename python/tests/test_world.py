import os
import re
import signal
import threading
import time
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import landform
from landform import InputError, World


def test_a_storm_adds_its_rain_and_runs_off(storm, heights):
    world = World(storm, heights=heights, cell_size=10)
    world.advance(450)
    world.set("water.rain", 0)
    world.advance(150)
    assert (world.time, world.shape, world.cell_size, world.get("water.rain")) == (600, (24, 32), (10, 10), 0)
    water = world.mass_balance().water
    assert water.added == pytest.approx(0.01 * 240 * 320, rel=1e-4)
    assert world.layer("water").sum() * 100 == pytest.approx(water.added - water.removed, rel=1e-4)
    assert world.discharges().sel(section="outflow").integrate("time") == pytest.approx(water.removed, rel=1e-3)
    assert world.point(19, 12) == (125, 45)
    level = world.gauges().level.sel(gauge="ford", time=600)
    assert level == pytest.approx(heights[19, 12] + world.layer("water")[19, 12], abs=1e-4)


def test_python_and_the_command_write_the_same_bytes(command):
    Path("scene.toml").write_text("terrain.cells = [32, 24]\nwater = { rain = 300, edges = 'open' }\n[erosion]")
    command("run scene.toml --time 200 --out command")
    world = World({"terrain.cells": (32, 24), "water": {"rain": 300, "edges": "open"}, "erosion": {}})
    assert world.run("python", 200)["simulated_s"] == 200
    files = [path.name for path in Path("command").iterdir() if path.stem != "report"]
    assert {"water.tif", "height.tif", "world.landform"} <= set(files)
    for name in files:
        assert Path("python", name).read_bytes() == Path("command", name).read_bytes(), name


def test_a_saved_world_resumes_exactly_with_its_arrays(storm, heights):
    world = World(storm, heights=heights, cell_size=10)
    world.set("water.manning", 0.02 + heights / 1000)
    world.step(20)
    world.save("saved.landform")
    resumed = World.load(Path("saved.landform"))
    for each in (world, resumed):
        each.step(20)
    assert resumed.steps == 40
    assert np.array_equal(world.layer("water"), resumed.layer("water"))


def test_brushes_and_layers_are_counted_in_the_mass_balance(heights):
    world = World({"water": {}}, heights=heights, cell_size=10)
    world.brush("lower", world.point(5, 20), 30, 2.0)
    assert world.layer("height")[5, 20] == pytest.approx(heights[5, 20] - 2)
    world.set_layer("height", heights + 1)
    world.set_layer("water", np.where(heights < 17, 0.5, np.nan))
    assert np.array_equal(world.layer("height"), heights + 1)
    world.advance(60)
    balance = world.mass_balance()
    assert balance.ground.added - balance.ground.removed == pytest.approx(240 * 320, rel=1e-5)
    assert balance.water.end == pytest.approx(50 * np.sum(heights < 17), rel=1e-5)
    assert balance.water.added == pytest.approx(balance.water.end, rel=1e-5)
    for name, values in [("water", -heights), ("snow", heights), ("water_max", heights), ("water", heights.T)]:
        with pytest.raises(InputError, match=name):
            world.set_layer(name, values)


def test_land_rises_through_geological_time():
    world = World({"terrain": {"cells": [16, 16], "generator": "flat"}, "evolution": {"uplift": 2}})
    world.evolve(1000)
    assert (world.years, world.time) == (1000, 0)
    assert world.layer("uplift")[8, 8] == pytest.approx(2, rel=1e-4)


def test_each_failure_has_its_type(heights):
    with pytest.raises(InputError, match="rain"):
        World({"water": {"rian": 5}})
    with pytest.raises(landform.FileError, match="missing.toml"):
        World("missing.toml")
    with pytest.raises(landform.GpuError, match="no adapter is called"):
        World(adapter="no such card")
    world = World({"water": {"rain": 5}}, heights=heights, cell_size=10)
    for mistake in [
        lambda: world.set("water.rain", -1),
        lambda: world.set("water.rain=3", 4),
        lambda: world.set("terrain.cells", [8, 8]),
        lambda: world.advance(float("nan")),
        lambda: world.step(-1),
        lambda: world.evolve(10),
        lambda: world.layer("lakes"),
        lambda: world.field("seed"),
        lambda: world.brush("dig", (5, 5), 10, 1),
        lambda: world.export("out", "quake"),
        lambda: world.export("out", "gis", tiles="2x2"),
        lambda: world.render(0, 10),
        lambda: world.save("world.tif"),
    ]:
        with pytest.raises(InputError):
            mistake()
    assert (world.get("water.rain"), world.steps, os.listdir()) == (5, 0, [])


def test_dotted_keys_add_to_a_scenes_tables():
    scene = landform.Scene({"water": {"rain": 5, "manning": 0.1}, "fire": {}, "water.rain": 7, "fire.time_lapse": 2})
    assert [scene.get(key) for key in ("water.rain", "water.manning", "fire.time_lapse")] == [7, 0.1, 2]


def test_text_stays_text(heights):
    name = 'a "b" \\ \n\x7f ü 🌧 } ] rain = 9'
    scene = landform.Scene({"water": {"gauges": [{"name": name, "at": np.array([5.0, 5.0])}]}})
    assert scene.get("water.gauges.0") == {"name": name, "at": [5, 5]}


def test_a_doubtful_setting_warns_once(heights):
    with pytest.warns(landform.LandformWarning, match="nothing soaks in") as caught:
        World({"infiltration": {}}, heights=heights, cell_size=10).step()
    assert [warning.filename for warning in caught] == [__file__]


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send Ctrl-C to one process")
def test_another_thread_runs_meanwhile_and_ctrl_c_stops_the_run(heights):
    # A process that a shell starts in the background ignores SIGINT.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    world = World({"water": {"rain": 50}}, heights=heights, cell_size=10, progress=False)

    def interrupt_once_busy():
        with pytest.raises(landform.LandformError, match="busy"):
            while world.time < 1e6:
                time.sleep(0.01)
        os.kill(os.getpid(), signal.SIGINT)

    threading.Thread(target=interrupt_once_busy).start()
    with pytest.raises(KeyboardInterrupt):
        world.advance(1e6)
    stopped_at = world.time
    world.advance(1)
    assert world.time == pytest.approx(stopped_at + 1) and stopped_at < 1e6


def test_progress_goes_to_a_function_or_a_bar(heights, capsys):
    reports = []
    world = World({"water": {}}, heights=heights, cell_size=10, progress=lambda *report: reports.append(report))
    world.advance(100)
    assert reports == sorted(reports) and (reports[0], reports[-1]) == (("Simulating", 0), ("Simulating", 1))
    world.progress = True
    world.step()
    assert "Simulating" in capsys.readouterr().err


def test_a_picture_and_an_export_are_those_of_the_command(command):
    Path("scene.toml").write_text("terrain.cells = [32, 32]\npicture.quality = 'draft'")
    command("render scene.toml --size 64x36 --out picture.png")
    command("export scene.toml --for unity --out command")
    world = World("scene.toml")
    picture = world.render(64, 36)
    assert np.array_equal(picture, Image.open("picture.png").convert("RGB"))
    assert picture._repr_png_().startswith(b"\x89PNG")
    assert not np.array_equal(picture, world.render(64, 36, map=True))
    assert "Import Raw" in world.export("python", "unity")
    for path in Path("command").iterdir():
        assert Path("python", path.name).read_bytes() == path.read_bytes(), path.name


def test_the_manuals_programs_run():
    page = (Path(__file__).parents[2] / "docs/python.md").read_text("utf-8")
    names = {}
    for program in re.findall(r"```python\n(.*?)```", page, re.DOTALL):
        exec(program, names)
    assert names["peak"] > 0 and names["results"].water_max.shape == (2, 48, 64)
