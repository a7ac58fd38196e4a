"""Names that are defined after the formula that uses them, as in "p/d, where d = p + q"."""

from collections.abc import Sequence

from symbpgm.notation.tree import Apply, Node
from symbpgm.reading.chains import Chain


def _names_in(chain: Chain) -> list[Node]:
    """Those that its last side needs."""
    return [part for part in chain.sides[-1].formula.walk() if isinstance(part, Apply) and not part.arguments]


def with_glosses_first(chains: Sequence[Chain], subject: Node | None) -> list[Chain]:
    """The result is moved behind the later definitions that it needs, and each of those behind its own."""
    results = [each for each in chains if subject is not None and each.sides[0].formula == subject]
    results = results or [each for each in chains[:1] if len(each.sides) == 1]
    if not results:
        return list(chains)
    place = chains.index(results[-1])
    before, result, after = chains[:place], chains[place], chains[place + 1 :]
    defined = {side.formula for each in before for side in each.sides}
    glosses = {each.sides[0].formula: each for each in after if len(each.sides) > 1}
    glosses = {name: each for name, each in glosses.items() if name not in defined}
    ordered: dict[Chain, None] = {}
    pending = [result]
    while pending:
        waiting = next((name for name in _names_in(pending[-1]) if name in glosses), None)
        if waiting is None:
            ordered[pending.pop()] = None
        else:
            pending.append(glosses.pop(waiting))
    return [*before, *ordered, *(each for each in after if each not in ordered)]
