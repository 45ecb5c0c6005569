"""Rows that have no header to go by, as in JSON: each one's own fields are given their roles."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from wsdmeta.formats import concordance
from wsdmeta.formats.format import Reading
from wsdmeta.formats.roles import find_field, warn_of_guesses
from wsdmeta.formats.rows import Row
from wsdmeta.formats.tables import roles_to_guess

SHAPES_KEPT = 64


def with_roles(rows: Iterable[Row], file: str, how: Reading) -> Iterator[Row]:
    """The rows with the user's choice of columns, and with a passage if they are a concordance."""

    @lru_cache(SHAPES_KEPT)
    def look_at(names: tuple[str, ...]) -> concordance.Kwic | None:
        kwic = None
        has_no_text = not find_field(names, "text", how.named)
        if how.needed[0] == "text" and (has_no_text or concordance.is_ours(names)):
            kwic = concordance.columns(names, how.named)
        warn_of_guesses(names, roles_to_guess(names, kwic, how), how.named, file)
        return kwic

    for row in rows:
        row.named = how.named
        kwic = look_at(tuple(row.fields)) if row.passage is None else None
        yield kwic.join(row) if kwic else row
