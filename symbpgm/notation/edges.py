"""Reading edges: `a -> b`, `a -- b`, and chains of them."""

from collections.abc import Callable
from typing import NamedTuple

from symbpgm.notation.scanner import Scanner
from symbpgm.support.wording import say

_FORWARD, _BACKWARD = ("-->", "->", "→", "—>"), ("<--", "<-", "←")
_BOTH_WAYS = ("<-->", "<->", "↔")
_UNDIRECTED = ("---", "--", "——", "—", "-", "~")


class Link(NamedTuple):
    tail: str
    head: str
    directed: bool


def read_links(
    scanner: Scanner,
    name: Callable[[], str] | None = None,
    ordered: bool = False,
    confounded: list[tuple[str, str]] | None = None,
) -> tuple[list[str], list[Link]]:
    """The names and the edges of a list of chains. A name alone is a variable with no edge.

    `(a, b)` is an edge too, and an arrow where pairs are `ordered`. `a <-> b` is read only where there is a
    list of `confounded` pairs to put it in.

    >>> read_links(Scanner("a <- b, c"))
    (['a', 'b', 'c'], [Link(tail='b', head='a', directed=True)])
    """
    names: list[str] = []
    links: list[Link] = []

    def end() -> str:
        if name:
            found = name()
        else:
            found = scanner.word() or scanner.expected(say("a-variable"))
        names.append(found)
        return found

    def link(tail: str, head: str, directed: bool) -> None:
        if tail == head:
            scanner.fail(say("self-loop", name=tail), scanner.at - 1)
        links.append(Link(tail, head, directed))

    while not scanner.done() and not scanner.peek(")", "}", "]", "|"):
        opening = scanner.take("(", "{", "[")
        last = end()
        if opening and scanner.take(","):
            link(last, end(), directed=ordered and opening != "{")
        while arrow := scanner.take(*(() if confounded is None else _BOTH_WAYS), *_FORWARD, *_BACKWARD, *_UNDIRECTED):
            previous, last = last, end()
            if confounded is not None and arrow in _BOTH_WAYS:
                if previous == last:
                    scanner.fail(say("self-loop", name=last), scanner.at - 1)
                confounded.append((previous, last))
            elif arrow in _BACKWARD:
                link(last, previous, directed=True)
            else:
                link(previous, last, directed=arrow in _FORWARD)
        if opening:
            scanner.expect(")", "}", "]")
        before = scanner.text[: scanner.skip()]
        new_line = "\n" in before[len(before.rstrip()) :]
        if not scanner.take(",", ";", "and", "和") and not new_line and not scanner.peek("("):
            break
    return list(dict.fromkeys(names)), links
