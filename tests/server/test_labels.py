"""What the workbench does to the examples file, and that the commands then agree with it."""

import csv
import io
import json
import random
from dataclasses import asdict

import openpyxl
import pytest

import wsdmeta
from standins import ROOT

FIELDS = ("sense", "runner_up", "confidence", "fit", "flag", "decided_by", "looks_like")
FIRST = {0: "money", 1: "money", 12: "river", 13: "river"}


def taught_from(examples):
    wsd = wsdmeta.Disambiguator.load()
    wsd.teach_file(examples)
    return wsd


def assert_agrees_with_commands(client, corpus, examples, word="bank"):
    state = client.word(word)
    wsd = taught_from(examples)
    rows = list(wsd.concordance(corpus, word))
    assert state["answers"] == {name: [row[name] for row in rows] for name in FIELDS}
    assert [sense["name"] for sense in state["senses"]] == wsd.senses[word]


def names(state):
    return [sense["name"] for sense in state["senses"]]


@pytest.mark.parametrize("name", ["a.csv", "a.tsv", "a.jsonl", "a.xlsx", "a.txt"])
def test_after_any_changes_the_file_gives_the_pages_answers(start, speeches, tmp_path, name):
    examples = tmp_path / name
    start(speeches, examples).label(FIRST | {24: "tilt", 25: "(none)"})
    client = start(speeches, examples)  # in which those rows are the file's own
    original = examples.read_bytes()
    draw = random.Random(name)
    for number in range(25):
        senses = names(client.word())
        sense = draw.choice(senses)
        match draw.randrange(6):
            case 0 if len(senses) > 2:
                client.change("delete", sense=sense)
            case 1:
                definition = "" if name == "a.txt" else draw.choice(["", f'a "thing", or {number}'])
                client.change("describe", sense=sense, name=f"=é {number}", definition=definition)
            case 2 if len(senses) > 2:
                client.change("describe", sense=sense, name=draw.choice(senses))
            case 3:
                order = draw.sample(senses, len(senses))
                assert names(client.change("reorder", senses=order)) == order
            case _:
                choices = [*senses, f"new {number}", "(none)", None]
                client.label({line: draw.choice(choices) for line in draw.sample(range(2, 60), 3)})
        assert_agrees_with_commands(client, speeches, examples)
    last = client.word()["answers"]
    while client.word()["overview"]["undo"]:
        client.change("history/undo")
    assert names(client.word()) == ["money", "river", "tilt"]
    assert name == "a.xlsx" or examples.read_bytes() == original  # a workbook has its time in it
    while client.word()["overview"]["redo"]:
        client.change("history/redo")
    assert client.word()["answers"] == last


@pytest.mark.shipped
def test_the_real_model_and_dictionary_give_the_commands_answers_too(start, write):
    texts = ROOT / "corpora/samples/tutorial/texts"
    examples = write("senses.txt", (texts.parent / "senses.txt").read_bytes())
    client = start(texts, examples)
    client.label({5: "(none)", 40: "attack"}, word="charge")
    assert any(client.word("charge")["answers"]["looks_like"])
    assert_agrees_with_commands(client, texts, examples, "charge")


def test_a_definition_in_the_text_and_an_ordinary_word_are_judged_as_by_the_commands(start, write):
    lines = ["An operating room (OR) opened.", "The OR was high.", "Tea or cash.", "An OR of 2."]
    corpus = write("a.jsonl", "\n".join(json.dumps({"text": line}) for line in lines))
    examples = corpus.with_name("a.csv")
    client = start(corpus, examples)
    assert client.word("OR")["found"] == 3
    client.label({1: "odds ratio"}, word="OR")
    assert client.word("OR")["answers"]["decided_by"] == ["definition", "label", "model"]
    assert_agrees_with_commands(client, corpus, examples, "OR")


def test_a_senses_number_stays_when_its_first_example_goes(start, speeches):
    client = start(speeches)
    client.label({0: "money", 12: "river"})
    client.label({1: "money"})
    assert names(client.label({0: None})) == ["money", "river"]


def test_the_users_other_cells_and_rows_are_kept(start, speeches, write):
    rows = 'word;note;sense;text\r\nbank;"mine; too";money;A [bank] loan.\r\n'
    examples = write("a.csv", rows + "crane;;bird;A [crane].\r\nbank;;river;A muddy [bank].\r\n")
    client = start(speeches, examples)
    client.change("describe", sense="river", name="side", definition="a slope")
    client.change("delete", sense="money")
    assert examples.read_bytes().decode().split("\r\n") == [
        "word;note;sense;text;definition",
        'bank;"mine; too";;A [bank] loan.;',
        "crane;;bird;A [crane].",
        "bank;;side;A muddy [bank].;a slope",
        "",
    ]


def test_a_sheet_that_is_its_own_corpus_gets_each_label_in_its_row(start, write):
    sheet = write("a.csv", "word,sense,text\nbank,,A bank loan.\nbank,river,A muddy bank.\n")
    with pytest.warns(wsdmeta.WsdmetaWarning, match="has no sense"):
        client = start(sheet, sheet)
    client.label({0: "money", 1: None})
    assert sheet.read_text() == "word,sense,text\nbank,money,A bank loan.\nbank,,A muddy bank.\n"


def test_what_another_program_wrote_is_never_overwritten(start, speeches, tmp_path):
    client = start(speeches)
    client.label(FIRST)
    examples = tmp_path / "senses.csv"
    theirs = examples.read_bytes() + b"bank,tilt,Pilots [bank].,\n"
    examples.write_bytes(theirs)
    assert "another program" in client.label({2: "money"}, status=409)["cause"]
    assert examples.read_bytes() == theirs
    assert client.word()["answers"]["decided_by"][2] == "model"
    assert names(client.change("history/reload")) == ["money", "river", "tilt"]
    client.label({2: "money"})
    assert_agrees_with_commands(client, speeches, examples)


def test_a_tab_that_is_behind_changes_nothing(start, speeches):
    client = start(speeches)
    client.label(FIRST)
    assert "another tab" in client.label({0: "river"}, version=0, status=409)["cause"]
    assert client.word()["answers"]["sense"][0] == "money"


def test_a_change_that_cannot_be_saved_is_not_taught(start, speeches, tmp_path):
    client = start(speeches, tmp_path / "a.txt")
    client.label(FIRST)
    refused = client.change("describe", 400, sense="money", name="firm", definition="a lender")
    assert "no place for definitions" in refused["cause"]
    assert names(client.word()) == ["money", "river"]


def test_examples_from_another_file_teach_but_are_not_changed(start, speeches, write, tmp_path):
    wsd = taught_from(write("gold.txt", "money: A [bank] loan."))
    client = start(speeches, wsd=wsd)
    assert names(client.label({12: "river"})) == ["money", "river"]
    assert "gold.txt, line 1" in client.change("delete", 400, sense="money")["place"]
    assert "money" not in (tmp_path / "senses.csv").read_text()


def test_the_statistics_are_those_of_the_command_with_the_audit(start, speeches, tmp_path):
    client = start(speeches)
    client.label(FIRST | {24: "tilt"})
    step = {"word": "bank", "size": 30, "by": "decade"}
    asked = client.ask("/workbench/audit", step)
    assert set(asked["question"]) == {"parts", "place", "senses"}  # and so not the model's answer
    while asked["question"]:
        line = int(asked["question"]["place"].split()[-1]) - 1
        answer = {"sense": ["money", "river", "tilt"][line // 12], "remaining": asked["remaining"]}
        asked = client.ask("/workbench/audit", step | answer)
    client.change("describe", sense="river", name="shore")
    audit = tmp_path / "senses-checked.csv"
    assert ",river," not in audit.read_text()
    expected = taught_from(tmp_path / "senses.csv").stats(speeches, by="decade", audit=audit)
    assert expected.shares[0].checked == 30
    assert client.get("statistics", by="decade") == json.loads(json.dumps(asdict(expected)))
    client.change("history/undo")
    assert ",shore," not in audit.read_text()


def test_the_downloads_are_the_commands_files(start, speeches, tmp_path):
    client = start(speeches)
    client.label(FIRST)

    def download(name):
        return client.send(f"/workbench/download?word=bank&by=year&name={name}")[2]

    taught_from(tmp_path / "senses.csv").concordance(speeches).write(tmp_path / "lines.csv")
    assert download("concordance.csv") == (tmp_path / "lines.csv").read_bytes()
    assert len(list(csv.reader(io.StringIO(download("concordance.csv").decode())))) == 61
    assert "shares" in map(
        str.lower, openpyxl.load_workbook(io.BytesIO(download("statistics.xlsx"))).sheetnames
    )
    assert b"<svg" in download("figure.svg")
    assert b'<script id="report"' in download("report.html")
    client.get("download", 400, name="../a.csv")


def test_a_word_with_too_many_uses_is_refused(start, speeches, monkeypatch):
    monkeypatch.setattr("wsdmeta.lexicography.workbench.uses.MOST_USES", 10)
    with pytest.raises(AssertionError, match="more than the limit of 10 uses"):
        start(speeches).word()


@pytest.mark.shipped
def test_texts_that_are_not_english_never_get_the_english_model(start, write):
    text = "Wir saßen auf der Bank im Park und sprachen lange über das Wetter und die Kinder.\n"
    with pytest.raises(wsdmeta.WsdmetaError, match=r"these texts are not in English"):
        start(write("a.txt", text * 5))
