"""Classification tasks in which one word gives each class away, in memory and as files."""

import json
from random import Random

from standins import FILLERS, WORDS
from wsdmeta.datasets.glue import COLUMNS
from wsdmeta.example import Example

LEOPARD_LABELS = {
    "conll": ["place", "person", "firm"],
    "disaster": ["relevant", "irrelevant"],
    "scitail": ["entails", "neutral"],
    "sentiment_books": ["positive", "negative"],
}
PAIR_TASKS = ("conll", "scitail")
NLI_LABELS = ["entailment", "neutral", "contradiction"]


def texts(classes, each, seed=0):
    """Each text is labelled with the word that it starts with."""
    rng = Random(seed)
    return tuple(
        Example(" ".join([word, word, *rng.sample(FILLERS, 2)]), label=word)
        for word in WORDS[:classes]
        for _ in range(each)
    )


def write_leopard(folder):
    """Samples 0 and 1 at k = 4, and a test file. As in the published data, one file is empty."""
    for task, labels in LEOPARD_LABELS.items():
        (folder / "leopard" / task).mkdir(parents=True)
        prefix = "conll_c" if task == "conll" else task
        for seed, (part, each) in enumerate({"train_0_4": 4, "train_1_4": 4, "eval": 6}.items()):
            records = [
                {"sentence1": text, "label": label} for label, text in _rows(labels, each, seed)
            ]
            if task in PAIR_TASKS:
                records = [record | {"sentence2": record["sentence1"]} for record in records]
            (folder / "leopard" / task / f"{prefix}_{part}.json").write_text(json.dumps(records))
    (folder / "leopard/disaster/disaster_train_0_16.json").touch()
    return folder


def write_glue(folder):
    for task, (label_column, *text_columns) in COLUMNS.items():
        rows = _rows(NLI_LABELS if task in ("MNLI", "SNLI") else ["0", "1"], 10, seed=0)
        if task == "CoLA":  # it has no header, and two columns that are not read
            lines = [["toy", label, "", text] for label, text in rows]
        else:
            lines = [[label_column, *text_columns]]
            lines += [[label, *(text for _ in text_columns)] for label, text in rows]
        path = folder / "glue" / task / "train.tsv"
        path.parent.mkdir(parents=True)
        path.write_text("".join("\t".join(line) + "\n" for line in lines))
    return folder


def _rows(labels, each, seed):
    return [(labels[WORDS.index(x.label)], x.text) for x in texts(len(labels), each, seed)]
