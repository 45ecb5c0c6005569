import pickle
import shutil

import pytest
import spacy
from spacy.tokens import DocBin

import wsdmeta
from standins import BANK

RIVER = "We moored by the muddy bank."
MONEY = "My bank charges high fees."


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


def test_what_is_taught_through_the_component_is_used_and_saved():
    nlp = spacy.blank("en")
    component = nlp.add_pipe("wsdmeta")
    with pytest.raises(wsdmeta.WsdmetaError, match="has no examples"):
        nlp(RIVER)
    component.wsd.teach("bank", {"river": "Reeds lined both [banks]."})
    for pipeline in (nlp, pickle.loads(pickle.dumps(nlp))):
        doc = pipeline(RIVER)
        assert [span.label_ for span in doc.spans["senses"]] == ["river"]
