"""The `solve` command."""

import signal
import sys

from . import _native


def main() -> int:
    """Run the command in the process's arguments, and return its exit status."""
    # The command catches Ctrl-C itself, to print its report so far. One that the parent ignores stays ignored.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    # `compare` starts the command again. It must find this package, and no module of the current folder.
    again = f"import sys; sys.path[:] = {sys.path!r}; from puzzle_search.__main__ import main; sys.exit(main())"
    return _native.main(["solve", *sys.argv[1:]], [sys.executable, "-S", "-c", again])


if __name__ == "__main__":
    sys.exit(main())
