import json

from wsdmeta.datasets.splits import held_out_lemmas


def test_our_list_of_held_out_lemmas_is_the_benchmarks(shared):
    lists = json.loads((shared / "benchmark/held_out_lemmas.json").read_text())
    assert held_out_lemmas() == {name: set(lemmas) for name, lemmas in lists.items()}
