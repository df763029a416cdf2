"""Two builds against each other, and many in a ranking."""

from __future__ import annotations

import json
import os
import warnings
from collections.abc import Iterable
from typing import Literal, TypeAlias, TypedDict, cast

from . import _native
from ._capture import Capture, CaptureWarning, Dispatch, issues_of, open
from ._options import Json, StrPath, absolute, options
from ._questions import Questions

Build: TypeAlias = Capture | Dispatch | StrPath


class Verdict(TypedDict):
    """The change from A to B, as a share of A. Above 0, B is slower."""

    basis: Literal["elapsed", "wave_cycles", "simd_cycles"]
    change_share: float
    noise_share: float | None
    is_significant: bool
    fails_gate: bool | None


class Figures(TypedDict):
    """The headline figures of a build."""

    elapsed_cycles: int | None
    elapsed_microseconds: float | None
    clock_hz: float | None
    bound: str | None
    cycles_per_iteration: float | None
    matrix_efficiency: float | None
    memory_bytes_per_second: float | None
    vgprs: int | None
    lds_bytes: int | None
    waves_per_simd: int | None
    waves_per_engine: float | None


class Side(Figures):
    """One side of a diff."""

    name: str
    dispatches: int
    median_dispatch: int | None
    median_location: str
    waves: int
    cycles_per_wave: float
    gpu: str | None


class KernelDiff(TypedDict):
    """Two builds of one kernel."""

    a: Side
    b: Side
    verdict: Verdict
    why: str | None
    b_waves_per_a_wave: float
    mismatches: list[Json]
    findings: list[Json]
    parts: list[Json]
    mix: list[Json]
    loops: list[Json]
    lines: list[Json]
    instructions: list[Json]


class Diff(TypedDict):
    """The document of `wavelens diff --format json`."""

    schema: str
    schema_version: int
    kernels: list[KernelDiff]
    only_in_a: list[str]
    only_in_b: list[str]
    fail_above_share: float | None


class Variant(Figures):
    """One kernel with one code and one launch, however often it ran."""

    location: str
    name: str
    dispatches: list[int]
    median_dispatch: int | None
    gpu: str | None
    partial: bool
    change_share: float | None
    top_finding: Json | None
    warnings: list[str]


class Ranking(TypedDict):
    """The document of `wavelens compare --format json`."""

    schema: str
    schema_version: int
    variants: list[Variant]
    failures: list[Json]
    health: list[Json]


def diff(
    a: Build,
    b: Build,
    *,
    basis: Literal["elapsed", "wave"] = "elapsed",
    fail_above: float | None = None,
    kernel: str | None = None,
    kernel_a: str | None = None,
    kernel_b: str | None = None,
) -> Diff:
    """As `wavelens diff`. `fail_above` is a percentage, and sets each verdict's `fails_gate`."""
    before, after = (it if isinstance(it, Questions) else open(it) for it in (a, b))
    given = options(
        basis=basis, fail_above=fail_above, kernel=kernel, kernel_a=kernel_a, kernel_b=kernel_b
    )
    document = before._native.diff_json(before._index, after._native, after._index, given)
    return cast(Diff, json.loads(document))


def compare(
    *builds: Build | Iterable[Build],
    kernel: str | None = None,
    threads: int | None = None,
) -> Ranking:
    """As `wavelens compare`. A path that gives nothing is among `failures`.

    Gives a CaptureWarning for each of those, and for each issue that makes counts partial.
    """
    each: list[Build] = []
    for some in builds:
        each += [some] if isinstance(some, Capture | Dispatch | str | os.PathLike) else some
    if not each:
        raise ValueError("there is nothing to compare")
    paths = [absolute(it) for it in each if not isinstance(it, Questions)]
    opened = [(it._native, it._index) for it in each if isinstance(it, Questions)]
    document = _native.compare_json(paths, opened, options(kernel=kernel), threads or 0)
    ranking = cast(Ranking, json.loads(document))
    messages = [f"{it['path']} is left out: {it['message']}" for it in ranking["failures"]]
    messages += [str(it) for it in issues_of(ranking["health"]) if it.makes_partial]
    for message in messages:
        warnings.warn(message, CaptureWarning, stacklevel=2)
    return ranking
