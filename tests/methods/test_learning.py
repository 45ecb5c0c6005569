"""Every method learns, and the baselines do what their names say."""

from random import Random

import pytest
import torch

from standins import CUES, WORDS, toy_examples
from toy_episodes import EPISODE, LEARNERS, USES, inner
from wsdmeta.example import Episode
from wsdmeta.methods.checkpoint import build_method, load_checkpoint
from wsdmeta.metrics import episode_f1
from wsdmeta.spec.settings import MethodSettings, ProtoNetSettings
from wsdmeta.training.curriculum import Curriculum
from wsdmeta.training.loop import finish_run, open_run
from wsdmeta.training.recipe import Recipe, TrainingSettings


def toy_episode(rng, words):
    word = rng.choice(words)
    uses = toy_examples(word, each=4, seed=rng.random())
    return Episode(word, tuple(uses[::2]), tuple(uses[1::2]))


@pytest.mark.parametrize(
    "settings",
    [
        ProtoNetSettings(),
        *(
            inner("maml", head_rate=1.0, learner_rate=0.01, steps=4, second_order=o)
            for o in (False, True)
        ),
        *(
            inner("protomaml", head_rate=0.01, learner_rate=0.01, second_order=o)
            for o in (False, True)
        ),
        inner("nonepisodic", head_rate=0.5),
    ],
    ids=["protonet", "fomaml", "maml", "protofomaml", "protomaml", "nonepisodic"],
)
def test_each_method_learns_to_read_the_cue_on_unseen_words(learners, settings, tmp_path):
    rng = Random(0)
    unseen = [toy_episode(rng, WORDS[12:]) for _ in range(20)]
    curriculum = Curriculum(lambda rng, _: toy_episode(rng, WORDS[:12]), unseen, CUES)
    episodes = 3 if settings.kind == "maml" else 1  # its random head makes for noisy gradients
    training = TrainingSettings(
        steps=120, episodes_per_step=episodes, learning_rate=1e-2, bfloat16=False
    )
    recipe = Recipe(encoder=learners["gru"], method=settings, training=training)
    method = build_method(recipe.encoder, settings)
    before = episode_f1(unseen, method.predict(unseen))
    finish_run(method, curriculum, open_run(recipe, tmp_path), tmp_path, lambda *_: None)
    after = episode_f1(unseen, load_checkpoint(tmp_path).predict(unseen))
    assert after > max(0.9, before + 0.15)


@pytest.mark.parametrize(
    "settings",
    [ProtoNetSettings(), inner("protomaml", second_order=True), inner("nonepisodic")],
    ids=lambda settings: settings.kind,
)
@pytest.mark.parametrize("learner", LEARNERS)
def test_bfloat16_gives_nearly_the_loss_of_float32(
    learners, learner, settings, tmp_path, monkeypatch
):
    monkeypatch.setattr("wsdmeta.training.loop.has_bfloat16", lambda device: True)
    curriculum = Curriculum(lambda *_: EPISODE, [EPISODE], CUES)
    losses = []
    for low in (False, True):
        training = TrainingSettings(steps=1, episodes_per_step=1, bfloat16=low)
        recipe = Recipe(encoder=learners[learner], method=settings, training=training)
        method = build_method(recipe.encoder, settings)
        output = tmp_path / str(low)
        said = []
        finish_run(
            method, curriculum, open_run(recipe, output), output, lambda *a, s=said: s.append(a)
        )
        losses.append(float(said[-1][0].split()[2].strip(",")))
    assert losses[1] == pytest.approx(losses[0], abs=0.06)


def test_the_baselines_follow_their_definitions(learners):
    majority = build_method(learners["gru"], MethodSettings(kind="majority"))
    assert majority.adapt(USES[2:7]).predict(USES[:2]) == [USES[3].label] * 2
    nearest = build_method(learners["mlp"], MethodSettings(kind="nearest"))
    support, query = map(nearest.encoder.encode, (EPISODE.support, EPISODE.query))
    closest = torch.cosine_similarity(query[:, None], support, -1).argmax(-1)
    assert nearest.predict([EPISODE]) == [[EPISODE.support[i].label for i in closest]]
