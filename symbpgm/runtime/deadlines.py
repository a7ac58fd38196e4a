"""A time limit on Python code that has no bound of its own, such as sympy's integrator.

It needs no process, thread or signal, so it works alike in a pool's worker, a web server's thread and a browser.
"""

import inspect
import itertools
import sys
import time
from collections.abc import Callable
from types import FrameType
from typing import TypeVar

from symbpgm.support.errors import LimitError

T = TypeVar("T")
_CALLS_BETWEEN_LOOKS = 500


class _TimeIsUp(BaseException):
    """It is no `Exception`, since the code that it stops may catch all of those."""


def past_deadline(what: str, seconds: int) -> LimitError:
    return LimitError(
        f"{what} did not finish in {seconds} seconds. "
        "Allow more with --limit seconds=N, or limits=Limits(seconds=N) in Python."
    )


def within(seconds: int, what: str, work: Callable[[], T]) -> T:
    """The result of the work, or a `LimitError`. The clock is read between calls, so native code is not stopped."""
    deadline = time.monotonic() + seconds
    calls = itertools.count(1)

    def watch(frame: FrameType, event: str, argument: object) -> None:
        if next(calls) % _CALLS_BETWEEN_LOOKS != 0 or time.monotonic() <= deadline:
            return
        # A generator may be running only to be cleaned up, and then its exception would be printed and dropped.
        if not frame.f_code.co_flags & inspect.CO_GENERATOR:
            sys.setprofile(watch_again)
            raise _TimeIsUp

    def watch_again(frame: FrameType, event: str, argument: object) -> None:
        """Python removes a watch that raises, and the work might catch the exception and go on."""
        sys.settrace(watch)

    earlier_watch = sys.gettrace()
    earlier_profile = sys.getprofile()
    sys.settrace(watch)
    try:
        return work()
    except _TimeIsUp:
        pass
    finally:
        if sys.getprofile() is watch_again:
            sys.setprofile(earlier_profile)
        sys.settrace(earlier_watch)
    raise past_deadline(what, seconds)
