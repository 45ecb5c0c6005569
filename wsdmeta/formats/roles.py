"""Which of a file's columns plays which role: the text, the sense, the hit and so on."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from wsdmeta.errors import WsdmetaError, quoted, warn

Named = tuple[tuple[str, str], ...]
"""The roles to which the user gave a column, each with that column's name."""

# The names under which each role is recognised, best first.
SYNONYMS = {
    "text": ("text", "sentence", "context", "example", "content", "sentences", "concordanceline"),
    "word": ("word", "lemma", "term", "headword"),
    "sense": ("sense", "label", "meaning", "class"),
    "definition": ("definition", "gloss"),
    "start": ("start", "begin", "startchar", "charstart", "startoffset"),
    "end": ("end", "endchar", "charend", "endoffset"),
    "left": ("left", "leftcontext", "contextleft", "pre", "contextbefore"),
    "hit": ("kwic", "hit", "node", "keyword", "match", "queryitem"),
    "right": ("right", "rightcontext", "contextright", "post", "contextafter"),
}
TEXT_ROLES = ("text", "left", "hit", "right")
CORPUS_ROLES = (*TEXT_ROLES, "word", "start", "end")
CLASSIFIER_ROLES = (*TEXT_ROLES, "second", "label", "start", "end")
ROLES_IN_EXAMPLES_ONLY = ("sense", "definition", "aliases", "match_case", "match_pos")
ROLES = (*CORPUS_ROLES, *ROLES_IN_EXAMPLES_ONLY)


@lru_cache(maxsize=4096)
def plain_name(name: str) -> str:
    """A field's name without its case, spaces, underscores and hyphens."""
    return re.sub(r"[\s_\-\ufeff]", "", name).casefold()


def find_field(names: Iterable[str], role: str, named: Named = ()) -> str | None:
    """The one of `names` that plays `role`, whatever its case and spacing."""
    names = tuple(names)
    if role in names and not named:
        return role
    found = candidates(names, role, named)
    return found[0] if found else None


@lru_cache(maxsize=1024)
def candidates(names: tuple[str, ...], role: str, named: Named = ()) -> tuple[str, ...]:
    """The names that could be meant, best first. The user's choice settles it, or the role's own.

    A file that lacks the column that the user chose is searched as if there had been no choice.
    """
    chosen = dict(named).get(role)
    if chosen and (found := _spelled(names, chosen)):
        return found
    taken = {plain_name(name) for other, name in named if other != role}
    free = [name for name in names if plain_name(name) not in taken]
    if own := _spelled(free, role):
        return own
    return tuple(name for synonym in SYNONYMS.get(role, ()) for name in _spelled(free, synonym))


def _spelled(names: Sequence[str], wanted: str) -> tuple[str, ...]:
    if wanted in names:
        return (wanted,)
    return tuple(name for name in names if plain_name(name) == plain_name(wanted))


def named_columns(
    columns: Mapping[str, str] | None, roles: Sequence[str], **shorthands: str | None
) -> dict[str, str]:
    """Check what the user said, and add what options such as --text-column say."""
    named = dict(columns or {})
    for role, given in shorthands.items():
        if given and named.setdefault(role, given) != given:
            cause = f"both {quoted(named[role])} and {quoted(given)} are named as the {role}."
            raise WsdmetaError(cause, "Name one column for each role.")
    for role, name in named.items():
        if role not in roles:
            remedy = f"Use {', '.join(roles)}, as in --column text=quote."
            raise WsdmetaError(f"a column cannot have the role {quoted(str(role))} here.", remedy)
        if not isinstance(name, str) or not name.strip():
            remedy = f"Give its heading, as in --column {role}=NAME."
            raise WsdmetaError(f"the column for the {role} has no name.", remedy)
    return named


def warn_of_guesses(names: Sequence[str], roles: Iterable[str], named: Named, file: str) -> None:
    """Say so wherever the column that is taken for a role may not be the one that is meant."""
    for role in roles:
        found = candidates(tuple(names), role, named)
        if len(found) > 1:
            warn_of_choice(found, role, file)


def warn_of_absent(names: Sequence[str], roles: Iterable[str], named: Named, file: str) -> None:
    """Say so if a table lacks a column that the user named, unless that may be another file's."""
    for role, chosen in named:
        if role not in roles or role == "text" or _spelled(names, chosen):
            continue
        if other := find_field(names, role, named):
            warn(f"{file}: there is no column {quoted(chosen)}, so {quoted(other)} is the {role}.")
        elif role in ROLES_IN_EXAMPLES_ONLY:
            warn(f"{file}: there is no column {quoted(chosen)} to be the {role}.")


def warn_of_choice(names: Sequence[str], role: str, file: str) -> None:
    """Say that the first of these columns was taken."""
    *others, last = map(quoted, names)
    option = f"{role}={names[1]}"
    if " " in option:
        option = f'"{option}"'
    shorthand = f", or with --{role}-column" if role in ("text", "label") else ""
    warn(
        f"{file}: {', '.join(others)} or {last} could be the {role}, and {others[0]} is taken.\n"
        f"  Choose as in --column {option}{shorthand}."
    )
