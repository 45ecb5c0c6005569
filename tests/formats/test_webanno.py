"""WebAnno TSV 3."""

import pytest

from tagged_rows import found
from wsdmeta import WsdmetaError, WsdmetaWarning

EXPORT = """#FORMAT=WebAnno TSV 3.3
#T_SP=de.tudarmstadt.ukp.dkpro.core.api.lexmorph.type.pos.POS|PosValue
#T_SP=webanno.custom.Topic|value
#T_SP=webanno.custom.Meaning|value


#Text=🏦 a muddy bank
1-1\t0-2\t🏦\t_\t_\t_
1-2\t3-4\ta\tDT\t_\t_
1-3\t5-10\tmuddy\tJJ\t_\t_
1-4\t11-15\tbank\tNN\tnature\triver\\_side

#Sentence.id=2
#Text=my savings bank lends
2-1\t16-18\tmy\t_\t_\t_
2-2\t19-26\tsavings\t_\t_\tfirm[1]
2-3\t27-31\tbank\t_\t_\tfirm[1]|money[2]
2-4\t32-37\tlends\t_\t_\t*
"""


def test_each_sentence_is_a_row(tag, write):
    assert found(tag(write("a.tsv", EXPORT))) == [[("bank", "river")], [("bank", "money")]]


def test_a_layers_spans_teach_whether_stacked_or_over_several_tokens(wsd, write):
    wsd.teach_file(write("a.tsv", EXPORT), columns={"sense": "Meaning"})
    assert wsd.senses == {"bank": ["river_side", "money"], "savings bank": ["firm"]}


def test_two_layers_that_could_hold_the_senses_are_named(wsd, write):
    with pytest.warns(WsdmetaWarning, match='"Topic.value" or "Meaning.value" could be the sense'):
        wsd.teach_file(write("a.tsv", EXPORT))


def test_a_token_that_is_not_at_its_offsets_is_refused(wsd, write):
    path = write("a.tsv", EXPORT.replace("11-15", "4-8"))
    with pytest.raises(WsdmetaError, match=r'a.tsv, line 11: the text has .* not "bank"'):
        wsd.teach_file(path, columns={"sense": "Meaning"})


def test_a_form_feed_is_unescaped_and_a_tokens_backslash_may_be_bare(wsd, write):
    head, _, _ = EXPORT.partition("#Text")
    tokens = "1-1\t0-4\tC:\\t\t_\t_\t_\n1-2\t5-9\tbank\t_\t_\tfirm\n"
    wsd.teach_file(write("a.tsv", f"{head}#Text=C:\\\\t\\fbank\n{tokens}"))
    assert wsd.senses == {"bank": ["firm"]}
