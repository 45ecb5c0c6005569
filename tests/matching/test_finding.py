import pytest
from hypothesis import given
from hypothesis import strategies as st

from wsdmeta import WsdmetaError
from wsdmeta.matching.finder import Finder
from wsdmeta.matching.inflections import english_lemmas, lemmatizer
from wsdmeta.tagging.targets import WordFinder


def found(word, text, language="en"):
    return [text[slice(*use.span)] for use in WordFinder([word], language).find(text)]


@pytest.mark.parametrize(
    ("word", "text", "forms"),
    [
        ("run", "She ran it, it runs, we are Running", ["ran", "runs", "Running"]),
        ("apple", "pineapple, Apple's, APPLES, applesauce", ["Apple", "APPLES"]),
        ("hot dog", "hot-dogs, hot\ndog, Hot  Dog, hot. Dog", ["hot-dogs", "hot\ndog", "Hot  Dog"]),
        ("give up", "She gave up; he gives upstairs", ["gave up"]),
        ("C++", "I like C++. And c++17, not C or C#.", ["C++", "c++"]),
        ("C", "C++ came after C.", ["C"]),
        (".NET", "on .NET, not the net", [".NET"]),
        ("CTA", "two CTAs, a cta, and OCTANE", ["CTAs", "cta"]),
        ("bank", "two ban-\nks, ban\u00ad\r\n  ks", ["ban-\nks", "ban\u00ad\r\n  ks"]),
        ("bank", "em-\nbank-\nment, bank-\nrupt, bank\u00ad\ner, a bank-\nowned house", ["bank"]),
        ("US", "US-\nbased, but not US-\nUALLY", ["US"]),
        ("cell", "a T-\ncell, an mRNA-\ncell, a Pur-\ncell", ["cell", "cell"]),
        ("hot dog", "a hot-\ndog", ["hot-\ndog"]),
        ("mouse", "three mice", ["mice"]),
        ("leaf", "leaves", ["leaves"]),
        ("leave", "leaves", ["leaves"]),
        ("win", "I won't say she won", ["won"]),
        ("bank", "bankrupt embankment banker bank_id [bank]", ["bank"]),
        ("café", "CAFE\u0301 and cafés", ["CAFE\u0301", "cafés"]),
        ("webhook", "two webhooks", ["webhooks"]),
        ("U.S.", "The U.S. and the U.S.S.R., not A.U.S. or US", ["U.S.", "US"]),
        ("bank", "", []),
    ],
)
def test_every_form_is_found_and_nothing_else(word, text, forms):
    assert found(word, text) == forms


@pytest.mark.parametrize(
    ("language", "word", "text", "forms"),
    [
        ("ru", "замок", "Ключ от замка. Замки старые.", ["замка", "Замки"]),
        ("de", "Schloss", "Zwei Schlösser", ["Schlösser"]),
        ("es-MX", "banco", "los bancos", ["bancos"]),
        ("none", "bank", "Bank, banks", ["Bank"]),
        ("none", "苹果", "我吃苹果了", ["苹果"]),
        ("zh-TW", "蘋果", "他買了兩斤蘋果。蘋\n果很甜", ["蘋果", "蘋\n果"]),
        ("zh", "Apple", "Apple发布了新手机", ["Apple"]),
        ("zh", "帮 ... 忙", "他帮了我一个大忙，又帮忙。帮他，很忙", ["帮了我一个大忙", "帮忙"]),
        ("ja", "バス", "バスでバスケットを見に行く", ["バス"]),
        ("ja", "サーバー", "サーバーAが落ちた", ["サーバー"]),
        ("ja", "掛ける", "電話を掛けた。眼鏡を掛けません。掛け算", ["掛けた", "掛けません"]),
        ("ja", "引く", "線を引いて、風邪を引かない。引き出し", ["引いて", "引かない"]),
        ("ja", "行く", "駅に行った", ["行った"]),
        ("ja", "甘い", "甘かった。甘酒", ["甘かった"]),
        ("ja", "勉強する", "勉強しました", ["勉強しました"]),
        ("th", "ขัน", "ไก่ขันตอนเช้า", ["ขัน"]),
        ("th", "ลา", "เขาเลาะผ้า มีลาสองตัว", ["ลา"]),
        ("ko", "배", "배를 탔다. 배가 아프고, 배들에게도 배. 배우와 선배", ["배"] * 4),
        ("ko", "사과", "사과를 먹고 사과했다. 사과나무", ["사과", "사과"]),
        ("ko", "사", "사과", []),
        ("ko", "IT", "IT는 어렵다", ["IT"]),
        ("ko", "쓰다", "편지를 썼다. 모자를 쓰고 씁니다. 쓰레기", ["썼다", "쓰고", "씁니다"]),
        (
            "de",
            "rufen ... an",
            "Ich rufe dich morgen an. Er ruft, sie kommt an",
            ["rufe dich morgen an"],
        ),
    ],
)
@pytest.mark.slow
def test_the_language_selects_the_inflections(language, word, text, forms):
    assert found(word, text, language) == forms


@pytest.mark.parametrize(
    "phrase",
    [
        "turned down",
        "turned-down",
        "Turn it down",
        "turning\nthe music\ndown",
        "turned that very generous offer of a job down",
        "turned Mr. Lee's $1,200.50 bid down",
        "turned the U.S. offer down",
        "turns the radio and the lights down",
        'turned "Yesterday" down',
    ],
)
@pytest.mark.parametrize("word", ["turn ... down", "turn...down", "turn \u2026 down"])
def test_a_separated_phrase_may_have_words_in_its_gap(word, phrase):
    assert found(word, f"So they {phrase} and sat down.") == [phrase]


@pytest.mark.parametrize(
    "text",
    [
        "He turned. Down the road came a cart.",
        "He turned, looking down.",
        "He turned and walked down the road.",
        "She turned to look down.",
        "She turned left when the sun went down.",
        "It turned out the server was down.",
        "They turned the top-down plan around.",
        "Turn-based games slow down.",
        "Turn over\n\nDown with it",
        "They turned one two three four five six seven eight nine down.",
    ],
)
def test_a_gap_stays_within_a_few_words_of_one_clause(text):
    assert found("turn ... down", text) == []


def test_a_particle_belongs_to_the_nearest_verb_and_a_phrase_may_go_on_after_it():
    assert found("turn ... down", "We took turns turning it down.") == ["turning it down"]
    text = "Take what fell into debt into account."
    assert found("take ... into account", text) == [text[:-1]]


def test_an_unknown_language_lists_the_known_ones():
    with pytest.raises(WsdmetaError, match=r"(?s)klingon.* de "):
        lemmatizer("klingon")


@given(st.text(), st.text())
def test_offsets_count_code_points_whatever_comes_before(before, after):
    text = f"{before} banks {after}"
    spans = [o.span for o in Finder(["bank"], english_lemmas).find(text)]
    assert (len(before) + 1, len(before) + 6) in spans


def test_our_lookup_reads_the_lexicon_as_lemminflect_does():
    import lemminflect

    for form in ("saw", "leaves", "better", "geese", "lying", "axes", "bore", "criteria"):
        theirs = {lemma for lemmas in lemminflect.getAllLemmas(form).values() for lemma in lemmas}
        assert theirs
        assert set(english_lemmas(form)) == theirs


@pytest.mark.parametrize("word", ["be", "buy", "carry", "die", "leaf", "mouse", "zorb", "café"])
def test_skimming_finds_the_same_uses(word):
    text = (
        "Was is Being BOUGHT buys carried dying dies leaves MICE zorbed zorbing CAFE\u0301S "
        "mi\u00adce mi-\nce ｂｕｙ"
    )
    skimming = Finder([word], english_lemmas, skim=True)
    for part in [text, *text.split(" ")]:
        assert skimming.find(part) == Finder([word], english_lemmas).find(part)
    assert skimming.find(text)
