"""The `polymlir-opt` command of an installed package."""

import signal
import sys

from polymlir import _native


def main() -> int:
    # Python would hold these back until the tool had finished.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    return _native.run_tool(["polymlir-opt", *sys.argv[1:]])
