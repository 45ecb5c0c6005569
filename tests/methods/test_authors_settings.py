"""The settings that make a method do as its authors' code does."""

import pytest
import torch
from msgspec.structs import replace
from torch.nn.functional import cross_entropy

from standins import CUES
from toy_episodes import EPISODE, inner
from toy_tasks import texts
from wsdmeta.methods.checkpoint import build_method
from wsdmeta.methods.leopard import LeopardSettings
from wsdmeta.methods.tuning import Stage
from wsdmeta.spec.settings import ProtoNetSettings
from wsdmeta.training.curriculum import Curriculum
from wsdmeta.training.loop import finish_run, open_run
from wsdmeta.training.recipe import Recipe, TrainingSettings


def test_the_ne_baseline_updates_on_the_support_and_then_the_query_among_their_senses(
    learners, tmp_path
):
    settings = inner("nonepisodic", by_episode=True)
    training = TrainingSettings(
        steps=1, episodes_per_step=1, learning_rate=0.01, warmup=0, clip=0, bfloat16=False
    )
    recipe = Recipe(encoder=learners["gru"], method=settings, training=training)
    ours, by_hand = (build_method(recipe.encoder, settings) for _ in range(2))
    curriculum = Curriculum(lambda *_: EPISODE, [EPISODE], CUES)
    finish_run(ours, curriculum, open_run(recipe, tmp_path), tmp_path, lambda *_: None)

    by_hand.begin(CUES, recipe.seed)
    senses = sorted({example.label for example in EPISODE.support})
    assert len(senses) < len(CUES)
    adam = torch.optim.Adam(by_hand.trainable().values(), 0.01)
    for batch in (EPISODE.support, EPISODE.query):
        logits = by_hand.softmax(by_hand.encoder.encode(batch))[:, list(map(CUES.index, senses))]
        adam.zero_grad()
        cross_entropy(logits, torch.tensor([senses.index(x.label) for x in batch])).backward()
        adam.step()
    torch.testing.assert_close(ours.trainable(), by_hand.trainable(), atol=1e-4, rtol=0)


def test_a_new_senses_weights_start_as_a_training_senses_do(learners):
    method = build_method(learners["gru"], inner("nonepisodic", head_bound=0.03))
    method.begin(CUES, 0)
    new = method.first_head([], torch.arange(4), torch.Generator().manual_seed(0))
    for head in (method.softmax, new):
        assert 0.028 < head.weight.abs().max() <= 0.03
        assert not head.bias.any()


@pytest.mark.parametrize("training", [True, False])
def test_dropout_can_be_on_for_the_support_alone(learners, training):
    encoder = replace(learners["transformer"], dropout=True)
    method = build_method(encoder, inner("maml", support_dropout=True)).train(training)
    modes = []
    method.encoder.register_forward_pre_hook(lambda own, _: modes.append(own.training))
    first, second = (method.loss([EPISODE]).item() for _ in range(2))
    assert modes[:3] == [True, True, False]  # two inner steps, and the query
    assert first == second
    assert method.encoder.training == training


@pytest.mark.parametrize("learner", ["mlp", "transformer"])
def test_a_projection_can_start_as_torchs_own_linear_layer_does(learners, learner):
    largest = []
    for xavier in (False, True):
        method = build_method(replace(learners[learner], xavier=xavier), ProtoNetSettings())
        layer = method.encoder.projection[0]
        largest.append(layer.weight.abs().max() * layer.in_features**0.5)
    assert largest[0] <= 1 < largest[1]


def test_the_pooled_vector_is_dropped_out_only_in_training(pooled_encoder):
    method = build_method(replace(pooled_encoder, pooled_dropout=0.5), ProtoNetSettings())
    batch = texts(4, 10)
    assert method.eval().encoder.encode(batch).all()
    assert 0.4 < (method.train().encoder.encode(batch) == 0).float().mean() < 0.6


@pytest.mark.parametrize(("from_batch", "read"), [(False, 12), (True, 4)])
def test_leopards_test_head_can_come_from_one_batch(pooled_encoder, from_batch, read):
    tuning = (Stage(shots=8, steps=0, batch=2),)
    method = build_method(
        pooled_encoder, LeopardSettings(tuning=tuning, head_from_batch=from_batch)
    )
    sizes = []
    method.g.register_forward_pre_hook(lambda _, inputs: sizes.append(len(inputs[0])))
    method.adapt(texts(2, 6))
    assert sizes == [read]
