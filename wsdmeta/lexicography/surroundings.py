"""More context for a use, read again from its file when somebody asks for it."""

import warnings
from collections import deque
from itertools import islice

from wsdmeta.errors import WsdmetaWarning
from wsdmeta.formats.reading import Reading, open_document
from wsdmeta.lexicography.sampling import Use

NEIGHBOURS = 2  # lines or paragraphs on each side


def surroundings(use: Use, how: Reading) -> tuple[str, str]:
    """The text before the use's own, and after it. The rows of a table are not each other's."""
    column = how.text_column or "text"
    earlier: deque[str] = deque(maxlen=NEIGHBOURS)
    quiet = warnings.catch_warnings(action="ignore", category=WsdmetaWarning)  # all were given once
    with quiet, open_document(use.file, how) as opened:
        if opened.document.layout:
            return "", ""
        rows = (row for row in opened.document.rows if not row.error and row.source is None)
        texts = ((row, text) for row in rows if (text := row.text(column)) and text.strip())
        for row, text in texts:
            before, found, after = text.partition(use.target.text)
            if found and row.line_at(len(text)) >= use.line:
                later = [text for _, text in islice(texts, NEIGHBOURS)]
                return "\n".join([*earlier, before]), "\n".join([after, *later])
            earlier.append(text)
    return "", ""
