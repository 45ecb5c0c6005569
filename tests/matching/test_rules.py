"""What counts as a use: aliases, letter case, parts of speech and phrases."""

import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import wsdmeta
from sheets import as_csv, save_sheet

HEADER = ["word", "sense", "text", "aliases", "match_case", "match_pos"]
ROWS = [
    ["US", "country", "The [US] imposed tariffs.", "U.S.; USA", True, None],
    ["US", "country", "She told us of the USA.", None, None, None],
    ["light", "lamp", "Turn on the [light].", None, None, "noun;PROPN"],
    ["turn ... down", "refuse", "They [turned] my offer [down].", None, None, None],
]
TAGGED = (
    "The/DT U.S./NNP lit/VBD a/DT light/NN for/IN us/PRP ./.\n"
    "The/DT US/NNP turned/VBD the/DT lights/NNS down/RP ./.\n"
)
USES = ["U.S.", "light", "US", "turned the lights down", "lights"]
ODDS = {"odds": ["The adjusted [OR] was 2.1.", "Smokers had an [OR] of 3.4."]}


def uses(wsd, text):
    return [text[found.start : found.end] for found in wsd.predict(text)]


def uses_in(printed):
    rows = map(json.loads, printed.splitlines())
    return [row["text"][x["start"] : x["end"]] for row in rows for x in row["senses"]]


def save_table(path):
    records = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
    if path.suffix == ".xlsx":
        save_sheet(path, [["Word", "Sense", "Text", "Aliases", "Match case", "Match POS"], *ROWS])
    elif path.suffix == ".csv":
        path.write_text(as_csv([HEADER, *ROWS]))
    elif path.suffix == ".tsv":
        path.write_text("".join("\t".join(str(x or "") for x in r) + "\n" for r in [HEADER, *ROWS]))
    elif path.suffix == ".jsonl":
        path.write_text("".join(json.dumps(record) + "\n" for record in records))
    else:
        lists = [x | {"aliases": x["aliases"] and x["aliases"].split(";")} for x in records]
        if path.suffix == ".json":
            path.write_text(json.dumps(lists))
        else:
            pq.write_table(pa.Table.from_pylist(lists), path)
    return path


@pytest.fixture
def tagged(write):
    return write("tagged.txt", TAGGED), "--from", "tagged", "--to", "jsonl"


@pytest.mark.parametrize("extension", ["csv", "tsv", "xlsx", "jsonl", "json", "parquet"])
def test_every_table_format_gives_the_rules(cli, tmp_path, tagged, extension):
    examples = save_table(tmp_path / f"glossary.{extension}")
    assert uses_in(cli("annotate", *tagged, "-e", examples).out) == USES


def test_rules_from_python_survive_saving(cli, wsd, tmp_path, tagged):
    wsd.teach("US", {"country": "The [US] imposed tariffs."}, aliases=["U.S."], match_case=True)
    wsd.teach("light", {"lamp": "Turn on the [light]."})
    wsd.teach("light", match_pos="NOUN")
    wsd.teach("turn ... down", definitions={"refuse": "to say no to"})
    wsd.save(path := tmp_path / "glossary.wsd")
    assert uses_in(cli("annotate", *tagged, "-e", path).out) == USES
    assert uses(wsdmeta.Disambiguator.load(path), "The U.S. told us.") == ["U.S."]


def test_a_row_may_give_only_rules_and_an_alias_names_its_word(wsd, write):
    rows = [["", "country", "The [U.S.] agreed.", ""], ["US", "", "", "U.S."], ["UK", "", "", "GB"]]
    with pytest.warns(wsdmeta.WsdmetaWarning, match='line 4: "UK" has no examples'):
        wsd.teach_file(write("a.csv", as_csv([HEADER[:4], *rows])))
    wsd.teach_lines(["state: The U.S. is a federation."])
    assert wsd.senses == {"US": ["country", "state"]}


def test_a_use_of_two_spellings_counts_once(wsd):
    wsd.teach("US", {"country": "The [US] agreed."}, aliases="us; US of A")
    assert uses(wsd, "The US and the US of A") == ["US", "US of A"]


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["", "perhaps", ""], 'line 3: match_case is "perhaps"'),
        (["", "false", ""], "line 2 and .*line 3: match_case is both true and false"),
        (["", "", "NN"], '(?s)line 3: match_pos has "NN".* NOUN '),
    ],
)
def test_a_bad_rule_is_refused_with_its_line(wsd, write, cells, message):
    path = write("a.csv", as_csv([HEADER, ROWS[0], ["US", "country", "The [US] won.", *cells]]))
    with pytest.raises(wsdmeta.WsdmetaError, match=message):
        wsd.teach_file(path)
    assert wsd.senses == {}


def test_a_rule_of_the_wrong_type_is_refused(wsd):
    with pytest.raises(wsdmeta.WsdmetaError, match="aliases is"):
        wsd.teach("OR", ODDS, aliases=[["O.R."]])


@pytest.mark.parametrize(
    ("word", "example", "expected"),
    [
        ("LED", "An [LED] blinks.", ["LED", "LEDs"]),
        ("Apple", "She ate an [apple].", ["Apple", "Apples"]),
        ("apple", "She ate [apples].", ["apple"]),
        ("apple", "She works at [Apple].", ["Apple", "Apples"]),
        ("lead", "She [led] us.", ["led"]),
    ],
)
def test_match_case_keeps_to_the_capitals_of_the_word_or_else_its_examples(
    wsd, embedded, word, example, expected
):
    wsd.teach(word, {"sense": example}, match_case=True)
    assert uses(wsd, "LED LEDs Led led Apple's Apples APPLE apple") == expected
    assert len(embedded) == len(expected) + 1


def test_the_flag_is_for_the_words_that_do_not_say_and_is_saved(cli, write, tmp_path):
    rows = [["Bill", "name", "Ask [Bill].", "", ""], ["May", "month", "In [May].", "", "no"]]
    examples = write("a.csv", as_csv([HEADER[:5], *rows]))
    text = "Bill may pay the bill."

    def found(*options):
        return uses_in(cli("disambiguate", text, "--json", *options).out)

    assert found("-e", examples) == ["Bill", "may", "bill"]
    assert found("-e", examples, "--match-case") == ["Bill", "may"]
    cli("teach", examples, "--match-case", "-o", tmp_path / "a.wsd")
    assert found("-e", tmp_path / "a.wsd") == ["Bill", "may"]
    run = cli("concordance", write("a.txt", text), "-w", "Bill", "--match-case")
    assert json.loads(run.out)["hit"] == "Bill"


@pytest.mark.parametrize("form", ["or", "Or"])
def test_an_ordinary_word_is_never_ok_as_a_term_in_capitals(form):
    wsd = wsdmeta.Disambiguator.load(none_below=0.01)
    wsd.teach("OR", ODDS)
    assert wsd.predict(f"The adjusted {form} was 2.1.") == []
    ordinary = wsd.predict_span(f"The adjusted {form} was 2.1.", "OR", (13, 15))
    (term,) = wsd.predict("The adjusted OR was 2.1.")
    assert (ordinary.runner_up, ordinary.fit, ordinary.flag, term.flag) == ("odds", 0, "none", "ok")


@pytest.mark.parametrize(
    ("word", "examples", "aliases", "use", "is_ruled_out"),
    [
        ("MAP", ["A [MAP] of 65 mmHg."], [], "maps", True),
        ("map", ["A [MAP] of 65 mmHg."], [], "map", True),
        ("US", ["The [U.S.] agreed."], ["U.S."], "us", True),
        ("US", ["The [US] agreed.", "[America] agreed."], ["America"], "us", True),
        ("US", ["The [US] agreed."], ["the states"], "the states", False),
        ("PCR", ["We ran a [PCR]."], [], "pcr", False),
        ("AIDS", ["HIV causes [AIDS].", "He had [Aids]."], [], "Aids", False),
        ("bank", ["THE [BANK] FROZE MY ACCOUNT."], [], "bank", False),
    ],
)
def test_only_a_dictionary_word_is_ruled_out_and_only_by_its_own_capitals(
    wsd, word, examples, aliases, use, is_ruled_out
):
    wsd.teach(word, {"sense": examples}, aliases=aliases)
    fits = [found.fit > 0 for found in wsd.predict(f"We spoke of {use} today.")]
    assert fits == ([] if is_ruled_out else [True])


@pytest.mark.parametrize(
    ("texts", "words"),
    [
        (["She took the [SAT]."], ["SAT"]),
        (["An [LED] blinks.", "Two [LEDs] blink."], ["LED"]),
        (["HIV causes [AIDS].", "Hearing [aids] help."], ["AIDS"]),
        (["She took the [SAT].", "He [sat] down."], ["SAT"]),
        (["Both [BANKS] flooded.", "The [BANK] shut."], ["BANK"]),
        (["HE [SAT] ON THE CHAIR."], ["sit"]),
    ],
)
def test_a_marked_acronym_is_a_word_of_its_own(wsd, texts, words):
    wsd.teach_lines(f"sense {number}: {text}" for number, text in enumerate(texts))
    assert list(wsd.senses) == words


@pytest.mark.parametrize(
    "text",
    [
        "We [turned] it [down].",
        "We [turned] it down.",
        "We [turned it down].",
        "We turned it down.",
    ],
)
def test_a_separated_phrase_may_be_marked_whole_in_part_or_not_at_all(wsd, text):
    wsd.teach("turn ... down", {"refuse": text})
    (found,) = wsd.predict("They turned it down.")
    assert (found.start, found.end, found.nearest) == (5, 19, "We [turned it down].")


def test_raw_text_gets_its_parts_of_speech_from_spacy(wsd, english_pipeline):
    wsd.teach("light", {"lamp": "Turn on the [light]."}, match_pos=["NOUN"])
    assert uses(wsd, "She lit a candle, carried a light bag and switched off the lights.") == [
        "lights"
    ]


def test_a_rows_own_tag_counts_if_it_is_a_known_one(cli, tmp_path, write):
    row = {"text": "a light", "word": "light", "start": 2, "end": 7}
    rows = "".join(json.dumps(row | {"pos": tag}) + "\n" for tag in ("NNS", "ADJ", "", "zz"))
    run = cli("annotate", write("a.jsonl", rows), "-e", save_table(tmp_path / "e.csv"))
    assert [len(json.loads(line)["senses"]) for line in run.out.splitlines()] == [1, 0, 1, 1]


def test_with_no_tags_and_no_pipeline_nothing_is_written(cli, tmp_path, write, monkeypatch):
    monkeypatch.setattr("wsdmeta.matching.spacy_tokens._pipeline", lambda chosen, code: None)
    examples, output = save_table(tmp_path / "e.csv"), tmp_path / "out.jsonl"
    run = cli("annotate", write("a.txt", "A light.\nA light.\n"), "-e", examples, "-o", output)
    assert (run.code, run.err.count("spacy download en_core_web_sm")) == (2, 1)
    assert not output.exists()
    assert cli("annotate", write("b.txt", "The US won."), "-e", examples).code == 0


@pytest.fixture
def phrasal(wsd):
    wsd.teach("run", {"move": "She [ran] home."})
    wsd.teach("run out", {"exhaust": "We [ran out] of milk."})
    wsd.teach("turn ... down", {"refuse": "They [turned down] my offer."})
    wsd.teach("US", {"country": "The [US] won."}, match_case=True)
    return wsd


def counts(statistics):
    words = {share.word for share in statistics.shares}
    return {word: sum(x.uses for x in statistics.shares if x.word == word) for word in words}


def test_a_phrase_has_its_use_and_its_words_do_not(phrasal, write, tmp_path):
    corpus = write(
        "a.txt", "We had run\nout of milk, so he ran.\n\nThey turned the US down for us.\n"
    )
    assert counts(phrasal.stats(corpus)) == {"run": 1, "run out": 1, "turn ... down": 1, "US": 1}
    assert counts(phrasal.stats(corpus, word="run")) == {"run": 1}
    assert phrasal.audit(corpus, tmp_path / "checked.csv").remaining == 4
    assert uses(phrasal, "We ran out.") == ["ran out"]


def test_a_concordance_is_held_to_the_same_rules_as_its_corpus(phrasal, write, tmp_path):
    corpus = write("a.txt", "We ran out of milk, so he ran. The US told us.\n")
    wsdmeta.concordance(corpus, ["run", "run out", "US"]).write(lines := tmp_path / "lines.csv")
    assert counts(phrasal.stats(lines)) == {"run": 1, "run out": 1, "US": 1}
