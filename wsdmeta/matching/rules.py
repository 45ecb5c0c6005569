"""What counts as a use of a word: its `aliases`, `match_case` and `match_pos`."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from wsdmeta.errors import WsdmetaError, quoted

UNIVERSAL_TAGS = "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X"
TRUE = ("true", "yes", "1", "1.0")
FALSE = ("false", "no", "0", "0.0")


@dataclass(frozen=True, slots=True)
class MatchRules:
    """One word's rules.

    Attributes:
        aliases: its other spellings.
        match_case: whether a use must have its capitals. None leaves that to `--match-case`.
        match_pos: the Universal tags that a use may have. With none, it may have any.
    """

    aliases: tuple[str, ...] = ()
    match_case: bool | None = None
    match_pos: tuple[str, ...] = ()

    @classmethod
    def parse(cls, aliases: object, match_case: object, match_pos: object) -> "MatchRules":
        """From a table's cells, JSON's values or Python's. Any of them may be blank."""
        return cls(_items("aliases", aliases), _switch(match_case), _tags(match_pos))

    def __bool__(self) -> bool:
        return self != NO_RULES

    def followed_by(self, later: "MatchRules") -> "MatchRules":
        """Aliases and tags add up, and the later `match_case` stands."""
        return MatchRules(
            tuple(dict.fromkeys(self.aliases + later.aliases)),
            self.match_case if later.match_case is None else later.match_case,
            tuple(dict.fromkeys(self.match_pos + later.match_pos)),
        )


NO_RULES = MatchRules()


def _is_blank(value: object) -> bool:
    is_nan = isinstance(value, float) and value != value  # as pandas writes an empty cell
    return value is None or is_nan or not str(value).strip()


def _items(name: str, value: object) -> tuple[str, ...]:
    """The items of a list, or of a cell that separates them by semicolons."""
    if _is_blank(value):
        return ()
    items: list[object] = [value]
    if isinstance(value, str):
        items = [*value.split(";")]
    elif isinstance(value, Iterable) and not isinstance(value, bytes | dict):
        items = list(value)
    if not all(isinstance(item, str | int) and not isinstance(item, bool) for item in items):
        remedy = "Give a list of strings, or separate them by semicolons."
        raise WsdmetaError(f"{name} is {quoted(repr(value))}.", remedy)
    return tuple(dict.fromkeys(" ".join(str(x).split()) for x in items if not _is_blank(x)))


def _switch(value: object) -> bool | None:
    if _is_blank(value):
        return None
    written = str(value).strip()
    if written.lower() not in TRUE + FALSE:
        raise WsdmetaError(f"match_case is {quoted(written)}.", "Write true or false, or nothing.")
    return written.lower() in TRUE


def _tags(value: object) -> tuple[str, ...]:
    tags = [tag for item in _items("match_pos", value) for tag in re.findall(r"[^\s,]+", item)]
    for tag in tags:
        if tag.upper() not in UNIVERSAL_TAGS.split():
            raise WsdmetaError(
                f"match_pos has {quoted(tag)}, which is not a Universal part-of-speech tag.",
                f"Separate some of these by semicolons: {UNIVERSAL_TAGS}.",
            )
    return tuple(dict.fromkeys(tag.upper() for tag in tags))
