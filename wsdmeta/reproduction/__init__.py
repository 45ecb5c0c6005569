"""Rerun a paper's table. The entry points import torch only once they know that it is there."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from wsdmeta.progress import Report, silent
from wsdmeta.reproduction.outcomes import CellOutcome, Reproduction, TaskOutcome
from wsdmeta.system.extras import require
from wsdmeta.system.files import AnyPath, optional_path


def reproduce_wsd(
    profile: AnyPath,
    output: AnyPath,
    *,
    data: AnyPath | None = None,
    encoders: Sequence[str] = (),
    methods: Sequence[str] = (),
    sizes: Sequence[int] = (),
    seeds: Sequence[int] = (),
    bases: Mapping[str, str] | None = None,
    overlap: bool = False,
    device: str = "auto",
    ray: str | None = None,
    dry_run: bool = False,
    report: Report = silent,
) -> Reproduction[CellOutcome]:
    """Run the cells of Holla et al. (2020) that `output` lacks, and write the reports there.

    Args:
        profile: smoke, cpu, paper, orders, layers, rates, or a TOML file.
        encoders, methods, sizes, seeds: by default, all that the profile lists.
        bases: pretrained weights by encoder, in place of the profile's.
        ray: the address of a Ray cluster to run the cells on, or "local" to start one.
    """
    require("train", "reproducing a paper")
    from wsdmeta.reproduction.profile import read_profile
    from wsdmeta.reproduction.wsd.cells import Choice
    from wsdmeta.reproduction.wsd.grid import WsdGrid
    from wsdmeta.reproduction.wsd.profile import WsdProfile

    choice = Choice(encoders, methods, sizes, seeds, bases or {}, overlap)
    settings = read_profile(profile, WsdProfile)
    grid = WsdGrid(settings, choice, *_folders(output, data, ray))
    if not dry_run:
        grid.run(device, ray, report)
    return grid.outcome()


def reproduce_leopard(
    profile: AnyPath,
    output: AnyPath,
    *,
    data: AnyPath | None = None,
    tasks: Sequence[str] = (),
    methods: Sequence[str] = (),
    sizes: Sequence[int] = (),
    samples: Sequence[int] = (),
    base: str | None = None,
    device: str = "auto",
    ray: str | None = None,
    dry_run: bool = False,
    report: Report = silent,
) -> Reproduction[TaskOutcome]:
    """As `reproduce_wsd`, for Bansal et al. (2020). `sizes` are k, and `base` is the encoder."""
    require("train", "reproducing a paper")
    from wsdmeta.reproduction.leopard.cells import Choice
    from wsdmeta.reproduction.leopard.grid import LeopardGrid
    from wsdmeta.reproduction.leopard.profile import LeopardProfile
    from wsdmeta.reproduction.profile import read_profile

    choice = Choice(tasks, methods, sizes, samples, base)
    settings = read_profile(profile, LeopardProfile)
    grid = LeopardGrid(settings, choice, *_folders(output, data, ray))
    if not dry_run:
        grid.require_data()
        grid.run(device, ray, report)
    return grid.outcome()


def _folders(output: AnyPath, data: AnyPath | None, ray: str | None) -> tuple[Path, Path | None]:
    """The two as paths: absolute ones for Ray, whose workers have working folders of their own."""
    if not ray:
        return Path(output), optional_path(data)
    require("ray", "--ray")
    return Path(output).absolute(), None if data is None else Path(data).absolute()
