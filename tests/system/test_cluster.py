import pytest
import ray

from wsdmeta import WsdmetaError
from wsdmeta.system.cluster import connected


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
