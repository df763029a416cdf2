from collections.abc import Sequence
from pathlib import Path
from typing import final

VERSION: str
FORMAT_VERSION: int

def run(arguments: Sequence[str]) -> int: ...
def holds_code(path: Path) -> bool: ...
def predict_json(
    input: Path | tuple[Capture, int | None],
    like: tuple[Capture, int | None] | None,
    options: Sequence[str],
) -> bytes: ...
def compare_json(
    paths: Sequence[Path],
    open: Sequence[tuple[Capture, int | None]],
    options: Sequence[str],
    threads: int,
) -> bytes: ...

@final
class Capture:
    def __new__(
        cls,
        paths: Sequence[Path],
        numbers: Sequence[int],
        code_objects: Sequence[tuple[Path, int | None]],
        counters: Sequence[Path],
        gpu: str | None,
        timing: str | None,
        threads: int,
    ) -> Capture: ...
    def outline_json(self) -> str: ...
    def stats_json(self, index: int | None, options: Sequence[str]) -> bytes: ...
    def explain_json(self, index: int | None, options: Sequence[str]) -> bytes: ...
    def diff_json(
        self, index: int | None, after: Capture, after_index: int | None, options: Sequence[str]
    ) -> bytes: ...
    def report_html(
        self, baseline: Capture | None, source_root: Path | None, max_instructions: int
    ) -> bytes: ...
    def columns(
        self, index: int, table: str
    ) -> list[tuple[str, str, int, bytes, bytes | None, list[str] | None]]: ...
