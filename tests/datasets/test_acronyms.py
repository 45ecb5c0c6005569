from random import Random

import pytest

from toy_prose import PHRASES, documents
from wsdmeta.datasets.made_up_acronyms import AcronymSampler
from wsdmeta.datasets.phrases import find_phrases
from wsdmeta.errors import WsdmetaError


@pytest.fixture(scope="module")
def phrases():
    found = find_phrases([line for lines in documents(4) for line in lines])
    return {phrase: found[phrase] for phrase in PHRASES}


def test_a_phrase_is_a_recurring_run_of_content_words_and_is_found_inside_longer_runs():
    passages = [
        "We drew it from the bone marrow.",
        "Cells of the Bone Marrow, he quickly added, divide.",
        "These bone marrow cells were stained.",
        "It is in the liver, he quickly added.",
        "Again, he quickly added.",
    ]
    assert find_phrases(passages) == {"bone marrow": passages[:3]}


def test_every_sense_of_an_episode_hides_behind_one_disguise(phrases):
    sample = AcronymSampler(phrases, {"amber frog": "a yellow hopper"}, frozenset(), 3)
    rng = Random(0)
    definitions = set()
    for episode in (sample(rng) for _ in range(100)):
        examples = episode.support + episode.query
        assert {example.target for example in examples} == {episode.name}
        assert {x.label for x in episode.query} == {x.label for x in episode.support}
        for example in examples:
            if example.span[0] == 0:
                definitions.add((example.label, example.text.partition(": ")[2]))
            else:
                assert example.text.replace(episode.name, example.label) in phrases[example.label]
    assert definitions == {*zip(PHRASES, PHRASES, strict=True), ("amber frog", "a yellow hopper")}


def test_phrases_with_the_same_initials_are_rivals_and_no_disguise_spells_a_forbidden_word(phrases):
    sample = AcronymSampler(phrases, {}, {"bf"}, 3)
    rng = Random(0)
    drawn = [sample.draw_phrases(rng) for _ in range(50)]
    assert {disguise for disguise, _ in drawn} == {"AF", "AH", "BH", "CF", "CH"}
    assert all({"amber finch", "amber frog"} <= set(own) for name, own in drawn if name == "AF")


def test_a_word_that_disguises_a_name_takes_its_capital(phrases):
    sample = AcronymSampler(phrases | {"new york": ["In New York and new york."]}, {}, set(), 3)
    (use,) = sample.uses("new york", "quince", 1, Random(0))
    assert (use.text, use.target) == ("In Quince and quince.", "Quince")


def test_too_few_phrases_are_refused(phrases):
    with pytest.raises(WsdmetaError, match="too few"):
        AcronymSampler(dict(list(phrases.items())[:3]), {}, set(), 3)
