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
    """How many cores this process may keep busy.

    A container sees all its host's cores, but is throttled if it uses more than its quota.
    """
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min([cores or 1, *map(math.ceil, _quotas(root))])


def _quotas(root: Path) -> Iterator[float]:
    """The CPU quotas, in cores, of this process's control groups and of those above them."""
    try:
        lines = (root / "proc/self/cgroup").read_text(errors="replace").splitlines()
    except OSError:
        return
    for _, controllers, name in (line.split(":", 2) for line in lines if line.count(":") > 1):
        if not controllers:  # version 2
            top = root / "sys/fs/cgroup"
            files = ["cpu.max"]
        elif "cpu" in controllers.split(","):  # version 1
            top = root / "sys/fs/cgroup/cpu"
            files = ["cpu.cfs_quota_us", "cpu.cfs_period_us"]
        else:
            continue
        group = Path(name.lstrip("/"))
        for level in (group, *group.parents):
            with suppress(OSError, ValueError):  # no such group, or "max"
                text = " ".join((top / level / file).read_text() for file in files)
                quota, period = map(int, text.split())
                if quota > 0 and period > 0:
                    yield quota / period
