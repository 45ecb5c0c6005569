from wsdmeta.lexicography.concordance import open_documents, tagged_passages


def passages(wsd, *paths):
    return list(tagged_passages(open_documents(paths), wsd._tagger))


def test_each_use_has_its_sentence_its_line_and_its_rows_columns(bank, write):
    text = "It rained. Mr. Lee went to the bank. It was shut."
    path = write("news.csv", f"year,text\n1990,Nothing here.\n1991,{text}\n")
    without, with_use = passages(bank, path)
    assert (without.text, without.hits) == ("Nothing here.", [])
    assert with_use.columns == {"year": "1991"}
    (hit,) = with_use.hits
    assert with_use.sentence(hit) == "Mr. Lee went to the bank."
    assert hit.line == 3
    assert [hit.prediction] == bank.predict(text)
