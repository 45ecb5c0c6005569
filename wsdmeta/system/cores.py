"""How many threads to run: as asked, or as many as this process may keep busy."""

import math
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from wsdmeta.errors import WsdmetaError

MAX_THREADS = 256


def thread_count(wanted: int | None) -> int:
    if wanted is None:
        return available_cores()
    if not 1 <= wanted <= MAX_THREADS:
        raise WsdmetaError(f"cannot run on {wanted} threads.", f"Use from 1 to {MAX_THREADS}.")
    return wanted


def available_cores(root: Path = Path("/")) -> int:
    """A container sees all its host's cores, and is throttled if it uses more than its quota."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min([cores or 1, *map(math.ceil, _quotas(root))])


def _quotas(root: Path) -> Iterator[float]:
    """In cores, for this process's control groups and those above them, in versions 2 and 1."""
    try:
        lines = (root / "proc/self/cgroup").read_text(errors="replace").splitlines()
    except OSError:
        return
    for _, controllers, name in (line.split(":", 2) for line in lines if line.count(":") > 1):
        if not controllers or "cpu" in controllers.split(","):
            files = ("cpu.cfs_quota_us", "cpu.cfs_period_us") if controllers else ("cpu.max",)
            group = Path(name.lstrip("/"))
            for level in (group, *group.parents):
                folder = root / "sys/fs/cgroup" / ("cpu" if controllers else "") / level
                with suppress(OSError, ValueError):  # no such group, or "max"
                    text = " ".join((folder / file).read_text() for file in files)
                    quota, period = map(int, text.split())
                    if quota > 0 and period > 0:
                        yield quota / period
