"""The user's examples file as something to edit. Each change is saved, taught and can be undone."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from pathlib import Path

from wsdmeta.errors import ConflictError, WsdmetaError, quoted, without_warnings
from wsdmeta.example import Example
from wsdmeta.formats.examples.editor import NewExample, UnmovableRows
from wsdmeta.formats.examples.saving import DEFINED, EditedExamples
from wsdmeta.formats.options import Reading
from wsdmeta.inference.model import Vectors
from wsdmeta.lexicon.example_files import examples_in_file
from wsdmeta.lexicon.examples import RawExample, TaughtExample
from wsdmeta.lexicon.lexicon import Lexicon
from wsdmeta.lexicon.saving import is_saved
from wsdmeta.lexicon.word import TaughtWord
from wsdmeta.matching.finder import GAP, word_key
from wsdmeta.prediction import NO_SENSE

MOST_UNDONE = 1000


@dataclass(frozen=True, slots=True)
class Entry:
    """A row of an examples file. `use` has no label, and `line` is set if the row was there."""

    word: str
    sense: str
    use: Example | None = None
    definition: str = ""
    line: int | None = None

    def as_new(self) -> NewExample:
        example = replace(self.use or Example(""), label=self.sense)
        return NewExample(self.word, example, self.line, self.definition)

    def taught(self, place: str) -> list[TaughtExample]:
        examples = []
        if self.use:
            examples.append(TaughtExample(place, self.word, replace(self.use, label=self.sense)))
        if self.definition:
            defined = Example.of_definition(GAP.sub(" ", self.word), self.definition, self.sense)
            examples.append(TaughtExample(place, self.word, defined, is_definition=True))
        return examples


class EntryFile:
    """An examples file as entries.

    Args:
        keeps_rows: whether its rows are a corpus too, so that none may go or move.

    Attributes:
        fixed: the examples that cannot be edited, as where a row has several.
    """

    def __init__(self, path: Path, how: Reading, *, keeps_rows: bool = False) -> None:
        self.path = path
        self.keeps_rows = keeps_rows
        self.raw: list[RawExample] = []
        self.entries: tuple[Entry, ...] = ()
        self.fixed: list[TaughtExample] = []
        self._edited: EditedExamples | WsdmetaError
        try:  # first, so that a change while it is being read is noticed
            self._edited = EditedExamples(path, how, template=DEFINED)
        except WsdmetaError as error:
            if not path.exists():
                raise
            self._edited = error
        if path.exists() and path.stat().st_size and not is_saved(path):
            self.raw = examples_in_file(str(path), how)

    def resolve(self, lexicon: Lexicon) -> None:
        """Find the word and the target of each of its examples."""
        examples = lexicon.resolve(self.raw)
        counts = Counter((taught.place, taught.is_definition) for taught in examples)
        entries: dict[str, Entry] = {}
        for taught in examples:
            if max(counts[taught.place, False], counts[taught.place, True]) > 1:
                self.fixed.append(taught)
                continue
            line = int(taught.place.rpartition(" ")[2])
            entry = entries.get(taught.place, Entry(taught.word, taught.sense, line=line))
            if taught.definition:
                entries[taught.place] = replace(entry, definition=taught.definition)
            else:
                entries[taught.place] = replace(entry, use=taught.example.unlabelled())
        self.entries = tuple(entries.values())

    @property
    def is_stale(self) -> bool:
        return isinstance(self._edited, EditedExamples) and self._edited.is_stale

    def save(self, entries: Sequence[Entry]) -> None:
        """Write these in this order. A row that stays as and where it was keeps its bytes."""
        if isinstance(self._edited, WsdmetaError):
            raise self._edited.at(self.path)
        if self.is_stale:
            cause = "another program has changed this file, so nothing was saved."
            raise ConflictError(cause, "Read it again, and then repeat your change.", self.path)
        own = {entry.line: entry for entry in self.entries if entry.line}
        lines = sorted(entry.line for entry in entries if entry.line)
        placed: dict[int, NewExample | None] = {}
        for line in own.keys() - lines:
            unlabelled = replace(own[line], sense="", definition="").as_new()
            placed[line] = unlabelled if self.keeps_rows else None
        for line, entry in zip(lines, entries, strict=False):
            if entry != own.get(line):
                placed[line] = entry.as_new()
        self._edited.rewrite([entry.as_new() for entry in entries[len(lines) :]], placed)


@dataclass(frozen=True)
class _Step:
    """The file's entries after a change, and the senses that it gave some lines of the audit."""

    description: str
    entries: tuple[Entry, ...]
    audit_before: Mapping[int, str] = field(default_factory=dict)
    audit_after: Mapping[int, str] = field(default_factory=dict)


class Labels:
    """Keeps a lexicon and its examples file alike. What else it was taught cannot be changed.

    Attributes:
        vectors: of uses with no label, so that a line or a renamed example is not encoded again.
    """

    def __init__(
        self, lexicon: Lexicon, open_file: Callable[[], EntryFile], audit_path: Path, how: Reading
    ) -> None:
        self.vectors: dict[Example, Vectors] = {}
        self._lexicon = lexicon
        self._open_file = open_file
        self._audit_path = audit_path
        self._how = how
        self.file = open_file()
        own = {raw.place for raw in self.file.raw}
        self._others = [
            TaughtWord(x.name, [e for e in x.examples if e.place not in own], x.vectors, x.rules)
            for x in lexicon.snapshot()
        ]
        self._teach_file()

    def reload(self) -> None:
        """Read the file again. What was done before cannot be undone after that."""
        earlier = self.file
        self.file = self._open_file()
        try:
            self._teach_file()
        except WsdmetaError:
            self.file = earlier
            raise

    def _teach_file(self) -> None:
        fresh = self._lexicon.empty_copy()
        fresh.put(self._others)
        with without_warnings():  # teaching gives the same
            self.file.resolve(fresh)
        fresh.teach_raw(self.file.raw)
        self._fixed = [*(x for word in self._others for x in word.examples), *self.file.fixed]
        self._lexicon.put(
            [*(TaughtWord(x.name) for x in self._lexicon.snapshot()), *fresh.snapshot()]
        )
        self._done = [_Step("", self.file.entries)]
        self._undone: list[_Step] = []
        self._orders: dict[str, list[str]] = {}

    @property
    def entries(self) -> tuple[Entry, ...]:
        return self._done[-1].entries

    @property
    def to_undo(self) -> str:
        return self._done[-1].description if len(self._done) > 1 else ""

    @property
    def to_redo(self) -> str:
        return self._undone[-1].description if self._undone else ""

    def senses(self, word: str) -> list[str]:
        """In the file's order. Where its rows cannot move, they stay in the order of teaching."""
        senses = self._lexicon.snapshot().or_untaught(word).senses
        if not self.file.keeps_rows:
            return senses
        order = self._orders.get(word_key(word), [])
        self._orders[word_key(word)] = order = list(dict.fromkeys([*order, *senses]))
        return [sense for sense in order if sense in senses]

    def fixed_examples(self, word: str) -> list[TaughtExample]:
        return [taught for taught in self._fixed if word_key(taught.word) == word_key(word)]

    def change(
        self,
        description: str,
        word: str,
        changed: Mapping[Entry, Entry | None],
        added: Iterable[Entry] = (),
        renamed: Mapping[str, str] | None = None,
    ) -> None:
        """Replace, remove or add some of a word's entries. Its senses keep their order."""
        renamed = renamed or {}
        entries = [*filter(None, (changed.get(entry, entry) for entry in self.entries)), *added]
        audited = self._audited(word) if renamed else []
        before = {entry.line or 0: entry.sense for entry in audited if entry.sense in renamed}
        after = {line: renamed[sense] for line, sense in before.items()}
        if self.file.keeps_rows:
            entries.sort(key=lambda entry: (entry.line is None, entry.line))
        step = _Step(description, tuple(entries), before, after)
        senses = self.senses(word)
        kept = [x for x in senses if renamed.get(x) not in senses]  # a merged one gives way
        order = [renamed.get(sense, sense) for sense in kept]
        if not self.file.keeps_rows:
            with suppress(UnmovableRows):
                return self._take(replace(step, entries=tuple(_in_order(entries, word, order))))
        self._take(step)
        self._orders[word_key(word)] = order
        return None

    def reorder(self, word: str, order: Sequence[str]) -> None:
        if self.file.keeps_rows:
            cause = "the order of senses is that of their rows, and this file is your corpus too."
            raise WsdmetaError(cause, "Keep your examples in a file of their own.", self.file.path)
        self._take(_Step("reorder the senses", tuple(_in_order(self.entries, word, order))))

    def _take(self, step: _Step) -> None:
        if step.entries != self.entries:
            self._apply(step.entries, step.audit_after)
            self._done = [*self._done[-MOST_UNDONE:], step]
            self._undone = []

    def undo(self) -> None:
        if self.to_undo:
            self._apply(self._done[-2].entries, self._done[-1].audit_before)
            self._undone.append(self._done.pop())

    def redo(self) -> None:
        if self._undone:
            self._apply(self._undone[-1].entries, self._undone[-1].audit_after)
            self._done.append(self._undone.pop())

    def is_audited(self, word: str) -> bool:
        return bool(self._audited(word))

    def _audited(self, word: str) -> list[Entry]:
        return [x for x in self._audit().entries if word_key(x.word) == word_key(word)]

    def _audit(self) -> EntryFile:
        audit = EntryFile(self._audit_path, replace(self._how, sheets=()))
        audit.resolve(self._lexicon)
        return audit

    def _apply(self, entries: Sequence[Entry], audited: Mapping[int, str]) -> None:
        """Nothing is taught unless it has been saved."""
        self.file.save(entries)
        pairs = (pair for pair in zip_longest(self.entries, entries) if pair[0] is not pair[1])
        names = {word_key(x.word): x.word for pair in pairs for x in pair if x}
        self._lexicon.put([self._word(name, entries) for name in names.values()])
        if audited:
            audit = self._audit()
            audit.save([replace(x, sense=audited.get(x.line or 0, x.sense)) for x in audit.entries])

    def _word(self, name: str, entries: Sequence[Entry]) -> TaughtWord:
        earlier = self._lexicon.snapshot().or_untaught(name)
        self.vectors |= {example.unlabelled(): x for example, x in earlier.vectors.items()}
        own = (entry for entry in entries if word_key(entry.word) == word_key(name))
        examples = self.fixed_examples(name)
        examples += [taught for entry in own for taught in entry.taught(str(self.file.path))]
        known = {x.example: self.vectors.get(x.example.unlabelled()) for x in examples}
        vectors = {example: vector for example, vector in known.items() if vector is not None}
        return TaughtWord(earlier.name, rules=earlier.rules).with_examples(examples, vectors)


def _in_order(entries: Sequence[Entry], word: str, order: Sequence[str]) -> list[Entry]:
    """The entries, with each sense's first moved up if the senses do not come in this order."""
    places = [i for i, entry in enumerate(entries) if word_key(entry.word) == word_key(word)]
    first: dict[str, int] = {}
    for place in places:
        if entries[place].sense != NO_SENSE:
            first.setdefault(entries[place].sense, place)
    wanted = [first[sense] for sense in dict.fromkeys([*order, *first]) if sense in first]
    ordered = list(entries)
    if wanted != sorted(wanted):
        rest = [place for place in places if place not in wanted]
        for place, source in zip(places, wanted + rest, strict=True):
            ordered[place] = entries[source]
    return ordered


def sense_name(typed: str) -> str:
    if not (name := " ".join(typed.split())):
        raise WsdmetaError("a sense needs a name.", "Type one.")
    return name


def not_editable(taught: TaughtExample) -> WsdmetaError:
    cause = f"this example of {quoted(taught.sense)} cannot be changed here."
    return WsdmetaError(cause, "Edit that file itself.", taught.place)
