"""The `wavelens` command."""

import os
import signal
import sys
from pathlib import Path

from . import _native

LIBRARIES = {
    "WAVELENS_DECODER_LIBRARY": "librocprof_trace_decoder.so",
    "WAVELENS_TRACER_LIBRARY": "libwavelens_tracer.so",
}


def main() -> int:
    """Runs the command line of this process, and returns its exit code."""
    for variable, name in LIBRARIES.items():
        if not os.environ.get(variable):
            os.environ[variable] = str(Path(__file__).with_name("lib") / name)
    # Python's handler would only note a Ctrl-C until the command has ended.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.run(sys.argv)


if __name__ == "__main__":
    sys.exit(main())
