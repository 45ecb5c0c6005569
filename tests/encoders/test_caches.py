import torch

from wsdmeta.encoders.caches import DiskCache


def test_the_disk_cache_gives_another_process_what_was_put(tmp_path):
    states = {("a", "b"): torch.arange(6.0).view(2, 3), (1,): torch.ones(1, 3)}
    writer = DiskCache(tmp_path / "c")
    reader = DiskCache(tmp_path / "c")
    writer.put(states)
    torch.testing.assert_close(reader.get([*states, ("1",)]), states)
    assert reader.lacks(("1",))
    assert not reader.lacks((1,))
