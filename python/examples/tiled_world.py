"""Builds 16 km of land for Unreal, as tiles that are spread over a Dask cluster."""

from pathlib import Path

from distributed import Client

import landform

if __name__ == "__main__":
    scene = landform.Scene(Path(__file__).with_name("open_world.toml"))
    scene.set("stack.road.width", 12)

    # Give `Client` a scheduler's address to use other machines, which must all reach the folder by one path.
    with Client(n_workers=2, threads_per_worker=1, dashboard_address=None) as client:
        # If this is stopped, running it again builds only the tiles that are missing. 16 × 16 tiles give 1 m.
        print(landform.build(scene, "open-world", "unreal", size=1009, tiles=(3, 3), client=client))
