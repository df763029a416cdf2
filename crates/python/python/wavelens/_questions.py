"""What can be asked of a capture and of one of its dispatches alike."""

from __future__ import annotations

import json
from typing import Literal, TypeAlias

from . import _native
from ._options import Address, Json, options

By: TypeAlias = Literal["instruction", "line", "function", "mnemonic", "category", "kernel"]
Sort: TypeAlias = Literal["latency", "inclusive", "mean", "stall", "idle", "hits", "exposed"]


class Questions:
    """A capture answers with the command's JSON, and a dispatch with its member of `dispatches`."""

    def __init__(self, native: _native.Capture, index: int | None) -> None:
        self._native, self._index = native, index

    def _own_part(self, document: Json) -> Json:
        return document

    def stats(
        self,
        by: By = "instruction",
        sort: Sort = "latency",
        top: int | None = None,
        *,
        kernel: str | None = None,
        around: Address | None = None,
        exposed: bool = False,
    ) -> Json:
        """As `wavelens stats --format json`."""
        ranked = sort if around is None else None
        given = options(by=by, sort=ranked, top=top, kernel=kernel, around=around, exposed=exposed)
        return self._own_part(json.loads(self._native.stats_json(self._index, given)))

    def explain(
        self,
        *,
        kernel: str | None = None,
        loop: int | None = None,
        instruction: Address | None = None,
        wait: Address | None = None,
        wave: int | None = None,
        all_waves: bool = False,
    ) -> Json:
        """As `wavelens explain --format json`, with at most one of its drill-downs."""
        given = options(kernel=kernel, loop=loop, instruction=instruction, wait=wait, wave=wave)
        given += options(all_waves=all_waves)
        return self._own_part(json.loads(self._native.explain_json(self._index, given)))
