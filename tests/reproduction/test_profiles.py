import msgspec
import pytest

import wsdmeta
from wsdmeta.inference.sentence_model import SENTENCE_ENCODER
from wsdmeta.reproduction.leopard import cells as leopard
from wsdmeta.reproduction.leopard.profile import LeopardProfile
from wsdmeta.reproduction.profile import read_profile
from wsdmeta.reproduction.wsd import cells as wsd
from wsdmeta.reproduction.wsd.profile import WsdProfile
from wsdmeta.training.loop import learning_rate


def test_a_profile_adds_to_the_tables_and_rules_that_it_extends_and_replaces_the_rest(write):
    text = 'extends = "smoke"\nsizes = [8]\nmethods.mine = "Mine"\n[[rules]]\nmethods = ["mine"]'
    mine = read_profile(write("mine.toml", text), WsdProfile)
    smoke = read_profile("smoke", WsdProfile)
    assert (mine.name, mine.sizes, mine.seeds) == ("mine", [8], smoke.seeds)
    assert mine.methods == smoke.methods | {"mine": "Mine"}
    assert (mine.rules[:-1], mine.rules[-1].methods) == (smoke.rules, ["mine"])


def test_a_rule_gives_its_cells_fewer_seeds_unless_the_user_names_some(write):
    text = 'extends = "paper"\n[[rules]]\nsizes = [16]\nmost_seeds = 2'
    profile = read_profile(write("mine.toml", text), WsdProfile)

    def seeds(size, *named):
        choice = wsd.Choice(["glove"], ["protonet"], [size], named, {}, False)
        return [cell.key.seed for cell in wsd.cells(profile, choice)]

    assert (seeds(8), seeds(16), seeds(16, 4)) == ([0, 1, 2, 3, 4], [0, 1], [4])


@pytest.mark.parametrize(
    ("bases", "name"),
    [
        ({}, "spacy"),
        ({"glove": "glove.840B.300d"}, "glove"),
        ({"glove": "en_core_web_md"}, "spacy"),
    ],
)
def test_only_glove_is_reported_as_glove(bases, name):
    choice = wsd.Choice(["glove"], ["protonet"], [8], [0], bases, False)
    (cell,) = wsd.cells(read_profile("cpu", WsdProfile), choice)
    assert cell.key.encoder == name


def test_the_orders_profile_differs_from_the_first_order_in_nothing_else():
    def recipes(name):
        grid = wsd.cells(read_profile(name, WsdProfile), wsd.Choice((), (), [8], [0], {}, False))
        return {cell.key[:2]: msgspec.to_builtins(cell.recipe) for cell in grid}

    first = recipes("cpu")
    second = {("spacy", "protomaml"): first["spacy", "protomaml"]} | recipes("orders")
    assert len(second) == 4
    for (encoder, method), recipe in second.items():
        assert recipe["method"]["second_order"]
        recipe["method"]["second_order"] = False
        assert recipe == first[encoder, method.replace("maml", "fomaml")]


@pytest.mark.parametrize(
    ("kind", "text", "message"),
    [
        (WsdProfile, "seed = [3]", "p.toml, line 1: seed"),
        (WsdProfile, "samples = [3]", "p.toml, line 1: samples"),
        (WsdProfile, 'extends = "p.toml"', "extends itself"),
        (WsdProfile, 'encoders."a/b" = "A"', "not letters, digits and hyphens"),
        (WsdProfile, 'extends = "smoke"\n[[rules]]\nencoders = ["gpt"]', 'no encoder "gpt"'),
        (LeopardProfile, 'extends = "smoke"\n[[rules]]\ntasks = ["ner"]', 'no task "ner"'),
        (LeopardProfile, 'extends = "smoke"\ntrained_as.bert = "gpt"', 'no method "gpt"'),
    ],
)
def test_a_bad_profile_is_explained(write, kind, text, message):
    with pytest.raises(wsdmeta.WsdmetaError, match=message):
        read_profile(write("p.toml", text), kind)


def test_leopards_paper_profile_has_the_published_settings():
    everything = leopard.Choice((), (), (), (), None)
    grid = list(leopard.cells(read_profile("paper", LeopardProfile), everything))
    recipes = {cell.key.method: cell.training for cell in grid}
    assert sum(cell.key.method == "leopard" for cell in grid) == 17 * 3 * 10
    own = recipes["leopard"]
    inner = own.method
    assert (inner.steps, inner.batch, inner.rate, inner.nu) == (7, 10, 1e-5, None)
    assert (own.data.support_size, own.training.episodes_per_step) == (8 * 10, 4)
    assert [(s.steps, s.batch) for s in inner.tuning] == [(300, 2), (800, 2), (800, 4)]
    default = recipes["classify-default"].encoder
    assert {"base": default.base, "revision": default.revision} == SENTENCE_ENCODER


def test_the_wsd_paper_profile_has_the_published_settings():
    grid = wsd.cells(read_profile("paper", WsdProfile), wsd.Choice((), (), [8], [0], {}, False))
    recipes = {cell.key[:2]: cell.recipe for cell in grid}
    published = {  # head rate, learner rate, meta rate, inner steps
        ("glove", "fomaml"): (0.1, 0.01, 1e-3, 5),
        ("elmo", "fomaml"): (0.1, 0.01, 5e-3, 7),
        ("bert", "fomaml"): (0.1, 1e-3, 5e-5, 7),
        ("glove", "protomaml"): (1e-3, 1e-3, 1e-3, 5),
        ("elmo", "protofomaml"): (1e-3, 1e-3, 5e-4, 7),
        ("bert", "protomaml"): (1e-3, 1e-3, 1e-4, 1),
    }
    for pair, expected in published.items():
        inner = recipes[pair].method
        outer = recipes[pair].training
        assert (inner.head_rate, inner.learner_rate, outer.learning_rate, inner.steps) == expected
        assert outer.episodes_per_step * outer.steps == 25 * 10_000
    glove, bert = (recipes[encoder, "protonet"].training for encoder in ("glove", "bert"))
    assert [learning_rate(step, glove) for step in (0, 499, 1000)] == [1e-3, 1e-3, 2.5e-4]
    assert [learning_rate(step, bert) for step in (49, 9000)] == [5e-7, 1e-6]
