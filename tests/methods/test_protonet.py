import pytest
import torch

from toy_episodes import EPISODE, USES
from wsdmeta.example import Episode
from wsdmeta.methods.checkpoint import build_method
from wsdmeta.spec.settings import ProtoNetSettings, TransformerSettings


def protonet(base, **settings):
    return build_method(
        TransformerSettings(base=str(base), frozen_layers=1), ProtoNetSettings(**settings)
    )


@pytest.mark.parametrize("distance", ["euclidean", "cosine"])
@torch.no_grad()
def test_the_leave_one_out_loss_is_the_mean_of_episodes_with_one_query(tiny_base, distance):
    single = [Episode("", tuple(x for x in USES if x != use), (use,)) for use in USES]
    expected = protonet(tiny_base, distance=distance, scale=9).loss(single)
    found = protonet(tiny_base, distance=distance, scale=9, leave_one_out=True).loss([EPISODE])
    assert found.item() == pytest.approx(expected.item(), rel=1e-4)


def test_the_gradient_matches_finite_differences(tiny_base):
    method = protonet(tiny_base, scale=0.1)
    weight = method.encoder.layers[1].output.dense.weight
    method.loss([EPISODE]).backward()
    step = 0.01 * weight.grad / weight.grad.norm()
    losses = []
    with torch.no_grad():
        for change in (step, -2 * step):
            weight += change
            losses.append(method.loss([EPISODE]).item())
    assert (losses[0] - losses[1]) / 0.02 == pytest.approx(weight.grad.norm().item(), rel=0.02)


def test_adapting_leaves_the_method_free_for_other_words(tiny_base):
    method = protonet(tiny_base)
    first = method.adapt(EPISODE.support)
    logits = first.logits(EPISODE.query)
    method.adapt(EPISODE.query)
    assert torch.equal(first.logits(EPISODE.query), logits)
