from random import Random

import pytest

from standins import write_corpora
from toy_prose import HELD_OUT_PHRASE, write_prose
from wsdmeta.datasets.splits import held_out_lemmas
from wsdmeta.exporting.fitting_texts import topic_texts
from wsdmeta.spec.settings import TransformerSettings
from wsdmeta.training.corpora import TrainingCorpora
from wsdmeta.training.curriculum import load_curriculum
from wsdmeta.training.recipe import DataSettings, Recipe


def test_no_source_gives_a_held_out_lemma_to_training(toy_data):
    settings = DataSettings(sources={"noad": 1, "wordnet": 1, "pseudowords": 1})
    recipe = Recipe(encoder=TransformerSettings(base=""), data=settings)
    sample = load_curriculum(recipe, TrainingCorpora(toy_data)).sample
    rng = Random(0)
    drawn = [x for n in range(300) for e in [sample(rng, n)] for x in e.support + e.query]
    words = {word.strip(":") for x in drawn + topic_texts(500, toy_data) for word in x.text.split()}
    assert "word0" in words
    assert not words & frozenset().union(*held_out_lemmas().values())


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    return TrainingCorpora(write_prose(write_corpora(tmp_path_factory.mktemp("data"))))


@pytest.mark.parametrize("source", ["gloss-corpus", "wiktionary", "twsi"])
def test_no_dictionary_gives_a_held_out_lemma_to_training(sources, source):
    sample = sources.sampler(source, DataSettings())
    rng = Random(0)
    targets = {use.target for _ in range(200) for use in sample(rng).support}
    assert "word0" in targets
    assert not targets & frozenset().union(*held_out_lemmas().values())


@pytest.mark.parametrize("source", ["wikipedia-leads", "craft", "openstax-economics"])
def test_no_made_up_acronym_hides_a_held_out_lemma(sources, source):
    assert any(HELD_OUT_PHRASE in passage for passage in sources.passages(source).train)
    sample = sources.sampler(source, DataSettings())
    rng = Random(0)
    hidden = {use.label for _ in range(200) for use in sample(rng).support}
    assert "amber finch" in hidden
    assert HELD_OUT_PHRASE not in hidden
