"""The screen and the keys of `wsdmeta review`."""

import re
import sys
from contextlib import suppress

import typer

import wsdmeta
from wsdmeta_cli.terminal import complain, printable, styled, wrapped

AUDIT_KEYS = (
    *("1-9 that sense", "0 none of them", "n name a sense"),
    *("m more context", "s skip", "u undo", "q quit"),
)
REVIEW_KEYS = ("Enter accept", *AUDIT_KEYS)
ACCEPT_KEYS = ("\r", "\n", "y", "a")
GAP = "   "
CONTEXT = 160  # characters shown on each side of a target
MORE_CONTEXT = 1000


class Interview:
    """Puts the questions of a review or an audit, until the user quits."""

    def __init__(self, session: "wsdmeta.Review | wsdmeta.Audit") -> None:
        self._session = session
        # Somebody who sees the model's guess tends to agree with it, which would hide its errors.
        self._is_audit = isinstance(session, wsdmeta.Audit)
        self._keys = AUDIT_KEYS if self._is_audit else REVIEW_KEYS

    def run(self) -> None:
        print(wrapped(self._keys, gap=GAP, indent=""))
        with suppress(KeyboardInterrupt, EOFError):
            while self._ask():
                pass
        print()

    def _ask(self) -> bool:
        """Put one question. False if the user quits."""
        question = self._session.question()
        if question:
            self._show(question, "", "", CONTEXT)
            return self._wait_for_action(question)
        print("\nNo line is left.", flush=True)
        if not self._session.labelled or _read_key() != "u":  # the last answer can still be undone
            return False
        return self._session.undo()

    def _show(self, question: "wsdmeta.Question", before: str, after: str, context: int) -> None:
        found = question.prediction
        left = _end_of(before + question.text[: found.start], context)
        right = _start_of(question.text[found.end :] + after, context)
        hit = " ".join(question.text[found.start : found.end].split())
        line = printable(left) + styled(f"[{hit}]", "yellow", bold=True) + printable(right)
        place = question.place
        if isinstance(self._session, wsdmeta.Audit):
            place += f" ({self._session.remaining:,} to go)"
        print(f"\n{printable(place)}\n{wrapped(line.split())}")
        print(wrapped(self._choices(question), gap=GAP), flush=True)

    def _choices(self, question: "wsdmeta.Question") -> list[str]:
        found = question.prediction
        guess = (
            "the closest, but it may fit none"
            if found.flag == "none"
            else f"{found.confidence:.0%}"
        )
        choices = []
        for number, sense in enumerate(question.senses, 1):
            if sense == found.closest and not self._is_audit:
                choices.append(styled(f"{number} {sense} ({guess})", "green", bold=True))
            else:
                choices.append(printable(f"{number} {sense}"))
        return choices

    def _wait_for_action(self, question: "wsdmeta.Question") -> bool:
        """Read keys until one does something. False if the user quits."""
        while (key := _read_key()) not in ("q", ""):
            if key == "m":
                before, after = (x.replace("\n", " ¶ ") for x in self._session.surroundings())
                self._show(question, before, after, MORE_CONTEXT)
                continue
            try:
                if done := self._act(key, question):
                    print(f"  {printable(done)}")
                    return True
            except wsdmeta.WsdmetaError as error:  # a file that Excel has locked, say
                complain("error", f"that was not saved: {error.with_flags}")
            print(wrapped(self._keys, gap=GAP), flush=True)
        return False

    def _act(self, key: str, question: "wsdmeta.Question") -> str | None:
        """Do what a key asks, and say what was done. None if nothing was."""
        if key == "u":
            return "undone" if self._session.undo() else None
        if key in ("s", " "):
            self._session.skip()
            return "skipped"
        sense = self._chosen_sense(key, question)
        if not sense:
            return None
        self._session.answer(sense)
        return f"saved as {sense}"

    def _chosen_sense(self, key: str, question: "wsdmeta.Question") -> str | None:
        senses = {str(number): sense for number, sense in enumerate(question.senses, 1)}
        if key == "n":
            typed = input("  sense, or its number: ").strip()
            return senses.get(typed, typed)
        if key in ACCEPT_KEYS and not self._is_audit:
            return question.prediction.closest
        return wsdmeta.NO_SENSE if key == "0" else senses.get(key)


def _start_of(text: str, limit: int) -> str:
    """As many whole words as fit in `limit` characters, with single spaces."""
    text = re.sub(r"\s+", " ", text)
    if len(text) <= limit:
        return text
    whole_words = text[: limit + 1].rpartition(" ")[0]
    return f"{whole_words or text[:limit]} ..."


def _end_of(text: str, limit: int) -> str:
    return _start_of(text[::-1], limit)[::-1]


def _read_key() -> str:
    """Empty at the end of the input."""
    key = typer.getchar() if sys.stdin.isatty() else sys.stdin.read(1)
    return key.lower()
