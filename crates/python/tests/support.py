"""Finds captures, and runs the installed command."""

import json
import subprocess
import sys
from collections import Counter
from functools import cache
from pathlib import Path

CHECKOUT = Path(__file__).parents[3]
CORPUS = CHECKOUT.parent / "shared/corpus"
EXAMPLE = CHECKOUT / "examples/gemm-naive"
FIGURES = ("hits", "total_latency_cycles", "total_stall_cycles", "total_idle_cycles")
COMMAND = [sys.executable, "-m", "wavelens"]


def run(*arguments):
    return subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, text=True)


@cache
def stats(path, *options):
    return json.loads(run("stats", path, "--format", "json", *options).stdout)


def export(path, form, to, *options):
    result = run("export", path, "--to", form, "-o", to, *options)
    assert result.returncode in (0, 3), result.stderr
    return to


def with_waves(document):
    return [dispatch for dispatch in document["dispatches"] if dispatch["origin"] != "totals"]


def by_address(dispatch):
    """The figures of each code object and address, over all kernels."""
    sums = {}
    for kernel in dispatch["kernels"]:
        for row in kernel["rows"] if kernel["by"] == "instruction" else ():
            place = sums.setdefault((row["code_object"], row["address"]), Counter())
            place.update({name: row[name] for name in FIGURES})
    return {place: tuple(figures[name] for name in FIGURES) for place, figures in sums.items()}
