"""The `vazhe` command."""

import signal
import sys

from . import _native


def main() -> int:
    """Runs the command with the process's arguments, and gives its exit code."""
    # The command handles Ctrl-C itself; Python's handler would add a traceback afterwards.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.run_command(["vazhe", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
