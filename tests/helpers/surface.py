"""What programs can depend on, as plain values: commands, flags, signatures and result fields."""

import inspect

import typer

import wsdmeta
from wsdmeta_cli.main import app


def commands(command=None, path="wsdmeta"):
    """Each command's arguments in order, and each of its flags."""
    command = command or typer.main.get_command(app)
    arguments = [p for p in command.params if p.param_type_name == "argument"]
    options = [p for p in command.params if p.param_type_name == "option"]
    found = {
        path: {
            "arguments": [_usage(argument) for argument in arguments],
            "flags": {flag: _usage(p) for p in options for flag in p.opts + p.secondary_opts},
        }
    }
    for name, subcommand in getattr(command, "commands", {}).items():
        found |= commands(subcommand, f"{path} {name}")
    return found


def _usage(parameter):
    takes = "nothing" if getattr(parameter, "is_flag", False) else "one"
    if parameter.multiple or parameter.nargs == -1:
        takes = "many"
    default = "required" if parameter.required else f"default {parameter.default}"
    return f"takes {takes}, {default}"


def signatures():
    """The parameters of each public function, and of each public method of the two main classes."""
    functions = {name: getattr(wsdmeta, name) for name in wsdmeta.__all__}
    for owner in (wsdmeta.Disambiguator, wsdmeta.TextClassifier):
        for name in dir(owner):
            if not name.startswith("_"):
                functions[f"{owner.__name__}.{name}"] = getattr(owner, name)
    return {
        name: [_parameter(p) for p in inspect.signature(function).parameters.values()]
        for name, function in functions.items()
        if inspect.isroutine(function)
    }


def _parameter(parameter):
    name = f"*{parameter.name}" if parameter.kind is parameter.KEYWORD_ONLY else parameter.name
    if parameter.default is parameter.empty:
        return name
    return f"{name}={'<function>' if callable(parameter.default) else repr(parameter.default)}"
