"""Gradients through the inner loop, against finite differences and torch's own SGD."""

import pytest
import torch

from standins import CUES
from toy_episodes import EPISODE, LEARNERS, USES, inner
from wsdmeta.methods.checkpoint import build_method
from wsdmeta.methods.inner_loop import descend
from wsdmeta.spec.settings import ProtoNetSettings


def slopes(method, loss, reference=None):
    """Along a random direction: from the gradient of `loss`, and by central differences."""
    weights = list(method.trainable().values())
    rng = torch.Generator().manual_seed(0)
    direction = [torch.randn(w.shape, generator=rng, dtype=w.dtype) for w in weights]
    gradients = torch.autograd.grad(loss(), weights, materialize_grads=True)
    values = []
    step = 1e-8
    for change in (step, -2 * step):
        for weight, way in zip(weights, direction, strict=True):
            weight.data += change * way
        values.append((reference or loss)().item())
    found = sum((g * way).sum() for g, way in zip(gradients, direction, strict=True))
    return found.item(), (values[0] - values[1]) / (2 * step)


def in_double(encoder, settings):
    method = build_method(encoder, settings)
    features = method.encoder.prepare(USES)
    method.encoder.cache.put({f.tokens: f.states.double() for f in features})
    return method.double()


@pytest.mark.parametrize("training", [True, False])
@pytest.mark.parametrize(
    "settings",
    [
        ProtoNetSettings(),
        inner("maml", second_order=True),
        inner("protomaml", second_order=True),
        inner("protomaml", second_order=True, top_layers=1),
        inner("nonepisodic"),
    ],
    ids=["protonet", "maml", "protomaml", "top-only", "nonepisodic"],
)
@pytest.mark.parametrize("learner", LEARNERS)
def test_the_meta_gradient_matches_finite_differences(learners, learner, settings, training):
    method = in_double(learners[learner], settings)
    method.begin(CUES, 0)
    method.double().train(training)
    found, expected = slopes(method, lambda: method.loss([EPISODE]))
    assert abs(expected) > 1e-4
    assert found == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize("training", [True, False])
@pytest.mark.parametrize("kind", ["maml", "protomaml"])
@pytest.mark.parametrize("learner", LEARNERS)
def test_first_order_is_exact_once_the_inner_gradients_are_held_fixed(
    learners, learner, kind, training, monkeypatch
):
    method = in_double(learners[learner], inner(kind)).train(training)
    grad = torch.autograd.grad
    recorded = []

    def recording():
        with monkeypatch.context() as patch:
            patch.setattr(
                torch.autograd,
                "grad",
                lambda *a, **k: recorded.append(grad(*a, **k)) or recorded[-1],
            )
            return method.loss([EPISODE])

    def replaying():
        with monkeypatch.context() as patch:
            replay = iter(recorded)
            patch.setattr(torch.autograd, "grad", lambda *_, **__: next(replay))
            return method.loss([EPISODE])

    found, held = slopes(method, recording, replaying)
    assert found == pytest.approx(held, rel=1e-4)
    assert found != pytest.approx(slopes(method, lambda: method.loss([EPISODE]))[1], rel=1e-3)


@pytest.mark.parametrize("learner", LEARNERS)
def test_protomaml_at_zero_steps_is_a_protonet(learners, learner):
    found = []
    for settings in (ProtoNetSettings(), inner("protomaml", steps=0)):
        method = in_double(learners[learner], settings)
        weights = list(method.trainable().values())
        gradients = torch.autograd.grad(method.loss([EPISODE]), weights, materialize_grads=True)
        found.append((method.adapt(EPISODE.support).logits(EPISODE.query).softmax(-1), gradients))
    torch.testing.assert_close(*found)


@pytest.mark.parametrize("kind", ["maml", "protomaml"])
def test_adapting_is_what_torchs_own_sgd_does(learners, kind):
    method = in_double(learners["gru"], inner(kind, steps=3))
    found = method.adapt(EPISODE.support).logits(EPISODE.query)
    heads = []
    first_head = method.first_head
    method.first_head = lambda *given: heads.append(first_head(*given)) or heads[-1]
    labels = method.adapt(EPISODE.support).labels
    encoder = method.encoder
    head = [part.detach().clone().requires_grad_() for part in heads[0]]
    sgd = torch.optim.SGD([{"params": head, "lr": 0.1}, {"params": encoder.parameters()}], 0.05)
    gold = torch.tensor([labels.index(example.label) for example in EPISODE.support])
    for _ in range(3):
        sgd.zero_grad()
        logits = torch.nn.functional.linear(encoder.encode(EPISODE.support), *head)
        torch.nn.functional.cross_entropy(logits, gold).backward()
        sgd.step()
    expected = torch.nn.functional.linear(encoder.encode(EPISODE.query), *head)
    torch.testing.assert_close(found, expected)


def test_a_learned_rate_gets_a_gradient_in_first_order():
    start = torch.tensor(3.0, requires_grad=True)
    rate = torch.tensor(0.1, requires_grad=True)
    end = descend(lambda w: w["x"] ** 2, {"x": start}, {"x": rate}, 1, second_order=False)["x"]
    assert end.item() == pytest.approx(2.4)
    assert torch.autograd.grad(end, [start, rate]) == (1, -6)


def test_a_clipped_step_has_the_clips_length():
    start = {"a": torch.zeros(1, requires_grad=True), "b": torch.zeros(1, requires_grad=True)}
    end = descend(
        lambda w: (30 * w["a"] + 40 * w["b"]).sum(),
        start,
        {"a": 1, "b": 1},
        1,
        second_order=False,
        clip=1,
    )
    assert (end["a"].item(), end["b"].item()) == pytest.approx((-0.6, -0.8))
