import hashlib
import json
import subprocess
import sys
from collections import Counter

import pytest
from scorer import corpora, running, sampling
from scorer.running import Answer
from scorer.scoring import auroc, score
from scorer.suites import SUITES

from standins import ROOT
from wsdmeta import WsdmetaError
from wsdmeta.example import Episode, Example

# Answers with the target's own text, so that a row that went astray is noticed.
ECHO = """
import json, sys
with open(sys.argv[1]) as rows, open(sys.argv[5], "w") as output:
    for row in map(json.loads, rows):
        target = row["text"][row["start"] : row["end"]]
        answer = {"sense": target, "confidence": 0.75, "fit": 1, "flag": "ok"}
        print(json.dumps(row | {"senses": [answer]}), file=output)
"""


def uses_of(**counts):
    examples = [
        Example(f"{sense} {number}", (0, len(sense)), sense)
        for sense, count in counts.items()
        for number in range(count)
    ]
    return {"word": examples}


def labels(examples):
    return Counter(example.label for example in examples)


def teaching(name, *senses):
    return Episode(name, tuple(Example(sense, label=sense) for sense in senses), ())


def test_f1_is_averaged_over_senses_and_then_over_episodes():
    answers = [
        Answer("first", "a", "a", 0.95, 1, "ok"),
        Answer("first", "a", "b", 0.95, 1, "ok"),
        Answer("first", "b", "b", 0.65, 1, "none"),
        Answer("first", "b", "b", 0.65, 1, "doubtful"),
        Answer("second", "a", "a", 0.95, 1, "ok"),
    ]
    figures = score([teaching("first", "a", "b"), teaching("second", "a", "b")], answers)
    # F1: a has 2/3 and b has 4/5, so (11/15 + 1) / 2. ECE: (|2.85 - 2| + |1.3 - 2|) / 5.
    assert figures == {"episodes": 2, "f1": 0.867, "ece": 0.31, "false_none": 0.2}


def test_uses_of_an_untaught_sense_count_only_towards_the_none_figures():
    answers = [
        Answer("word", "a", "a", 1, 0.9, "ok"),
        Answer("word", "a", "a", 1, 0.6, "ok"),
        Answer("word", "b", "a", 1, 0.7, "ok"),
        Answer("word", "b", "a", 1, 0.1, "none"),
    ]
    figures = score([teaching("word", "a")], answers)
    assert (figures["f1"], figures["ece"], figures["false_none"]) == (1, 0, 0)
    assert (figures["none_auroc"], figures["none_recall"]) == (0.75, 0.5)


def test_a_tie_counts_as_half_in_the_auroc():
    assert auroc([1, 2], [1, 0]) == 3.5 / 4


def test_senses_take_turns_in_the_papers_episodes():
    episodes = list(sampling.paper_episodes(uses_of(common=20, rare=3), 8))
    assert [episode.name for episode in episodes] == ["word#0", "word#1"]
    for episode in episodes:
        assert labels(episode.support) == {"rare": 2, "common": 6}
        assert labels(episode.query) == {"rare": 1, "common": 6}
        assert not {*episode.support} & {*episode.query}


def test_each_sense_with_enough_uses_gives_its_shots_and_up_to_forty_queries():
    episodes = list(sampling.shot_episodes(uses_of(a=100, b=5, too_few=4), 2))
    assert len({episode.support for episode in episodes}) == 3
    for episode in episodes:
        assert labels(episode.support) == {"a": 2, "b": 2}
        assert labels(episode.query) == {"a": 40, "b": 3}
        assert not {*episode.support} & {*episode.query}


def test_the_senses_take_turns_to_be_untaught():
    episodes = list(sampling.untaught_sense_episodes(uses_of(a=6, b=6), 1))
    assert [labels(episode.support) for episode in episodes] == [{"b": 1}, {"a": 1}, {"b": 1}]
    assert all(labels(episode.query) == {"a": 5, "b": 5} for episode in episodes)


def test_a_named_sense_is_taught_by_its_name_as_a_definition():
    (episode,) = sampling.definition_episodes(uses_of(a=6, b=6))
    assert [running.example_row(episode.name, example) for example in episode.support] == [
        {"word": "word", "sense": "a", "definition": "a"},
        {"word": "word", "sense": "b", "definition": "b"},
    ]


def test_each_answer_comes_back_beside_its_own_gold_sense():
    episodes = list(sampling.shot_episodes(uses_of(a=6, b=9), 1))
    answers = running.answer_queries([sys.executable, "-c", ECHO], episodes)
    assert Counter((a.gold, a.sense) for a in answers) == {("a", "a"): 15, ("b", "b"): 24}


def test_a_command_that_fails_is_named():
    with pytest.raises(WsdmetaError, match=r"exit\(3\).* exit code 3"):
        running.answer_queries([sys.executable, "-c", "exit(3)"], [])


def test_only_the_benchmarks_homonyms_are_read_from_the_whole_corpus(tmp_path):
    for word in (*corpora.HOMONYMS, "pitcher"):
        folder = tmp_path / "coarsewsd/CoarseWSD-20" / word
        folder.mkdir(parents=True)
        (folder / "test.data.txt").write_text(f"1\tthe {word} fell\n")
        (folder / "test.gold.txt").write_text("2\n")
    uses = corpora.read_homonyms(tmp_path)
    assert "pitcher" not in uses
    assert uses["crane"] == [Example("the crane fell", (4, 9), "s2")]


def test_an_acronym_takes_the_place_of_its_placeholder(tmp_path):
    (folder := tmp_path / "gladis/biomedical").mkdir(parents=True)
    parts = {"dev": ["PD", "and", "__ABB__"], "test": ["in", "PD"], "train": ["not", "here"]}
    for part, tokens in parts.items():
        row = {"short_term": "PD", "long_term": "Pupil Diameter", "tokens": tokens}
        (folder / f"{part}.json").write_text(json.dumps(row) + "\n")
    assert corpora.read_acronyms(tmp_path)["PD"] == [
        Example("PD and PD", (7, 9), "pupil diameter"),
        Example("in PD", (3, 5), "pupil diameter"),
    ]


def test_a_russian_span_grows_to_the_end_of_its_word(tmp_path):
    (tmp_path / "russe").mkdir()
    table = "word\tgold_sense_id\tpositions\tcontext\nзамок\t1\t3-7\tна замке, да\n"
    (tmp_path / "russe/wiki-wiki.train.csv").write_text(table, encoding="utf-8")
    (use,) = corpora.read_russian(tmp_path)["замок"]
    assert (use.target, use.label) == ("замке", "s1")


def run_score(*arguments):
    command = [sys.executable, ROOT / "benchmarks/score.py", *arguments]
    return subprocess.run(command, capture_output=True, text=True)


def test_the_script_scores_wsdmeta_by_default(toy_data):
    run = run_score("semcor-test", "--sizes", "4", "--data", toy_data)
    figures = json.loads(run.stdout)
    assert (figures["suite"], figures["size"], figures["episodes"]) == ("semcor-test", 4, 6)
    assert 0 < figures["f1"] <= 1


def test_a_missing_corpus_gets_the_command_that_fetches_it(tmp_path):
    run = run_score("terms", "--data", tmp_path)
    assert run.returncode == 1
    assert run.stderr.startswith("error: ")
    assert "wsdmeta data fetch gladis" in run.stderr


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("semcor-test", "27c6ecbe3a11c0c8"),
        ("coarse", "0352b561e6f96565"),
        ("coarse-none", "802d38bcf2641510"),
        ("terms", "ab042ef7fcec355c"),
        ("terms-named", "41f6d05ecb8cefa2"),
        ("russian", "6c9474d94d79d2bf"),
    ],
)
def test_the_episodes_are_those_that_the_published_figures_came_from(public_data, name, expected):
    suite = SUITES[name]
    uses = suite.read(public_data)
    digest = hashlib.sha256()
    for size in suite.sizes:
        episodes = [
            [episode.name, as_rows(episode, episode.support), as_rows(episode, episode.query)]
            for episode in suite.draw(uses, size)
        ]
        digest.update(json.dumps(episodes, sort_keys=True).encode())
    assert digest.hexdigest().startswith(expected)


def as_rows(episode, examples):
    return [running.example_row(episode.name, example) for example in examples]
