from mini_wordnet import SLOPE, use_nltk_data, write_nltk_data
from wsdmeta.datasets.semcor import read_semcor
from wsdmeta.datasets.wordnet import read_wordnet


def test_the_miniatures_definitions_are_nltks_and_its_semcor_tags_are_found(tmp_path, monkeypatch):
    wn = use_nltk_data(write_nltk_data(tmp_path / "nltk_data"), monkeypatch)
    definitions = {x.label: x.text for x in read_wordnet(tmp_path).definitions["bank"]}
    assert definitions == {x.key(): f"bank: {x.synset().definition()}" for x in wn.lemmas("bank")}
    tags = [(s.text[slice(*tag.span)], tag.sense) for s in read_semcor(tmp_path) for tag in s.tags]
    assert tags[:3] == [("bank", SLOPE), ("banks", SLOPE), ("bank", SLOPE)]


def test_wordnet_and_its_semcor_read_as_nltk_reads_them(public_data, monkeypatch):
    import nltk
    from nltk.corpus import semcor, wordnet

    monkeypatch.setattr(nltk.data, "path", [str(public_data / "nltk_data")])
    monkeypatch.setattr(nltk.corpus.reader.WordNetCorpusReader, "provenances", {}, raising=False)
    sentence = next(read_semcor(public_data))
    chunks = [c for c in semcor.tagged_sents(tag="sem")[0] if isinstance(c, nltk.Tree)]
    theirs = [(" ".join(c.leaves()), c.label().key()) for c in chunks if c[0] in c.leaves()]
    ours = [(sentence.text[slice(*tag.span)], tag.sense) for tag in sentence.tags]
    assert len(ours) > 5
    assert ours == theirs
    definitions = {x.label: x.text for x in read_wordnet(public_data).definitions["bank"]}
    assert definitions == {
        x.key(): f"bank: {x.synset().definition()}" for x in wordnet.lemmas("bank")
    }
