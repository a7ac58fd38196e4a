"""Running another library's code that has no bound of its own, in a process that can be stopped."""

import multiprocessing
import signal
import warnings
from collections.abc import Callable
from typing import Any

from symbpgm.runtime.workers import CONTEXT
from symbpgm.support.errors import LimitError
from symbpgm.support.limits import Limits


def within(limits: Limits, what: str, function: Callable[..., Any], *arguments: object) -> Any:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)
        pool = CONTEXT.Pool(1, signal.signal, (signal.SIGINT, signal.SIG_IGN))
    with pool:
        try:
            return pool.apply_async(function, arguments).get(limits.seconds)
        except multiprocessing.TimeoutError:
            raise LimitError(
                f"{what} did not finish in {limits.seconds} seconds. "
                "Allow more with --limit seconds=N, or limits=Limits(seconds=N) in Python."
            ) from None
