import json
import os
import shutil
import subprocess
import sys
from collections import Counter
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import wsdmeta
from wsdmeta.datasets.episode_files import read_episodes
from wsdmeta.datasets.episodes import fill
from wsdmeta.datasets.semcor import read_semcor
from wsdmeta.datasets.splits import held_out_lemmas
from wsdmeta.datasets.wordnet import read_wordnet
from wsdmeta.example import Example
from wsdmeta.spec.settings import TransformerSettings
from wsdmeta.training.curriculum import load_curriculum
from wsdmeta.training.materials import topic_texts
from wsdmeta.training.recipe import DataSettings, Recipe

PARTS = ("train", "validation", "test")


def test_noad_has_the_papers_counts_and_its_episodes_follow_the_protocol(shared, tmp_path):
    made = wsdmeta.make_episodes(tmp_path, train_episodes=300, data=shared / "data")
    assert (made.sentences, made.tags, made.lemmas, made.ambiguous) == (
        37_176,
        117_208,
        4_644,
        2_028,
    )
    assert made.episodes["test"] == pytest.approx(265, rel=0.1)  # the authors had 264
    words = json.loads((tmp_path / "words.json").read_text())
    assert [round(len(words[part]) / 2028, 2) for part in PARTS] == pytest.approx(
        [0.6, 0.15, 0.25], abs=0.011
    )
    assert max(Counter(word for part in PARTS for word in words[part]).values()) == 1
    for part in PARTS:
        for episode in read_episodes(tmp_path / f"{part}.jsonl"):
            assert len(episode.query) <= len(episode.support) == 8
            assert not {x.text for x in episode.support} & {x.text for x in episode.query}
            assert set(episode.name.split("+")) <= set(words[part])
            assert len(episode.name.split("+")) == (4 if part == "train" else 1)


def test_wordnet_and_its_semcor_read_as_nltk_reads_them(shared, monkeypatch):
    import nltk
    from nltk.corpus import semcor, wordnet

    monkeypatch.setattr(nltk.data, "path", [str(shared / "data/nltk_data")])
    monkeypatch.setattr(nltk.corpus.reader.WordNetCorpusReader, "provenances", {}, raising=False)
    sentence = next(read_semcor(shared / "data"))
    chunks = [c for c in semcor.tagged_sents(tag="sem")[0] if isinstance(c, nltk.Tree)]
    theirs = [(" ".join(c.leaves()), c.label().key()) for c in chunks if c[0] in c.leaves()]
    ours = [(sentence.text[slice(*tag.span)], tag.sense) for tag in sentence.tags]
    assert len(ours) > 5
    assert ours == theirs
    definitions = {x.label: x.text for x in read_wordnet(shared / "data").definitions["bank"]}
    assert definitions == {
        x.key(): f"bank: {x.synset().definition()}" for x in wordnet.lemmas("bank")
    }


def test_our_list_of_held_out_lemmas_is_the_benchmarks(shared):
    lists = json.loads((shared / "benchmark/held_out_lemmas.json").read_text())
    assert held_out_lemmas() == {name: set(lemmas) for name, lemmas in lists.items()}


def test_no_source_gives_a_held_out_lemma_to_training(toy_data):
    settings = DataSettings(sources={"noad": 1, "wordnet": 1, "pseudowords": 1})
    recipe = Recipe(encoder=TransformerSettings(base=""), data=settings)
    sample, rng = load_curriculum(recipe, toy_data).sample, Random(0)
    drawn = [x for n in range(300) for e in [sample(rng, n)] for x in e.support + e.query]
    words = {word.strip(":") for x in drawn + topic_texts(500, toy_data) for word in x.text.split()}
    assert "word0" in words
    assert not words & frozenset().union(*held_out_lemmas().values())


@given(st.lists(st.integers(1, 9), min_size=1, max_size=6), st.integers(1, 16), st.randoms())
def test_filling_is_balanced_and_never_reuses_a_sentence(counts, size, rng):
    uses = [
        Example(f"{s}.{n}", label=str(s)) for s, count in enumerate(counts) for n in range(count)
    ]
    support, query = fill(uses, size, rng)
    assert len(support) == min(size, len(uses))
    assert len({*support, *query}) == len(support) + len(query)
    assert {x.label for x in query} <= {x.label for x in support}
    assert len({x.label for x in support}) == min(size, len(counts))


@pytest.mark.parametrize("corpus", ["semcor-noad", "semcor"])
def test_the_seed_alone_decides_the_files(toy_data, tmp_path, corpus):
    def files(seed, hash_seed):
        folder = tmp_path / f"{seed}{hash_seed}"
        options = f"--corpus {corpus} --seed {seed} --train-episodes 20".split()
        command = [
            sys.executable,
            "-m",
            "wsdmeta_cli",
            "episodes",
            "-o",
            folder,
            "--data",
            toy_data,
        ]
        subprocess.run(
            command + options, check=True, env=os.environ | {"PYTHONHASHSEED": hash_seed}
        )
        return [read_episodes(folder / f"{part}.jsonl") for part in PARTS]

    assert files(1, "1") == files(1, "2") != files(2, "1")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--size", 6), "multiple of 4"),
        (("--size", 400), "too few training words"),
        (("--corpus", "brown"), "semcor-noad or semcor"),
        (("--data", "nowhere"), "wsdmeta data fetch semcor-noad"),
    ],
)
def test_a_refused_request_leaves_no_folder(cli, toy_data, tmp_path, options, message):
    run = cli("episodes", "-o", tmp_path / "out", "--data", toy_data, *options)
    assert (run.code, list(tmp_path.iterdir())) == (2, [])
    assert message in run.err


def test_damaged_corpora_and_episodes_name_their_line(cli, toy_data, tmp_path):
    cli("episodes", "-o", tmp_path / "out", "--data", toy_data, "--train-episodes", 2)
    path = tmp_path / "out/train.jsonl"
    path.write_text(path.read_text()[:-30])
    assert "train.jsonl, line 3" in cli("evaluate", path).err
    data = shutil.copytree(toy_data, tmp_path / "data")
    (data / "semcor-noad/semcor/br-a01.xml").write_text("<doc>\n<word")
    assert "br-a01.xml, line 2" in cli("episodes", "-o", tmp_path / "new", "--data", data).err
