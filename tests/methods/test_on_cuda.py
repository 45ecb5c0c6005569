"""Every method computes on a GPU what it does on the CPU."""

import pytest
import torch
from msgspec.structs import replace

from toy_episodes import EPISODE, LEARNERS, inner
from toy_tasks import texts
from wsdmeta.example import Episode
from wsdmeta.methods.checkpoint import build_method
from wsdmeta.methods.leopard import LeopardSettings
from wsdmeta.methods.multitask import MultiTaskSettings
from wsdmeta.methods.tuning import Stage
from wsdmeta.spec.settings import ProtoNetSettings

TUNING = (Stage(shots=4, steps=2, batch=2),)
LEOPARD = LeopardSettings(hidden=32, width=16, rate=0.1, steps=2, batch=4, tuning=TUNING)
TASK = Episode("toy", texts(2, 6), texts(2, 3, seed=1))
WSD_METHODS = {
    "protonet": ProtoNetSettings(),
    "fomaml": inner("maml"),
    "maml": inner("maml", second_order=True),
    "protofomaml": inner("protomaml"),
    "protomaml": inner("protomaml", second_order=True),
    "nonepisodic": inner("nonepisodic"),
}
TASK_METHODS = {
    "leopard": LEOPARD,
    "leopard-nu": replace(LEOPARD, nu=1),
    "leopard-zero": replace(LEOPARD, generator=False),
    "multitask": MultiTaskSettings(learner_rate=1e-4, head_rate=1e-2, tuning=TUNING),
}


def computed(encoder, settings, episode, device):
    """An episode's loss, its gradients, and the query's logits after adapting."""
    method = build_method(encoder, settings).to(device)
    method.begin(sorted({example.label for example in episode.support}), seed=0)
    loss = method.train().loss([episode])
    loss.backward()
    assert loss.device.type == device
    gradients = {name: weight.grad for name, weight in method.trainable().items()}
    with torch.no_grad():
        logits = method.eval().adapt(episode.support).logits(episode.query)
    return loss, gradients, logits


def assert_same_on_the_cpu(cuda, encoder, settings, episode):
    found, expected = (computed(encoder, settings, episode, device) for device in (cuda, "cpu"))
    torch.testing.assert_close(found, expected, atol=1e-4, rtol=1e-3, check_device=False)


@pytest.mark.parametrize("method", WSD_METHODS)
@pytest.mark.parametrize("learner", LEARNERS)
def test_a_method_for_senses_agrees_with_the_cpu(cuda, learners, learner, method):
    assert_same_on_the_cpu(cuda, learners[learner], WSD_METHODS[method], EPISODE)


@pytest.mark.parametrize("method", TASK_METHODS)
@pytest.mark.parametrize("pooling", ["mean", "pooler"])
def test_a_method_for_tasks_agrees_with_the_cpu(cuda, pooled_encoder, pooling, method):
    encoder = replace(pooled_encoder, pooling=pooling)
    assert_same_on_the_cpu(cuda, encoder, TASK_METHODS[method], TASK)
