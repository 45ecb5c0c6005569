"""The steps of `stats`: read an audit, count the corpus, and write the figures."""

import json
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from wsdmeta.errors import WsdmetaError
from wsdmeta.formats.opening import binary_output
from wsdmeta.formats.reading import Corpus
from wsdmeta.lexicography.concordance import tagged_passages
from wsdmeta.lexicography.overview import Overview
from wsdmeta.lexicography.statistics.checked_lines import CheckedLines
from wsdmeta.lexicography.statistics.groups import Grouping
from wsdmeta.lexicography.statistics.results import Statistics
from wsdmeta.lexicography.statistics.tally import Tally
from wsdmeta.lexicon.example_files import examples_beside, read_examples
from wsdmeta.lexicon.finder import word_key
from wsdmeta.progress import Report
from wsdmeta.tagging.protection import ProtectedFiles
from wsdmeta.tagging.run import OnError
from wsdmeta.tagging.tagger import Tagger


@dataclass(frozen=True)
class Request:
    """`Disambiguator.stats` describes these. `example_files` must not be written over."""

    corpus: Corpus
    words: Sequence[str]
    by: str | None
    audit: str | None
    output: Path | None
    html: Path | None
    example_files: Sequence[str]


def count_senses(tagger: Tagger, request: Request, on_error: OnError, report: Report) -> Statistics:
    """Whatever can be refused is refused before the corpus is tagged."""
    corpus = request.corpus
    _protect_inputs(request)
    encode = _encoder_for(request.output) if request.output else None
    overview = Overview(request.html, corpus, tagger.model) if request.html else None
    checked = _read_audit(request.audit, tagger, request) if request.audit else None
    if request.words:
        tagger = _for_only(request.words, tagger)
    tagger = replace(tagger, nested=False)
    grouping = Grouping(request.by, corpus.paths) if request.by else None
    tally = Tally(tagger.lexicon.snapshot(), grouping, checked)
    for passage in tagged_passages(corpus, tagger, report):
        if passage.error:
            on_error(passage.error)
        tally.add(passage)
        if overview:
            overview.add_passage(passage)
    statistics = tally.finish()
    if request.output and encode:
        with binary_output(request.output) as file:
            file.write(encode(statistics))
    if overview:
        overview.write(statistics)
    return statistics


def _protect_inputs(request: Request) -> None:
    corpus = request.corpus
    inputs = ProtectedFiles(
        [*corpus.files, *corpus.companions, *request.example_files, request.audit or ""]
    )
    for path in filter(None, (request.output, request.html)):
        inputs.check(path)


def _for_only(words: Sequence[str], tagger: Tagger) -> Tagger:
    """The other taught words are still looked for, since one may be a phrase that holds these."""
    for word in words:
        tagger.require(word)
    return tagger.restricted(words)


def _read_audit(path: str, tagger: Tagger, request: Request) -> CheckedLines:
    how = replace(examples_beside(request.corpus), sheets=())
    lines = tagger.lexicon.resolve(read_examples(path, how))
    if wanted := set(map(word_key, request.words)):
        lines = [line for line in lines if word_key(line.word) in wanted]
    return CheckedLines(path, lines, tagger.lexicon.snapshot())


def _encoder_for(output: Path) -> Callable[[Statistics], bytes]:
    if output.suffix.lower() == ".json":
        return lambda statistics: json.dumps(asdict(statistics), indent=2).encode() + b"\n"
    if output.suffix.lower() == ".xlsx":
        from wsdmeta.lexicography.statistics.workbook import workbook_of  # openpyxl is slow to load

        return workbook_of
    remedy = "End its name in .xlsx or .json. For a web page, use --report."
    raise WsdmetaError("statistics cannot be written in this format.", remedy, output)
