"""Programs written against a release keep working. The interface may grow, but never shrink.

A file in released/ holds what `surface.py` saw in one release, and never changes.
"""

import json
from importlib.metadata import entry_points

import pytest

import surface
import wsdmeta
from standins import ROOT

RELEASES = sorted((ROOT / "tests/released").glob("*.json"))


@pytest.fixture(params=RELEASES, ids=lambda path: path.stem)
def released(request):
    return json.loads(request.param.read_text())


def test_every_released_command_takes_the_same_arguments_and_flags(released):
    commands = surface.commands()
    for name, command in released["commands"].items():
        assert commands[name]["arguments"] == command["arguments"], name
        assert commands[name]["flags"].items() >= command["flags"].items(), name
        for flag in commands[name]["flags"].keys() - command["flags"].keys():
            assert not commands[name]["flags"][flag].endswith("required"), (name, flag)


def test_every_released_function_can_be_called_as_before(released):
    signatures = surface.signatures()
    for name, before in released["signatures"].items():
        positional = [parameter for parameter in before if not parameter.startswith("*")]
        assert signatures[name][: len(positional)] == positional, name
        assert set(signatures[name]) >= set(before), name
        assert all("=" in added for added in set(signatures[name]) - set(before)), name


def test_every_released_name_is_still_exported(released):
    assert set(wsdmeta.__all__) >= set(released["names"])
    assert all(hasattr(wsdmeta, name) for name in wsdmeta.__all__)


def test_the_entry_points_that_users_pipelines_name_still_load(released):
    for group, targets in released["entry_points"].items():
        for name, target in targets.items():
            (entry_point,) = entry_points(group=group, name=name)
            assert entry_point.value == target
            assert callable(entry_point.load())
