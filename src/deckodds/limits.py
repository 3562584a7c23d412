"""Limits on memory and time, and reports of progress."""

import gc
import os
import re
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Protocol

from deckodds.errors import DeckOddsError, TooLargeError

Progress = Callable[[str, int, int | None], None]
"""Told what is being done, how much is done, and how much there is in all, if that is known."""

_UNITS = {"": 1, "k": 10**3, "m": 10**6, "g": 10**9, "t": 10**12}
# The rest is left for the interpreter's bursts and for other programs.
_SHARE_OF_FREE_MEMORY = 0.85
# What is taken to be free where the system does not say. A browser gives a page less than a machine has.
_ASSUMED_FREE = (2 if sys.platform == "emscripten" else 4) * 10**9


class Pause(Protocol):
    """Called often, so that a limit can stop the work. `needs` is the bytes that are about to be taken."""

    def __call__(self, needs: int = 0) -> None: ...


class Supervisor(Protocol):
    """Another process, which stops this one if a step runs on past the limits. Each counts from the call."""

    def limit_time(self, timeout: float | None) -> None: ...
    def limit_memory(self, max_memory: int) -> None: ...
    def report(self, doing: str, done: int, total: int | None) -> None: ...


supervisor: Supervisor | None = None
"""Set by the command line. A library has none."""


def start_clock(timeout: float | None) -> None:
    """Tell any supervisor how long the work may take from now."""
    if supervisor:
        supervisor.limit_time(timeout)


class Limits:
    """What one solve may spend, counted from its start."""

    def __init__(
        self,
        max_memory: int | str | None = None,
        timeout: float | None = None,
        progress: Progress | None = None,
    ) -> None:
        if timeout is not None and not (isinstance(timeout, int | float) and timeout > 0):
            raise DeckOddsError(f"The timeout must be a positive number of seconds, not {timeout!r}.")
        self.timeout = timeout
        self.progress = progress
        self._given = None if max_memory is None else parse_size(max_memory)
        if self._given and 2 * memory_in_use() > self._given:
            # Earlier games may still be waiting to be freed.
            gc.collect()
        self.restart()

    def restart(self) -> None:
        self._started = time.monotonic()
        self.max_memory = self._given or memory_in_use() + int(memory_available() * _SHARE_OF_FREE_MEMORY)
        start_clock(self.timeout)
        if supervisor:
            supervisor.limit_memory(self.max_memory)

    def check(self, doing: str, done: int, total: int | None = None, *, needs: int = 0) -> None:
        """Report progress, and stop if time is up or `needs` more bytes would pass the limit."""
        if self.progress:
            self.progress(doing, done, total)
        elif supervisor:
            supervisor.report(doing, done, total)
        if self.timeout is not None and time.monotonic() - self._started > self.timeout:
            raise TooLargeError(out_of_time(self.timeout))
        if memory_in_use() + needs > self.max_memory:
            raise TooLargeError(out_of_memory(self.max_memory))


def out_of_time(timeout: float) -> str:
    return f"The game was not solved within the limit of {timeout:g} seconds."


def out_of_memory(max_memory: int) -> str:
    return f"The game needs more than the {show_size(max_memory)} of memory allowed."


def parse_size(size: int | str) -> int:
    """Bytes, from a number or from text such as "500MB", "2g" or "1.5 GiB"."""
    found = re.fullmatch(r"(\d+\.?\d*) *([kmgt]?)(i?)b?", str(size).strip().lower())
    if not found or not float(found[1]):
        raise DeckOddsError(f"The memory limit must be a size such as 500MB or 8GB, not {size!r}.")
    unit = 1024 ** list(_UNITS).index(found[2]) if found[3] else _UNITS[found[2]]
    return int(float(found[1]) * unit)


def show_size(size: int) -> str:
    if size < 1e6:
        return f"{size:,} bytes"
    return f"{size / 1e9:,.1f} GB" if size >= 1e9 else f"{size / 1e6:.3g} MB"


def cores() -> int:
    """How many this process may use."""
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def memory_in_use(pid: int | None = None) -> int:
    """The resident bytes of this process or another. It is 0 for one that has gone, and in a browser."""
    if sys.platform == "emscripten":
        return 0
    if sys.platform == "linux":
        with suppress(OSError), open(f"/proc/{pid or 'self'}/statm", "rb") as status:
            return int(status.read().split()[1]) * os.sysconf("SC_PAGE_SIZE")
        return 0
    import psutil  # type: ignore[import-untyped, unused-ignore]

    with suppress(psutil.Error):
        return int(psutil.Process(pid).memory_info().rss)
    return 0


def memory_available(root: Path = Path("/")) -> int:
    """The least that the machine, any container around us and `ulimit -v` leave free."""
    free = _free_in_containers(root)
    with suppress(OSError, TypeError):
        free.append(_figure(root / "proc/meminfo", "MemAvailable:") * 1024)
    with suppress(OSError, TypeError):
        free.append(_figure(root / "proc/self/limits", "Max address space") - _virtual_size(root))
    if not free and sys.platform != "win32" and sys.platform != "emscripten":
        free.append(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") // 2)
    return max(0, min(free, default=_ASSUMED_FREE))


def _virtual_size(root: Path) -> int:
    return _figure(root / "proc/self/status", "VmSize:") * 1024


def _free_in_containers(root: Path) -> list[int]:
    """What each control group above this process has left, not counting cache that can be dropped."""
    try:
        lines = (root / "proc/self/cgroup").read_text().splitlines()
    except OSError:
        return []
    free = []
    for _, controllers, group in (line.split(":", 2) for line in lines):
        if not controllers:
            mount, limit, usage, cache = "", "memory.max", "memory.current", "inactive_file"
        elif "memory" in controllers.split(","):
            mount, limit, usage = "memory", "memory.limit_in_bytes", "memory.usage_in_bytes"
            cache = "total_inactive_file"
        else:
            continue
        for level in (Path(group.lstrip("/")), *Path(group.lstrip("/")).parents):
            folder = root / "sys/fs/cgroup" / mount / level
            with suppress(OSError, TypeError):
                free.append(_figure(folder / limit) - _figure(folder / usage))
                free[-1] += _figure(folder / "memory.stat", cache)
    return free


def _figure(path: Path, label: str = "") -> int:
    """The number after `label` in a file; a `TypeError` if there is none, as for "max"."""
    return int(re.search(rf"^{label}\s*(\d+)", path.read_text(), re.MULTILINE)[1])  # type: ignore[index]
