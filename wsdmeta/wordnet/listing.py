"""A word's WordNet senses, to read or to start an examples file from."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from wsdmeta.arguments import checked
from wsdmeta.errors import WsdmetaError, quoted
from wsdmeta.example import Example
from wsdmeta.formats.examples.editor import NewExample
from wsdmeta.formats.examples.saving import save_glossary
from wsdmeta.lexicon.examples import marked
from wsdmeta.progress import Report, silent
from wsdmeta.system.files import AnyPath
from wsdmeta.wordnet.dictionary import Dictionary, Sense, open_dictionary
from wsdmeta.wordnet.example_sentences import example_sentences
from wsdmeta.wordnet.words import pos_letter, readings


@dataclass(frozen=True)
class WordNetSense:
    """One of a word's senses, whose key is `sense`.

    Attributes:
        pos: n, v, a or r.
        count: of its uses in SemCor.
        examples: from WordNet, with the word in [brackets].
    """

    word: str
    sense: str
    synset: str
    pos: str
    definition: str
    synonyms: list[str]
    count: int
    examples: list[str]


@checked
def wordnet_senses(
    word: str,
    *,
    pos: str | None = None,
    output: AnyPath | None = None,
    force: bool = False,
    report: Report = silent,
) -> list[WordNetSense]:
    """List the senses by part of speech, commonest first. `output` gets them as examples."""
    if pos and not pos_letter(pos):
        raise WsdmetaError(f"there is no part of speech {quoted(pos)}.", "Use n, v, a or r.")
    dictionary = open_dictionary()
    letter = pos_letter(pos or "")
    senses = next(filter(None, (dictionary.senses(r, letter) for r in readings(word))), None)
    if not senses:
        suspects = "the spelling and --pos" if pos else "the spelling"
        remedy = f"Check {suspects}, or teach it with examples."
        raise WsdmetaError(f"WordNet has no sense of {quoted(word)}.", remedy)
    listed = [_listed(sense, dictionary) for sense in senses]
    if output is not None:
        save_glossary(Path(output), list(_glossary_rows(listed)), force=force)
    return listed


def _listed(sense: Sense, dictionary: Dictionary) -> WordNetSense:
    entry = sense.entry
    return WordNetSense(
        word=entry.lemma,
        sense=entry.key,
        synset=dictionary.synset_name(entry),
        pos=sense.pos,
        definition=entry.definition,
        synonyms=[word for word in entry.synonyms if word.lower() != entry.lemma],
        count=sense.count,
        examples=[marked(x) for x in example_sentences(entry) if "[" not in x.text],
    )


def _glossary_rows(senses: Sequence[WordNetSense]) -> Iterator[NewExample]:
    """A row for each example. A sense's first row also has its definition."""
    for sense in senses:
        first, *others = sense.examples or [""]
        yield NewExample(
            sense.word, Example(first, label=sense.synset), definition=sense.definition
        )
        for text in others:
            yield NewExample(sense.word, Example(text, label=sense.synset))
