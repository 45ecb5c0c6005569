"""A text's own definition of a short form."""

import json

import pytest

import wsdmeta

PA = {
    "public address": ["The [PA] crackled across the river.", "A [PA] by the water called us."],
    "personal account": ["Her [PA] earns interest.", "He paid the fee from his [PA]."],
}


@pytest.fixture
def pa(wsd):
    wsd.teach("PA", PA)
    return wsd


def outcomes(found):
    return [(x.sense, x.decided_by, x.looks_like) for x in found]


def in_file(wsd, path, **more):
    wsd.annotate(path, path.with_name("out.jsonl"), force=True, **more)
    rows = map(json.loads, path.with_name("out.jsonl").read_text().splitlines())
    return [(x["sense"], x["decided_by"]) for row in rows for x in row["senses"]]


@pytest.mark.parametrize(
    "text",
    [
        "The public address (PA) loan had interest, as any PA does.",
        "The loan for a PA has interest. (Public-Address, PA)",
        "A PA (public addresses) loan has interest, as any PA does.",
    ],
)
def test_a_definition_gives_the_sense_that_it_spells_to_its_whole_row(pa, text):
    assert pa.predict("The PA loan had interest.")[0].sense == "personal account"
    found = pa.predict(text)
    assert outcomes(found) == 2 * [("public address", "definition", None)]
    assert all((x.confidence, x.flag) == (1, "ok") and "[PA]" in x.nearest for x in found)
    assert all("river" in x.nearest or "water" in x.nearest for x in found)


def test_another_long_form_gives_no_sense_however_well_the_context_fits(pa):
    found = pa.predict("The payment authority (PA) paid interest, and the PA took a fee.")
    assert outcomes(found) == 2 * [("(none)", "definition", "payment authority")]
    assert [(x.runner_up, x.confidence) for x in found] == 2 * [("personal account", 1)]


def test_each_use_follows_the_last_definition_before_it(pa):
    text = "A public address (PA) is a PA. A personal account (PA) is a PA too."
    assert [x.sense for x in pa.predict(text)] == 2 * ["public address"] + 2 * ["personal account"]


def test_a_label_outweighs_a_definition_and_a_choice_can_be_forced(pa):
    text = "The payment authority (PA) paid interest on the loan."
    forced = wsdmeta.Disambiguator.load(none_below=0)
    forced.teach("PA", PA)
    assert outcomes(forced.predict(text)) == [("personal account", "model", None)]
    pa.teach("PA", {"public address": text.replace("(PA)", "([PA])")})
    assert outcomes(pa.predict(text)) == [("public address", "label", None)]


def test_a_sense_is_also_known_by_its_definition_and_by_its_examples_own(wsd):
    wsd.teach(
        "PA", {"1": "The power amplifier ([PA]) hums."}, definitions={"2": "Port Authority, NY"}
    )
    found = [wsd.predict(f"A {x} (PA) is here.")[0] for x in ("power amplifier", "port authority")]
    assert outcomes(found) == [("1", "definition", None), ("2", "definition", None)]


def test_the_definition_of_an_acronym_says_nothing_of_the_ordinary_word(wsd):
    wsd.teach(
        "cat", {"pet": "The [cat] gnawed cheese.", "computed axial tomography": "A [CAT] ran."}
    )
    found = wsd.predict("Computed axial tomography (CAT) showed a vole in the cat and its cheese.")
    assert [x.sense for x in found] == ["computed axial tomography", "pet"]


@pytest.mark.shipped
def test_loose_names_and_synonyms_still_work(wsd):
    wsd.teach("CP", {"company": ["[CP] runs freight trains.", "Shares in [CP] rose."]})
    wsd.teach("CP", {"illness": ["Children with [CP] need therapy.", "His [CP] is spastic."]})
    wsd.teach("US", {"ultrasound": "An abdominal [US] showed stones."})
    expected = {
        "Canadian Pacific (CP) bought a railway.": "company",
        "Cerebral palsy (CP) affects movement.": "illness",
        "Recipes often call for cream of potato (CP) soup.": "(none)",
        "We used ultrasonography (US) on the liver.": "ultrasound",
        "Uterine sarcoma (US) showed on the abdominal scan.": "(none)",
    }
    assert {text: wsd.predict(text)[0].sense for text in expected} == expected


ARTICLE = [
    "The payment authority (PA) regulates transfers between lenders and borrowers.",
    *(f"Lenders and borrowers dispute transfers in chapter {n}." for n in range(20)),
    "The PA paid interest on the loan.",
]


def test_a_definition_holds_in_the_rest_of_an_article_and_not_in_the_next_file(pa, write):
    article = write("a.txt", "\n\n".join(ARTICLE))
    assert in_file(pa, article) == 2 * [("(none)", "definition")]
    lines = pa.concordance([article, write("b.txt", ARTICLE[-1])])
    assert [line["sense"] for line in lines] == ["(none)", "(none)", "personal account"]


def test_a_use_follows_the_last_definition_before_it_or_else_the_first_after_it(pa, write):
    bare = "We saw the PA."
    rows = [bare, "A public address (PA).", bare, "A personal account (PA).", bare]
    article = write("a.txt", "\n\n".join([*ARTICLE[1:-1], *rows]))
    senses = [sense for sense, _ in in_file(pa, article)]
    assert senses == 3 * ["public address"] + 2 * ["personal account"]


def test_a_pipe_carries_a_definition_forwards(cli, write):
    lines = (f"{sense}: {text}\n" for sense, texts in PA.items() for text in texts)
    examples = write("pa.txt", "".join(lines))
    run = cli("annotate", "-", "-e", examples, stdin="\n".join(ARTICLE).encode())
    assert json.loads(run.out.splitlines()[-1])["senses"][0]["looks_like"] == "payment authority"


def test_it_does_not_reach_the_other_rows_of_a_table(pa, write):
    table = write("a.csv", "text\n" + "\n".join(ARTICLE))
    assert in_file(pa, table)[-1] == ("personal account", "model")


@pytest.mark.parametrize(
    "between",
    [
        [f"{a}aaaaa {a}bbbbb {a}ccccc {a}ddddd." for a in "abcdefghijklmnopqrst"],
        [f"Lenders and borrowers keep a PA for transfers {n}." for n in range(9)],
    ],
    ids=["unrelated lines", "a list of uses"],
)
def test_it_says_nothing_in_a_collection(pa, write, between):
    path = write("a.txt", "\n".join([ARTICLE[0], *between, ARTICLE[-1]]))
    (alone,) = pa.predict(ARTICLE[-1])
    *_, last = pa.concordance(path)
    assert (last["sense"], last["confidence"]) == (alone.sense, alone.confidence)


@pytest.mark.slow
@pytest.mark.shipped
def test_ray_carries_a_definition_from_one_block_to_the_next(pa, write):
    article = write("a.txt", "\n\n".join([*ARTICLE[:-1], *30 * ARTICLE[1:-1], ARTICLE[-1]]))
    assert in_file(pa, article, ray="local") == 2 * [("(none)", "definition")]
