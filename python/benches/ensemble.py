"""What a member of an ensemble costs beside a bare run, and the memory over 200 members."""

import time
from collections.abc import Callable

import psutil
from distributed import Client

import landform

BARE_SECONDS = 10.0
SCENE = {"terrain": {"cells": [256, 256], "cell_size": 10}, "water": {"rain": 50, "edges": "open"}}
MEMBERS = [{"water.manning": 0.03}] * 2
TURNS = 2


def seconds_of(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def bare(span: float) -> None:
    for member in MEMBERS:
        world = landform.World(SCENE | member, progress=False)
        world.advance(span)
        world.layer("water_max")


def cost(client: Client) -> None:
    """The three ways take turns, so that all meet the same load."""
    bare(1.0)
    landform.ensemble(SCENE, MEMBERS, time=1.0, client=client, progress=False)
    span = 300.0
    # A run's cost is not in proportion to its span, as the time step changes with the depth of the water.
    for _ in range(8):
        factor = BARE_SECONDS * len(MEMBERS) / seconds_of(lambda: bare(span))  # noqa: B023
        if abs(factor - 1) < 0.07:
            break
        span *= factor**0.7
    ways: dict[str, Callable[[], object]] = {
        "a bare run": lambda: bare(span),
        "a member in this process": lambda: landform.ensemble(SCENE, MEMBERS, time=span, progress=False),
        "a member on Dask": lambda: landform.ensemble(SCENE, MEMBERS, time=span, client=client, progress=False),
    }
    totals = dict.fromkeys(ways, 0.0)
    for name in TURNS * list(ways):
        totals[name] += seconds_of(ways[name]) / (TURNS * len(MEMBERS))
    for name, seconds in totals.items():
        print(f"{name}: {seconds:.1f} s, {seconds / totals['a bare run']:.2f} times")


def memory(client: Client | None) -> None:
    process = psutil.Process(*([] if client is None else client.run(lambda: psutil.Process().pid).values()))
    megabytes: list[int] = []
    members = [{"seed": seed} for seed in range(200)]

    def note(task: str, fraction: float) -> None:
        megabytes.append(process.memory_info().rss // 10**6)

    landform.ensemble(SCENE, members, time=5.0, layers=[], client=client, progress=note)
    where = "this process" if client is None else "the worker"
    print(f"MB in {where} after 20, 100 and 200 members: {megabytes[19]}, {megabytes[99]}, {megabytes[199]}")


if __name__ == "__main__":
    # One worker has the adapter to itself, as a bare run does.
    with Client(n_workers=1, threads_per_worker=1, dashboard_address=None) as cluster:
        cost(cluster)
        memory(None)
        memory(cluster)
