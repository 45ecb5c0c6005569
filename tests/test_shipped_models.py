import os

import pytest
from huggingface_hub import get_hf_file_metadata, hf_hub_url
from msgspec.structs import replace

import wsdmeta
import wsdmeta_models
from standins import BANK, ROOT
from wsdmeta.spec.manifest import read_manifest
from wsdmeta.training.recipe import read_recipe

downloads = pytest.mark.skipif(
    not os.environ.get("WSDMETA_TEST_HUB"), reason="WSDMETA_TEST_HUB=1 downloads 2.5 GB of models"
)

pytestmark = pytest.mark.slow


def load(name, **options):
    """Skips only if the Hub does not serve the base at all. A wrong revision must fail."""
    try:
        return wsdmeta.Disambiguator.load(name, **options)
    except wsdmeta.WsdmetaError as error:
        if error.cause.startswith("cannot download") and not is_on_the_hub(name):
            pytest.skip(error.cause)
        raise


def is_on_the_hub(name):
    base = read_manifest(wsdmeta_models.FOLDER / name).encoder.base
    try:
        get_hf_file_metadata(hf_hub_url(base, "model.safetensors"))
    except Exception:  # the Hub client passes on the errors of its transports
        return False
    return True


@pytest.mark.parametrize(
    ("name", "limit"), [("default", 60e6), ("accurate", 25e6), ("multilingual", 25e6)]
)
def test_a_shipped_model_is_whole_small_and_made_by_its_recipe(name, limit):
    folder = wsdmeta_models.FOLDER / name
    manifest, recipe = read_manifest(folder), read_recipe(ROOT / f"models/recipes/{name}.toml")
    assert sum(path.stat().st_size for path in folder.iterdir()) <= limit
    assert manifest.encoder == replace(recipe.encoder, window=recipe.export.window)
    assert (manifest.budgets, manifest.partner) == (recipe.export.budgets, recipe.export.partner)
    assert manifest.scoring.topic_weight == recipe.export.topic.weight
    assert manifest.encoder.revision in folder.with_suffix(".md").read_text(encoding="utf-8")


def test_an_english_model_warns_about_another_language():
    with pytest.warns(wsdmeta.WsdmetaWarning, match="multilingual"):
        wsdmeta.Disambiguator.load("default", language="ru")


@downloads
def test_accurate_is_prepared_from_the_hub():
    wsd = load("accurate")
    wsd.teach_file(BANK)
    found = wsd.predict("The bank that holds my savings stands near the muddy bank of the river.")
    assert [p.sense for p in found] == ["money", "river"]


@downloads
@pytest.mark.shipped
def test_multilingual_tells_inflected_russian_homonyms_apart():
    wsd = load("multilingual", language="ru")
    castle = ["Король жил в старинном [замке] на холме.", "Рыцари осадили [замок]."]
    lock = ["Ключ застрял в дверном [замке].", "На воротах висел ржавый [замок]."]
    wsd.teach_lines([f"castle: {text}" for text in castle] + [f"lock: {text}" for text in lock])
    texts = ["Туристы осмотрели башни средневекового замка.", "Слесарь починил замки в двери."]
    assert [found.sense for (found,) in wsd.predict_many(texts)] == ["castle", "lock"]
