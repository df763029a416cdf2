"""Captures and their dispatches."""

from __future__ import annotations

import json
import os
import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from . import _native
from ._options import Json, StrPath, absolute
from ._questions import Questions
from ._report import Report
from ._table import Column, Table

_LEFT_OUT = ("unreadable", "side_file", "counters_left_out")


class CaptureWarning(UserWarning):
    """A capture was opened, but its counts leave out something that ran."""


@dataclass(frozen=True)
class Issue:
    """One thing that is wrong with a capture."""

    kind: str
    makes_partial: bool
    message: str
    advice: str | None
    files: tuple[Path, ...]

    def __str__(self) -> str:
        place = f"{self.files[0]}: " if self.files else ""
        return f"{place}{self.message}. {self.advice or ''}".rstrip()


def issues_of(health: list[Json]) -> tuple[Issue, ...]:
    return tuple(
        Issue(
            it["kind"],
            it["makes_partial"],
            it["message"],
            it["advice"],
            tuple(map(Path, it["files"])),
        )
        for it in health
    )


class Dispatch(Questions):
    """The traces that rocprofv3 filed under one dispatch id. They can hold several kernels."""

    def __init__(self, native: _native.Capture, index: int, outline: Json) -> None:
        super().__init__(native, index)
        self._own_index = index
        self.number: int | None = outline["dispatch"]
        """rocprofv3's dispatch id, where the files state it."""
        self.location = Path(outline["location"])
        """Tells it from dispatches of other runs with the same number."""
        self.gpu: str | None = outline["gpu"]
        """The GPU's name, such as gfx942, where the capture states it."""
        self.kernels: tuple[str, ...] = tuple(outline["kernels"])
        """The names of the kernels that ran a traced instruction."""
        self.partial: bool = outline["partial"]
        """Whether its counts leave out something that ran."""
        self.issues = issues_of(outline["health"])
        """What is wrong with it, gravest first."""

    def _own_part(self, document: Json) -> Json:
        return dict(document["dispatches"][0])

    def findings(self) -> list[Json]:
        """The findings of `explain`, kernel by kernel, each with the name of its `kernel`."""
        kernels = self.explain()["kernels"]
        return [{"kernel": it["name"], **finding} for it in kernels for finding in it["findings"]]

    def instructions(self) -> Table:
        """Every executed instruction. Each call decodes the waves again."""
        return self._table("instructions")

    def waves(self) -> Table:
        """The traced waves; `wave_id` is the index of a row."""
        return self._table("waves")

    def listing(self) -> Table:
        """The code with its totals; `row_id` is the index of a row."""
        return self._table("listing")

    def occupancy(self) -> Table:
        """Starts and ends of waves on all compute units."""
        return self._table("occupancy")

    def waits(self) -> Table:
        """Each executed access to memory that a wait proved finished, with that wait."""
        return self._table("waits")

    def _table(self, name: str) -> Table:
        columns = self._native.columns(self._own_index, name)
        return Table((Column(*column) for column in columns), partial=self.partial)

    def __repr__(self) -> str:
        name = self.location.name if self.number is None else self.number
        remark = " (partial)" if self.partial else ""
        return f"<wavelens.Dispatch {name}{remark}: {', '.join(self.kernels) or 'no kernel'}>"


class Capture(Questions):
    """Everything found under some paths. `wavelens.open` makes one."""

    def __init__(self, native: _native.Capture) -> None:
        outline = json.loads(native.outline_json())
        super().__init__(native, None)
        self.dispatches = tuple(
            Dispatch(native, index, each) for index, each in enumerate(outline["dispatches"])
        )
        """Its dispatches, by folder and then by number."""
        self.issues = issues_of(outline["health"])
        """What went wrong outside any dispatch."""

    def report(
        self,
        *,
        baseline: Capture | None = None,
        source_root: StrPath | None = None,
        max_instructions: int = 2_000_000,
        height: int = 800,
    ) -> Report:
        """The page of `wavelens report`, which a notebook shows `height` pixels high.

        A notebook stores the page, so it keeps fewer instructions than the command does.
        """
        root = None if source_root is None else absolute(source_root)
        if root is not None and not root.is_dir():
            raise NotADirectoryError(f"source_root: {root} is not a folder")
        before = None if baseline is None else baseline._native
        return Report(self._native.report_html(before, root, max_instructions).decode(), height)

    def __repr__(self) -> str:
        count = len(self.dispatches)
        return f"<wavelens.Capture of {count} dispatch{'' if count == 1 else 'es'}>"


def open(
    path: StrPath,
    *more_paths: StrPath,
    dispatches: Iterable[int] = (),
    code_objects: Iterable[StrPath | tuple[StrPath, int]] = (),
    counters: Iterable[StrPath] | StrPath = (),
    gpu: str | None = None,
    timing: Literal["0.1", "0.2"] | None = None,
    threads: int | None = None,
) -> Capture:
    """Opens and profiles folders that rocprofv3 wrote, archives, .att files or stats CSV files.

    `dispatches` keeps only those ids. A code object is a path, or a path with its load address.
    `counters` are files of hardware counters, in place of any in the capture.
    `gpu` names the GPU of the dispatches that do not, if their traces are of its family.
    Raises OSError for a path that cannot be read, and ValueError if it holds no readable capture.
    Gives a CaptureWarning for each issue that makes counts partial or leaves a file out.
    """
    paths = [absolute(each) for each in (path, *more_paths)]
    code = [
        (absolute(it[0]), it[1]) if isinstance(it, tuple) else (absolute(it), None)
        for it in code_objects
    ]
    counted = [counters] if isinstance(counters, str | os.PathLike) else counters
    files = [absolute(each) for each in counted]
    ids = list(dispatches)
    capture = Capture(_native.Capture(paths, ids, code, files, gpu, timing, threads or 0))
    issues = (it for dispatch in capture.dispatches for it in dispatch.issues)
    lost = (it for it in issues if it.makes_partial or it.kind in _LEFT_OUT)
    for issue in dict.fromkeys((*capture.issues, *lost)):
        warnings.warn(str(issue), CaptureWarning, stacklevel=2)
    return capture
