"""The sentences on which two forms of one model are compared."""

import wsdmeta_corpora
from wsdmeta.example import Example


def probe() -> list[Example]:
    """Varied sentences of our own, so that checking an export needs no corpus."""
    examples = []
    for line in (wsdmeta_corpora.FOLDER / "probe.txt").read_text("utf-8").splitlines():
        text = line.replace("[", "").replace("]", "")
        examples.append(Example(text, (line.index("["), line.index("]") - 1)))
    return examples
