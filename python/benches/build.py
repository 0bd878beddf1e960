"""The time for each tile and the peak memory of a tiled build of 16 km of land, at 4,097² and at 16,385²."""

import resource
import sys
import tempfile
import time
from pathlib import Path

import landform

SCENE = Path(__file__).parents[1] / "examples/open_world.toml"
TILE = 1025


def measure(count: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        began = time.perf_counter()
        tiles_began = None

        def note(task: str, fraction: float) -> None:
            nonlocal tiles_began
            if tiles_began is None and task == "Building the tiles":
                tiles_began = time.perf_counter()

        landform.build(SCENE, folder, "unity", size=TILE, tiles=(count, count), progress=note)
        assert tiles_began is not None
        each = (time.perf_counter() - tiles_began) / count**2
        written = sum(path.stat().st_size for path in Path(folder).rglob("*")) / 1e9
    # This includes a software adapter's memory. Linux counts it in KiB, and macOS in bytes.
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9
    print(
        f"{count * (TILE - 1) + 1}²: overview {tiles_began - began:.1f} s, {each:.2f} s a tile,"
        f" {written:.2f} GB of files, at most {peak:.2f} GB in memory",
        flush=True,
    )


if __name__ == "__main__":
    # The small world comes before and after the large one, which shows how far the machine's speed has drifted.
    for tiles_each_way in (4, 16, 4):
        measure(tiles_each_way)
