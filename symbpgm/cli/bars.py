"""A progress bar on standard error, which appears only on a terminal and only once a run has taken a while."""

import contextlib
import sys
import time
from collections.abc import Iterator
from typing import TYPE_CHECKING

from symbpgm.support.progress import Advance

if TYPE_CHECKING:
    from rich.progress import Progress

_QUIET_SECONDS = 0.7


@contextlib.contextmanager
def bar(label: str, total: int | None) -> Iterator[Advance]:
    start = time.monotonic()
    done = 0
    shown: Progress | None = None
    with contextlib.ExitStack() as stack:

        def advance(count: int) -> None:
            nonlocal done, shown
            done += count
            if shown is None and time.monotonic() - start > _QUIET_SECONDS and sys.stderr.isatty():
                from rich.console import Console
                from rich.progress import MofNCompleteColumn, Progress

                columns = (*Progress.get_default_columns(), MofNCompleteColumn())
                shown = stack.enter_context(
                    Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
                )
                shown.add_task(label, total=total)
            if shown is not None:
                shown.update(shown.task_ids[0], completed=done)

        yield advance
