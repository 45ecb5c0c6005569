"""Write the reference of the commands and of Python from the code itself.

    python docs/scripts/reference.py

In each of the two pages, it replaces all that follows the line `MARK`.
"""

import dataclasses
import inspect
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import typer

import wsdmeta
from wsdmeta.system.files import write_text
from wsdmeta_cli.help import OPTION_HEADINGS, arguments_of, heading_of, usage_of
from wsdmeta_cli.main import app

DOCS = Path(__file__).resolve().parents[1]
MARK = "<!-- Written by docs/scripts/reference.py -->\n"
MAIN_CLASSES = ("Disambiguator", "TextClassifier")
TRAINING_TYPES = ("Exported", "History", "Validation")
OPAQUE_TYPES = ("Workbench",)  # whose methods are the page's own
READING = list(wsdmeta.ReadingOptions.__annotations__)


def command_reference() -> Iterator[str]:
    commands = list(_commands(typer.main.get_command(app)))
    shared = {x.opts[0]: x for _, command in commands for x in command.params if heading_of(x)}
    for name, command in commands:
        usage = " ".join([name, *map(usage_of, arguments_of(command))])
        yield f"\n## {name}\n\n`{usage}`: {_summary(command.help)}"
        groups = dict.fromkeys(filter(None, map(heading_of, command.params)))
        if groups:
            links = (f"[{x.lower()}](#{x.lower().replace(' ', '-')})" for x in groups)
            yield f"Shared options: {', '.join(links)}."
        own = [x for x in command.params if x.param_type_name == "option" and not heading_of(x)]
        yield from ["", *map(_option, own)]
    yield "\n## Shared options"
    for heading in OPTION_HEADINGS:
        if options := [x for x in shared.values() if heading_of(x) == heading]:
            yield from [f"\n### {heading}\n", *map(_option, options)]


def _commands(group: Any, path: str = "") -> Iterator[tuple[str, Any]]:
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from _commands(command, f"{name} ")
        elif not command.hidden:
            yield path + name, command


def _option(option: Any) -> str:
    usage = "/".join(option.opts)
    if option.metavar:
        usage += f" {option.metavar}"
    if isinstance(option.default, str | int | float) and option.default is not False:
        return f"- `{usage}` ({option.default}): {option.help}"
    return f"- `{usage}`: {option.help}"


def python_reference() -> Iterator[str]:
    for name in MAIN_CLASSES:
        yield f"\n## {name}\n"
        yield from (_member(*member) for member in _members(getattr(wsdmeta, name)))
    names = [name for name in (*wsdmeta.__all__, *TRAINING_TYPES) if name not in MAIN_CLASSES]
    public = {name: getattr(wsdmeta, name) for name in names}
    yield "\n## Functions\n"
    yield from (_member(name, x) for name, x in public.items() if inspect.isfunction(x))
    yield "\n## Types\n"
    for name, kind in public.items():
        if inspect.isclass(kind):
            yield _type(name, kind)


def _members(owner: type) -> Iterator[tuple[str, Any]]:
    """Its public methods and properties, in the order of the source."""
    ours = (base for base in reversed(owner.__mro__) if base.__module__.startswith("wsdmeta"))
    for name in dict.fromkeys(name for base in ours for name in vars(base)):
        member = getattr(owner, name)
        if not name.startswith("_") and (inspect.isroutine(member) or isinstance(member, property)):
            yield name, member


def _member(name: str, member: Any) -> str:
    shown = name if isinstance(member, property) else f"{name}({_parameters(member)})"
    return f"- `{shown}`: {_summary(member.__doc__)}"


def _parameters(function: Any) -> str:
    parameters = dict(inspect.signature(function).parameters)
    reads = all(name in parameters for name in READING)
    shown: list[str] = []
    for name, parameter in parameters.items():
        if name == "self" or (reads and name in READING):
            continue
        if parameter.kind is parameter.KEYWORD_ONLY and "*" not in shown:
            shown.append("*")
        default = parameter.default
        is_value = isinstance(default, str | int | float) and default is not False
        is_optional = "*" not in shown and default is not parameter.empty
        shown.append(f"{name}={default!r}" if is_value or is_optional else name)
    return ", ".join([*shown, "**reading"] if reads else shown)


def _type(name: str, kind: type) -> str:
    if name in OPAQUE_TYPES:
        return f"- `{name}`: {_summary(kind.__doc__)}"
    if dataclasses.is_dataclass(kind):
        fields = [field.name for field in dataclasses.fields(kind)]
    else:
        attributes = inspect.cleandoc(kind.__doc__ or "").partition("Attributes:")[2]
        described = re.findall(r"(?m)^ {4}(\w[\w, ]*):", attributes)
        fields = list(getattr(kind, "__struct_fields__", described))
    members = [
        own if isinstance(member, property) else f"{own}()"
        for own, member in _members(kind)
        if member.__doc__ and not issubclass(kind, Exception)  # only those are for users
    ]
    if fields or members:
        return f"- `{name}`: {', '.join(fields + members)}"
    return f"- `{name}`: {_summary(kind.__doc__)}"


def _summary(docstring: str | None) -> str:
    """Its first paragraph."""
    assert docstring, "every public function and command needs a docstring"
    return " ".join(inspect.cleandoc(docstring).partition("\n\n")[0].split())


REFERENCES = {"commands.md": command_reference, "python.md": python_reference}


def current_page(name: str) -> str:
    introduction, _ = (DOCS / name).read_text(encoding="utf-8").split(MARK)
    return introduction + MARK + "\n".join(REFERENCES[name]()).rstrip() + "\n"


if __name__ == "__main__":
    for name in REFERENCES:
        write_text(DOCS / name, current_page(name))
