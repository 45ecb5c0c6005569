import json
import os
import shutil
import subprocess
import sys
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

import wsdmeta
from wsdmeta.datasets.episode_files import read_episodes
from wsdmeta.datasets.episodes import fill
from wsdmeta.example import Example

PARTS = ("train", "validation", "test")


def test_noad_has_the_papers_counts_and_its_episodes_follow_the_protocol(public_data, tmp_path):
    made = wsdmeta.make_episodes(tmp_path, train_episodes=300, data=public_data)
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
        (("--corpus", "brown"), "semcor-noad, semcor, or a labelled file"),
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
