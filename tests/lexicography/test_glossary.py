import json

import pytest

import wsdmeta
from sheets import cells
from standins import SAMPLES

PAPERS = SAMPLES / "papers"
SCLEROSIS = "Patients with multiple sclerosis (MS) were seen in our clinic."
STENOSIS = "Severe mitral stenosis (MS) narrows the valve of the heart."


def rows(*texts):
    return "".join(json.dumps({"text": text}) + "\n" for text in texts)


def examples_by_sense(source, **options):
    return {found.sense: found.examples for found in wsdmeta.abbreviations(source, **options)}


@pytest.mark.parametrize("extension", ["csv", "tsv", "xlsx", "jsonl"])
def test_the_glossary_resolves_bare_short_forms(cli, wsd, tmp_path, extension):
    glossary = tmp_path / f"glossary.{extension}"
    assert cli("abbreviations", PAPERS, "--output", glossary).code == 0
    wsd.teach_file(glossary)
    assert wsd.senses == {
        "MRI": ["magnetic resonance imaging"],
        "MS": ["mass spectrometry", "multiple sclerosis"],
    }
    texts = ["Patients with MS have lesions in the brain.", "Proteins were identified by MS."]
    answers = [found.sense for (found,) in wsd.predict_many(texts)]
    assert answers == ["multiple sclerosis", "mass spectrometry"]


def test_the_long_form_is_the_sense_and_the_definition_and_in_no_example(cli, tmp_path, embedded):
    cli("abbreviations", PAPERS, "-o", tmp_path / "glossary.csv")
    header, *table = cells(tmp_path / "glossary.csv")
    assert header == ["word", "sense", "definition", "text", "match_case"]
    assert len(table) >= 6
    for word, sense, definition, text, _ in table:
        assert sense == definition
        assert sense not in text.lower()
        assert text.count(f"[{word}]") == 1
    assert not embedded


def test_a_file_is_a_document_whose_later_uses_are_examples(write):
    text = f"We say MS here too soon.\n\n{SCLEROSIS}\n\nMS\n\nMs Lee has had MS for years.\n"
    write("b.txt", "Another file may mean anything by MS.")
    assert examples_by_sense(write("a.txt", text).parent) == {
        "multiple sclerosis": [
            "Patients with [MS] were seen in our clinic.",
            "Ms Lee has had [MS] for years.",
        ]
    }


def test_a_row_is_a_document_and_so_is_a_paragraph_of_a_file_that_disagrees_with_itself(write):
    texts = [SCLEROSIS, "This MS may be anything at all.", STENOSIS, "So may this MS, of course."]
    expected = {
        "mitral stenosis": ["Severe [MS] narrows the valve of the heart."],
        "multiple sclerosis": ["Patients with [MS] were seen in our clinic."],
    }
    assert examples_by_sense(write("a.jsonl", rows(*texts))) == expected
    assert examples_by_sense(write("a.txt", "\n\n".join(texts))) == expected
    assert examples_by_sense(write("b.jsonl", rows(*texts[:2]))).items() < expected.items()


def test_a_paragraph_that_is_read_in_pieces_loses_no_definition(write):
    text = " ".join(f"{'So ' * 150}it is protein kinase {n} (PK{n})." for n in range(50))
    found = wsdmeta.abbreviations(write("a.txt", text))
    assert {x.word: x.sense for x in found} == {f"PK{n}": f"protein kinase {n}" for n in range(50)}


def test_spellings_and_plurals_are_one_sense_under_the_commonest_singular(write):
    longs = ["oestrogen receptors (ERs)"] * 3 + ["Estrogen Receptor (ER)", "estrogen receptor (er)"]
    corpus = write("a.jsonl", rows(*(f"We stained for the {long} in tumours." for long in longs)))
    (found,) = wsdmeta.abbreviations(corpus)
    assert (found.word, found.sense, found.documents) == ("ER", "estrogen receptor", 5)
    assert len(found.spellings) == 3


def test_examples_come_from_many_documents_whatever_their_order(write, tmp_path):
    later = "".join(f"\n\nThe MS of patient {n} grew worse." for n in range(5))
    paths = [write(f"{n}.txt", SCLEROSIS.replace("our", f"the {n}th") + later) for n in range(3)]
    paths.append(write("rare.txt", STENOSIS))
    found = examples_by_sense(paths, max_examples=4, min_documents=2)
    assert found == examples_by_sense(paths[::-1], max_examples=4, min_documents=2)
    (examples,) = found.values()
    assert ["clinic" in example for example in examples] == [True, True, True, False]


@pytest.mark.parametrize("extension", ["csv", "jsonl"])
def test_awkward_text_reads_back_as_it_was_meant(wsd, write, tmp_path, extension):
    texts = [
        "=The risk [1] doubled [95% confidence interval (CI) 1-3] in all [CI aside].",
        "Children with acute lymphoblastic leukaemia (ALL) all did well.",
        "Body mass index (BMI)",
    ]
    wsdmeta.abbreviations(write("a.jsonl", rows(*texts)), tmp_path / f"g.{extension}")
    wsd.teach_file(tmp_path / f"g.{extension}")
    assert [x.word for x in wsd.predict("They all had ALL and a high bmi.")] == ["ALL", "BMI"]
    (check,) = [word for word in wsd.check() if word.word == "CI"]
    assert check.examples == {"confidence interval": 2}  # with its definition


def test_a_sentence_that_would_teach_two_senses_teaches_neither(write):
    text = "Samples with mitral stenosis (MS) went to mass spectrometry (MS) later."
    found = examples_by_sense(
        write("a.jsonl", rows(text, "Rare: MS (mass spectrometry) was done."))
    )
    assert not set(found["mitral stenosis"]) & set(found["mass spectrometry"])


def test_a_bad_row_is_reported_and_the_rest_are_read(cli, write):
    run = cli("abbreviations", write("a.jsonl", rows(SCLEROSIS) + "{oops\n"), "--json")
    assert (run.code, json.loads(run.out)["sense"]) == (1, "multiple sclerosis")
    assert "line 2" in run.err


@pytest.mark.parametrize(
    ("text", "output", "options", "message"),
    [
        (SCLEROSIS, "old.csv", [], "--force"),
        (SCLEROSIS, "a.jsonl", ["--force"], "input"),
        (SCLEROSIS, "new.txt", [], ".csv"),
        (SCLEROSIS, "old.csv", ["--force", "--max-examples", 0], "1 or more"),
        ("Nothing (much) here.", "old.csv", ["--force"], "no abbreviation"),
    ],
)
def test_a_run_that_cannot_be_done_writes_nothing(
    cli, write, tmp_path, text, output, options, message
):
    files = {write("a.jsonl", rows(text)), write("old.csv", "my edits")}
    before = {path: path.read_bytes() for path in files}
    run = cli("abbreviations", tmp_path / "a.jsonl", "-o", tmp_path / output, *options)
    assert run.code == 2
    assert message in run.err
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
