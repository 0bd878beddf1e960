"""Runs jobs in this process, or hands them to Dask, whose scheduler places and retries them."""

import pickle
import threading
import uuid
import zlib
from collections import Counter
from collections.abc import Callable, Generator, Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar

from landform import _devices, _native
from landform.errors import GpuError, InputError

if TYPE_CHECKING:
    from distributed import Client

Shared = TypeVar("Shared")
Job = TypeVar("Job")
Result = TypeVar("Result")

# A worker's threads take turns on its device, whose memory may hold only one world.
_one_job_at_a_time = threading.Lock()


@dataclass(frozen=True)
class Hardware:
    """The adapter and the kernel that the user asked for."""

    adapter: str | None
    kernel: str | None


def run_jobs(
    function: Callable[[_native.Gpu, Shared, Job], Result],
    shared: Shared,
    jobs: Mapping[int, Job],
    hardware: Hardware,
    client: "Client | None",
) -> Generator[tuple[int, Result | Exception], None, None]:
    """Yields each job's number with its result or its exception, as they finish. Each worker gets `shared` once."""
    if client is not None:
        yield from _on_cluster(function, shared, jobs, hardware, client)
        return
    for number, job in jobs.items():
        try:
            yield number, _on_device(function, shared, job, hardware, 0)
        except Exception as error:
            # A traceback would keep the failed world in the GPU's memory.
            yield number, error.with_traceback(None)


def _on_cluster(
    function: Callable[[_native.Gpu, Shared, Job], Result],
    shared: Shared,
    jobs: Mapping[int, Job],
    hardware: Hardware,
    client: Any,
) -> Iterator[tuple[int, Result | Exception]]:
    from distributed import Client, as_completed

    if not isinstance(client, Client):
        raise InputError(f"client: it is a `dask.distributed.Client`, such as `Client(n_workers=2)`, not {client!r}")
    batch = uuid.uuid4().hex
    turns = _turns(client)
    # Scattered data would die with its worker. The scheduler can make a task's result again.
    inputs = client.submit(pickle.loads, pickle.dumps(shared), key=f"landform-scene-{batch}")
    pending = {
        client.submit(_on_worker, function, inputs, job, hardware, turns, key=(f"landform-{batch}", number)): number
        for number, job in jobs.items()
    }
    try:
        for future in as_completed(list(pending)):
            try:
                outcome = future.result()
            except Exception as error:
                outcome = error
            yield pending.pop(future), outcome
            future.release()
    finally:
        client.cancel(list(pending))


def _turns(client: Any) -> dict[object, int]:
    """Each worker's number among those of its machine, by its name, which a restart keeps."""
    seen: Counter[str] = Counter()
    turns = {}
    for name, host in client.run_on_scheduler(_names_and_hosts):
        turns[name] = seen[host]
        seen[host] += 1
    return turns


def _names_and_hosts(dask_scheduler: Any) -> list[tuple[object, str]]:
    return [(worker.name, worker.host) for worker in dask_scheduler.workers.values()]


def _on_worker(
    function: Callable[[_native.Gpu, Shared, Job], Result],
    shared: Shared,
    job: Job,
    hardware: Hardware,
    turns: Mapping[object, int],
) -> Result:
    from distributed import get_worker

    name = get_worker().name
    with _one_job_at_a_time:
        # A worker that has joined since the start takes any turn.
        return _on_device(function, shared, job, hardware, turns.get(name, zlib.crc32(str(name).encode())))


def _on_device(
    function: Callable[[_native.Gpu, Shared, Job], Result], shared: Shared, job: Job, hardware: Hardware, turn: int
) -> Result:
    try:
        return function(_devices.device(hardware.adapter, hardware.kernel, turn), shared, job)
    except GpuError:
        _devices.forget()
        raise
