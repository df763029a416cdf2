"""Shows where every cycle of an AMD GPU kernel went, from the thread traces of rocprofv3 --att.

>>> capture = wavelens.open("trace")  # doctest: +SKIP
>>> capture.dispatches[0].instructions().to_arrow()  # doctest: +SKIP
"""

from ._builds import Diff, Ranking, compare, diff
from ._capture import Capture, CaptureWarning, Dispatch, Issue, open
from ._native import VERSION as __version__
from ._predict import predict
from ._report import Report
from ._table import Table

__all__ = [
    "Capture",
    "CaptureWarning",
    "Diff",
    "Dispatch",
    "Issue",
    "Ranking",
    "Report",
    "Table",
    "__version__",
    "compare",
    "diff",
    "open",
    "predict",
]
