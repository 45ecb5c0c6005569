import pickle
import shutil

import pytest
import spacy
from spacy.cli.package import get_meta
from spacy.tokens import Doc, DocBin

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


def test_a_packaged_pipeline_requires_wsdmeta_once(nlp, tmp_path):
    nlp.to_disk(tmp_path / "pipeline")
    requirements = get_meta(tmp_path / "pipeline", {})["requirements"]
    assert requirements == [f"wsdmeta>={wsdmeta.__version__}"]


@pytest.mark.filterwarnings("ignore:.*knows only English")
@pytest.mark.parametrize("key", ["examples", "model"])
def test_a_saved_lexicon_brings_its_language_to_a_pipeline(tmp_path, key):
    german = wsdmeta.Disambiguator.load(language="de")
    german.teach("Schloss", {"castle": "Der König wohnt im [Schloss]."})
    german.save(tmp_path / "german.wsd")
    nlp = spacy.blank("xx")
    nlp.add_pipe("wsdmeta", config={key: str(tmp_path / "german.wsd")})
    nlp.to_disk(tmp_path / "pipeline")
    for pipeline in (nlp, spacy.load(tmp_path / "pipeline")):
        doc = pipeline("Alte Schlösser.")
        assert [span.text for span in doc.spans["senses"]] == ["Schlösser"]


def test_what_is_taught_through_the_component_is_used_and_saved():
    nlp = spacy.blank("en")
    component = nlp.add_pipe("wsdmeta")
    with pytest.raises(wsdmeta.WsdmetaError, match="has no examples"):
        nlp(RIVER)
    component.wsd.teach("bank", {"river": "Reeds lined both [banks]."})
    for pipeline in (nlp, pickle.loads(pickle.dumps(nlp))):
        doc = pipeline(RIVER)
        assert [span.label_ for span in doc.spans["senses"]] == ["river"]


def test_a_words_rules_take_the_pipelines_tags_and_are_saved_with_it(tmp_path):
    nlp = spacy.blank("en")
    ruler = nlp.add_pipe("attribute_ruler")
    ruler.add([[{}]], {"POS": "VERB"})
    ruler.add([[{"LOWER": "lights"}]], {"POS": "NOUN"})
    wsd = nlp.add_pipe("wsdmeta", config={"match_case": True}).wsd
    wsd.teach("US", {"country": "The [US] won."}, aliases=["U.S."])
    wsd.teach("light", {"lamp": "Turn on the [light]."}, match_pos=["NOUN"])
    wsd.teach("turn ... down", {"lower": "Please [turn] it [down]."})
    nlp.to_disk(tmp_path / "pipeline")
    for pipeline in (nlp, spacy.load(tmp_path / "pipeline"), pickle.loads(pickle.dumps(nlp))):
        doc = pipeline("The U.S. lit it for us, and turned the lights down.")
        assert [span.text for span in doc.spans["senses"]] == [
            "U.S.",
            "turned the lights down",
            "lights",
        ]


@pytest.mark.filterwarnings("ignore:.*knows only English")
@pytest.mark.parametrize(
    ("language", "word", "tokens", "found"),
    [
        ("zh", "苹果", ["他", "买", "了", "苹", "果", "。"], "苹果"),
        ("ja", "引く", ["線", "を", "引い", "た"], "引いた"),
        ("ko", "배", ["배", "를"], "배"),
        ("th", "ขัน", ["ไก่", "ขัน"], "ขัน"),
    ],
)
def test_an_east_asian_pipeline_brings_its_language(language, word, tokens, found):
    # Their own tokenizers need other packages.
    config = {"nlp": {"tokenizer": {"@tokenizers": "spacy.Tokenizer.v1"}}}
    nlp = spacy.blank(language, config=config)
    nlp.add_pipe("wsdmeta").wsd.teach(word, {"sense": f"[{word}]"})
    doc = nlp(Doc(nlp.vocab, tokens, [False] * len(tokens)))
    assert [span.text for span in doc.spans["senses"]] == [found]
