"""Remarks on a Markov chain: on its states, its classes and its period."""

from symbpgm.marking.confirming.surroundings import Surroundings
from symbpgm.reading.pieces import Maths, any_has
from symbpgm.reading.remarks import Remark
from symbpgm.support.lazy import nx


def _moves(around: Surroundings) -> "nx.DiGraph[str]":
    return nx.DiGraph(list(around.question.transitions))


def confirms_a_self_loop(remark: Remark, around: Surroundings) -> bool:
    """That some state can stay as it is, or that each can."""
    moves = _moves(around)
    stays = [moves.has_edge(state, state) for state in moves]
    holds = all(stays) if remark.clause.has("every", "each") else any(stays)
    return bool(stays) and holds != remark.is_denied


def confirms_a_kind_of_state(remark: Remark, around: Surroundings) -> bool:
    """That the states named are absorbing, transient or recurrent. With none named, that some state is."""
    moves = _moves(around)

    def is_so(state: str) -> bool:
        reached = nx.descendants(moves, state)
        comes_back = all(nx.has_path(moves, other, state) for other in reached)
        return {"absorbing": not reached, "transient": not comes_back, "recurrent": comes_back}[remark.topic]

    named = [piece.text for piece in (*remark.lead, *remark.after[:2]) if piece.text in moves]
    check = all if named or remark.clause.has("every") else any
    return len(moves) > 0 and check(map(is_so, named or moves)) != remark.is_denied


def confirms_the_classes(remark: Remark, around: Surroundings) -> bool:
    moves = _moves(around)
    return len(moves) > 0 and remark.number == nx.number_strongly_connected_components(moves)


def confirms_periodicity(remark: Remark, around: Surroundings) -> bool:
    moves = _moves(around)
    if len(moves) == 0 or not nx.is_strongly_connected(moves):
        return False
    return bool(nx.is_aperiodic(moves)) == ((remark.topic == "aperiodic") != remark.is_denied)


def confirms_single_steps(remark: Remark, around: Surroundings) -> bool:
    """That every state reaches every other in one step. Of some steps only, the reason has been checked."""
    moves = _moves(around)
    is_complete = all(moves.has_edge(old, new) for old in moves for new in moves if old != new)
    return len(moves) == 0 or not any_has(remark.lead, "every") or is_complete != remark.is_denied


def confirms_an_eigenvalue(remark: Remark, around: Surroundings) -> bool:
    """That of a stationary distribution is 1."""
    values = [piece.text.lstrip("= ") for piece in remark.after[:2] if isinstance(piece, Maths)]
    return "stationary" not in around.question.names or values in ([], ["1"])


def confirms_detailed_balance(remark: Remark, around: Surroundings) -> bool:
    """Beside a yes or a no, it is the answer."""
    if "stationary" not in around.question.names:
        return True
    chances, stationary = around.question.transitions, around.question.answer.value
    flows = {(old, new): stationary[old] * chance for (old, new), chance in chances.items()}
    return all(flow == flows.get((new, old)) for (old, new), flow in flows.items()) != remark.is_denied
