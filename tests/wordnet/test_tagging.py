"""Tagging with the miniature WordNet's senses, with NLTK as the oracle."""

import csv
import json

import pytest

import wsdmeta
from mini_wordnet import LENDER, MONEY, RIVER, SLOPE, answers
from standins import BANK

pytestmark = pytest.mark.usefixtures("wn")

RACING = "He lost his bets on a greyhound at the dogs."


@pytest.fixture
def tagger(wn):
    return wsdmeta.Disambiguator.load(wordnet=True)


def words(tagger, text):
    return [found.word for found in tagger.predict(text)]


def test_a_content_word_gets_its_key_synset_and_definition(wn, cli):
    found = answers(cli("disambiguate", "Reeds by the muddy river, zorble.", "--wordnet", "--json"))
    assert [entry["word"] for entry in found] == ["reed", "muddy", "river"]
    for entry in found:
        synset = wn.lemma_from_key(entry["sense"]).synset()
        assert (entry["synset"], entry["definition"]) == (synset.name(), synset.definition())


def test_the_context_chooses_among_a_words_senses():
    wsd = wsdmeta.Disambiguator.load(wordnet=["bank"])
    assert [wsd.predict(text)[0].sense for text in (RIVER, MONEY)] == [SLOPE, LENDER]


def test_the_form_as_written_may_win_and_is_then_the_word_unless_one_was_named(tagger):
    assert words(tagger, RACING) == ["dogs"]
    assert words(tagger, "The dogs barked at the cat.") == ["dog"]
    (found,) = wsdmeta.Disambiguator.load(wordnet=["dog"]).predict(RACING)
    assert (found.word, found.sense) == ("dog", "dogs%1:05:00::")


@pytest.mark.shipped
def test_spacys_part_of_speech_may_lose_but_that_of_a_file_holds(tagger, cli, write):
    forms = ["Workers", "bank", "their", "wages", "every", "Friday"]
    (found,) = tagger.predict(" ".join(forms))  # the small pipeline takes "bank" for a noun
    assert found.sense == "bank%2:40:00::"
    tags = ["NOUN" if form == "bank" else "X" for form in forms]
    rows = (f"{n}\t{x}\t{x}\t{tag}" for n, (x, tag) in enumerate(zip(forms, tags, strict=True), 1))
    source = write("in.conllu", "".join(row + "\t_" * 6 + "\n" for row in rows))
    (entry,) = answers(cli("annotate", source, "--wordnet", "--to", "jsonl"))
    assert all(key.startswith("bank%1") for key in (entry["sense"], entry["runner_up"]))


def test_multiword_entries_are_found_and_taught_words_come_first(wn, tagger):
    def words_and_parts_of_speech():
        return [
            (found.word, found.synset and wn.synset(found.synset).pos().replace("s", "a"))
            for found in tagger.predict("She gave up hot dogs.")
        ]

    assert words_and_parts_of_speech() == [("give up", "v"), ("hot dog", "n")]
    tagger.teach("dog", {"pet": "My [dog] barks."})
    assert words_and_parts_of_speech() == [("give up", "v"), ("hot", "a"), ("dog", None)]


def test_a_rare_entry_with_a_function_word_is_not_taken_for_a_phrase(tagger):
    assert words(tagger, "They went to the river.") == ["go", "river"]


def test_auxiliaries_and_names_that_wordnet_lacks_are_left_out(tagger):
    assert words(tagger, "Mr Baker is in Paris.") == ["paris"]


def test_addresses_handles_and_entities_hold_no_words():
    text = "&bank; @bank bank@river.example https://river.example/bank www.bank.example, the bank"
    (found,) = wsdmeta.Disambiguator.load(wordnet=["bank"]).predict(text)
    assert found.end == len(text)


def test_only_the_named_words_are_tagged_beside_the_taught_ones(cli, write):
    source = write("in.csv", f"text\n{RIVER}\n")
    (row,) = csv.DictReader(cli("annotate", source, "--wordnet", "-w", "bank").out.splitlines())
    assert (row["sense"], row["synset"], row["flag"]) == (SLOPE, "bank.n.01", "ok")
    run = cli("disambiguate", RIVER, "--wordnet", "-w", "river", "-w", "bank", "-e", BANK, "--json")
    assert [(entry["sense"], "synset" in entry) for entry in answers(run)] == [
        ("river", False),
        ("river%1:17:00::", True),
    ]
    run = cli("annotate", source, "--wordnet", "-w", "zorble")
    assert 'WordNet has no word "zorble"' in run.err


def test_a_row_with_a_span_is_given_a_sense_of_its_own_part_of_speech(cli, write):
    rows = [{"text": MONEY, "word": "bank", "start": 4, "end": 8, "pos": pos} for pos in "nv"]
    source = write("in.jsonl", "\n".join(map(json.dumps, rows)))
    found = answers(cli("annotate", source, "--wordnet"))
    assert [entry["sense"].partition(":")[0] for entry in found] == ["bank%1", "bank%2"]


def test_conllu_brings_its_own_lemmas_and_a_wrong_tag_is_survived(cli, write):
    tokens = [("The", "the", "DET"), ("geese", "goose", "ADV"), ("honked", "honk", "VERB")]
    lines = (f"{n}\t" + "\t".join(token) + "\t_" * 6 + "\n" for n, token in enumerate(tokens, 1))
    source = write("in.conllu", "".join(lines))
    found = answers(cli("annotate", source, "--wordnet", "--to", "jsonl"))
    assert [entry["sense"].partition(":")[0] for entry in found] == ["goose%1", "honk%2"]
    assert f"Sense={found[0]['sense']}|" in cli("annotate", source, "--wordnet").out


@pytest.fixture
def corpus(write):
    """Several batches of targets. The texts repeat, so that little has to be encoded."""
    return write("in.txt", f"{RIVER}\n{MONEY}\n{RACING}\n" * 140)


@pytest.fixture
def interrupted(tagger, corpus, tmp_path):
    """The output of a run that was stopped once it had kept some answers."""

    def stop(doing, done, total):
        if (tmp_path / ".out.jsonl.resume").exists():
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        tagger.annotate(corpus, tmp_path / "out.jsonl", report=stop)
    assert not (tmp_path / "out.jsonl").exists()
    return tmp_path / "out.jsonl"


@pytest.mark.slow
def test_a_resumed_run_equals_an_unbroken_one(tagger, corpus, interrupted, tmp_path):
    summary = wsdmeta.Disambiguator.load(wordnet=True).annotate(corpus, interrupted, resume=True)
    assert 0 < summary.resumed < summary.flags.total()
    tagger.annotate(corpus, tmp_path / "unbroken.jsonl")
    assert interrupted.read_bytes() == (tmp_path / "unbroken.jsonl").read_bytes()


def test_the_command_resumes_from_the_answers_that_were_kept(cli, corpus, interrupted):
    journal = interrupted.with_name(".out.jsonl.resume")
    journal.write_bytes(journal.read_bytes().replace(b"bank.n.01", b"kept.n.01"))
    assert cli("annotate", corpus, "--wordnet", "-o", interrupted, "--resume").code == 0
    first, *_, last = (line for line in interrupted.read_text().splitlines() if RIVER in line)
    assert "kept.n.01" in first
    assert "bank.n.01" in last


def test_stats_counts_wordnets_senses_and_defines_them(wn, cli, write):
    corpus = write("in.txt", f"{RIVER}\n\n{MONEY}\n")
    run = cli("stats", corpus, "--wordnet", "--word", "bank", "--none-below", 0, "--json")
    shares = {x["sense"]: (x["uses"], x["definition"]) for x in json.loads(run.out)["shares"]}
    definitions = {key: wn.lemma_from_key(key).synset().definition() for key in (SLOPE, LENDER)}
    assert shares == {key: (1, definition) for key, definition in definitions.items()}


@pytest.mark.parametrize("more", [(), ("-e", BANK)])
def test_a_concordance_has_wordnets_senses_for_just_its_words(wn, cli, write, more):
    path = write("a.txt", "Reeds grew by the bank of the river.")
    row = json.loads(cli("concordance", path, "--wordnet", "-w", "reeds", *more).out)
    assert (row["word"], row["hit"]) == ("reed", "Reeds")
    assert row["synset"] == wn.lemma_from_key(row["sense"]).synset().name()
