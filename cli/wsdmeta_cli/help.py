"""Help that lists commands by their job, and a command's options by their kind."""

from collections import defaultdict
from typing import Annotated, Any

from typer import Argument, Context
from typer.core import TyperCommand, TyperGroup

import wsdmeta
from wsdmeta_cli import options

Section = list[tuple[str, str]]
WIDEST_SUMMARY = 100
OPTION_HEADINGS = (
    "Arguments",
    "Options",
    options.SENSES,
    options.ANSWERS,
    options.READING,
    options.MODEL,
)


class Commands(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        sections: dict[str, Section] = defaultdict(list)
        width = max(map(len, self.commands))
        for name, command in self.commands.items():
            if not command.hidden:
                summary = command.get_short_help_str(WIDEST_SUMMARY)
                sections[heading_of(command)].append((name.ljust(width), summary))
        _write(formatter, sections)


class Command(TyperCommand):
    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        return ["[OPTIONS]", *map(usage_of, arguments_of(self))]

    def format_options(self, ctx: Any, formatter: Any) -> None:
        sections: dict[str, Section] = {heading: [] for heading in OPTION_HEADINGS}
        parameter: Any
        for parameter in self.get_params(ctx):
            if parameter.param_type_name == "argument":
                sections["Arguments"].append((usage_of(parameter), parameter.help or ""))
            elif record := parameter.get_help_record(ctx):
                sections[heading_of(parameter) or "Options"].append(record)
        _write(formatter, sections)


def heading_of(command_or_option: object) -> str:
    heading = getattr(command_or_option, "rich_help_panel", None)
    return heading if isinstance(heading, str) else ""


def arguments_of(command: Any) -> list[Any]:
    return [parameter for parameter in command.params if parameter.param_type_name == "argument"]


def usage_of(argument: Any) -> str:
    usage = argument.metavar if argument.required else f"[{argument.metavar}]"
    return f"{usage}..." if argument.nargs == -1 else str(usage)


def _write(formatter: Any, sections: dict[str, Section]) -> None:
    for heading, rows in sections.items():
        if rows:
            with formatter.section(heading):
                formatter.write_dl(rows)


def help(
    context: Context,
    names: Annotated[list[str] | None, Argument(metavar="COMMAND")] = None,
) -> None:
    """Show the help of a command, or list them all."""
    shown: Any = context.find_root()
    for name in names or ():
        commands = getattr(shown.command, "commands", {})
        if name not in commands:
            remedy = f"`{shown.command_path} --help` says what there is."
            raise wsdmeta.WsdmetaError(f'there is no command "{name}".', remedy)
        shown = type(shown)(commands[name], parent=shown, info_name=name)
    print(shown.get_help())
