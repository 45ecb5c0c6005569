"""The text around a use, for a person who wants to read more of it."""

from collections import deque
from itertools import islice

from wsdmeta.errors import without_warnings
from wsdmeta.formats.options import Reading
from wsdmeta.formats.reading import open_document
from wsdmeta.lexicography.sampling import SampledUse

NEIGHBOURS = 2  # lines or paragraphs on each side


def surroundings(use: SampledUse, how: Reading) -> tuple[str, str]:
    """The text before the use's own, and after it, read again from its file."""
    if use.stands_alone:
        return "", ""
    earlier: deque[str] = deque(maxlen=NEIGHBOURS)
    with without_warnings(), open_document(use.file, how) as opened:
        rows = (row for row in opened.document.rows if not row.error)
        texts = ((row, text) for row in rows if (text := row.text(how.text_heading) or "").strip())
        for row, text in texts:
            before, found, after = text.partition(use.target.text)
            if found and row.line_at(len(text)) >= use.line:
                later = [text for _, text in islice(texts, NEIGHBOURS)]
                return "\n".join([*earlier, before]), "\n".join([after, *later])
            earlier.append(text)
    return "", ""
