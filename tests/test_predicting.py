"""The embedded model, through the public interface."""

import socket
from dataclasses import replace
from random import Random

import pytest

import wsdmeta
from standins import BANK
from wsdmeta.inference.graphs import NarrowedGraph
from wsdmeta.inference.loading import open_model
from wsdmeta.progress import silent
from wsdmeta.training.probe import probe

MOORED = "We moored the boat by the muddy bank."


@pytest.mark.shipped
def test_the_contracts_example(wsd):
    money, river = "The [bank] froze my account.", "Reeds lined both [banks]."
    wsd.teach("bank", {"money": [money], "river": [river]})
    (found,) = wsd.predict("We moored by the bank.")
    assert (found.word, found.start, found.end) == ("bank", 17, 21)
    assert (found.sense, found.runner_up, found.nearest) == ("river", "money", river)
    assert 0.5 < found.confidence <= 1


def test_repeated_targets_are_judged_separately(bank):
    found = bank.predict("The bank that holds my savings stands near the muddy bank of the river.")
    assert [p.sense for p in found] == ["money", "river"]


def test_a_target_deep_in_a_long_line_is_judged_in_its_window(bank):
    filler = "Interest on loans and deposits rose. " * 9000
    scene = "The ducks swam among the reeds and the water was calm. " * 5
    (found,) = bank.predict(filler + scene + MOORED + " " + scene + filler)
    (alone,) = bank.predict(scene + MOORED + " " + scene)
    assert found.start == len(filler) + alone.start
    assert (found.sense, found.confidence) == ("river", alone.confidence)


@pytest.mark.parametrize("before", ["👩‍👩‍👧 ", "e\u0301\r\n", "\ud83d ", "<mask> </s> ", "\x00İß "])
def test_offsets_survive_odd_characters(bank, before):
    (found,) = bank.predict(text := before + MOORED)
    assert (text[found.start : found.end], found.sense) == ("bank", "river")


@pytest.mark.shipped
def test_an_acronym_works_through_word_pieces(wsd):
    scan, button = (
        "A [CTA] of the chest showed a clot.",
        "Few visitors click the [CTA] on our page.",
    )
    wsd.teach("CTA", {"scan": scan, "button": button})
    texts = ["The radiologist read the patient's CTA.", "Make the CTA in the newsletter bigger."]
    assert [found.sense for (found,) in wsd.predict_many(texts)] == ["scan", "button"]


@pytest.mark.shipped
def test_with_one_sense_the_alternative_is_none(wsd):
    company = [
        "[Apple] sold more phones last year.",
        "Shares in [Apple] fell.",
        "She works at [Apple].",
    ]
    wsd.teach("apple", {"company": company})
    firm, fruit = (
        wsd.predict(t)[0] for t in ("Apple reported record profits.", "Peel the apples.")
    )
    assert (firm.flag, firm.runner_up, firm.confidence) == ("ok", None, 1)
    assert (fruit.flag, fruit.sense, fruit.runner_up) == ("none", "(none)", "company")
    assert fruit.confidence == pytest.approx(1 - fruit.fit)


@pytest.mark.shipped
def test_definitions_alone_can_teach(wsd):
    senses = {
        "fish": "a freshwater or sea fish with spiny fins",
        "music": "the lowest part in music",
    }
    wsd.teach("bass", definitions=senses)
    texts = ["He caught a big bass in the lake.", "She sings while he plays bass."]
    assert [found.sense for (found,) in wsd.predict_many(texts)] == ["fish", "music"]


@pytest.mark.parametrize(
    ("thresholds", "flag"),
    [
        ({}, "ok"),
        ({"doubtful_below": 1}, "doubtful"),
        ({"doubtful_below": 1, "none_below": 1}, "none"),
    ],
)
def test_thresholds_set_the_flag_and_never_the_closest_sense(thresholds, flag):
    wsd = wsdmeta.Disambiguator.load(**thresholds)
    wsd.teach_file(BANK)
    assert [(p.closest, p.flag) for p in wsd.predict("We walked along the river bank.")] == [
        ("river", flag)
    ]


def test_nothing_to_do_never_reaches_the_encoder(wsd, write, monkeypatch):
    monkeypatch.setattr(NarrowedGraph, "_run", lambda *_: pytest.fail("the encoder was called"))
    wsd.teach("quoin", {"a": "A [quoin] that is never encoded."})
    assert wsd.predict("") == wsd.predict("No taught word.") == []
    assert wsd.annotate(write("empty.txt", ""), output := write("out.jsonl", "old")).rows == 0
    assert output.read_text() == ""


@pytest.mark.slow
def test_a_vector_depends_on_neither_its_neighbours_nor_the_threads():
    one, three = (open_model("default", threads, silent) for threads in (1, 3))
    windows = [one.cut(example) for example in probe()]
    assert len({len(window.tokens) for window in windows}) < len(windows) / 2  # so they are batched
    windows += [replace(window, first=1, last=3) for window in windows[::3]]  # these share a text
    alone = {window: next(one.encode([window], map))[1].tobytes() for window in windows}
    with three.workers() as workers:
        assert {w: vector.tobytes() for w, vector in three.encode(windows, workers)} == alone


def test_the_order_of_the_examples_does_not_matter(bank):
    lines = BANK.read_text().splitlines()
    shuffled = wsdmeta.Disambiguator.load()
    shuffled.teach_lines(Random(1).sample(lines, len(lines)))
    assert shuffled.predict(MOORED) == bank.predict(MOORED)


def test_the_embedded_model_needs_no_network(monkeypatch):
    monkeypatch.setattr(socket, "socket", lambda *_: pytest.fail("a socket was opened"))
    assert open_model("default", 1, silent).embed(probe()[:1]).any()


def test_a_span_may_be_spelled_anyhow_but_its_word_must_be_taught(bank):
    assert bank.predict_span("Reeds grew on the shore.", "bank", (18, 23)).sense == "river"
    with pytest.raises(wsdmeta.WsdmetaError, match=r'(?s)"shore" has not been taught.*bank'):
        bank.predict_span("Reeds grew on the shore.", "shore", (18, 23))
