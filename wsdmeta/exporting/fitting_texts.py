"""The texts that an export learns its topic layer from and is calibrated on."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from random import Random

from wsdmeta.datasets.contrasts import PseudowordSampler, nouns
from wsdmeta.datasets.noad import read_noad
from wsdmeta.datasets.splits import benchmark_split, without_held_out
from wsdmeta.datasets.tagged_sentences import (
    Uses,
    by_sense,
    sample_each_sense,
    sample_up_to,
    uses_by_word,
)
from wsdmeta.datasets.wordnet import noun_definitions
from wsdmeta.errors import WsdmetaError, warn
from wsdmeta.example import Episode, Example
from wsdmeta.exporting.calibration import CalibrationUses
from wsdmeta.training.corpora import TrainingCorpora
from wsdmeta.training.curriculum import load_curriculum
from wsdmeta.training.labelled_corpus import corpus_split
from wsdmeta.training.recipe import DataSettings, Recipe

# Calibration embeds every example, so each kind of material is sampled down to these sizes.
USES_A_SENSE = 10
CORPUS_WORDS = 300
DEFINED_WORDS = 80
DEFINED_SENSES = 4
USES_A_DEFINITION = 3
PSEUDOWORDS = 60
PSEUDOWORD_SENSES = 3
USES_A_PSEUDOWORD_SENSE = 6
TERMS = {"wikipedia-leads": 70, "craft": 60, "openstax-economics": 20}
TERM_SENSES = 3
USES_A_TERM = 6

SHARE_OF_DEFINITIONS = 0.6
"""Of the texts that the topic layer learns from."""


def topic_texts(count: int, data: Path | None) -> list[Example]:
    """SemCor's sentences, and WordNet's definitions of nouns for the topics that SemCor lacks."""
    definitions = _distinct_texts(without_held_out(noun_definitions(data)))
    uses = _distinct_texts(without_held_out(uses_by_word(read_noad(data))))
    wanted = round(SHARE_OF_DEFINITIONS * count)
    rng = Random(0)
    return sample_up_to(definitions, wanted, rng) + sample_up_to(uses, count - wanted, rng)


def _distinct_texts(uses: Uses) -> list[Example]:
    by_text = {example.text: example for examples in uses.values() for example in examples}
    return list(by_text.values())


def calibration_uses(recipe: Recipe, data: Path | None) -> CalibrationUses:
    """Uses of the recipe's validation words, of each kind that its model is to score."""
    settings = recipe.data
    sources = TrainingCorpora(data)
    if settings.corpus and not settings.episodes:
        return _corpus_material(settings)
    if settings.episodes or settings.support_size:
        return CalibrationUses(_uses_in(load_curriculum(recipe, sources).validation), {}, {})
    rng = Random(0)
    material = CalibrationUses({}, {}, {})
    for word, examples in sources.noad.validation.items():
        material.uses[word] = sample_each_sense(by_sense(examples), USES_A_SENSE, rng)
    if "pseudowords" in settings.sources:
        material.uses.update(_pseudowords(benchmark_split(sources.semcor).validation, rng))
    if "wordnet" in settings.sources:
        _add_defined_words(material, sources, rng)
    if recipe.export.topic and recipe.export.topic.term_weight:
        try:
            _add_terms(material, sources, rng)
        except WsdmetaError as error:
            warn(f"acronyms and names will be less well calibrated. {error.with_flags}")
    return material


def _corpus_material(settings: DataSettings) -> CalibrationUses:
    split, _, definitions = corpus_split(settings)
    rng = Random(0)
    material = CalibrationUses({}, {}, {})
    for word in sample_up_to(list(split.validation), CORPUS_WORDS, rng):
        material.uses[word] = sample_each_sense(by_sense(split.validation[word]), USES_A_SENSE, rng)
        for definition in definitions.get(word, ()):
            material.definitions[definition.label] = definition
            material.defined_uses[word] = material.uses[word]
    return material


def _add_defined_words(material: CalibrationUses, sources: TrainingCorpora, rng: Random) -> None:
    """Words with WordNet's senses, which can be taught by their definitions."""
    semcor = benchmark_split(sources.semcor).validation
    for word in sample_up_to(list(semcor), DEFINED_WORDS, rng):
        commonest = sorted(by_sense(semcor[word]), key=len)[-DEFINED_SENSES:]
        material.defined_uses[word] = sample_each_sense(commonest, USES_A_DEFINITION, rng)
        for definition in sources.wordnet.definitions.get(word, ()):
            material.definitions[definition.label] = definition


def _add_terms(material: CalibrationUses, sources: TrainingCorpora, rng: Random) -> None:
    """Made-up acronyms and names, from documents that training never saw."""
    for corpus, count in TERMS.items():
        sampler = sources.acronyms(sources.passages(corpus).validation, USES_A_TERM)
        for number in range(count):
            disguise, phrases = sampler.draw_phrases(rng)
            word = f"{corpus}#{number}"
            uses = []
            for phrase in phrases[:TERM_SENSES]:
                label = f"{word}/{phrase}"
                found = sampler.uses(phrase, disguise, USES_A_TERM, rng)
                uses += [replace(use, label=label) for use in found]
                definition = sampler.definition(phrase, disguise, rng)
                material.definitions[label] = replace(definition, label=label)
            material.uses[word] = material.defined_uses[word] = uses


def _uses_in(episodes: list[Episode]) -> Uses:
    """The distinct examples of each word that the episodes are about."""
    uses: Uses = defaultdict(list)
    for episode in episodes:
        uses[episode.name] += episode.support + episode.query
    return {word: list(dict.fromkeys(examples)) for word, examples in uses.items()}


def _pseudowords(semcor: Uses, rng: Random) -> Uses:
    """Stand-ins for homonyms and acronyms, whose uses are less alike than a common word's."""
    sample = PseudowordSampler(nouns(semcor), PSEUDOWORD_SENSES, USES_A_PSEUDOWORD_SENSE)
    episodes = (sample(rng) for _ in range(PSEUDOWORDS))
    return {f"{e.name}#{n}": [*e.support, *e.query] for n, e in enumerate(episodes)}
