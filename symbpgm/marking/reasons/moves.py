"""Reasons about a Markov chain: the steps by which its states reach one another, and the flows between them."""

import itertools
from collections.abc import Iterator, Mapping, Sequence

from sympy import Expr, S

from symbpgm.answers.value import Written, is_match
from symbpgm.marking.reasons.argument import Argument
from symbpgm.marking.standing import values_of
from symbpgm.marking.work import Work
from symbpgm.marking.written_values import as_written
from symbpgm.notation import tree
from symbpgm.notation.names import Pair, true_and_false
from symbpgm.reading.clauses import Clause
from symbpgm.reading.negation import back_to_the_colon
from symbpgm.reading.pieces import Mention, Piece, any_has, at, is_word
from symbpgm.reading.remarks import has_word
from symbpgm.reading.walks import FORWARD
from symbpgm.support.lazy import nx
from symbpgm.support.wording import say

_MOST_VALUES = 60


def judge_moves(
    argument: Argument,
    clauses: Sequence[Clause],
    work: Work,
    chances: Mapping[Pair, Expr],
    stationary: Mapping[str, Expr],
) -> None:
    """`stationary` is given where the question is whether the chain is reversible."""
    said = [clause for clause in clauses if clause.polarity == "asserted"]
    flows = {(old, new): stationary[old] * chance for (old, new), chance in chances.items() if stationary}
    written = list(itertools.islice(_values_in(work), _MOST_VALUES))

    def is_written(value: Expr) -> bool:
        return any(is_match(each, value, work.model.domain) for each in written)

    true = [S.Zero, *chances.values(), *stationary.values(), *flows.values()]
    for each in written:
        is_true = each.value.is_Integer or any(is_match(each, value, work.model.domain) for value in true)
        if not is_true:
            argument.doubts.append(say("value-unexplained", value=each.node))
    if not stationary:
        _judge_reaching(argument, said, nx.DiGraph(list(chances)))
    elif argument.says_yes and any(has_word(each.pieces, "symmetric") and not each.has("negation") for each in said):
        _judge_symmetry(argument, chances)
    else:
        pairs = [(flow, flows.get((new, old), S.Zero)) for (old, new), flow in flows.items() if old != new]
        shown = [is_written(there) and is_written(back) for there, back in pairs if argument.says_yes or there != back]
        has_flows = any(has_word(clause.pieces, "balance") for clause in said) or any(map(_is_a_product, written))
        is_shown = has_flows and (all(shown) if argument.says_yes else any(shown))
        argument.steps = [is_shown or (not argument.says_yes and _shows_a_one_way_move(said, flows))]


def _shows_a_one_way_move(clauses: Sequence[Clause], flows: Mapping[Pair, Expr]) -> bool:
    """As "A goes to B, but B never goes to A" does, where the chain keeps coming back to A."""
    states = list({old for old, _ in flows})
    possible: set[tuple[str, ...]] = set()
    impossible: set[tuple[str, ...]] = set()
    for clause in clauses:
        named = tuple(state for piece in clause.pieces if (state := _state_of(piece, states)))
        is_denied = any_has(back_to_the_colon(clause.pieces), "negation") or clause.pieces[-1].text == "0"
        (impossible if is_denied else possible).add(named)
    one_way = (move for move, flow in flows.items() if flow != 0 and move[::-1] not in flows)
    return any(move in possible and move[::-1] in impossible for move in one_way)


def _values_in(work: Work) -> Iterator[Written]:
    for checked in work.checked:
        sides = values_of(checked) if checked.chain.clause.polarity == "asserted" else ()
        yield from (as_written([(entry, "")], work.setting) for side in sides for entry in side.entries)


def _is_a_product(written: Written) -> bool:
    return isinstance(written.node, tree.Product)


def _judge_symmetry(argument: Argument, chances: Mapping[Pair, Expr]) -> None:
    """A symmetric matrix keeps the uniform distribution in balance."""
    argument.steps = [all(chance == chances.get((new, old)) for (old, new), chance in chances.items())]
    if not argument.is_sufficient:
        argument.doubts.append(say("remark-in-doubt"))


def _judge_reaching(argument: Argument, clauses: Sequence[Clause], moves: "nx.DiGraph[str]") -> None:
    """A yes needs steps that lead everywhere. A no needs a state that another cannot reach, or one that is never left."""
    states = list(moves)
    if not argument.says_yes:
        argument.steps = [any(_shows_a_trap(clause, moves) for clause in clauses)]
        return
    named = nx.DiGraph([step for clause in clauses for step in _steps_in(clause, states)])
    named.add_nodes_from(states)
    says_all_are_possible = any(each.has("every") and has_word(each.pieces, "positive") for each in clauses)
    says_all_are_possible &= not named.edges
    is_complete = len(moves.edges) == len(states) ** 2
    if not all(moves.has_edge(*step) for step in named.edges) or (says_all_are_possible and not is_complete):
        argument.doubts.append(say("remark-in-doubt"))
    argument.steps = [says_all_are_possible or nx.is_strongly_connected(named)]


def _shows_a_trap(clause: Clause, moves: "nx.DiGraph[str]") -> bool:
    named = [state for piece in clause.pieces if (state := _state_of(piece, list(moves)))]
    if has_word(clause.pieces, "absorbing"):
        return len(named) == 1 and not nx.descendants(moves, named[0]) and not clause.has("negation")
    if len(named) != 2 or not clause.has("negation", "blocked"):
        return False
    after_from = (at(clause.pieces, place + 1) for place, piece in enumerate(clause.pieces) if is_word(piece, "from"))
    start = next(filter(None, (_state_of(piece, named) for piece in after_from)), named[0])
    return not any(nx.has_path(moves, start, end) for end in named if end != start) and named[0] != named[1]


def _steps_in(clause: Clause, states: Sequence[str]) -> Iterator[Pair]:
    """As in "a → b → c" and "from a to b". One that is denied is none."""
    pieces = [] if clause.has("negation") else clause.pieces
    for first, sign, second in zip(pieces, pieces[1:], pieces[2:], strict=False):
        old, new = _state_of(first, states), _state_of(second, states)
        if old and new and (sign.is_sign(*FORWARD, "↔") or is_word(sign, "towards")):
            yield old, new
        if old and new and sign.is_sign("↔"):
            yield new, old


def _state_of(piece: Piece, states: Sequence[str]) -> str | None:
    """By its name, or in everyday words. "Rain" is the true one of two."""
    if isinstance(piece, Mention) and piece.is_worded:
        truth = true_and_false(tuple(states))
        return piece.state or (truth[0] if truth else None)
    return piece.text if piece.text in states else None
