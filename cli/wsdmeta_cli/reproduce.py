"""wsdmeta reproduce"""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated, TypeVar

from typer import BadParameter, Exit, Option, Typer

import wsdmeta
from wsdmeta_cli import options
from wsdmeta_cli.help import Command
from wsdmeta_cli.progress import progress
from wsdmeta_cli.terminal import complain, count, print_table, printable, say

app = Typer(no_args_is_help=True, help="Rerun a paper's table.")
Filter = list[str] | None
Outcome = TypeVar("Outcome", bound="wsdmeta.CellOutcome | wsdmeta.TaskOutcome")


@app.command(
    cls=Command,
    epilog="""\b
Examples:
  wsdmeta reproduce wsd --profile smoke --output runs/smoke
  wsdmeta reproduce wsd --profile paper --dry-run
  wsdmeta reproduce wsd --profile cpu --encoder bert --method protonet,fomaml --size 8""",
)
def wsd(
    profile: Annotated[
        str,
        Option(metavar="NAME", help="smoke, cpu, paper, orders, layers, rates, or a TOML file."),
    ],
    data: options.Data = None,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="DIR", help="By default, runs/wsd-PROFILE.")
    ] = None,
    encoder: Annotated[Filter, Option(metavar="NAMES", help="Only glove, elmo or bert.")] = None,
    method: Annotated[
        Filter,
        Option(
            metavar="NAMES",
            help="Only protonet, fomaml, maml, protofomaml, protomaml, ef-protonet, ef-fomaml, "
            "ef-protofomaml, ne-baseline, nearest or majority.",
        ),
    ] = None,
    size: Annotated[Filter, Option(metavar="N,...", help="These support sizes.")] = None,
    seed: Annotated[Filter, Option(metavar="N,...", help="These seeds.")] = None,
    glove: Annotated[
        str | None, Option(metavar="PATH", help="A GloVe .txt or .zip file, or a spaCy package.")
    ] = None,
    elmo: Annotated[
        str | None, Option(metavar="DIR", help="ELMo's options and weights, or an official id.")
    ] = None,
    bert: Annotated[str | None, Option(metavar="NAME", help="A Hub id or a folder.")] = None,
    overlap: options.Overlap = False,
    device: options.TrainingDevice = "auto",
    ray: options.Ray = None,
    dry_run: Annotated[
        bool, Option("--dry-run", help="List the cells and estimate the time; write nothing.")
    ] = False,
) -> None:
    """Few-shot WSD (Holla et al. 2020). Run it again to resume after a kill."""
    output = output or Path("runs", f"wsd-{Path(profile).stem}")
    bases = {"glove": glove, "elmo": elmo, "bert": bert}
    with progress() as report:
        run = wsdmeta.reproduce_wsd(
            profile,
            output,
            data=data,
            encoders=_names(encoder),
            methods=_names(method),
            sizes=_numbers(size, "--size"),
            seeds=_numbers(seed, "--seed"),
            bases={name: base for name, base in bases.items() if base},
            overlap=overlap,
            device=device,
            ray=ray,
            dry_run=dry_run,
            report=report,
        )
    if dry_run:
        _print_wsd_plan(run.cells)
        return
    _conclude(run, _wsd_cell_name, output)


@app.command(
    cls=Command,
    epilog="""\b
Examples:
  wsdmeta reproduce leopard --profile smoke --data data --output runs/smoke
  wsdmeta reproduce leopard --profile cpu --method leopard,bert --k 4
  wsdmeta reproduce leopard --profile paper --ray auto""",
)
def leopard(
    profile: Annotated[
        str, Option(metavar="NAME", help="smoke, cpu, paper, conll, or a TOML file of your own.")
    ],
    data: options.Data = None,
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="DIR", help="By default, runs/leopard-PROFILE."),
    ] = None,
    task: Annotated[Filter, Option(metavar="NAMES", help="Only these, such as conll.")] = None,
    method: Annotated[
        Filter, Option(metavar="NAMES", help="Only these; --dry-run lists all.")
    ] = None,
    k: Annotated[Filter, Option("--k", metavar="N,...", help="Examples a class: 4, 8, 16.")] = None,
    sample: Annotated[Filter, Option(metavar="N,...", help="These samples, from 0 to 9.")] = None,
    bert: Annotated[str | None, Option(metavar="NAME", help="A Hub id or a folder.")] = None,
    device: options.TrainingDevice = "auto",
    ray: options.Ray = None,
    dry_run: Annotated[bool, Option("--dry-run", help="List the cells; write nothing.")] = False,
) -> None:
    """Few-shot text classification (Bansal et al. 2020). Run it again to resume after a kill."""
    output = output or Path("runs", f"leopard-{Path(profile).stem}")
    with progress() as report:
        run = wsdmeta.reproduce_leopard(
            profile,
            output,
            data=data,
            tasks=_names(task),
            methods=_names(method),
            sizes=_numbers(k, "--k"),
            samples=_numbers(sample, "--sample"),
            base=bert,
            device=device,
            ray=ray,
            dry_run=dry_run,
            report=report,
        )
    if dry_run:
        _print_leopard_plan(run.cells)
        return
    _conclude(run, _leopard_cell_name, output)


def _conclude(
    run: "wsdmeta.Reproduction[Outcome]", name_of: Callable[[Outcome], str], output: Path
) -> None:
    """Print the table and each distinct error, and exit with 1 if there were any."""
    print_table(run.table)
    print("", *map(printable, run.notes), sep="\n")
    errors = Counter(cell.error for cell in run.cells if cell.error)
    for error, number in errors.items():
        name = next(name_of(cell) for cell in run.cells if cell.error == error)
        if number > 1:
            name += f" and {number - 1} more"
        complain("error", f"{name}: {error}")
    say(f"{_states(run.cells)}. The results, tables and plots are in {output}.")
    raise Exit(1 if errors else 0)


def _names(values: Filter) -> list[str]:
    return [name.strip().lower() for value in values or () for name in value.split(",")]


def _numbers(values: Filter, option: str) -> list[int]:
    try:
        return list(map(int, _names(values)))
    except ValueError:
        raise BadParameter("give whole numbers, as in 8,16", param_hint=option) from None


def _wsd_cell_name(cell: "wsdmeta.CellOutcome") -> str:
    return f"{cell.encoder} {cell.method}, size {cell.support_size}, seed {cell.seed}"


def _leopard_cell_name(cell: "wsdmeta.TaskOutcome") -> str:
    return f"{cell.task} {cell.method}, k {cell.k}, sample {cell.sample}"


def _states(cells: Sequence["wsdmeta.CellOutcome | wsdmeta.TaskOutcome"]) -> str:
    states = Counter(cell.state for cell in cells)
    listed = ", ".join(f"{number} {state}" for state, number in states.items())
    return f"{count(len(cells), 'cell')}: {listed}"


def _print_wsd_plan(cells: list["wsdmeta.CellOutcome"]) -> None:
    pairs = defaultdict(list)
    for cell in cells:
        pairs[cell.encoder, cell.method].append(cell)
    print_table([(*pair, _states(group), _time(group)) for pair, group in pairs.items()])
    print(f"\n{_states(cells)}.")
    if total := _time(cells):
        print(f"Estimate: {total} on one CPU core, if no run stops early. A GPU is much faster.")


def _print_leopard_plan(cells: list["wsdmeta.TaskOutcome"]) -> None:
    by_method = defaultdict(list)
    for cell in cells:
        by_method[cell.method].append(cell)
    print_table([(method, _states(group)) for method, group in by_method.items()])
    print(f"\n{_states(cells)}.")


def _time(cells: list["wsdmeta.CellOutcome"]) -> str:
    if any(cell.state == "to do" and cell.seconds is None for cell in cells):
        return "unknown"
    seconds = sum(cell.seconds or 0 for cell in cells)
    for unit, length in (("days", 86_400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * length:
            return f"{seconds / length:,.0f} {unit}"
    return f"{seconds:.0f} seconds" if seconds else ""
