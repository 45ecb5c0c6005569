"""The workbench: a corpus and an examples file, open together for as long as a study takes."""

import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from threading import Condition, Thread
from typing import Any

from wsdmeta.errors import ConflictError, WsdmetaError, gathering_warnings, quoted, warn
from wsdmeta.formats.options import Reading
from wsdmeta.lexicography.auditing import Audit
from wsdmeta.lexicography.concordance import Concordance, Selection
from wsdmeta.lexicography.page.content import packed, sense_entries, title_of
from wsdmeta.lexicography.page.report import HtmlReport
from wsdmeta.lexicography.statistics.counting import audit_files, encoder_for, read_audit
from wsdmeta.lexicography.statistics.results import Statistics
from wsdmeta.lexicography.statistics.tally import Tally
from wsdmeta.lexicography.workbench.editing import WordEditor
from wsdmeta.lexicography.workbench.labels import EntryFile, Labels
from wsdmeta.lexicography.workbench.suggestions import Suggestions
from wsdmeta.lexicography.workbench.texts import FinishedLoop, Texts
from wsdmeta.lexicography.workbench.uses import WordUses, finding_rules
from wsdmeta.lexicon.lexicon import Lexicon
from wsdmeta.matching.finder import word_key
from wsdmeta.matching.wildcards import is_pattern
from wsdmeta.prediction import OUTPUT_FIELDS
from wsdmeta.tagging.loop import CorpusLoop
from wsdmeta.tagging.tagger import Tagger

MOST_HELD_USES = 50_000
"""Earlier words' vectors are kept while all together have no more uses than this."""
LINES_AT_ONCE = 5000
MOST_PROBLEMS = 20


def audit_beside(examples: Path) -> Path:
    return examples.with_name(f"{examples.stem}-checked.csv")


class Workbench:
    """What `serve` shows. Its own threads find and encode uses, until it is closed."""

    def __init__(
        self,
        lexicon: Lexicon,
        loop: CorpusLoop | None,
        examples: Path,
        how: Reading,
        follow_language: Callable[..., None],
    ) -> None:
        files = loop.corpus.files if loop else []
        is_corpus = examples.exists() and any(
            os.path.samefile(examples, x) for x in filter(os.path.exists, files)
        )

        def open_file() -> EntryFile:
            file = EntryFile(examples, how, keeps_rows=is_corpus)
            follow_language(file.raw)
            return file

        self._lexicon = lexicon
        self._audit_path = audit_beside(examples)
        self._labels = Labels(lexicon, open_file, self._audit_path, how)
        self._texts = Texts(loop) if loop else None
        if self._texts and not lexicon.snapshot():  # the first examples will come from these
            follow_language(self._texts.sample(), what="texts")
        self._version = 0
        self._open: dict[str, WordUses] = {}  # the word that was last asked for is last
        self._audit: tuple[object, Audit] | None = None
        self._is_closed = False
        self._lock = Condition()
        jobs = (self._needs_search, self._search), (self._needs_vectors, self._encode)
        self._workers = [Thread(target=self._work, args=job, daemon=True) for job in jobs]
        for worker in self._workers:
            worker.start()

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            self._lock.notify_all()
        for worker in self._workers:
            worker.join()

    def _work(self, needs: Callable[[WordUses], bool], step: Callable[[WordUses], None]) -> None:
        """Take steps for the word that was last asked for. One that was left costs nothing."""

        def waiting() -> list[WordUses]:
            last = list(self._open.values())[-1:]
            return [uses for uses in last if not uses.failure and needs(uses)]

        while True:
            with self._lock:
                self._lock.notify_all()  # the last step may have made work for the other thread
                self._lock.wait_for(lambda: self._is_closed or waiting())
                if self._is_closed:
                    return
                (uses,) = waiting()
            try:
                with gathering_warnings([]):  # reading the corpus has told of its rows
                    step(uses)
            except WsdmetaError as error:
                uses.failure = error
            except Exception as error:  # or the page would wait for ever
                uses.failure = WsdmetaError(f"the search failed: {error!r}.", "Start again.")

    def _needs_search(self, uses: WordUses) -> bool:
        rules = finding_rules(uses.name, self._lexicon.snapshot())
        return not uses.is_found or uses.rules != rules

    def _search(self, uses: WordUses) -> None:
        """If what has been taught since changes which are uses, the word starts afresh."""
        if not uses.is_found:
            uses.find_more()
            return
        again = WordUses(uses.name, self._corpus(), self._lexicon.snapshot())
        while not again.is_found:
            again.find_more()
        before, now = ([(x.passage, x.target.span) for x in own.uses] for own in (uses, again))
        with self._lock:
            uses.rules = again.rules
            if before != now and word_key(uses.name) in self._open:
                self._open[word_key(uses.name)] = again

    def _needs_vectors(self, uses: WordUses) -> bool:
        return uses.is_found and not uses.is_encoded

    def _encode(self, uses: WordUses) -> None:
        block = uses.encode_more()
        with self._lock:
            uses.add_block(block)

    def _corpus(self) -> Texts:
        if not self._texts:
            raise WsdmetaError("no corpus is open.", "Name your texts after `wsdmeta serve`.")
        return self._texts

    def _uses(self, typed: str, search: int | None = None) -> WordUses:
        """Open a word, which may be a form of a taught one. `search` is whose lines are meant."""
        name = " ".join(typed.split())
        if not name or is_pattern(name):
            raise WsdmetaError(f"{quoted(typed)} is not a word.", "Type one word or phrase.")
        words = self._lexicon.snapshot()
        if word_key(name) not in self._open:
            name = next((words[x].name for x in (name, *words.lemmas(name)) if x in words), name)
        uses = self._open.pop(word_key(name), None) or WordUses(name, self._corpus(), words)
        while (
            self._open and sum(len(x.uses) for x in (uses, *self._open.values())) > MOST_HELD_USES
        ):
            del self._open[next(iter(self._open))]
        self._open[word_key(name)] = uses
        self._lock.notify_all()
        if uses.failure:
            raise uses.failure.at("")
        if search not in (None, uses.search):
            raise ConflictError("this word's lines have changed.", "Look at them, and try again.")
        return uses

    def overview(self) -> dict[str, Any]:
        with self._lock:
            texts = self._texts
            return {
                "title": title_of(texts.corpus) if texts else "",
                "files": len(texts.corpus.files) if texts else 0,
                "problems": texts.problems[:MOST_PROBLEMS] if texts else [],
                "examples": str(self._labels.file.path),
                "audit": str(self._audit_path),
                "words": [word.name for word in self._lexicon.snapshot()],
                "version": self._version,
                "undo": self._labels.to_undo,
                "redo": self._labels.to_redo,
                "is_stale": self._labels.file.is_stale,
            }

    def word(self, typed: str, seen: str = "") -> dict[str, Any]:
        """How a word stands. Its answers are left out if its `stamp` is the one that was `seen`."""
        with self._lock:
            uses = self._uses(typed)
            words = self._lexicon.snapshot()
            is_found = uses.is_found  # before the lines are counted, since the search may go on
            found = len(uses.uses)
            stamp = f"{uses.search} {self._version} {found} {uses.encoded}"
            senses = self._labels.senses(uses.name)
            return {
                "word": uses.name,
                "search": uses.search,
                "found": found,
                "encoded": uses.encoded,
                "is_found": is_found,
                "stamp": stamp,
                "senses": sense_entries(words[uses.name], senses) if senses else [],
                "answers": None if stamp == seen else uses.answers(words),
                "overview": self.overview(),
            }

    def lines(self, word: str, search: int, first: int) -> dict[str, object]:
        with self._lock:
            uses = self._uses(word, search)
        return packed(uses.lines(first, first + LINES_AT_ONCE))

    def surroundings(self, word: str, line: int) -> tuple[str, str, str]:
        with self._lock:
            use = self._uses(word).use(line)
        return self._corpus().around(use.passage, use.target.span)

    def suggestions(self, word: str) -> Suggestions:
        with self._lock:
            return Suggestions(self._uses(word), self._lexicon.snapshot())

    def senses_of_lines(self, word: str) -> list[str | None]:
        with self._lock:
            return self._uses(word).answers(self._lexicon.snapshot()).sense

    @contextmanager
    def changing(self, version: int) -> Iterator[Labels]:
        """The labels, to change, unless they have changed since this `version` of the overview."""
        with self._lock:
            if version != self._version:
                cause = "another tab has changed the labels, so nothing was saved."
                raise ConflictError(cause, "You now see its changes. Repeat yours if you wish.")
            yield self._labels
            self._version += 1
            self._lock.notify_all()

    @contextmanager
    def editing(self, word: str, search: int, version: int) -> Iterator[WordEditor]:
        with self.changing(version) as labels:
            yield WordEditor(labels, self._uses(word, search), self._corpus())

    def _judged(self, word: str) -> tuple[str, Lexicon, FinishedLoop]:
        """The word's name, with the lexicon and the corpus as they are at this moment."""
        with self._lock:
            uses = self._uses(word)
            lexicon = self._lexicon.copy_without(())
            return uses.name, lexicon, uses.as_loop(lexicon.snapshot())

    def statistics(self, word: str, by: str | None) -> Statistics:
        """As `stats` gives them, with the audit beside the examples. Its warnings are notes."""
        return self._count(*self._judged(word), by)

    def _count(self, word: str, lexicon: Lexicon, loop: FinishedLoop, by: str | None) -> Statistics:
        texts = self._corpus()

        def count(*, audited: bool) -> Statistics:
            files = audit_files(self._audit_path, texts.corpus) if audited else None
            checked = read_audit(files, Tagger(lexicon), [word]) if files else None
            tally = Tally(lexicon.snapshot(), texts.corpus.files, texts.running_words(by), checked)
            for passage in loop.judged:
                tally.add_uses(passage)
            return tally.finish()

        warnings: list[str] = []
        with gathering_warnings(warnings):
            try:
                statistics = count(audited=self._labels.is_audited(word))
            except WsdmetaError as error:  # the counts are still of use without the audit
                statistics = count(audited=False)
                warn(error.with_flags)
        return replace(statistics, notes=[*statistics.notes, *warnings])

    def download(self, word: str, name: str, by: str | None) -> bytes:
        """The concordance, the report or else the statistics, as the name and extension say."""
        word, lexicon, loop = self._judged(word)
        if name.startswith("concordance."):
            lines = Concordance(
                lambda: loop.judged, loop.corpus, lexicon.language, Selection(), OUTPUT_FIELDS
            )
            with tempfile.TemporaryDirectory() as folder:
                lines.write(Path(folder, name))
                return Path(folder, name).read_bytes()
        statistics = self._count(word, lexicon, loop, by)
        if name.startswith("report."):
            report = HtmlReport(loop.corpus, lexicon.snapshot(), Path(name))
            for passage in loop.judged:
                report.add(passage)
            return report.page(statistics).encode()
        return encoder_for(Path(name))(statistics)

    @contextmanager
    def auditing(self, word: str, size: int, by: str | None) -> Iterator[Audit]:
        """The round of questions for this word. It is drawn again once the labels have changed."""
        with self._lock:
            asked = word_key(word), size, by, self._version
            if not self._audit or self._audit[0] != asked:
                _, lexicon, loop = self._judged(word)
                self._audit = asked, Audit(lexicon, loop, self._audit_path, size, by)
            try:
                yield self._audit[1]
            except ConflictError:
                self._audit = None
                raise
