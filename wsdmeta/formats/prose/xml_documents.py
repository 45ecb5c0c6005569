"""The XML of editions, corpora and journals: TEI, JATS and PubMed. A paragraph is a row."""

from collections.abc import Iterator, Mapping
from functools import partial

from wsdmeta.formats.format import Document, InputFile, InputFormat
from wsdmeta.formats.prose.markup import Coverage, Dialect, Kind, table_of
from wsdmeta.formats.prose.parsing import xml_rows
from wsdmeta.formats.rows import Row

TEI_ELEMENTS = {
    Kind.BLOCK: "ab byline castItem cell cit closer dateline def div div1 div2 div3 div4 div5 div6 "
    "div7 docAuthor docImprint entry entryFree etym head item label lg listBibl opener p salute "
    "sense signed sp speaker text titlePart trailer u",
    # These may mark a few letters of a word.
    Kind.INLINE: "add am c corr damage ex g hi m mod pc restore retrace sic subst supplied unclear "
    "anchor milestone",
    Kind.APART: "form orth pron w",
    Kind.LINE: "addrLine bibl cb l lb line pb s space",
    Kind.ASIDE: "figure note stage",
    Kind.CHOICE: "app choice rdgGrp",
    # What editors say of the text, running heads (fw), what the author struck out, and what stands
    # beside a corrected or modern reading. The British National Corpus has an older header.
    Kind.HIDDEN: "teiHeader header facsimile standOff figDesc desc index fw del wit witDetail "
    "choice>sic choice>orig choice>abbr choice>am",
    Kind.GAP: "formula gramGrp",
    Kind.CODE: "code",
}
JATS_ELEMENTS = {
    Kind.BLOCK: "abstract article-title attrib caption def disp-quote kwd label list-item p para "
    "sec speaker subtitle td term th title trans-title verse-group "
    "article-meta>title-group article-meta>abstract article-meta>trans-abstract "
    "article-meta>kwd-group",
    Kind.INLINE: "bold italic monospace overline roman sans-serif sc strike styled-content sub "
    "underline",
    Kind.PHRASE: "abbrev ext-link named-content",
    Kind.LINE: "break verse-line",
    Kind.PREFORMATTED: "preformat",
    Kind.ASIDE: "boxed-text fig fn supplementary-material table-wrap",
    Kind.CHOICE: "alternatives",
    Kind.IDENTIFIER: "article-meta>article-id",
    Kind.HIDDEN: "article-meta>* journal-meta processing-meta front-stub ref-list object-id "
    "alt-text permissions alternatives>graphic alternatives>inline-graphic",
    Kind.GAP: "disp-formula inline-formula math tex-math",
    Kind.CODE: "code",
}
PUBMED_TEXTS = "AbstractText ArticleTitle VernacularTitle"
PUBMED_ELEMENTS = {
    Kind.BLOCK: PUBMED_TEXTS,
    Kind.APART: "sup",
    Kind.IDENTIFIER: "MedlineCitation>PMID BookDocument>PMID",
    Kind.HIDDEN: "ReferenceList",
    Kind.GAP: "math",
}


def _by_attributes(name: str, attributes: Mapping[str, str]) -> Kind | None:
    return Kind.WORD_BREAK if attributes.get("break") == "no" else None


TEI = Dialect(table_of(TEI_ELEMENTS), Kind.PHRASE, _by_attributes)
JATS = Dialect(table_of(JATS_ELEMENTS), Kind.APART)
PUBMED = Dialect(table_of(PUBMED_ELEMENTS), text_in=frozenset(PUBMED_TEXTS.split()))


def read(file: InputFile, dialect: Dialect) -> Document:
    return Document(_rows(file, dialect))


def _rows(file: InputFile, dialect: Dialect) -> Iterator[Row]:
    coverage = Coverage()
    yield from xml_rows(file.binary(), dialect, file.name, coverage)
    coverage.report(file.name)


TEI_INPUT = InputFormat(
    name="tei",
    extensions=(".tei",),
    read=partial(read, dialect=TEI),
    xml_roots=("TEI", "TEI.2", "teiCorpus", "teiCorpus.2", "bncDoc"),
    is_document=True,
)
JATS_INPUT = InputFormat(
    name="jats",
    extensions=(".nxml", ".jats"),
    read=partial(read, dialect=JATS),
    xml_roots=("article", "pmc-articleset"),
    is_document=True,
)
PUBMED_INPUT = InputFormat(
    name="pubmed",
    extensions=(),
    read=partial(read, dialect=PUBMED),
    xml_roots=("PubmedArticleSet", "PubmedArticle", "MedlineCitationSet"),
    is_document=True,
)
