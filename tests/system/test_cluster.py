import os

import pytest
import ray

from wsdmeta import WsdmetaError
from wsdmeta.system.cluster import PATIENCE, connected


@pytest.mark.parametrize(
    "name",
    ["ray._private.ray_constants.ENABLE_RAY_CLUSTER", "ray._private.node.Node.start_api_server"],
)
def test_ray_is_not_started_if_a_guard_cannot_be_applied(name, monkeypatch):
    started = []
    monkeypatch.setattr(ray, "is_initialized", lambda: False)
    monkeypatch.setattr(ray, "init", lambda *arguments, **_: started.append(arguments))
    monkeypatch.delattr(name)
    with pytest.raises(WsdmetaError, match="cannot be kept off the network"), connected("local"):
        pass
    assert started == []


def test_a_local_node_need_not_wait_for_its_agents_to_choose_ports(monkeypatch):
    services, seen = ray._private.services, {}

    def init(*_, **__):
        seen["environment"] = dict(os.environ)
        seen["ports"] = services.start_raylet(metrics_agent_port=0)
        seen["command"] = services.start_ray_process(["node"], "raylet")

    monkeypatch.setattr(ray, "is_initialized", lambda: False)
    monkeypatch.setattr(ray, "init", init)
    monkeypatch.setattr(ray, "shutdown", lambda: None)
    monkeypatch.setattr(services, "start_raylet", dict)
    monkeypatch.setattr(services, "start_ray_process", lambda command, kind: command)
    with connected("local"):
        pass
    assert len(set(seen["ports"].values()) - {0}) == 4
    listening = seen["ports"]["dashboard_agent_listen_port"]
    assert seen["command"] == ["node", f"--dashboard_agent_listen_port={listening}"]
    assert PATIENCE.items() <= seen["environment"].items()
