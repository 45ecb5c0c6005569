"""wsdmeta data"""

from typing import Annotated

from typer import Argument, Option, Typer

import wsdmeta
from wsdmeta_cli import options
from wsdmeta_cli.help import Command
from wsdmeta_cli.progress import progress
from wsdmeta_cli.terminal import printable

app = Typer(no_args_is_help=True, help="Get the public corpora.")


@app.command(
    cls=Command,
    epilog="""\b
Examples:
  wsdmeta data fetch
  wsdmeta data fetch semcor-noad wordnet --data corpora""",
)
def fetch(
    names: Annotated[
        list[str] | None,
        Argument(
            metavar="CORPUS",
            help="semcor-noad, semcor, wordnet, gloss-corpus, wiktionary, twsi, wikipedia-leads, "
            "craft, openstax-economics, raganato, coarsewsd, gladis, russe, leopard, or all. "
            "By default the first three, which every recipe needs.",
        ),
    ] = None,
    data: options.Data = None,
    mirror: Annotated[
        str | None, Option(metavar="URL", help="Fetch each https://HOST/PATH from URL/HOST/PATH.")
    ] = None,
    force: Annotated[bool, Option("--force", help="Replace files that have changed.")] = False,
) -> None:
    """Download corpora at pinned versions, and verify them."""
    with progress() as report:
        corpora = wsdmeta.fetch(names or (), data=data, mirror=mirror, force=force, report=report)
    for corpus in corpora:
        state = "downloaded" if corpus.downloaded else "already there"
        checked = f"{corpus.verified:,} of {corpus.files:,} files verified by checksum"
        print(printable(f"{corpus.name}: {state}, {checked}, in {corpus.path} ({corpus.licence})"))
