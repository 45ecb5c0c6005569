"""Gather the meanings of a corpus's abbreviations, and write them as an examples file."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from pathlib import Path
from typing import Unpack

from wsdmeta.acronyms.definitions import Definition
from wsdmeta.acronyms.documents import DocumentReader
from wsdmeta.acronyms.hiding import hidden
from wsdmeta.acronyms.long_forms import ByLongForm, Key, key_of, short_key
from wsdmeta.arguments import checked
from wsdmeta.errors import OnError, WsdmetaError
from wsdmeta.example import Example
from wsdmeta.formats.corpus import AnyCorpus, read_corpus
from wsdmeta.formats.examples.editor import NewExample
from wsdmeta.formats.examples.saving import TERMS, check_glossary, save_glossary
from wsdmeta.formats.options import ReadingOptions
from wsdmeta.matching.capitals import capitals_in, is_ordinary_word
from wsdmeta.matching.finder import Finder
from wsdmeta.matching.inflections import fold, lemmatizer
from wsdmeta.progress import Report, silent
from wsdmeta.system.files import AnyPath
from wsdmeta.tagging.loop import CorpusLoop
from wsdmeta.tagging.passages import Passage

DEFAULT_MAX_EXAMPLES = 20


@dataclass(frozen=True)
class Abbreviation:
    """One meaning of a short form.

    Attributes:
        word, sense: the short form and the long form.
        spellings: of the long form, as the corpus has them, commonest first.
        documents: how many define it.
        examples: without the long form, and with the short form in [brackets].
    """

    word: str
    sense: str
    spellings: list[str]
    documents: int
    examples: list[str]


@dataclass
class Evidence:
    """What the documents so far have said of one long form of one short form.

    Attributes:
        documents: by how they spell the long form.
        singular: those spellings that were given for a short form in the singular.
        uses: each under its rank among its own document's, and a checksum that breaks ties.
    """

    shorts: Counter[str] = field(default_factory=Counter)
    documents: Counter[str] = field(default_factory=Counter)
    singular: set[str] = field(default_factory=set)
    uses: dict[Example, tuple[int, int]] = field(default_factory=dict)

    @classmethod
    def of(cls, definitions: Sequence[Definition], uses: Sequence[Example]) -> "Evidence":
        """One document's. It counts once, for its first definition."""
        documents = Counter({definition.long: 0 for definition in definitions})
        documents[definitions[0].long] = 1
        return cls(
            Counter(definition.short for definition in definitions),
            documents,
            {found.long for found in definitions if found.written == found.short},
            {use: (rank, zlib.crc32(ascii(use).encode())) for rank, use in enumerate(uses)},
        )

    def add(self, other: "Evidence", most: int) -> None:
        """Keep the `most` uses that rank first, so that they come from many documents."""
        self.shorts.update(other.shorts)
        self.documents.update(other.documents)
        self.singular |= other.singular
        ranked = sorted([*self.uses.items(), *other.uses.items()], key=lambda pair: pair[1])
        self.uses = {}
        for use, rank in ranked:
            if len(self.uses) < most:
                self.uses.setdefault(use, rank)

    @property
    def spellings(self) -> list[str]:
        return sorted(self.documents, key=lambda x: (-self.documents[x], len(capitals_in(x)), x))


@checked
def abbreviations(
    source: AnyCorpus,
    output: AnyPath | None = None,
    *,
    min_documents: int = 1,
    max_examples: int = DEFAULT_MAX_EXAMPLES,
    force: bool = False,
    language: str = "en",
    on_error: OnError | None = None,
    report: Report = silent,
    **reading: Unpack[ReadingOptions],
) -> list[Abbreviation]:
    """Find the abbreviations that a corpus defines, and write them to `output` as examples.

    A document is a file of prose, or a row of a table or of JSON. No model is opened.

    Args:
        min_documents: leave out a meaning that fewer documents define.
        max_examples: for each meaning.
        force: replace `output` if it exists.
    """
    if min_documents < 1 or max_examples < 1:
        raise WsdmetaError(
            "these numbers will not do.", "Ask for 1 or more documents and examples."
        )
    lemmatizer(language)  # raises if it is unknown
    loop = CorpusLoop(read_corpus(source, reading), on_error, report)
    if output is not None:
        loop.corpus.protected(force=True).check(Path(output))
        check_glossary(Path(output), force=force)
    by_short = _gather(loop.texts(), language, max_examples)
    found = []
    answers = []
    for done, key in enumerate(sorted(by_short)):
        report("Choosing examples", done, len(by_short))
        meanings = _merged(list(by_short[key].values()), max_examples)
        meanings = [meaning for meaning in meanings if meaning.documents.total() >= min_documents]
        for abbreviation, rows in _entries(meanings, language):
            found.append(abbreviation)
            answers += rows
    if output is not None:
        if not found:
            remedy = 'Look for texts that have "long form (SF)", or lower --min-documents.'
            raise WsdmetaError("no abbreviation is defined here, so nothing was written.", remedy)
        save_glossary(Path(output), answers, force=force, template=TERMS)
    return found


def _gather(
    passages: Iterable[Passage[object]], language: str, most: int
) -> dict[str, dict[Key, Evidence]]:
    """The evidence by short form and long form. It does not grow with the number of uses."""
    by_short: dict[str, dict[Key, Evidence]] = defaultdict(dict)
    for _, document in groupby(passages, key=_document_of):
        reader = DocumentReader(language, most)
        for passage in document:
            if not passage.row.error:
                reader.add(passage.text)
        for definitions, uses in reader.meanings():
            by_long = by_short[short_key(definitions[0].short)]
            evidence = by_long.setdefault(key_of(definitions[0].long), Evidence())
            evidence.add(Evidence.of(definitions, uses), most)
    return by_short


def _document_of(passage: Passage[object]) -> object:
    """What is equal for the passages of one document."""
    return object() if passage.row.stands_alone else passage.row.file


def _merged(meanings: list[Evidence], most: int) -> list[Evidence]:
    """One short form's meanings, commonest first, each with its rarer spellings."""
    merged = ByLongForm[Evidence]()
    for meaning in sorted(meanings, key=_commonest_first):
        commoner = merged.setdefault(meaning.spellings[0], meaning)
        if commoner is not meaning:
            commoner.add(meaning, most)
    return sorted(merged.values, key=_commonest_first)


def _commonest_first(meaning: Evidence) -> tuple[int, int, str]:
    spelling = meaning.spellings[0]
    return -meaning.documents.total(), len(spelling), spelling


def _entries(
    meanings: list[Evidence], language: str
) -> Iterator[tuple[Abbreviation, list[NewExample]]]:
    """Each of one short form's meanings, with its rows of the examples file."""
    if not meanings:
        return
    shorts = sum((meaning.shorts for meaning in meanings), Counter[str]())
    word = min(shorts, key=lambda short: (-shorts[short], short))
    # Or else ALL would be looked for in every "all".
    match_case = len(shorts) == 1 and not word.islower() and is_ordinary_word(fold(word), language)
    examples = [_examples(word, meaning, language) for meaning in meanings]
    senses_of = Counter(example for own in examples for example in own)
    for meaning, own in zip(meanings, examples, strict=True):
        spellings = meaning.spellings
        sense = next((x for x in spellings if x in meaning.singular), spellings[0])
        telling = [example for example in own if senses_of[example] == 1]
        rows = [
            NewExample(word, replace(example, label=sense), definition=sense, match_case=match_case)
            for example in telling or [Example("")]
        ]
        marked = [row.marked for row in rows if row.example.text]
        yield Abbreviation(word, sense, spellings, meaning.documents.total(), marked), rows


def _examples(word: str, meaning: Evidence, language: str) -> list[Example]:
    """Those of its uses that can be had without the long form."""
    finder = Finder([word], lemmatizer(language))
    examples = (hidden(use, word, meaning.spellings, language) for use in meaning.uses)
    return [
        example
        for example in dict.fromkeys(examples)
        if finder.find(example.target)
        and not any(fold(spelling) in fold(example.text) for spelling in meaning.spellings)
    ]
