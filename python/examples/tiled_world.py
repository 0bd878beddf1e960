"""Builds the preset `level` for Unreal at 1 m, as tiles that are spread over a Dask cluster."""

from distributed import Client

import landform

if __name__ == "__main__":
    scene = landform.Scene("level")
    scene.set("stack.hero.height", 900)

    # Give `Client` a scheduler's address to use other machines, which must all reach the folder by one path.
    with Client(n_workers=2, threads_per_worker=1, dashboard_address=None) as client:
        # If this is stopped, running it again builds only the tiles that are missing.
        print(landform.build(scene, "level-tiles", "unreal", size=1009, tiles=(4, 4), client=client))
