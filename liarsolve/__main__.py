"""Where the `liarsolve` command starts. Ctrl-C is in hand before anything slow is imported."""

import signal
import sys


def run() -> None:
    try:
        from liarsolve.interrupts import careful_interrupts

        with careful_interrupts():
            from liarsolve.cli import main

            main()
    except KeyboardInterrupt:
        sys.exit(130)
    finally:  # while Python shuts down, its own handler would print a traceback
        signal.signal(signal.SIGINT, signal.SIG_DFL)


if __name__ == "__main__":
    run()
