"""Reading what follows a question's name."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from symbpgm.notation.events import read_states
from symbpgm.notation.parser import Parser
from symbpgm.notation.tree import Node, Var
from symbpgm.support.errors import SymbpgmError

T = TypeVar("T")
D = TypeVar("D")


def no_arguments(parser: Parser) -> None:
    if parser.take("("):
        parser.expect(")")


def bracketed(parser: Parser, read: Callable[[], T]) -> T:
    parser.expect("(")
    found = read()
    parser.expect(")")
    return found


def optional(parser: Parser, read: Callable[[], T], default: D) -> T | D:
    """What stands in brackets after the question's name, where the brackets may be empty or missing."""
    if not parser.take("(") or parser.take(")"):
        return default
    found = read()
    parser.expect(")")
    return found


def read_evidence(parser: Parser) -> dict[str, str]:
    """The states after a bar, if there is one."""
    return read_states(parser) if parser.take("|") else {}


def require_definite(events: Iterable[Node]) -> None:
    for event in events:
        if isinstance(event, Var):
            raise SymbpgmError(f"{event.name} needs a state here, as in {event.name}=state.")


def as_declared(events: Iterable[Node]) -> tuple[Node, ...]:
    """With each bare variable spelled as the model declares it."""
    return tuple(Var(event.name) if isinstance(event, Var) else event for event in events)
