import csv
import io
import json
import os

import pytest

import wsdmeta
from standins import CUES, FILLERS
from wsdmeta.encoders.pooled import PooledSettings
from wsdmeta.methods.checkpoint import build_method, save_checkpoint
from wsdmeta.methods.leopard import LeopardSettings
from wsdmeta.methods.tuning import Stage

pytestmark = pytest.mark.filterwarnings("ignore:.*uncalibrated")
LABELLED = [(f"{cue} {cue} {filler}", cue) for cue in CUES[:3] for filler in FILLERS[:3]]


def jsonl(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def predicted(run):
    return [json.loads(line)["predicted"] for line in run.out.splitlines()]


@pytest.fixture
def classify(cli, write, tiny_base):
    usual = write("e.csv", "text,label\n" + "".join(f"{t},{label}\n" for t, label in LABELLED))

    def run(name, content, *more, examples=usual, model=tiny_base):
        return cli("classify", write(name, content), "-e", examples, "-m", model, *more)

    return run


def test_every_row_is_kept_and_a_bad_one_is_reported(classify):
    rows = jsonl([{"text": "cue1 cue1", "label": "mine"}, {"text": " "}, {"body": "cue2"}])
    run = classify("in.jsonl", rows)
    first, blank, bad = map(json.loads, run.out.splitlines())
    assert (run.code, first["label"], first["predicted"]) == (1, "mine", "cue1")
    assert (blank["predicted"], "error" in blank) == (None, False)
    assert bad["error"].startswith('line 3: this row has no "text"')


def test_the_columns_of_an_earlier_annotate_are_kept(classify):
    header = "text,label,word,start,end,wsd_sense,runner_up,confidence,fit,flag,error"
    assert classify("in.csv", f"{header}\ncue2{',x' * 10}\n").out.startswith(f"{header},predicted")


def test_a_table_gains_columns_and_plain_text_gains_labels(classify, tmp_path):
    (row,) = csv.DictReader(io.StringIO(classify("in.csv", "text,predicted\ncue2,x\n").out))
    assert (row["predicted"], row["wsd_predicted"], row["error"]) == ("x", "cue2", "")
    classify("in.txt", "cue0\ncue2\n", "-o", tmp_path / "out.txt")
    assert (tmp_path / "out.txt").read_text() == "cue0: cue0\ncue2: cue2\n"
    assert predicted(classify("in.txt", "cue2", examples=tmp_path / "out.txt")) == ["cue2"]


@pytest.mark.parametrize(
    "row",
    [
        lambda text, cue: {"sentence1": text, "sentence2": cue},
        lambda text, cue: {"premise": text, "hypothesis": cue},
        lambda text, cue: {"sentence": cue, "question": text},
        lambda text, cue: {"text": text, "mention": cue},
        lambda text, cue: {"text": text, "start": text.index(cue), "end": text.index(cue) + 4},
    ],
    ids=["leopard", "nli", "qnli", "mention", "span"],
)
def test_the_second_text_or_the_mention_decides(classify, write, row):
    text = " ".join(CUES)
    examples = write("e.jsonl", jsonl(row(text, cue) | {"label": cue} for cue in CUES))
    run = classify("in.jsonl", jsonl(row(f"filler0 {text}", c) for c in CUES), examples=examples)
    assert predicted(run) == CUES
    assert "has no second text" in classify("in.txt", text, examples=examples).err


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("text,label\na,x\nb,x\n", "two labels or more"),
        ("text,kind\na,x\nb,y\n", "--label-column"),
        ("text,text2,label\na,b,x\nc,,y\n", "e.tsv.csv, line 3: this is one text among pairs"),
        ("text,label\na,x\n,y\n", "e.tsv.csv, line 3: this row has a label, but its text is blank"),
    ],
)
def test_bad_examples_are_refused(classify, write, content, message):
    run = classify("in.txt", "cue0", examples=write("e.tsv.csv", content))
    assert (run.code, run.out, message in run.err) == (2, "", True)


def save_leopard(base, folder):
    settings = LeopardSettings(rate=0.05, tuning=(Stage(shots=4, steps=3, batch=2),))
    method = build_method(PooledSettings(base=str(base), pooling="mean"), settings)
    save_checkpoint(method, folder)


def test_any_checkpoint_or_export_is_a_model(classify, tiny_base, trained, exported, tmp_path):
    save_leopard(tiny_base, tmp_path / "leopard")
    for model in (tmp_path / "leopard", trained, exported):
        assert predicted(classify("in.txt", "cue2 cue2\ncue0 cue0", model=model)) == [
            "cue2",
            "cue0",
        ]


def test_a_model_that_adapts_embeds_nothing_since_it_encodes_each_text_itself(
    classify, tiny_base, tmp_path, embedded
):
    save_leopard(tiny_base, tmp_path / "leopard")
    assert predicted(classify("in.txt", "cue2 cue2", model=tmp_path / "leopard")) == ["cue2"]
    assert embedded == []


def test_what_is_taught_after_a_prediction_counts(tiny_base):
    classifier = wsdmeta.TextClassifier.load(tiny_base)
    classifier.teach({"cue0": ["cue0 cue0"], "cue1": ["cue1 cue1"]})
    assert classifier.predict("cue2 cue2").predicted != "cue2"
    classifier.teach({"cue2": ["cue2 cue2"]})
    assert classifier.predict("cue2 cue2").predicted == "cue2"


@pytest.mark.skipif(not os.environ.get("WSDMETA_TEST_HUB"), reason="it downloads a model")
def test_the_default_model_sorts_topics_and_paraphrases():
    topics, pairs = wsdmeta.TextClassifier.load(), wsdmeta.TextClassifier.load()
    topics.teach({"billing": ["I was charged twice."], "delivery": ["My parcel never came."]})
    assert topics.predict("The courier lost the box.").predicted == "delivery"
    pairs.teach(
        {
            "same": [("How old are you?", "What is your age?")],
            "other": [("Where is the station?", "Do you like soup?")],
        }
    )
    assert pairs.predict(("Is the soup hot?", "Is the broth warm?")).predicted == "same"
