"""One thread changes the lexicon at the worst moments of another thread's prediction."""

from concurrent.futures import ThreadPoolExecutor

import pytest

import wsdmeta
from cue_model import CueModel

TEXT = "The pilot put the plane into a steep bank."
FIRST = {"money": "The [bank] froze my account.", "river": "Reeds lined both [banks]."}
MORE = {"tilt": "The aircraft went into a sharp [bank] to the left."}

pytestmark = pytest.mark.usefixtures("no_recent_vectors")


def taught(*examples):
    wsd = wsdmeta.Disambiguator.load(threads=1)
    for some in examples:
        wsd.teach("bank", some)
    return wsd


@pytest.fixture(params=[0, 1], ids=["encoding the examples", "encoding the use"])
def meanwhile(request, monkeypatch):
    """Has another thread do something, from start to end, when the model is asked to encode."""
    encode = CueModel.encode

    def arrange(change):
        calls = []

        def interrupted(model, windows, workers):
            if windows:
                calls.append(windows)
                if len(calls) == request.param + 1:
                    with ThreadPoolExecutor(1) as other:
                        other.submit(change).result(timeout=60)
            return encode(model, windows, workers)

        monkeypatch.setattr(CueModel, "encode", interrupted)

    return arrange


def test_teaching_neither_disturbs_a_prediction_nor_is_lost(meanwhile):
    before = taught(FIRST).predict(TEXT)
    after = taught(FIRST, MORE).predict(TEXT)
    assert after[0].sense == "tilt"
    wsd = taught(FIRST)
    meanwhile(lambda: wsd.teach("bank", MORE))
    assert wsd.predict(TEXT) == before
    assert wsd.predict(TEXT) == after


def test_forgetting_does_not_disturb_a_prediction(meanwhile):
    before = taught(FIRST).predict(TEXT)
    wsd = taught(FIRST)
    meanwhile(lambda: wsd.forget("bank"))
    assert wsd.predict(TEXT) == before
    assert wsd.predict(TEXT) == []


def test_teaching_more_encodes_only_the_new_example(embedded):
    wsd = taught(FIRST)
    wsd.predict(TEXT)
    wsd.teach("bank", MORE)
    embedded.clear()
    wsd.predict(TEXT)
    assert [example.label for example in embedded] == ["tilt", None]
