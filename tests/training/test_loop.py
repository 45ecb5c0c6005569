"""What an update and a validation do to the weights."""

import pytest
import torch

from toy_tasks import texts
from wsdmeta.encoders.pooled import PooledSettings
from wsdmeta.example import Episode
from wsdmeta.methods.checkpoint import build_method
from wsdmeta.methods.multitask import MultiTaskSettings
from wsdmeta.methods.tuning import Stage
from wsdmeta.progress import silent
from wsdmeta.training.curriculum import Curriculum
from wsdmeta.training.loop import finish_run, open_run
from wsdmeta.training.recipe import Recipe, TrainingSettings

EPISODE = Episode("toy", texts(8, 4), texts(8, 4, seed=1))
CURRICULUM = Curriculum(lambda *_: EPISODE, [EPISODE], sorted({x.label for x in EPISODE.query}))


@pytest.fixture
def train(tiny_base, tmp_path_factory):
    def train(method, **training):
        encoder = PooledSettings(base=str(tiny_base), pooling="mean")
        recipe = Recipe(encoder=encoder, method=method, training=TrainingSettings(**training))
        built = build_method(encoder, method)
        output = tmp_path_factory.mktemp("run")
        return built, finish_run(built, CURRICULUM, open_run(recipe, output), output, silent)

    return train


def test_validation_in_bfloat16_sees_the_weights_that_it_fine_tunes(train, monkeypatch):
    monkeypatch.setattr("wsdmeta.training.loop.has_bfloat16", lambda device: True)
    tuning = (Stage(shots=4, steps=6, batch=2),)
    method = MultiTaskSettings(learner_rate=1e-2, head_rate=1e-9, tuning=tuning)
    _, history = train(method, steps=1, episodes_per_step=1, bfloat16=True)
    assert history.best.f1 > 0.8  # the head stays random, so only the encoder can have learned


@pytest.mark.parametrize("decay_biases", [True, False])
def test_biases_and_norms_can_be_spared_from_weight_decay(train, decay_biases):
    method = MultiTaskSettings(tuning=(Stage(shots=4, steps=0, batch=2),))
    common = {"steps": 1, "learning_rate": 0.01, "warmup": 0, "bfloat16": False}
    plain = train(method, **common)[0].trainable()
    decayed = train(method, **common, weight_decay=10, decay_biases=decay_biases)[0].trainable()
    changed = {w.dim() for name, w in decayed.items() if not torch.allclose(w, plain[name])}
    assert changed == ({1, 2} if decay_biases else {2})
