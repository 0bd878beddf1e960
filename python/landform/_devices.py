"""The GPU devices of this process. Worlds share them, and so share their compiled shaders."""

import threading

from landform import _native

_lock = threading.Lock()
_devices: dict[tuple[int, str | None], _native.Gpu] = {}


def device(adapter: str | None, kernel: str | None, worker: int = 0) -> _native.Gpu:
    """The device on an adapter. The workers of one machine take turns among its adapters."""
    with _lock:
        if (worker, adapter) not in _devices:
            _devices[worker, adapter] = _native.Gpu(worker, adapter)
        gpu = _devices[worker, adapter]
    return gpu if kernel is None else gpu.with_kernel(kernel)


def forget() -> None:
    """Has later worlds open new devices, since one that has failed stays so."""
    with _lock:
        _devices.clear()
