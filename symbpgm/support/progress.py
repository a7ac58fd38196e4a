"""Progress of long runs. Algorithms report it, and only the command line shows it."""

import contextlib
from collections.abc import Callable, Iterator
from contextvars import ContextVar

Advance = Callable[[int], None]
ProgressDisplay = Callable[[str, int | None], contextlib.AbstractContextManager[Advance]]
display: ContextVar[ProgressDisplay | None] = ContextVar("display", default=None)


@contextlib.contextmanager
def task(label: str, total: int | None = None) -> Iterator[Advance]:
    shown = display.get()
    with shown(label, total) if shown else contextlib.nullcontext(lambda _: None) as advance:
        yield advance
