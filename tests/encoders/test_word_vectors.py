import zipfile

import numpy as np
import pytest

from wsdmeta import WsdmetaError
from wsdmeta.encoders import word_vectors
from wsdmeta.encoders.word_vectors import open_vectors

GLOVE = "the 0.5 -1\nThe 2 3e-1\n. . . 4 5\nat name@domain.com 6 7\n1.5 8 9\nthe 0 0\n"


@pytest.mark.parametrize(
    "content", [GLOVE, "\ufeff" + GLOVE.replace("\n", " \r\n") + "\n", f"6 2\n{GLOVE}", "zip"]
)
def test_glove_is_read_from_the_right_and_falls_back_to_lower_case(write, content):
    path = write("g.txt", content)
    if content == "zip":
        with zipfile.ZipFile(path := path.with_suffix(".zip"), "w") as archive:
            archive.writestr("glove.txt", GLOVE)
    found = open_vectors(str(path)).look_up(["The", "THE", ". . .", "1.5", "unknown"])
    np.testing.assert_allclose(found, [[2, 0.3], [0.5, -1], [4, 5], [8, 9], [0, 0]])


def test_vectors_are_converted_once_and_again_only_if_the_file_changes(write, monkeypatch):
    path = write("g.txt", GLOVE)
    first = open_vectors(str(path))
    with monkeypatch.context() as patch:
        patch.delattr(word_vectors, "_convert")
        assert open_vectors(str(path)).fingerprint == first.fingerprint
    write("g.txt", GLOVE.replace("0.5", "0.25"))
    assert open_vectors(str(path)).fingerprint != first.fingerprint


@pytest.mark.parametrize("line", ["cut 1", "odd 1 x", "nan 1 nan", "more 0.5 1 2", "caf\xe9 1 2"])
def test_a_bad_line_of_vectors_is_named(write, line):
    with pytest.raises(WsdmetaError, match=r"g\.txt, line 7: this is not a word and 2 numbers"):
        open_vectors(str(write("g.txt", GLOVE + line, "latin-1")))


def test_a_spacy_package_gives_the_vectors_that_spacy_gives(tmp_path, monkeypatch):
    import spacy

    nlp = spacy.blank("en")
    words = ["bank", "root", "case"]
    for number, word in enumerate(words):
        nlp.vocab.set_vector(word, np.array([number, 1], np.float32))
    nlp.vocab.vectors.add(nlp.vocab.strings.add("Shore"), row=0)
    (tmp_path / "en_toy").mkdir()
    (tmp_path / "en_toy/__init__.py").write_text("raise SystemExit")
    nlp.to_disk(tmp_path / "en_toy/en_toy-1.0")
    monkeypatch.syspath_prepend(tmp_path)
    for base in ("en_toy", str(tmp_path / "en_toy/en_toy-1.0")):
        vectors = open_vectors(base)
        expected = [nlp.vocab.get_vector(word) for word in [*words, "Shore"]]
        np.testing.assert_array_equal(vectors.look_up([*words, "Shore"]), expected)
        assert vectors.title.startswith("spaCy en_")
