import csv
import io
import json
import os
import subprocess
import sys

import numpy as np
import pyarrow.parquet
import pytest

import wsdmeta
from standins import CUES, FILLERS
from wsdmeta.encoders.pooled import PooledSettings
from wsdmeta.encoders.sentences import SentenceEncoder, SentenceSettings
from wsdmeta.example import Example
from wsdmeta.inference.loading import open_text_model
from wsdmeta.inference.sentence_model import SENTENCE_ENCODER
from wsdmeta.methods.checkpoint import build_method, save_checkpoint
from wsdmeta.methods.leopard import LeopardSettings
from wsdmeta.methods.tuning import Stage
from wsdmeta.progress import silent

pytestmark = pytest.mark.filterwarnings("ignore:.*uncalibrated")
needs_hub = pytest.mark.skipif(
    not os.environ.get("WSDMETA_TEST_HUB"), reason="it downloads a model"
)
TICKETS = {"billing": ["I was charged twice."], "delivery": ["My parcel never came."]}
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


@needs_hub
def test_the_default_model_sorts_topics_and_paraphrases():
    topics, pairs = wsdmeta.TextClassifier.load(), wsdmeta.TextClassifier.load()
    topics.teach(TICKETS)
    assert topics.predict("The courier lost the box.").predicted == "delivery"
    pairs.teach(
        {
            "same": [("How old are you?", "What is your age?")],
            "other": [("Where is the station?", "Do you like soup?")],
        }
    )
    assert pairs.predict(("Is the soup hot?", "Is the broth warm?")).predicted == "same"


@needs_hub
def test_the_default_model_needs_no_torch_and_flags_a_text_about_something_else():
    program = (
        f"import sys, wsdmeta; c = wsdmeta.TextClassifier.load(); c.teach({TICKETS});"
        "texts = ['The courier lost my parcel.', 'Ferns reproduce by spores.'];"
        "print(*(label.flag for label in c.predict_many(texts)), 'torch' in sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.stdout.split() == ["ok", "none", "False"], done.stderr


@needs_hub
def test_the_default_model_gives_the_vectors_of_the_encoder_that_the_results_are_for():
    encoder = SentenceEncoder(SentenceSettings(**SENTENCE_ENCODER))
    model = open_text_model(None, 1, silent, "cpu")
    for example in (Example("Où est [SEP]  la gare?"), Example("A dog ran.", second_text="dog")):
        (vector,) = model.embed([example])
        expected = encoder(encoder.features([encoder.cut(example)]))[0, : len(vector)]
        np.testing.assert_allclose(vector, expected, atol=1e-5)


@pytest.fixture
def classifier(tiny_base):
    classifier = wsdmeta.TextClassifier.load(tiny_base)
    classifier.teach({cue: [t for t, label in LABELLED if label == cue] for cue in CUES[:3]})
    return classifier


def test_a_blank_text_fits_no_label(classifier):
    answers = [(label.fit, label.flag) for label in classifier.predict_many(["", " \n"])]
    assert answers == [(0.0, "none"), (0.0, "none")]


def test_the_end_of_a_long_text_counts(classifier):
    texts = ["filler4 " * 300 + f"{cue} " * 600 for cue in CUES[:3]]
    assert [label.predicted for label in classifier.predict_many(texts)] == CUES[:3]


def test_a_model_that_cannot_read_a_text_whole_says_so(classify, exported, tiny_base, tmp_path):
    save_leopard(tiny_base, tmp_path / "leopard")
    for model in (exported, tmp_path / "leopard"):
        assert "too long" not in classify("in.txt", "cue0 " * 10, model=model).err
        assert "too long" in classify("in.txt", "cue0 " * 600, model=model).err


def test_a_batch_gives_each_text_the_answer_that_it_gets_alone(classifier, no_recent_vectors):
    texts = [f"{cue} {filler}" for cue in CUES for filler in FILLERS] * 4
    assert list(classifier.predict_many(iter(texts))) == list(map(classifier.predict, texts))


@pytest.mark.parametrize("texts", [["cue0", "cue1"], ("cue0", "cue1"), ["cue0"]])
def test_a_list_of_texts_is_not_taken_for_a_pair(classifier, texts):
    with pytest.raises(wsdmeta.WsdmetaError, match="predict_many"):
        classifier.predict(texts)


def test_the_thresholds_set_the_flags_and_leave_the_labels(classify):
    def answer(*thresholds):
        row = json.loads(classify("in.txt", "cue1 cue1 cue2", *thresholds).out)
        return row["predicted"], row["flag"]

    assert answer("--none-below", 0, "--doubtful-below", 0) == ("cue1", "ok")
    assert answer("--none-below", 0, "--doubtful-below", 1) == ("cue1", "doubtful")
    assert answer("--none-below", 1) == ("cue1", "none")


def test_every_label_has_a_probability_if_they_are_asked_for(classify):
    assert "probabilities" not in classify("in.txt", "cue1").out
    row = json.loads(classify("in.txt", "cue1", "--probabilities").out)
    assert next(iter(row["probabilities"].items())) == (row["predicted"], row["confidence"])
    assert sum(map(row["probabilities"].get, CUES[:3])) == pytest.approx(1, abs=1e-3)


@pytest.mark.parametrize("name", ["out.jsonl", "out.parquet"])
def test_a_users_own_flag_keeps_its_name(classifier, tmp_path, name):
    table = pyarrow.table({"text": ["cue1 cue1 filler0"], "flag": ["urgent"]})
    pyarrow.parquet.write_table(table, tmp_path / "in.parquet")
    classifier.classify(tmp_path / "in.parquet", tmp_path / name, probabilities=True)
    if name == "out.jsonl":
        row = json.loads((tmp_path / name).read_text())
    else:
        (row,) = pyarrow.parquet.read_table(tmp_path / name).to_pylist()
    assert (row["flag"], row["wsd_flag"], row["fit"] > 0) == ("urgent", "ok", True)


def studio_task(text, label, cancelled):
    def annotation(choice, was_cancelled):
        region = {"from_name": "topic", "type": "choices", "value": {"choices": [choice]}}
        return {"result": [region], "was_cancelled": was_cancelled}

    return {
        "data": {"text": text},
        "annotations": [annotation(label, False), annotation(cancelled, True)],
    }


@pytest.mark.parametrize(
    "row",
    [
        lambda text, label: {"text": text, "label": [label]},
        lambda text, label: {"text": text, "cats": [label], "entities": []},
        lambda text, label: {"text": text, "accept": [label], "answer": "accept"},
        lambda text, label: {"text": text, "label": {"choices": [label]}},
        lambda text, label: studio_task(text, label, "cue3"),
    ],
    ids=["doccano", "doccano-mixed", "prodigy", "studio-min", "studio"],
)
def test_an_annotation_tools_labels_teach(classify, write, row):
    examples = write("e.jsonl", jsonl(row(text, label) for text, label in LABELLED))
    run = classify("in.txt", "cue1 cue1", "--probabilities", examples=examples)
    assert (predicted(run), sorted(json.loads(run.out)["probabilities"])) == (["cue1"], CUES[:3])


def test_a_label_that_was_rejected_teaches_nothing(classify, write):
    rows = [{"text": t, "label": label, "answer": "accept"} for t, label in LABELLED]
    rows.append({"text": "cue3 cue3", "label": "cue3", "answer": "reject"})
    run = classify("in.txt", "cue3 cue3", examples=write("e.jsonl", jsonl(rows)))
    assert predicted(run)[0] in CUES[:3]


@pytest.mark.parametrize(
    ("label", "message"), [(["a", "b"], 'has 2 labels: "a", "b"'), ([[0, 4, "a"]], "labels spans")]
)
def test_a_row_without_one_label_for_its_text_is_refused(classify, write, label, message):
    run = classify(
        "in.txt", "cue0", examples=write("e.jsonl", jsonl([{"text": "cue0", "label": label}]))
    )
    assert (run.code, "e.jsonl, line 1" in run.err, message in run.err) == (2, True, True)


def test_a_gold_file_is_scored_as_the_answers_are(classifier, write, tmp_path):
    gold = write("gold.txt", "cue0: cue0 cue0\ncue1: cue1 cue1\ncue1: cue2 cue2\nnew: cue0 cue0\n")
    score = classifier.evaluate(gold, mistakes=tmp_path / "wrong.jsonl")
    assert [(s.sense, s.precision, s.recall) for s in score.senses] == [
        ("cue0", 0.5, 1),
        ("cue1", 1, 0.5),
    ]
    assert (score.uses, score.rejection.untaught, score.rejection.caught) == (3, 1, 0)
    wrong = map(json.loads, (tmp_path / "wrong.jsonl").read_text().splitlines())
    assert [(row["label"], row["predicted"]) for row in wrong] == [
        ("cue1", "cue2"),
        ("new", "cue0"),
    ]


def test_the_commands_check_and_score_labelled_texts(cli, write, tiny_base, tmp_path):
    save_leopard(tiny_base, tmp_path / "leopard")
    lines = [f"{label}: {text}" for text, label in LABELLED] + ["cue0: cue2 cue2", "rare: cue3"]
    examples = write("e.txt", "\n".join(lines))
    shown = cli("check", examples, "--classify", "-m", tiny_base).out
    assert "4 labels, 11 examples, leave-one-out accuracy 90% of 10" in shown
    assert 'e.txt, line 10: labelled "cue0", but it looks like "cue2"' in shown
    assert '"rare" has only one example' in shown
    for model in (tiny_base, tmp_path / "leopard"):
        score = json.loads(cli("evaluate", examples, "--classify", "-m", model, "--json").out)
        assert (score["uses"], score["untaught"], 0.5 < score["accuracy"] < 1) == (10, 1, True)


@needs_hub
def test_the_commands_take_the_default_of_classify(cli, write, monkeypatch):
    monkeypatch.setattr("wsdmeta.inference.loading.open_model", None)  # opens those for senses
    examples = write("e.txt", "a: It rained.\na: It snowed.\nb: Stocks fell.\nb: Shares rose.\n")
    assert "accuracy 100% of 4" in cli("check", examples, "--classify").out
