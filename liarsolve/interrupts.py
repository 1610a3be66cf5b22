"""Ctrl-C that is never lost, and loses no work.

The first press raises KeyboardInterrupt, as soon as that is safe. The second only says that we
are stopping, since what has been found is being saved. The third raises at once.
"""

import _thread
import os
import signal
import sys
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from types import FrameType

# An exception in these can be swallowed, turn into another, or leave a library half loaded.
_FRAGILE = "importlib._bootstrap", "llvmlite."
_RETRY_SECONDS = 0.02


class _Handler:
    def __init__(self) -> None:
        self.presses, self.holds, self.pending = 0, 0, False
        self._retrying = False
        self._outside = _fragile_frames(sys._getframe())  # a script may solve as it is imported
        self.timer: threading.Timer | None = None

    def __call__(self, _: int, frame: FrameType | None) -> None:
        if self._retrying:
            self._retrying = False
        else:
            self.presses += 1
            if self.presses == 1:
                self.pending = True
            elif self.presses == 2:
                _say("Stopping, and keeping the work so far. Press Ctrl-C again to give that up.")
                return
            else:
                _say("Stopped at once. Work that was not yet saved is lost.")
                raise KeyboardInterrupt
        if _fragile_frames(frame) > self._outside:
            self.postpone()
        elif not self.holds:
            self.deliver()

    def deliver(self) -> None:
        if self.pending:
            self.pending = False
            raise KeyboardInterrupt

    def postpone(self) -> None:
        self.pending, self.timer = True, threading.Timer(_RETRY_SECONDS, self._retry)
        self.timer.start()

    def _retry(self) -> None:
        self._retrying = True
        if sys.platform == "win32":
            _thread.interrupt_main()
        else:  # only a real signal ends a wait
            signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)


@contextmanager
def careful_interrupts() -> Iterator[None]:
    """Treat Ctrl-C so within the block, unless the program has a handler of its own."""
    if _our_thread_handler() is not signal.default_int_handler:
        yield
        return
    handler, report = _Handler(), sys.unraisablehook

    def unraisable(event: "sys.UnraisableHookArgs") -> None:
        if event.exc_type is KeyboardInterrupt:  # it fell in a finaliser or a callback from C
            handler.postpone()
        else:
            report(event)

    sys.unraisablehook = unraisable
    signal.signal(signal.SIGINT, handler)
    try:
        yield
    finally:
        handler.holds += 1
        if handler.timer:
            handler.timer.cancel()
            handler.timer.join()
        signal.signal(signal.SIGINT, signal.default_int_handler)
        sys.unraisablehook = report
        handler.deliver()


@contextmanager
def interrupts_held() -> Iterator[None]:
    """Let a first Ctrl-C wait for the end of the block."""
    with careful_interrupts():
        if not isinstance(handler := _our_thread_handler(), _Handler):
            yield
            return
        handler.holds += 1
        try:
            yield
        finally:
            handler.holds -= 1
            if not handler.holds:
                handler.deliver()


def _our_thread_handler() -> object:
    """Only the main thread gets signals."""
    in_main = threading.current_thread() is threading.main_thread()
    return signal.getsignal(signal.SIGINT) if in_main else None


def _fragile_frames(frame: FrameType | None) -> int:
    modules = (caller.f_globals.get("__name__") for caller, _ in traceback.walk_stack(frame))
    return sum(str(module).startswith(_FRAGILE) for module in modules)


def _say(line: str) -> None:
    with suppress(OSError):  # not through sys.stderr, whose own write may be what was interrupted
        os.write(2, f"\n{line}\n".encode())
