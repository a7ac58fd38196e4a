"""Names that are defined after the formula that uses them, as in "p/d, where d = p + q"."""

from collections.abc import Sequence

from symbpgm.notation.tree import Apply, Node, Probability
from symbpgm.reading.chains import Chain

_MOST_CHAINS = 40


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


def with_definitions_first(chains: Sequence[Chain]) -> list[Chain]:
    """A plan of the work, such as "P(W) = Σ_S P(S) m(S)", is checked once the lines below have said what m is."""
    ordered = list(chains[:_MOST_CHAINS])
    for plan in chains[:_MOST_CHAINS]:
        place = ordered.index(plan)
        last = plan.sides[-1].formula
        is_a_plan = len(plan.sides) > 1 and isinstance(plan.sides[0].formula, Probability)
        needed = {part.name for part in last.walk() if isinstance(part, Apply)} if is_a_plan else set()
        definitions = [_first_definition(name, ordered) for name in needed]
        if definitions and None not in definitions and (end := max(filter(None, definitions), default=0)) > place:
            ordered.insert(end, ordered.pop(place))
    return [*ordered, *chains[_MOST_CHAINS:]]


def _first_definition(name: str, chains: Sequence[Chain]) -> int | None:
    heads = ((place, each.sides[0].formula) for place, each in enumerate(chains) if len(each.sides) > 1)
    return next((place for place, head in heads if isinstance(head, Apply) and head.name == name), None)
