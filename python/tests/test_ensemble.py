import os
import pickle
import shutil
from pathlib import Path

import numpy as np
import pytest
import xarray
from distributed import Client, LocalCluster, WorkerPlugin

from landform import InputError, LandformWarning, Scene, World, ensemble


def test_each_member_is_the_run_that_it_names(storm, heights):
    members = [{"water.manning": n, "water.rain": heights * n * 100} for n in (0.03, 0.06)]
    results = ensemble(storm, members, time=120, layers=["water"], heights=heights, cell_size=10)
    assert results.water.dims == ("member", "y", "x")
    assert results["water.manning"].values.tolist() == [0.03, 0.06]
    world = World(storm, heights=heights, cell_size=10)
    for key, value in members[1].items():
        world.set(key, value)
    world.advance(120)
    last = results.sel(member=1)
    assert np.array_equal(last.water, world.layer("water"))
    assert np.array_equal(last.gauge_level, world.gauges().level)
    assert np.array_equal(last.discharge, world.discharges())
    assert last.water_added == world.mass_balance().water.added


def test_a_failure_loses_no_other_member(storm, heights):
    members = [{"water.rain": -1}, {}, {"water.rain": "missing.csv"}, {"terrain.cells": [16, 12]}, {"seed": 2}]
    with pytest.warns(LandformWarning, match="3 of 5 members failed"):
        results = ensemble(storm, members, time=30, heights=heights, cell_size=10)
    for error, cause in zip(results.error.values, ["InputError", "", "missing.csv", "grid differs", ""], strict=True):
        assert cause in error and bool(cause) == bool(error)
    assert results.water_max.notnull().all(["x", "y"]).values.tolist() == [False, True, False, False, True]
    with pytest.raises(InputError, match="lakes"):
        ensemble(storm, [{}], layers=["lakes"], heights=heights, cell_size=10)


def test_a_pickled_scene_needs_none_of_its_files(heights):
    os.mkdir("study")
    Path("study/storm.csv").write_text("time (s),rain (mm/h)\n0,90\n60,90\n60,0")
    header = "ncols 32\nnrows 24\nxllcorner 500000\nyllcorner 0\ncellsize 10"
    np.savetxt("study/land.asc", heights, header=header, comments="")
    Path("study/land.prj").write_text('PROJCS["UTM",UNIT["metre",1],AUTHORITY["EPSG","32633"]]')
    Path("study/scene.toml").write_text("terrain.file = 'land.asc'\nwater.rain = 'storm.csv'")
    world = World("study/scene.toml")
    world.step(10)
    world.save("study/world.landform")
    pickles = {
        steps: pickle.dumps(Scene(f"study/{name}")) for steps, name in [(20, "scene.toml"), (10, "world.landform")]
    }
    shutil.rmtree("study")
    world.step(10)
    for steps, pickled in pickles.items():
        copy = World(pickle.loads(pickled))
        copy.step(steps)
        xarray.testing.assert_identical(copy.to_xarray(), world.to_xarray())


class KillOnce(WorkerPlugin):
    """Ends the first worker that starts a second member, with the result of its first perhaps unread."""

    def __init__(self, marker):
        self.marker = marker
        self.started = 0

    def transition(self, key, start, finish, **_):
        self.started += finish == "executing" and isinstance(key, tuple)
        if self.started == 2 and not self.marker.exists():
            self.marker.touch()
            os._exit(1)


def test_a_cluster_gives_the_serial_result_though_a_worker_dies(storm, heights, tmp_path):
    cluster = LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)
    with cluster, Client(cluster) as client:
        client.register_plugin(KillOnce(tmp_path / "killed"))
        # The workers stay in the folder that they started in, where these files are not.
        os.mkdir("elsewhere")
        os.chdir("elsewhere")
        for rate in range(6):
            Path(f"{rate}.csv").write_text(f"time (s),rain (mm/h)\n0,{20 * rate}\n60,{20 * rate}\n60,0")
        members = [{"water.rain": f"{rate}.csv"} for rate in range(7)]
        scene = Scene(storm, heights=heights, cell_size=10)
        with pytest.warns(LandformWarning, match="1 of 7 members failed"):
            spread, serial = (ensemble(scene, members, time=120, client=each) for each in (client, None))
    assert (tmp_path / "killed").exists()
    xarray.testing.assert_identical(spread, serial)
    assert serial.water_added[:6].values == pytest.approx(25.6 * np.arange(6), rel=1e-3)


def test_a_member_changes_only_what_it_names(heights):
    members = [{"water": {"manning": 0.1}}, {"terrain": {"file": 2 * heights}}]
    results = ensemble({"water": {"rain": 360}}, members, time=10, heights=heights, cell_size=2)
    assert results.water_added.values == pytest.approx(0.001 * 48 * 64, rel=1e-3)
