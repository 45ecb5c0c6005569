"""Streams, resuming, saved lexicons, gates and spaCy."""

import json
import pickle
import shutil
import subprocess
import sys

import pytest
import spacy
from spacy.tokens import DocBin

import wsdmeta
from standins import BANK
from wsdmeta.inference.onnx_model import OnnxModel
from wsdmeta.tagging import batches

RIVER, MONEY = "We moored by the muddy bank.", "My bank charges high fees."
COMMAND = [sys.executable, "-m", "wsdmeta_cli", "annotate", "-", "-e", BANK]


@pytest.fixture
def encoded(monkeypatch):
    """Every example that is put to a model."""
    seen = []
    start_embedding = OnnxModel.start_embedding

    def watched(model, examples, *more):
        seen.extend(examples)
        return start_embedding(model, examples, *more)

    monkeypatch.setattr(OnnxModel, "start_embedding", watched)
    return seen


def test_a_pipe_is_answered_row_by_row_and_ends_quietly_when_closed():
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(COMMAND, bufsize=0, **pipes) as process:
        answers = []
        for line in (json.dumps({"text": RIVER}) + "\n", "{oops", json.dumps({"text": MONEY})):
            process.stdin.write(f"{line}\n".encode())
            answers.append(json.loads(process.stdout.readline()))
        process.stdout.close()
        process.stdin.write(b'{"text": "bank"}\n')
        assert process.wait() == 141
        errors = process.stderr.read().decode()
    assert [[entry["sense"] for entry in row["senses"]] for row in answers] == [
        ["river"],
        [],
        ["money"],
    ]
    assert errors.startswith("error: standard input, line 3: ")
    assert len(errors.splitlines()) == 2


def test_a_table_can_come_through_standard_input(cli):
    run = cli("annotate", "-", "-e", BANK, "--from", "csv", stdin=f"n;text\n1;{RIVER}".encode())
    assert ";river;money;" in run.out


@pytest.fixture
def interrupted(bank, write, tmp_path, monkeypatch):
    def run(name):
        def stop(doing, done, total):
            if next(reports, None) is None:
                raise KeyboardInterrupt

        monkeypatch.setattr(batches, "BATCH_TARGETS", 2)
        source, reports = write("in.txt", "".join(f"{n}. {RIVER}\n" for n in range(9))), iter("abc")
        with pytest.raises(KeyboardInterrupt):
            bank.annotate(source, tmp_path / name, report=stop)
        assert {path.name for path in tmp_path.iterdir()} == {"in.txt", f".{name}.resume"}
        return source, tmp_path / name, tmp_path / f".{name}.resume"

    return run


@pytest.mark.parametrize("name", ["out.jsonl", "out.csv.gz"])
def test_resuming_encodes_only_the_rest_and_equals_an_unbroken_run(
    bank, interrupted, encoded, name
):
    source, output, journal = interrupted(name)
    journal.write_bytes(journal.read_bytes()[:-7])  # as a kill may leave it
    encoded.clear()
    assert bank.annotate(source, output, resume=True).resumed == 5
    assert (len(encoded), journal.exists()) == (4, False)
    bank.annotate(source, whole := output.with_name(f"whole-{name}"))
    assert output.read_bytes() == whole.read_bytes()


def test_resuming_never_reuses_an_answer_to_something_else(bank, interrupted):
    source, output, journal = interrupted("out.jsonl")
    kept = journal.read_bytes()
    source.write_text(source.read_text().replace(f"2. {RIVER}", MONEY))
    assert bank.annotate(source, output, resume=True).resumed == 2
    journal.write_bytes(kept)
    bank.teach("bank", {"tilt": "The plane made a steep [bank]."})
    with pytest.warns(wsdmeta.WsdmetaWarning, match="starts afresh"):
        assert bank.annotate(source, output, resume=True).resumed == 0


def test_a_saved_lexicon_answers_alike_without_encoding_its_examples(cli, bank, tmp_path, encoded):
    expected, path = bank.predict(RIVER), tmp_path / "bank.wsd"
    assert cli("teach", BANK, "-o", path).code == 0
    encoded.clear()
    assert wsdmeta.Disambiguator.load(path).predict(RIVER) == expected
    assert "river" in cli("disambiguate", RIVER, "-e", path).out
    assert [example.text for example in encoded] == [RIVER, RIVER]


def test_a_lexicon_of_another_model_is_encoded_again_and_a_damaged_one_refused(
    cli, bank, exported, tmp_path
):
    bank.save(path := tmp_path / "bank.wsd")
    runs = [cli("disambiguate", RIVER, "-e", e, "-m", exported, "--json") for e in (path, BANK)]
    assert runs[0].out == runs[1].out != ""
    assert "saved with another model (default)" in runs[0].err
    path.write_bytes(path.read_bytes()[:-1])
    assert "not a whole saved lexicon" in cli("disambiguate", RIVER, "-e", path).err


def test_evaluate_gives_each_senses_figures_and_gates(cli, write):
    river, money = (text.replace("bank", "[bank]") for text in (RIVER, MONEY))
    gold = write("g.txt", f"river: {river}\nriver: {money}\nmoney: The [bank] lent me cash.\n")
    found = json.loads(cli("evaluate", gold, "-e", BANK, "--json").out)["senses"]
    assert [(s["sense"], s["precision"], s["recall"], s["answers"]) for s in found] == [
        ("money", 0.5, 1, {"money": 1}),
        ("river", 1, 0.5, {"money": 1, "river": 1}),
    ]
    passed, failed = (cli("evaluate", gold, "-e", BANK, "--fail-under", n) for n in (0.66, 0.67))
    assert (passed.code, failed.code) == (0, 1)
    assert "river 2 1.000 0.500 0.667 1 1" in " ".join(failed.out.split())


@pytest.fixture
def nlp(tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "ORG", "pattern": "My bank"}])
    nlp.add_pipe("wsdmeta", config={"examples": str(shutil.copy(BANK, tmp_path / "bank.txt"))})
    return nlp


def spans(docs):
    return [[(s.text, s.label_, s._.wsd) for s in doc.spans["senses"]] for doc in docs]


TEXTS = [f"🏦 {MONEY} {RIVER}", "", "Nothing here."]


def test_the_component_gives_the_librarys_answers_and_leaves_entities_alone(nlp, bank):
    docs = list(nlp.pipe(TEXTS))
    assert spans(docs) == [[("bank", p.sense, p.as_dict()) for p in bank.predict(t)] for t in TEXTS]
    assert spans(docs) == spans(map(nlp, TEXTS))
    assert [entity.text for entity in docs[0].ents] == ["My bank"]


def test_the_component_survives_processes_docbin_pickle_and_disk(nlp, tmp_path):
    docs = list(nlp.pipe(TEXTS))
    stored = DocBin().from_bytes(DocBin(docs=docs).to_bytes())
    assert spans(stored.get_docs(nlp.vocab)) == spans(docs)
    assert spans(nlp.pipe(TEXTS, n_process=2, batch_size=1)) == spans(docs)
    nlp.to_disk(tmp_path / "pipeline")
    pickled = pickle.dumps(nlp)
    (tmp_path / "bank.txt").unlink()
    for again in (spacy.load(tmp_path / "pipeline"), pickle.loads(pickled)):
        assert spans(again.pipe(TEXTS)) == spans(docs)
