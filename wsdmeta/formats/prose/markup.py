"""The one walk over HTML, XML and DOCX. A format's `Dialect` says what each element is."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import groupby

from wsdmeta.errors import WsdmetaError, warn, where
from wsdmeta.formats.prose.paragraphs import Draft, Line, paragraph
from wsdmeta.formats.rows import Row
from wsdmeta.formats.streams.text import MAX_ROW_CHARACTERS, too_long

MAX_DEPTH = 20_000
"""This is so high because old pages open a <font> in every paragraph, and close none."""
ADDRESS = re.compile(
    r"""(?:\b(?:https?|ftp)://|\bwww\.)[^\s<>"]*[^\s<>".,;:!?)\]]"""
    r"|(?<![\w.+-])(?:mailto:)?[\w.+-]+@[\w-]+(?:\.[\w-]+)+"
)
# Operators, calls, paths and flags, which verse and typed prose hardly have.
CODE_TOKEN = re.compile(
    r"[={}<>\\|#@`]|\$\D|[^\W_]_+[^\W_]|\w[(\[]\D|[a-z]{2}[./:]+[a-z]|^--?[a-z]"
)
LEAST_CODE = 0.25  # of the tokens


class Kind(Enum):
    """What an element does to the text."""

    INLINE = auto()  # nothing, so it may stand within a word
    PHRASE = auto()  # nothing, but two of them that touch are two words
    APART = auto()  # no word goes on across its start or end
    LINE = auto()  # starts a new line
    WORD_BREAK = auto()  # starts a new line within a word
    BLOCK = auto()  # is a paragraph
    PREFORMATTED = auto()  # is paragraphs with blank lines between them, some perhaps of code
    INITIAL = auto()  # is a paragraph that holds only the first letter of the next
    ASIDE = auto()  # may interrupt a sentence, so it follows the paragraph that holds it
    CHOICE = auto()  # has alternatives, of which the first that is not hidden is read
    IDENTIFIER = auto()  # names the document that follows, in a file of many
    HIDDEN = auto()  # is left out
    GAP = auto()  # is left out, and parts the words around it
    CODE = auto()  # is a gap that ends with its paragraph, even if its end tag was forgotten
    MENU = auto()  # is left out, except for any <p> in it


BLOCKS = frozenset((Kind.BLOCK, Kind.PREFORMATTED, Kind.INITIAL, Kind.MENU))
HIDING = frozenset((Kind.IDENTIFIER, Kind.HIDDEN, Kind.GAP, Kind.CODE, Kind.MENU))
PARTING = frozenset((Kind.APART, Kind.LINE, Kind.GAP, Kind.CODE))


@dataclass(frozen=True)
class Dialect:
    """A format's elements.

    Attributes:
        kinds: by name, or by `parent>name` or `parent>*`, which are looked at first.
        default: the kind of any other element.
        by_attributes: gives an element's kind where its attributes decide that.
        text_in: if it is not empty, all text outside these elements is layout or data.
        stand_ins: the characters that some empty elements stand for.
        properties: the elements whose children give their own kind to the element around them.
    """

    kinds: Mapping[str, Kind]
    default: Kind = Kind.INLINE
    by_attributes: Callable[[str, Mapping[str, str]], Kind | None] = lambda name, attributes: None
    text_in: frozenset[str] = frozenset()
    stand_ins: Mapping[str, str] = field(default_factory=dict)
    properties: frozenset[str] = frozenset()

    def kind_of(self, parent: str, name: str) -> Kind:
        keys = f"{parent}>{name}", f"{parent}>*", name
        return next((self.kinds[key] for key in keys if key in self.kinds), self.default)


def table_of(names: Mapping[Kind, str]) -> dict[str, Kind]:
    """Each element's kind, from each kind's elements with spaces between them."""
    return {name: kind for kind, listed in names.items() for name in listed.split()}


@dataclass
class Coverage:
    """How many characters of a file were read, and how many were left out as code or menus."""

    kept: int = 0
    left_out: int = 0

    def report(self, file: str) -> None:
        if self.left_out > self.kept:
            warn(f"{file}: most of its text looks like code or menus, and that part is left out.")
        elif not self.kept:
            warn(f"{file}: it has no text to read.")


@dataclass(slots=True)
class _Element:
    """An open element. All but its name and kind are handed down to its children."""

    name: str
    kind: Kind
    has_text: bool
    hidden_by: Kind | None = None
    is_preformatted: bool = False
    has_chosen: bool = False


class Walker:
    """A target for lxml's parsers, which turns their events into rows.

    Attributes:
        line: the line of the file that the parser is being given.
    """

    def __init__(self, dialect: Dialect, file: str, coverage: Coverage) -> None:
        self.line = 1
        self._dialect = dialect
        self._file = file
        self._coverage = coverage
        self._kinds: dict[tuple[str, str], tuple[str, Kind]] = {}
        self._open = [_Element("", Kind.BLOCK, has_text=not dialect.text_in)]
        self._drafts = [Draft()]  # and one more for each open aside
        self._asides: list[Row] = []
        self._finished: list[Row] = []
        self._text_line = 1
        self._document = ""
        self._last_ended: Kind | None = None  # since the last text
        self._follows_break = False
        self._follows_initial = False

    def take(self) -> list[Row]:
        """The rows that have ended since this was last called."""
        rows = self._finished
        self._finished = []
        return rows

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        self._text_line = self.line
        if len(self._open) > MAX_DEPTH:
            cause = f"its elements nest deeper than the limit of {MAX_DEPTH:,}."
            raise WsdmetaError(cause, "Save it as plain text.", where(self._file, self.line))
        parent = self._open[-1]
        name, kind = self._named(parent.name, tag)
        if attributes:
            kind = self._dialect.by_attributes(name, attributes) or kind
        if parent.kind is Kind.CHOICE and kind not in HIDING:
            kind = Kind.HIDDEN if parent.has_chosen else kind
            parent.has_chosen = True
        has_text = parent.has_text or name in self._dialect.text_in
        element = _Element(name, Kind.INLINE, has_text, parent.hidden_by, parent.is_preformatted)
        is_code_ended = parent.hidden_by is Kind.CODE and kind in BLOCKS
        if is_code_ended or (parent.hidden_by is Kind.MENU and name == "p"):
            element.hidden_by = None
        self._open.append(element)
        if kind is not Kind.INLINE:
            is_property = parent.name in self._dialect.properties and len(self._open) > 3
            self._enter(self._open[-3] if is_property else element, kind)
        if name in self._dialect.stand_ins and not element.hidden_by:
            self._add(self._dialect.stand_ins[name])

    def _named(self, parent: str, tag: str) -> tuple[str, Kind]:
        """An element's name without its namespace or prefix, and its usual kind."""
        if (parent, tag) not in self._kinds:
            name = re.split("[}:]", tag)[-1]
            self._kinds[parent, tag] = name, self._dialect.kind_of(parent, name)
        return self._kinds[parent, tag]

    def _enter(self, element: _Element, kind: Kind) -> None:
        if element.hidden_by:
            if kind is Kind.HIDDEN:  # so that a script in a menu is not counted as its text
                element.hidden_by = kind
            return
        if kind is Kind.CODE and element.is_preformatted:  # Markdown's verse is in <pre><code>
            return
        element.kind = kind
        draft = self._drafts[-1]
        if kind in BLOCKS or (element.name == "br" and self._follows_break):
            self._end_paragraph()
        elif kind is Kind.LINE:
            draft.break_line(self.line)
            self._follows_break = element.name == "br"
        elif kind is Kind.WORD_BREAK:
            draft.break_word(self.line)
        elif kind is Kind.ASIDE:
            self._drafts.append(Draft())
        elif kind is Kind.IDENTIFIER:
            self._document = ""
        elif kind in PARTING or kind is self._last_ended is Kind.PHRASE:
            draft.end_word()
        element.is_preformatted |= kind is Kind.PREFORMATTED
        element.hidden_by = kind if kind in HIDING else None

    def end(self, tag: str) -> None:
        self._text_line = self.line
        kind = self._open[-1].kind
        if kind is Kind.INITIAL:
            self._follows_initial = True
        elif kind in BLOCKS:
            self._end_paragraph()
        elif kind is Kind.ASIDE:
            self._end_paragraph()
            self._drafts.pop()
        elif kind in PARTING:
            self._drafts[-1].end_word()
        elif kind is Kind.PHRASE:
            self._last_ended = kind
        self._open.pop()

    def data(self, text: str) -> None:
        element = self._open[-1]
        breaks = text.count("\n")
        # Text is given once the next tag has come. A tag that was only implied comes as late.
        self._text_line = max(1, min(self._text_line, self.line - breaks))
        if element.hidden_by is Kind.IDENTIFIER:
            self._document += text.strip()
        elif element.hidden_by in (Kind.CODE, Kind.MENU):
            self._coverage.left_out += len(text.strip())
        elif element.has_text and not element.hidden_by and element.kind is not Kind.CHOICE:
            self._add(text)
        self._text_line += breaks

    def comment(self, text: str) -> None:
        self._text_line = self.line

    def close(self) -> None:
        self._follows_initial = False
        self._end_paragraph()

    def _add(self, text: str) -> None:
        draft = self._drafts[-1]
        draft.add(text, self._text_line)
        self._last_ended = None
        if not text.isspace():
            self._follows_break = False
            self._follows_initial = False
        if draft.characters > MAX_ROW_CHARACTERS:
            raise too_long(where(self._file, self.line))

    def _end_paragraph(self) -> None:
        if self._follows_initial:
            return
        rows = self._finished if len(self._drafts) == 1 else self._asides
        if lines := self._drafts[-1].take():
            is_preformatted = self._open[-1].is_preformatted
            rows += self._rows(self._prose_in(lines) if is_preformatted else iter([lines]))
        if self._asides and rows is self._finished:
            self._finished += self._asides
            self._asides = []

    def _prose_in(self, preformatted: list[Line]) -> Iterator[list[Line]]:
        for _, group in groupby(preformatted, key=lambda line: not line[1].strip()):
            lines = list(group)
            tokens = [token for _, text in lines for token in _without_addresses(text).split()]
            if sum(bool(CODE_TOKEN.search(token)) for token in tokens) < LEAST_CODE * len(tokens):
                yield lines
            else:
                self._coverage.left_out += sum(map(len, tokens))

    def _rows(self, paragraphs: Iterator[list[Line]]) -> Iterator[Row]:
        for lines in paragraphs:
            row = paragraph((number, _without_addresses(text)) for number, text in lines)
            if row and any(map(str.isalnum, row.fields["text"])):
                self._coverage.kept += len(row.fields["text"])
                if self._document:
                    row.fields["doc_id"] = self._document
                yield row


def _without_addresses(text: str) -> str:
    # Looking for these is much quicker than the pattern.
    return ADDRESS.sub("", text) if "://" in text or "www." in text or "@" in text else text
