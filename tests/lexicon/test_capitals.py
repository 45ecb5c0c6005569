"""Terms that are taught in capitals: what is a use of one, with no rule given."""

import pytest

import wsdmeta

UN = {"body": ["The [UN] met.", "She works at the [UN]."]}


def hits(wsd, text):
    return [text[slice(*found.span)] for found in wsd.predict(text)]


@pytest.mark.parametrize(
    ("word", "text", "expected"),
    [
        (
            "US",
            "Tell us that the US, U.S., U. S. or U.S is big. Us?",
            ["US", "U.S.", "U. S.", "U.S"],
        ),
        ("US", "The U.S.S.R. is not it.", []),
        ("U.S.", "They told us of the US and the U.S. today.", ["US", "U.S."]),
        ("MS", "Ms Lee and Ms. Roy have MS, or ms.", ["MS", "ms"]),
        ("AM", "I am up at 6 a.m. for AM radio.", ["AM"]),
        ("CAT", "My cat bought $CAT and $cat.", ["CAT", "cat"]),
    ],
)
def test_dotted_forms_and_tickers_are_uses_and_ordinary_words_are_not(wsd, word, text, expected):
    wsd.teach(word, {"term": f"We discussed [{word}] today."})
    assert hits(wsd, text) == expected


def test_one_example_in_lower_case_lets_the_ordinary_word_in(wsd):
    wsd.teach("US", {"country": "The [US] voted.", "pronoun": "They told [us] so."})
    assert hits(wsd, "Give us the US.") == ["us", "US"]


def test_an_example_of_no_sense_does_not(wsd):
    wsd.teach("US", {"country": "The [US] voted.", "(none)": "They told [us] so."})
    assert hits(wsd, "Give us the US.") == ["US"]


def test_a_word_that_is_only_named_in_capitals_is_found_as_its_examples_write_it(wsd):
    wsd.teach("BANK", {"river": "Reeds lined the [bank]."})
    assert hits(wsd, "The bank flooded.") == ["bank"]


def test_a_concordance_without_examples_finds_the_same_uses(write):
    path = write("a.txt", "They told us that the U.S. bank is a US one.")
    found = {x: [row["hit"] for row in wsdmeta.concordance(path, x)] for x in ("US", "us", "BANK")}
    assert found == {"US": ["U.S.", "US"], "us": ["us", "US"], "BANK": ["bank"]}


@pytest.mark.shipped
def test_among_capitals_the_model_tells_the_term_from_the_function_word(wsd):
    wsd.teach("US", {"country": ["The [US] imposed tariffs.", "She moved to the [US]."]})
    wsd.teach("WHO", {"agency": ["The [WHO] tracks measles.", "[WHO] staff gave vaccines."]})
    assert hits(wsd, "PLEASE WRITE TO US TODAY") == []
    for text in ("THE US RAISES TARIFFS", "WHO WARNS OF MEASLES", "The WHO warned of flu."):
        assert [found.flag for found in wsd.predict(text)] == ["ok"]
