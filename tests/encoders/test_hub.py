import shutil
import socket
from unittest.mock import Mock

import pytest
import transformers.modeling_utils
import transformers.utils.hub

import wsdmeta
from wsdmeta.encoders.hub import load_pretrained


@pytest.mark.parametrize("switched_off", [True, False])
def test_no_service_is_asked_to_convert_a_model(tiny_base, tmp_path, monkeypatch, switched_off):
    """A folder stands in for the Hub. The second case shows that the test would see a request."""
    folder = shutil.copytree(tiny_base, tmp_path / "hub")
    (folder / "model.safetensors").rename(folder / "pytorch_model.bin")
    fetch = transformers.utils.hub.cached_files

    def from_folder(*arguments, **options):
        options.pop("path_or_repo_id", None)
        return fetch(str(folder), *arguments[1:], **options)

    convert = Mock(return_value=(None, "main", False))
    monkeypatch.setattr(socket.socket, "connect", Mock(side_effect=AssertionError("no network")))
    monkeypatch.setattr(transformers.utils.hub, "cached_files", from_folder)
    monkeypatch.setattr(transformers.modeling_utils, "auto_conversion", convert)
    if not switched_off:
        monkeypatch.delenv("DISABLE_SAFETENSORS_CONVERSION")
    with pytest.raises(wsdmeta.WsdmetaError, match="does not appear to have a file"):
        load_pretrained("someone/only-pickles", None)
    assert convert.called != switched_off
