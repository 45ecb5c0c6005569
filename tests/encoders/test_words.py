from hypothesis import given
from hypothesis import strategies as st

from wsdmeta.encoders.words import cut_words
from wsdmeta.example import Example


def test_words_are_split_as_the_treebank_splits_them():
    text = "“Don’t pay the U.S. bank's 1,000.50 well-known fee.”"
    cut = cut_words(Example(text, (text.index("bank"), text.index("'s"))), 48)
    assert " ".join(cut.tokens) == "“ Do n't pay the U.S. bank 's 1,000.50 well-known fee . ”"
    assert cut.tokens[cut.first : cut.last] == ("bank",)


@given(st.text(min_size=1), st.data())
def test_any_span_gives_a_target_and_a_bounded_window(text, data):
    start = data.draw(st.integers(0, len(text) - 1))
    cut = cut_words(Example(text, (start, data.draw(st.integers(start + 1, len(text))))), 2)
    assert 0 <= cut.first <= 2
    assert cut.first < cut.last <= len(cut.tokens) <= cut.last + 2
