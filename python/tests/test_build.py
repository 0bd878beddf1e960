from pathlib import Path

import pytest
from distributed import Client, LocalCluster

import landform

SCENE = "terrain = { cells = [24, 24], width = 480 }\nstack = [{ kind = 'detail' }]"


def files(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir() if path.is_file()}


def test_a_stopped_build_goes_on_over_a_cluster_to_the_commands_bytes(command):
    Path("scene.toml").write_text(SCENE)
    command("export scene.toml --for gis --size 33 --tiles 3x2 --build --out command")
    options = {"size": 33, "tiles": (3, 2)}

    def stop_after_one_tile(task, fraction):
        if Path("python/build/tile_x0_y0.json").exists():
            raise KeyboardInterrupt

    landform.build("scene.toml", "python", "gis", tile=(0, 0), **options)
    with pytest.raises(KeyboardInterrupt):
        landform.build("scene.toml", "python", "gis", progress=stop_after_one_tile, **options)
    assert not Path("python/manifest.json").exists()
    cluster = LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)
    with cluster, Client(cluster) as client:
        assert "GeoTIFF" in landform.build("scene.toml", "python", "gis", client=client, **options)
    assert files("python") == files("command")
