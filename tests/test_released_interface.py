"""A program that follows a release's manual keeps working. The interface may grow.

A file in released/ lists what one release's manual showed.
"""

import inspect
import subprocess
import sys
import tomllib
from importlib.metadata import entry_points

import pytest
import typer

import wsdmeta
from standins import ROOT
from wsdmeta_cli.main import app

RELEASES = sorted((ROOT / "tests/released").glob("*.toml"))


@pytest.fixture(params=RELEASES, ids=lambda path: path.stem)
def shown(request):
    return tomllib.loads(request.param.read_text())


def test_every_command_takes_the_flags_that_were_shown(shown):
    for name, flags in shown["commands"].items():
        command = typer.main.get_command(app)
        for part in name.split():
            command = command.commands[part]
        taken = {flag for parameter in command.params for flag in parameter.opts}
        assert set(flags.split()) <= taken, name


def test_every_function_can_be_called_as_it_was_shown(shown):
    for owner, functions in shown["calls"].items():
        for name, arguments in functions.items():
            function = getattr(getattr(wsdmeta, owner, wsdmeta), name)
            before, _, after = (x.replace(",", " ").split() for x in arguments.partition("*"))
            instance = ["self"] if "self" in inspect.signature(function).parameters else []
            call = inspect.signature(function).bind(*instance, *before, **{x: x for x in after})
            assert all(given == parameter for parameter, given in call.arguments.items()), name


def test_every_name_is_exported_with_the_members_that_were_shown(shown):
    for name, members in shown["names"].items():
        exported = getattr(wsdmeta, name)
        present = {*dir(exported), *getattr(exported, "__dataclass_fields__", ())}
        assert set(members.split()) <= present, name


def test_an_error_has_its_released_fields():
    error = wsdmeta.WsdmetaError("what is wrong", "what to do", "a.csv")
    assert (error.cause, error.remedy, error.place) == ("what is wrong", "what to do", "a.csv")


def test_importing_every_name_needs_no_extra():
    extras = {"torch", "transformers", "spacy", "nltk", "ray", "pyarrow"}
    program = "from wsdmeta import *; import sys; print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert not extras & set(done.stdout.split())


def test_the_factory_that_users_pipelines_name_still_loads():
    (entry_point,) = entry_points(group="spacy_factories", name="wsdmeta")
    assert callable(entry_point.load())
