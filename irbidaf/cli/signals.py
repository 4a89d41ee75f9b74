"""Lets a command that is told to stop clean up after itself, and leave without a traceback."""

import signal
import threading
from collections.abc import Callable

_STOPPING = [number for number in signal.Signals if number.name in ("SIGINT", "SIGTERM", "SIGHUP")]


def stopping_cleanly(command: Callable[[], int]) -> int:
    """The command's exit status, or the shell's for a signal: 128 and its number."""
    received: list[int] = []

    def stop(number: int, _: object) -> None:
        received.append(number)
        # AllenNLP answers a KeyboardInterrupt by archiving the run, which TERM has no time for.
        raise KeyboardInterrupt if number == signal.SIGINT else SystemExit(128 + number)

    before = {
        number: signal.signal(number, stop)
        for number in (_STOPPING if threading.current_thread() is threading.main_thread() else ())
        # Not one that `nohup` ignores, or that a calling program handles.
        if signal.getsignal(number) in (signal.SIG_DFL, signal.default_int_handler)
    }
    try:
        return command()
    except BaseException as error:  # stopped midway, a library may raise anything
        if not received and not isinstance(error, KeyboardInterrupt):
            raise
        return 128 + (received[0] if received else signal.SIGINT)
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
