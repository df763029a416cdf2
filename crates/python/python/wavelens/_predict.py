"""A kernel's cycles without running it."""

from __future__ import annotations

import json
from pathlib import Path

from . import _native
from ._builds import Build
from ._capture import open
from ._options import Json, absolute, options
from ._questions import Questions


def predict(
    input: Build,
    *,
    like: Build | None = None,
    gpu: str | None = None,
    waves_per_simd: int | None = None,
    memory_latency: int | None = None,
    kernel: str | None = None,
    loop: int | None = None,
) -> Json:
    """As `wavelens predict --format json`, for assembly, a code object, a program or a capture.

    Raises OSError for a path that cannot be read, and ValueError for bad assembly.
    """

    def opened(build: Build) -> tuple[_native.Capture, int | None]:
        capture = build if isinstance(build, Questions) else open(build, gpu=gpu)
        return capture._native, capture._index

    source: Path | tuple[_native.Capture, int | None]
    if isinstance(input, Questions) or not _native.holds_code(absolute(input)):
        source = opened(input)
    else:
        source = absolute(input)
        source.open("rb").close()  # For the OSError, which the model would report as bad code.
    given = options(
        gpu=gpu,
        waves_per_simd=waves_per_simd,
        memory_latency=memory_latency,
        kernel=kernel,
        loop=loop,
    )
    earlier = None if like is None else opened(like)
    return dict(json.loads(_native.predict_json(source, earlier, given)))
