"""Every method over every learner, on tiny stand-ins."""

import json
from random import Random

import pytest
import torch
from msgspec.structs import replace

import wsdmeta
from standins import CUES, FILLERS, WORDS, toy_examples
from wsdmeta.encoders.elmo import ElmoSettings
from wsdmeta.encoders.glove import GloveSettings
from wsdmeta.example import Episode
from wsdmeta.methods.checkpoint import build_method, load_checkpoint, save_checkpoint
from wsdmeta.methods.inner_loop import InnerLoopSettings, descend
from wsdmeta.metrics import episode_f1
from wsdmeta.reproduction import standins
from wsdmeta.spec.settings import MethodSettings, ProtoNetSettings, TransformerSettings
from wsdmeta.training.curriculum import Curriculum
from wsdmeta.training.loop import finish_run, open_run
from wsdmeta.training.recipe import Recipe, TrainingSettings

pytestmark = pytest.mark.filterwarnings("ignore:.*uncalibrated")
USES = toy_examples("word0", each=3)
EPISODE = Episode("word0", tuple(x for n, x in enumerate(USES) if n % 3), tuple(USES[::3]))
LEARNERS = ["gru", "mlp", "transformer", "top layer"]


@pytest.fixture(scope="module")
def learners(tmp_path_factory, tiny_base):
    folder = tmp_path_factory.mktemp("learners")
    standins.write_vectors(folder / "vectors.txt", CUES + FILLERS + WORDS)
    standins.write_bilm(folder / "bilm")
    bert = TransformerSettings(base=str(tiny_base), projection=16)
    return {
        "gru": GloveSettings(kind="glove", base=str(folder / "vectors.txt"), hidden=16),
        "mlp": ElmoSettings(kind="elmo", base=str(folder / "bilm"), projection=32),
        "transformer": replace(bert, train_embeddings=True),
        "top layer": replace(bert, frozen_layers=1),
    }


def inner(kind, **changes):
    return InnerLoopSettings(
        kind=kind, **{"steps": 2, "head_rate": 0.1, "learner_rate": 0.05} | changes
    )


def slopes(method, loss, reference=None):
    """Along a random direction: from the gradient of `loss`, and by central differences."""
    weights, rng = list(method.trainable().values()), torch.Generator().manual_seed(0)
    direction = [torch.randn(w.shape, generator=rng, dtype=w.dtype) for w in weights]
    gradients = torch.autograd.grad(loss(), weights, materialize_grads=True)
    values, step = [], 1e-8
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
    grad, recorded = torch.autograd.grad, []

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
    heads, first_head = [], method.first_head
    method.first_head = lambda *given: heads.append(first_head(*given)) or heads[-1]
    labels, encoder = method.adapt(EPISODE.support).labels, method.encoder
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
    start, rate = torch.tensor(3.0, requires_grad=True), torch.tensor(0.1, requires_grad=True)
    end = descend(lambda w: w["x"] ** 2, {"x": start}, {"x": rate}, 1, second_order=False)["x"]
    assert end.item() == pytest.approx(2.4)
    assert torch.autograd.grad(end, [start, rate]) == (1, -6)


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
    training = TrainingSettings(steps=120, episodes_per_step=1, learning_rate=1e-2, bfloat16=False)
    recipe = Recipe(encoder=learners["gru"], method=settings, training=training)
    method = build_method(recipe.encoder, settings)
    before = episode_f1(unseen, method.predict(unseen))
    finish_run(method, curriculum, open_run(recipe, tmp_path), tmp_path, lambda *_: None)
    after = episode_f1(unseen, load_checkpoint(tmp_path).predict(unseen))
    assert after > max(0.75, before + 0.15)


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
    curriculum, losses = Curriculum(lambda *_: EPISODE, [EPISODE], CUES), []
    for low in (False, True):
        training = TrainingSettings(steps=1, episodes_per_step=1, bfloat16=low)
        recipe = Recipe(encoder=learners[learner], method=settings, training=training)
        method, output, said = build_method(recipe.encoder, settings), tmp_path / str(low), []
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


def marked(example):
    return example.text.replace("word0", "[word0]")


@pytest.mark.parametrize(
    "settings",
    [
        ProtoNetSettings(),
        *map(inner, ["maml", "protomaml", "nonepisodic"]),
        *(MethodSettings(kind=kind) for kind in ["nearest", "majority"]),
    ],
    ids=lambda settings: settings.kind,
)
@pytest.mark.parametrize("learner", LEARNERS)
def test_a_checkpoint_annotates_by_its_own_method(cli, learners, learner, settings, write):
    method, lines = build_method(learners[learner], settings, seed=5), []
    support = sorted(EPISODE.support, key=lambda x: (x.label, x.text))
    examples = write("x.txt", "".join(f"{x.label}: {marked(x)}\n" for x in EPISODE.support))
    save_checkpoint(method, folder := examples.with_name("model"))
    for uses in (EPISODE.query, EPISODE.query[::-1]):
        corpus = write("in.txt", "".join(f"{x.text}\n" for x in uses))
        run = cli("annotate", corpus, "-e", examples, "-m", folder)
        lines.append(run.out.splitlines())
    assert lines[0] == lines[1][::-1]
    classifier = method.adapt(support)
    best = classifier.logits(EPISODE.query).softmax(-1).max(-1)
    found = [json.loads(line)["senses"][0] for line in lines[0]]
    assert [f["sense"] for f in found] == [classifier.labels[i] for i in best.indices]
    assert [f["confidence"] for f in found] == pytest.approx(best.values.tolist(), abs=2e-4)


def test_check_adapts_again_without_the_example_that_it_judges(learners, tmp_path):
    save_checkpoint(build_method(learners["gru"], MethodSettings(kind="majority")), tmp_path)
    wsd = wsdmeta.Disambiguator.load(tmp_path)
    wsd.teach_lines(f"{x.label}: {marked(x)}" for x in USES)
    assert wsd.check()[0].accuracy == 0  # each sense is the rarest once one of its own is out


def test_only_a_protonet_over_a_transformer_is_exported(cli, learners, tmp_path):
    save_checkpoint(build_method(learners["gru"], ProtoNetSettings()), tmp_path / "run")
    run = cli("export", tmp_path / "run", "-o", tmp_path / "out")
    assert run.code == 2
    assert "Use this folder itself as --model" in run.err
