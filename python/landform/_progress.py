"""Progress bars."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeAlias

from tqdm import tqdm

Callback: TypeAlias = Callable[[str, float], object]
Progress: TypeAlias = bool | Callback | None

# By default a task gets a bar only once it has taken this many seconds.
_DELAY = 1.0


@contextmanager
def reporting(progress: Progress) -> Iterator[Callback | None]:
    """The function to report to, for the `progress` argument of a public function."""
    if callable(progress):
        yield progress
    elif progress or (progress is None and _is_watched()):
        bar = _Bar(0.0 if progress else _DELAY)
        try:
            yield bar.show
        finally:
            bar.close()
    else:
        yield None


def _is_watched() -> bool:
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())


class _Bar:
    """Shows one task at a time."""

    def __init__(self, delay: float) -> None:
        self._delay = delay
        self._task: str | None = None
        self._bar: tqdm[Any] | None = None

    def show(self, task: str, fraction: float) -> None:
        if self._bar is None or task != self._task:
            self.close()
            layout = "{desc} {bar} {percentage:3.0f}%  {remaining} left"
            self._task = task
            self._bar = tqdm(desc=task, total=1.0, delay=self._delay, leave=False, bar_format=layout)
        self._bar.update(min(fraction, 1.0) - self._bar.n)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
