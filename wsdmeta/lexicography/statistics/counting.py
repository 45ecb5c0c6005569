"""The steps of `stats`: read an audit, count the corpus, and write the figures."""

import json
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path

from wsdmeta.errors import WsdmetaError
from wsdmeta.formats.corpus import Corpus, CorpusReader, FileOrFrame
from wsdmeta.formats.streams.opening import binary_output
from wsdmeta.lexicography.groups import Grouping
from wsdmeta.lexicography.page.report import HtmlReport
from wsdmeta.lexicography.statistics.checked_lines import CheckedLines, read_draws
from wsdmeta.lexicography.statistics.results import Statistics
from wsdmeta.lexicography.statistics.tally import RunningWords, Tally
from wsdmeta.lexicon.example_files import read_examples
from wsdmeta.matching.finder import word_key
from wsdmeta.tagging.loop import CorpusLoop
from wsdmeta.tagging.tagger import Tagger


@dataclass(frozen=True)
class Request:
    """`Disambiguator.stats` describes these."""

    words: Sequence[str]
    by: str | None
    audit: FileOrFrame | None
    output: Path | None
    html: Path | None
    force: bool


def count_senses(tagger: Tagger, loop: CorpusLoop, request: Request) -> Statistics:
    """Whatever can be refused is refused before the corpus is tagged."""
    corpus = loop.corpus
    audit = None if request.audit is None else audit_files(request.audit, corpus)
    protected = corpus.protected(audit.files if audit else (), force=request.force)
    for path in filter(None, (request.output, request.html)):
        protected.check(path)
    encode = encoder_for(request.output) if request.output else None
    page = HtmlReport(corpus, tagger.lexicon.snapshot(), request.html) if request.html else None
    checked = read_audit(audit, tagger, request.words) if audit else None
    if request.words:
        tagger = _for_only(request.words, tagger)
    grouping = Grouping(request.by, corpus) if request.by else None
    tally = Tally(tagger.lexicon.snapshot(), corpus.files, RunningWords(grouping), checked)
    for passage in loop.with_senses(tagger):
        tally.add(passage)
        if page:
            page.add(passage)
    statistics = tally.finish()
    if request.output and encode:
        with binary_output(request.output) as file:
            file.write(encode(statistics))
    if page:
        page.write(statistics)
    return statistics


def _for_only(words: Sequence[str], tagger: Tagger) -> Tagger:
    """The other taught words are still looked for, since one may be a phrase that holds these."""
    for word in words:
        tagger.require(word)
    return tagger.restricted(words)


def audit_files(audit: FileOrFrame, corpus: CorpusReader) -> CorpusReader:
    return CorpusReader(Corpus(audit).inputs, replace(corpus.how.for_examples(), sheets=()))


def read_audit(files: CorpusReader, tagger: Tagger, words: Sequence[str]) -> CheckedLines:
    lines = tagger.lexicon.resolve(read_examples(files))
    if wanted := set(map(word_key, words)):
        lines = [line for line in lines if word_key(line.word) in wanted]
    return CheckedLines(files.name, lines, tagger.lexicon.snapshot(), read_draws(files))


def encoder_for(output: Path) -> Callable[[Statistics], bytes]:
    if output.suffix.lower() == ".json":
        return lambda statistics: json.dumps(asdict(statistics), indent=2).encode() + b"\n"
    if output.suffix.lower() == ".xlsx":
        from wsdmeta.lexicography.statistics.workbook import workbook_of  # openpyxl is slow to load

        return workbook_of
    if output.suffix.lower() in (".svg", ".pdf", ".png"):
        from wsdmeta.lexicography.statistics.figure import figure_of  # and so is matplotlib

        return partial(figure_of, kind=output.suffix[1:].lower())
    remedy = "End its name in .svg, .pdf, .png, .xlsx or .json. For a web page, use --report."
    raise WsdmetaError("statistics cannot be written in this format.", remedy, output)
