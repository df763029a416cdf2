"""What can be asked of a capture and of one of its dispatches alike."""

from __future__ import annotations

import json
from collections.abc import Iterable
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
        what_if: str | Iterable[str] = (),
        in_order: bool = False,
        all_waves: bool = False,
        brief: bool = False,
    ) -> Json:
        """As `wavelens explain --format json`, with at most one of its drill-downs.

        `what_if` has edits to try together, such as "drop 0x18a0".
        """
        edits = [what_if] if isinstance(what_if, str) else list(what_if)
        given = options(kernel=kernel, loop=loop, wait=wait, wave=wave, instruction=instruction)
        given += options(what_if=edits, in_order=in_order, all_waves=all_waves, brief=brief)
        return self._own_part(json.loads(self._native.explain_json(self._index, given)))
