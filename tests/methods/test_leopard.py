"""LEOPARD and its multi-task baseline, on a tiny stand-in encoder."""

from collections import Counter
from statistics import fmean

import pytest
import torch
from msgspec.structs import replace

import wsdmeta
from standins import WORDS, toy_examples
from toy_tasks import texts
from wsdmeta.example import Episode
from wsdmeta.methods import leopard as leopard_module
from wsdmeta.methods.checkpoint import build_method, load_checkpoint, save_checkpoint
from wsdmeta.methods.inner_loop import descend
from wsdmeta.methods.leopard import HEAD, LeopardSettings
from wsdmeta.methods.multitask import MultiTaskSettings
from wsdmeta.methods.tuning import Stage
from wsdmeta.spec.settings import TransformerSettings

pytestmark = pytest.mark.filterwarnings("ignore:.*uncalibrated")
TUNING = (Stage(shots=4, steps=8, batch=2),)
SMALL = LeopardSettings(hidden=32, width=16, rate=0.1, steps=2, batch=4, tuning=TUNING)
EPISODE = Episode("toy", texts(2, 6), texts(2, 3, seed=1))


def accuracy(method, support, query):
    predicted = method.adapt(support).predict(query)
    return fmean(label == example.label for label, example in zip(predicted, query, strict=True))


def test_the_outer_gradient_reaches_the_generator_the_rates_and_the_agnostic_layers(pooled_encoder):
    method = build_method(pooled_encoder, replace(SMALL, nu=1))
    method.loss([EPISODE]).backward()
    parts = method.g[0], method.g[2], method.encoder.layers[0], method.encoder.model.embeddings
    assert all(any(p.grad.abs().sum() > 0 for p in part.parameters()) for part in parts)
    assert method.rates.grad.abs().min() > 0


def test_the_rates_gradient_matches_finite_differences(pooled_encoder):
    """With one inner step, first order is exact for the rates."""
    method = build_method(pooled_encoder, replace(SMALL, steps=1)).double()
    (found,) = torch.autograd.grad(method.loss([EPISODE]), method.rates)
    for layer in range(len(found)):
        losses = []
        for change in (1e-6, -2e-6, 1e-6):
            method.rates.data[layer] += change
            losses.append(method.loss([EPISODE]).item())
        assert found[layer].item() == pytest.approx((losses[0] - losses[1]) / 2e-6, rel=1e-3)


@pytest.mark.parametrize(
    ("nu", "still", "rates"),
    [(None, [], 7), (0, ["embeddings"], 6), (1, ["embeddings", "layer.0"], 5)],
)
def test_the_inner_loop_moves_only_the_layers_above_nu(
    pooled_encoder, monkeypatch, nu, still, rates
):
    method = build_method(replace(pooled_encoder, pooling="pooler"), replace(SMALL, nu=nu))
    ends = []
    before = {name: w.clone() for name, w in method.trainable().items()}
    monkeypatch.setattr(
        leopard_module, "descend", lambda *a, **k: ends.append(descend(*a, **k)) or ends[-1]
    )
    method.loss([EPISODE])
    method.adapt(EPISODE.support)
    assert len(method.rates) == rates  # embeddings, two layers, the pooler, two for h, the head
    for weights in ends:
        moved = [n for n, w in weights.items() if n != HEAD and not torch.equal(w, before[n])]
        parts = "embeddings", "layer.0", "layer.1", "projection", "h.0", "h.2"
        assert [part for part in parts if not any(part in name for name in moved)] == still
        assert not any(name.startswith(("g.", "rates")) for name in weights)
    assert all(torch.equal(w, before[name]) for name, w in method.trainable().items())


def test_each_inner_step_takes_a_fresh_balanced_batch(pooled_encoder):
    method = build_method(pooled_encoder, SMALL)
    seen = []
    method.encoder.register_forward_pre_hook(lambda _, x: seen.append([f.tokens for f in x[0]]))
    method.loss([EPISODE])
    assert list(map(len, seen)) == [4, 4, 4, 6]
    labels = {method.encoder.cut(x).tokens: x.label for x in EPISODE.support}
    assert sorted(tokens for batch in seen[:3] for tokens in batch) == sorted(labels)
    assert all(set(Counter(map(labels.get, batch)).values()) == {2} for batch in seen[:3])


@pytest.mark.parametrize(
    "settings",
    [SMALL, MultiTaskSettings(learner_rate=1e-3, head_rate=3e-2, tuning=TUNING)],
    ids=["leopard", "fine-tuning"],
)
def test_one_model_serves_2_and_13_classes_and_survives_saving(pooled_encoder, settings, tmp_path):
    method = build_method(replace(pooled_encoder, dropout=True), settings)
    for classes in (2, 13):
        assert accuracy(method, texts(classes, 4), texts(classes, 4, seed=1)) > 0.8
    save_checkpoint(method, tmp_path)
    again = load_checkpoint(tmp_path).adapt(EPISODE.support).logits(EPISODE.query)
    assert torch.equal(again, method.adapt(EPISODE.support).logits(EPISODE.query))


def test_without_its_generator_the_head_starts_at_zero(pooled_encoder):
    none = (Stage(shots=4, steps=0, batch=2),)
    method = build_method(pooled_encoder, replace(SMALL, generator=False, tuning=none))
    assert not method.adapt(EPISODE.support).logits(EPISODE.query).any()


def test_a_reused_head_is_the_training_tasks(pooled_encoder):
    none = (Stage(shots=4, steps=0, batch=2),)
    (first, second) = WORDS[:2]
    method = build_method(
        pooled_encoder, MultiTaskSettings(tuning=none, reuse={first: "t/1", second: "t/0"})
    )
    method.begin(["s/0", "t/0", "t/1"], 0)
    found = method.adapt(EPISODE.support).logits(EPISODE.query)
    head = method.heads[[2, 1]]
    torch.testing.assert_close(found, method.encoder.encode(EPISODE.query) @ head[:, :-1].T)


def test_leopard_learns_wsd_episodes_and_tags_as_a_model(tiny_base, toy_data, write, tmp_path):
    recipe = f"""
        encoder = {{ base = "{tiny_base.as_posix()}", window = 8 }}
        training = {{ steps = 120, episodes_per_step = 2, learning_rate = 3e-3, bfloat16 = false }}
        [method]
        kind = "leopard"
        hidden = 32
        width = 32
        rate = 0.05
        steps = 1
        tuning = [{{ shots = 4, steps = 1, batch = 2 }}]
    """
    history = wsdmeta.train(write("r.toml", recipe), tmp_path / "run", data=toy_data, device="cpu")
    uses = toy_examples(WORDS[-1], each=12)
    support = uses[::4]
    query = [use for n, use in enumerate(uses) if n % 4]
    trained = load_checkpoint(tmp_path / "run")
    untrained = build_method(TransformerSettings(base=str(tiny_base)), history.recipe.method)
    assert accuracy(trained, support, query) > accuracy(untrained, support, query) + 0.15
    wsd = wsdmeta.Disambiguator.load(tmp_path / "run")
    wsd.teach_lines([f"{use.label}: {use.text}" for use in support], word=WORDS[-1])
    tagged = [wsd.predict(use.text)[0].sense for use in query]
    right = fmean(sense == use.label for sense, use in zip(tagged, query, strict=True))
    assert right > accuracy(untrained, support, query) + 0.15
    in_taught_order = sorted(support, key=lambda use: (use.label, use.text))
    assert tagged == trained.adapt(in_taught_order).predict(query)
