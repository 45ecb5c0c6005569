"""Ray: joining a cluster or starting one here, and handing work to its workers."""

import logging
import os
import socket
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any, TypeVar
from unittest.mock import patch

from wsdmeta.errors import WsdmetaError, quoted
from wsdmeta.system.cores import available_cores
from wsdmeta.system.extras import require

Item = TypeVar("Item")
Answer = TypeVar("Answer")
LOCAL = "local"
LOOPBACK = ("127.0.0.1", "localhost", "::1")
CONNECT_SECONDS = 10
RETRIES = 5
"""How often a piece of work is given out again after its worker has died."""
PATIENCE = {
    "RAY_gcs_server_port_wait_time_s": "300",
    "RAY_agent_register_timeout_ms": "300000",
    "RAY_worker_register_timeout_seconds": "600",
    "RAY_worker_niceness": "0",  # or its workers all but stop while any other program is busy
}
"""The settings by which a local cluster starts and works on a busy machine."""
AGENT_PORTS = ("metrics_agent", "metrics_export", "dashboard_agent_listen", "runtime_env_agent")
REMEDY = 'Give HOST:PORT of a running head node, "auto", or "local" to start one here.'


@contextmanager
def connected(address: str, cores: int | None = None) -> Iterator[Any]:
    """Yields the `ray` module. If the program has joined a cluster already, that one is used."""
    require("ray", "--ray")
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    import ray

    with ExitStack() as stack:
        if not ray.is_initialized():
            _start(ray, address, cores, stack)
        try:
            yield ray
        except ray.exceptions.RayError as error:
            raised_in_worker = getattr(error, "cause", None)
            if isinstance(raised_in_worker, WsdmetaError):
                raise raised_in_worker from error
            cause = f"Ray could not finish: {quoted(str(error).strip().splitlines()[-1], 300)}"
            remedy = "Check that every machine has this wsdmeta, and the files at the same paths."
            raise WsdmetaError(cause, remedy) from error


def _start(ray: Any, address: str, cores: int | None, stack: ExitStack) -> None:
    """Join or start a cluster. Closing `stack` leaves it, and undoes what was set for it."""
    options = {"logging_level": logging.ERROR, "log_to_driver": False}
    host = address if address in (LOCAL, "auto") else _reachable_host(address)
    if "RAY_BACKEND_LOG_LEVEL" not in os.environ:  # it prints warnings meant for Ray's developers
        stack.enter_context(patch.dict(os.environ, RAY_BACKEND_LOG_LEVEL="fatal"))
    # Ray has no public setting for any of these. If one cannot be applied, Ray is not started.
    try:
        if host in (LOCAL, *LOOPBACK):  # or Ray would listen on every interface
            stack.enter_context(patch.dict(os.environ, RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0"))
            stack.enter_context(patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False))
        if address == LOCAL:
            # That server asks cloud metadata addresses where it runs, even with reporting off.
            stack.enter_context(patch("ray._private.node.Node.start_api_server"))
            _choose_agent_ports(ray._private.services, stack)  # noqa: SLF001
    except (ImportError, AttributeError) as error:
        cause = f"Ray {ray.__version__} cannot be kept off the network, so it was not started."
        remedy = 'Install the tested version. In a clone of wsdmeta, run: pip install ".[ray]"'
        raise WsdmetaError(cause, remedy) from error
    if address == LOCAL:
        stack.enter_context(patch.dict(os.environ, PATIENCE | dict(os.environ)))
        options |= {"num_cpus": cores or available_cores(), "include_dashboard": False}
    stack.callback(ray.shutdown)
    try:
        ray.init(address, **options)
    except Exception as error:  # Ray's errors at start have no common base
        cause = f"cannot use Ray at {quoted(address)}: {quoted(str(error), 200)}"
        raise WsdmetaError(cause, REMEDY) from error


def _choose_agent_ports(services: Any, stack: ExitStack) -> None:
    """Ray's node dies unless its agents choose their ports in 15 seconds, so we choose for them."""
    with ExitStack() as held:
        free = [held.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in AGENT_PORTS]
        ports = {f"{x}_port": y.getsockname()[1] for x, y in zip(AGENT_PORTS, free, strict=True)}
    start_node, start_process = services.start_raylet, services.start_ray_process
    # Ray gives the node the other three, and leaves this one out.
    flag = f"--dashboard_agent_listen_port={ports['dashboard_agent_listen_port']}"

    def node(*given: Any, **named: Any) -> Any:
        return start_node(*given, **(named | ports))

    def process(command: list[str], kind: str, **named: Any) -> Any:
        return start_process([*command, flag] if kind == "raylet" else command, kind, **named)

    stack.enter_context(patch.multiple(services, start_raylet=node, start_ray_process=process))


def _reachable_host(address: str) -> str:
    """The address's host, once it is seen to answer. Ray itself would keep trying for minutes."""
    host, _, port = address.rpartition(":")
    host = host.strip("[]")
    if not host or not port.isdecimal() or "/" in host:
        raise WsdmetaError(f"{quoted(address)} is not the address of a Ray cluster.", REMEDY)
    try:
        socket.create_connection((host, int(port)), CONNECT_SECONDS).close()
    except (OSError, OverflowError, UnicodeError) as error:
        raise WsdmetaError(f"nothing answers at {quoted(address)}: {error}.", REMEDY) from error
    return host


def workers(ray: Any, device: str, threads: int = 1) -> tuple[int, dict[str, int]]:
    """How many workers the cluster has room for, and what each claims."""
    resources = ray.cluster_resources()
    gpus = int(resources.get("GPU", 0))
    room = int(resources.get("CPU", 0)) // threads
    on_gpus = device.startswith("cuda") or (device == "auto" and gpus > 0)
    count = min(gpus, room) if on_gpus else room
    if not count:
        cause = f"the Ray cluster has no {'GPU' if room else 'CPU'} for a worker."
        raise WsdmetaError(cause, "Add a node, or use --device cpu and fewer --threads.")
    return count, {"num_cpus": threads, "num_gpus": int(on_gpus)}


class _Worker:
    def __init__(self, work: Callable[[Any], Any]) -> None:
        self.work = work

    def run(self, number: int, item: Any) -> tuple[int, Any]:
        return number, self.work(item)


def map_on_cluster(
    work: Callable[[Item], Answer], items: Sequence[Item], address: str, device: str
) -> Iterator[tuple[Item, Answer]]:
    """Yield each item with what `work` returns for it, in the order in which they finish.

    Each worker keeps its own copy of `work`. A worker that dies is replaced.
    """
    with connected(address) as ray:
        count, claim = workers(ray, device)
        actor = ray.remote(**claim, max_restarts=-1, max_task_retries=RETRIES)(_Worker)
        pool = ray.util.ActorPool([actor.remote(work) for _ in range(min(count, len(items)))])
        done = pool.map_unordered(lambda worker, pair: worker.run.remote(*pair), enumerate(items))
        yield from ((items[number], answer) for number, answer in done)
