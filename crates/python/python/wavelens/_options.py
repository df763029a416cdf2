"""Keywords as the command's options, which the native module parses as the command does."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any, TypeAlias

StrPath: TypeAlias = str | os.PathLike[str]
Json: TypeAlias = dict[str, Any]
Address: TypeAlias = int | str
"""An address as a number, or as `[OBJECT:]ADDRESS`."""


def options(**keywords: object) -> list[str]:
    """None and False give nothing, True a flag, and a list or tuple the option for each item."""
    spelled = []
    for keyword, value in keywords.items():
        name = "--" + keyword.replace("_", "-")
        for each in value if isinstance(value, list | tuple) else [value]:
            if each is not None and each is not False:
                spelled.append(name if each is True else f"{name}={each}")
    return spelled


def absolute(path: StrPath) -> Path:
    # Waves are read again later, perhaps from another working directory.
    return Path(path).expanduser().absolute()
