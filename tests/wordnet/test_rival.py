"""The dictionary's untaught meanings speak against a use, and name what it looks like."""

import json

import pytest

import wsdmeta
from wsdmeta.wordnet.dictionary import open_dictionary

pytestmark = pytest.mark.shipped

CRANE = {"machine": ["A [crane] lifted the steel beam.", "The [crane] swung over the docks."]}
NOTE = {
    "message": ["She left a [note] on the table.", "He scribbled a [note] to his wife."],
    "money": ["I paid with a ten-pound [note].", "The cashier counted the [notes]."],
}
TUNES = [
    "The soprano held the last note.",
    "He played a wrong note on the piano.",
    "She cannot sing the high notes.",
]


@pytest.fixture
def note(wsd):
    wsd.teach("note", NOTE)
    return wsd


def definitions_of(word):
    return [sense.entry.definition for sense in open_dictionary().senses(word)]


def test_an_untaught_meaning_is_named_and_a_taught_one_is_not(wsd):
    wsd.teach("crane", CRANE)
    (bird,) = wsd.predict("A crane waded through the marsh.")
    (machine,) = wsd.predict("A crane hoisted the container.")
    assert (bird.sense, "wading bird" in bird.looks_like) == ("(none)", True)
    assert (machine.sense, machine.flag, machine.looks_like) == ("machine", "ok", None)


def test_the_dictionary_lowers_the_fit_of_its_other_senses(note):
    with_rival = [note.predict(text)[0].fit for text in TUNES]
    note._lexicon.rival = None
    note.forget("note")
    note.teach("note", NOTE)
    alone = [note.predict(text)[0].fit for text in TUNES]
    assert all(low < high for low, high in zip(with_rival, alone, strict=True))


def test_a_compound_is_named_by_its_own_definition(wsd):
    wsd.teach("dog", {"pet": ["My [dog] barks at the postman.", "She walks her [dog] daily."]})
    (found,) = wsd.predict("He ate two hot dogs with mustard.")
    assert (found.flag, found.looks_like in definitions_of("hot dog")) == ("none", True)


def test_a_word_that_the_dictionary_lacks_is_judged_by_its_examples_alone(wsd):
    def answers():
        wsd.teach("zorble", {"tool": "She tightened the bolt with a [zorble]."})
        return wsd.predict("The zorble sang at dawn, and he oiled his zorble.")

    with_rival = answers()
    wsd.forget("zorble")
    wsd._lexicon.rival = None
    assert with_rival == answers()


def test_discover_and_stats_say_what_the_flagged_uses_look_like(note, write):
    corpus = write("in.txt", "\n".join([*TUNES, "He left a note on the door."]))
    (group,) = note.discover(corpus, groups=1)
    statistics = note.stats(corpus)
    assert "musical sound" in group.looks_like
    assert statistics.lookalikes[0] == wsdmeta.Lookalike("note", group.looks_like, len(TUNES))


def test_the_commands_print_it(cli, write):
    corpus = write("in.txt", "\n".join(TUNES))
    lines = (f"{sense}: {text}\n" for sense, texts in NOTE.items() for text in texts)
    examples = write("note.txt", "".join(lines))
    for command in (("stats", corpus), ("discover", corpus), ("disambiguate", TUNES[0])):
        assert "musical sound" in cli(*command, "-e", examples).out
    row = json.loads(cli("concordance", corpus, "-e", examples).out.splitlines()[0])
    assert "musical sound" in row["looks_like"]


def test_a_capital_at_the_start_does_not_make_an_ordinary_word_a_name(wsd):
    texts = [
        "[Apple] sold more phones.",
        "She bought shares in [Apple].",
        "My [Apple] laptop died.",
    ]
    wsd.teach("Apple", {"company": texts})
    found = [wsd.predict(x)[0] for x in ("Apple growers sold more.", "Apple hired a designer.")]
    assert [x.sense for x in found] == ["(none)", "company"]
