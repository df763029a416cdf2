from pathlib import Path

import pytest

from support import CORPUS, EXAMPLE


@pytest.fixture(
    params=[EXAMPLE, *filter(Path.is_dir, sorted(CORPUS.glob("*")))], ids=lambda path: path.name
)
def folder(request):
    """Our example, and each capture of the corpus."""
    return request.param


@pytest.fixture
def corpus():
    if not CORPUS.is_dir():
        pytest.skip(f"{CORPUS} is absent")
    return CORPUS
