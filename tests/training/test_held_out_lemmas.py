from random import Random

from wsdmeta.datasets.splits import held_out_lemmas
from wsdmeta.spec.settings import TransformerSettings
from wsdmeta.training.curriculum import load_curriculum
from wsdmeta.training.materials import topic_texts
from wsdmeta.training.recipe import DataSettings, Recipe


def test_no_source_gives_a_held_out_lemma_to_training(toy_data):
    settings = DataSettings(sources={"noad": 1, "wordnet": 1, "pseudowords": 1})
    recipe = Recipe(encoder=TransformerSettings(base=""), data=settings)
    sample = load_curriculum(recipe, toy_data).sample
    rng = Random(0)
    drawn = [x for n in range(300) for e in [sample(rng, n)] for x in e.support + e.query]
    words = {word.strip(":") for x in drawn + topic_texts(500, toy_data) for word in x.text.split()}
    assert "word0" in words
    assert not words & frozenset().union(*held_out_lemmas().values())
