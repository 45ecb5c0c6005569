"""The language picks the model, and examples show their language."""

import pytest

import wsdmeta
from cue_model import CueModel
from wsdmeta.matching.languages import foreign_language

GERMAN = {
    "Geld": "Die [Bank] hat mein Konto gesperrt.",
    "Sitz": "Er schlief auf einer [Bank] im Garten.",
}


@pytest.fixture(autouse=True)
def opened(monkeypatch):
    """The names of the models that are opened. Each is the stand-in, under that name."""

    def open_named(name, *_, **__):
        names.append(name)
        model = CueModel(1)
        model.name = name
        return model

    names = []
    monkeypatch.setattr("wsdmeta.tagging.options.open_model", open_named)
    return names


@pytest.fixture
def downloaded(monkeypatch):
    monkeypatch.setattr("wsdmeta.tagging.options._is_downloaded", lambda name: True)


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("Han satt på en bänk i parken. Banken stängde mitt konto.", "sv"),
        ("Ключ лежит на столе. Из земли бил холодный ключ.", "ru"),
        ("他在银行工作。河岸上长满了草。", "zh"),
        ("Han satt på en benk i parken, og banken stengte kontoen hans.", "nb"),
        ("Tôi gửi tiền vào ngân hàng hôm qua.", "none"),
        ("We moored by the bank.", None),
        ("Pt c/o SOB, hx MS, CHF", None),
        ("Escherichia coli, Enterococcus faecalis, Bacillus subtilis", None),
        ("We ate Gruyère and Comté in a café.", None),
        ("", None),
    ],
)
def test_only_a_plainly_foreign_text_has_a_language(text, code):
    assert foreign_language([text]) == code


@pytest.mark.parametrize(("language", "model"), [("de", "multilingual"), ("none", "default")])
def test_a_language_picks_the_model(opened, language, model):
    wsdmeta.Disambiguator.load(language=language)
    assert opened == [model]


def test_foreign_examples_stop_with_the_flag_before_a_download(cli, opened):
    lines = [x for sense, text in GERMAN.items() for x in ("-x", f"{sense}: {text}")]
    run = cli("disambiguate", "Die Banken sind zu.", *lines)
    assert (run.code, run.out, opened) == (2, "", ["default"])
    assert "Use --language de, which downloads" in run.err
    assert "[Banken]" in cli("disambiguate", "Die Banken sind zu.", *lines, "--language", "de").out


@pytest.mark.parametrize("model", [None, "multilingual"])
def test_they_go_on_in_their_language_once_the_model_is_here(downloaded, opened, model):
    wsd = wsdmeta.Disambiguator.load(model)
    with pytest.warns(wsdmeta.WsdmetaWarning, match="not in English"):
        wsd.teach("Bank", GERMAN)
    assert opened[-1] == "multilingual"
    assert [len(wsd.predict(x)) for x in ("Die Banken sind zu.", "He is banking.")] == [1, 0]


def test_they_never_get_an_english_model_or_join_english_words(downloaded, bank):
    with pytest.raises(wsdmeta.WsdmetaError, match="a run of their own"):
        bank.teach("Bank", GERMAN)
    with pytest.raises(wsdmeta.WsdmetaError, match="multilingual"):
        wsdmeta.Disambiguator.load("accurate").teach("Bank", GERMAN)


def test_a_named_language_is_believed():
    wsd = wsdmeta.Disambiguator.load(language="en")
    wsd.teach("Bank", GERMAN)
    assert wsd.senses == {"Bank": ["Geld", "Sitz"]}


def test_a_saved_lexicon_brings_its_model(opened, wsd, tmp_path):
    german = wsdmeta.Disambiguator.load(language="de")
    german.teach("Bank", GERMAN)
    german.save(tmp_path / "de.wsd")
    opened.clear()
    wsd.teach_file(tmp_path / "de.wsd")
    assert (opened, len(wsd.predict("Die Banken sind zu."))) == (["multilingual"], 1)


@pytest.mark.parametrize(
    ("language", "word", "text", "expected"),
    [
        ("fr", "protéase", "Une protéase, des protéases et la protection.", 2),
        ("es", "tuitero", "Un tuitero, dos tuiteros y un tuit.", 2),
        ("ru", "ёж", "Ёж спит, и еж спит, но нет ежа.", 3),
        ("ru", "фаервол", "Фаервол, за фаерволом, без фаерволов.", 3),
        ("tr", "ırmak", "Irmak taştı. IRMAK ve ırmaklar.", 3),
        ("tr", "İpek", "ipek ve İPEK", 2),
        ("ar", "سيارة", "سيارة و سيارتين و السيارة", 3),
        ("de", "Bank", "Die Bank, zwei Banken, ein Banker und ein Bankett.", 2),
    ],
)
def test_regular_forms_and_other_spellings_are_found(write, language, word, text, expected):
    path = write("a.txt", text)
    assert len(list(wsdmeta.concordance(path, word, language=language))) == expected
