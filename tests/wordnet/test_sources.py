"""Finding SemCor, for a model that the sense table was not made for."""

import shutil

import pytest

import wsdmeta
from mini_wordnet import RIVER
from wsdmeta.datasets import fetch


def tagged():
    answers = wsdmeta.Disambiguator.load(wordnet=["bank"]).predict(RIVER)
    return [answer.as_dict(probabilities=True) for answer in answers]


def test_missing_data_is_downloaded_once_and_announced(wn, nltk_data, tmp_path, monkeypatch):
    def download(names, report):
        asked.append(names)
        shutil.unpack_archive(nltk_data / "corpora/semcor.zip", tmp_path / "data/nltk_data/corpora")

    asked = []
    expected = tagged()
    monkeypatch.setenv("WSDMETA_CACHE", str(tmp_path))
    monkeypatch.delenv("NLTK_DATA")
    monkeypatch.setattr(fetch, "fetch", download)
    with pytest.warns(wsdmeta.WsdmetaWarning, match="being downloaded once"):
        assert tagged() == expected
    assert tagged() == expected
    assert asked == [["semcor"]]
