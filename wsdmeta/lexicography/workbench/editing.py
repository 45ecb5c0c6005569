"""What a user can do to one word's labels and senses, as changes to the examples file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from wsdmeta.errors import WsdmetaError, quoted
from wsdmeta.example import Example
from wsdmeta.formats.examples.notation import find_brackets, without_brackets
from wsdmeta.lexicography.workbench.labels import Entry, Labels, not_editable, sense_name
from wsdmeta.lexicography.workbench.texts import Texts
from wsdmeta.lexicography.workbench.uses import Use, WordUses
from wsdmeta.lexicon.examples import context_of
from wsdmeta.matching.contexts import Context, KnownUses
from wsdmeta.matching.finder import word_key
from wsdmeta.prediction import NO_SENSE
from wsdmeta.wordnet.listing import wordnet_senses

MOST_AT_ONCE = 2000
"""The lines that one change may label. Far fewer teach as much, and the rest would slow it."""
Changes = dict[Entry, Entry | None]


@dataclass(frozen=True)
class WordEditor:
    """Each of its methods is one change, which one step of undoing takes back."""

    labels: Labels
    uses: WordUses
    texts: Texts

    @property
    def _word(self) -> str:
        return self.uses.name

    def _entries(self, sense: str | None = None) -> list[Entry]:
        own = [x for x in self.labels.entries if word_key(x.word) == word_key(self._word)]
        return [entry for entry in own if sense in (None, entry.sense)]

    def label(self, senses: Mapping[int, str | None]) -> None:
        """Give each of these lines its sense, or with None, take its label away."""
        if len(senses) > MOST_AT_ONCE:
            cause = f"{len(senses):,} lines are more than the {MOST_AT_ONCE:,} of one change."
            raise WsdmetaError(cause, "Label a few typical ones, and the rest will follow.")
        known = KnownUses[Entry]()
        for entry in self._entries():
            if entry.use:
                known.add(context_of(entry.use), entry)
        changed: Changes = {}
        added: dict[Context, Entry] = {}
        definitions = []
        for line, typed in senses.items():
            use = self.uses.use(line)
            context = use.context
            self._require_editable(use, context)
            sense = None if typed is None else sense_name(typed)
            earlier = known.get(context)
            for entry in (entry for entry in earlier if entry.sense != sense):
                changed[entry] = replace(entry, sense=sense, definition="") if sense else None
                if entry.definition:  # which is its sense's, and so stays with that
                    definitions.append(replace(entry, use=None, line=None))
            if sense and not earlier:
                added[context] = Entry(self._word, sense, use.example, line=self._own_row(use))
                if (vector := self.uses.vector(line)) is not None:
                    self.labels.vectors[use.example] = vector
        lines = "1 line" if len(senses) == 1 else f"{len(senses):,} lines"
        description = f"label {lines}" if any(senses.values()) else f"unlabel {lines}"
        self.labels.change(description, self._word, changed, [*definitions, *added.values()])

    def _require_editable(self, use: Use, context: Context) -> None:
        if use.target.label:
            place = self.texts.passages[use.passage].row.place
            raise WsdmetaError("this line's own row gives its sense.", "Change it there.", place)
        for taught in self.labels.fixed_examples(self._word):
            if taught.context.core == context.core and taught.context.shared_with(context):
                raise not_editable(taught)

    def _own_row(self, use: Use) -> int | None:
        """If the examples file is the corpus too, a row's label goes into that row."""
        row = self.texts.passages[use.passage].row
        is_own = self.labels.file.keeps_rows and self.labels.file.path.samefile(row.file)
        return row.line if is_own and use.is_alone and row.stands_alone else None

    def relabel_example(self, example: Example, sense: str) -> None:
        """As `label`, for an example that need not be in the corpus."""
        self._require_no_fixed(example=example)
        own = [x for x in self._entries(example.label) if x.use == example.unlabelled()]
        changed: Changes = {x: replace(x, sense=sense_name(sense), definition="") for x in own}
        definitions = [replace(x, use=None, line=None) for x in own if x.definition]
        self.labels.change("correct a label", self._word, changed, definitions)

    def describe(self, sense: str, name: str, definition: str) -> None:
        """Give a sense its name and its definition. Another sense's name merges it into that."""
        name = sense_name(name)
        definition = " ".join(definition.split())
        own = self._entries(sense)
        is_merged = name != sense and name in (NO_SENSE, *self.labels.senses(self._word))
        if name != sense:
            self._require_no_fixed(sense=sense)
        changed: Changes = {entry: replace(entry, sense=name) for entry in own}
        added = []
        defined = next((entry for entry in own if entry.definition), None)
        if not is_merged and definition != (defined.definition if defined else ""):
            if holder := defined or next(iter(own), None):
                described = replace(holder, sense=name, definition=definition)
                changed[holder] = described if definition or holder.use else None
            else:
                added.append(Entry(self._word, name, definition=definition))
        verb = "merge" if is_merged else "define" if name == sense else "rename"
        renamed = {sense: name} if name != sense else None
        self.labels.change(f"{verb} {quoted(sense)}", self._word, changed, added, renamed)

    def delete(self, sense: str) -> None:
        """Remove a sense with its labels. Its lines are judged again."""
        self._require_no_fixed(sense=sense)
        self.labels.change(
            f"delete {quoted(sense)}", self._word, dict.fromkeys(self._entries(sense))
        )

    def reorder(self, senses: Sequence[str]) -> None:
        self.labels.reorder(self._word, senses)

    def adopt(self, names: Mapping[str, str]) -> None:
        """Teach some of the dictionary's senses, by their keys, under the user's names."""
        added = []
        for sense in wordnet_senses(self._word):
            if sense.sense in names:
                name = sense_name(names[sense.sense])
                added.append(Entry(self._word, name, definition=sense.definition))
                added += [Entry(self._word, name, _unmarked(text)) for text in sense.examples]
        self.labels.change("take the dictionary's senses", self._word, {}, added)

    def _require_no_fixed(self, sense: str | None = None, example: Example | None = None) -> None:
        for taught in self.labels.fixed_examples(self._word):
            if taught.sense == sense or taught.example == example:
                raise not_editable(taught)


def _unmarked(marked: str) -> Example:
    text, (span, *_) = without_brackets(*find_brackets(marked))
    return Example(text, span)
