"""A saved method of any kind serves as a model."""

import json

import pytest

import wsdmeta
from toy_episodes import EPISODE, LEARNERS, USES, inner
from wsdmeta.methods.checkpoint import build_method, save_checkpoint
from wsdmeta.spec.settings import MethodSettings, ProtoNetSettings

pytestmark = pytest.mark.filterwarnings("ignore:.*uncalibrated")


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
    method = build_method(learners[learner], settings, seed=5)
    lines = []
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
