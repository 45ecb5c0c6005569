"""The formats, one a module. To add one, give its module a `FORMAT` and list that here."""

from wsdmeta.formats.builtin import (
    brat,
    conllu,
    csv_file,
    doccano,
    json_file,
    jsonl,
    keys,
    label_studio,
    parquet,
    prodigy,
    text,
    tsv_file,
    unified,
    xlsx,
)

# In the order in which messages name them.
FORMATS = (
    text.FORMAT,
    jsonl.FORMAT,
    json_file.FORMAT,
    csv_file.FORMAT,
    tsv_file.FORMAT,
    xlsx.FORMAT,
    conllu.FORMAT,
    brat.FORMAT,
    parquet.FORMAT,
    unified.FORMAT,
    doccano.FORMAT,
    prodigy.FORMAT,
    label_studio.FORMAT,
    keys.FORMAT,
)
