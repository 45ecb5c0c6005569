"""Finding WordNet and SemCor."""

import shutil

import pytest

import wsdmeta
from wsdmeta.datasets import fetch


def test_missing_data_is_downloaded_once_and_announced(nltk_data, tmp_path, monkeypatch):
    def download(names, report):
        asked.append(names)
        shutil.copytree(nltk_data, tmp_path / "data/nltk_data")

    asked = []
    monkeypatch.setenv("WSDMETA_CACHE", str(tmp_path))
    monkeypatch.delenv("NLTK_DATA", raising=False)
    monkeypatch.setattr("nltk.data.path", [])
    monkeypatch.setattr(fetch, "fetch", download)
    with pytest.warns(wsdmeta.WsdmetaWarning, match="being downloaded once"):
        expected = wsdmeta.wordnet_senses("bank")
    assert wsdmeta.wordnet_senses("bank") == expected
    assert asked == [["wordnet", "semcor"]]


def test_unpacked_corpora_are_read_like_zipped_ones(wn, nltk_data, tmp_path, monkeypatch):
    expected = wsdmeta.wordnet_senses("bank")
    for archive in (nltk_data / "corpora").iterdir():
        shutil.unpack_archive(archive, tmp_path / "corpora")
    monkeypatch.setenv("NLTK_DATA", str(tmp_path))
    assert wsdmeta.wordnet_senses("bank") == expected
