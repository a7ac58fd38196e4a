"""What the bare variables of a line stand for. Textbooks write P(b | j) for one entry and for the whole table alike."""

import itertools
import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import sympy

from symbpgm.notation import tree
from symbpgm.notation.names import true_and_false
from symbpgm.notation.tree import Is, Node, Not, Var
from symbpgm.reading.setting import Setting

_MOST_ROWS = 256
States = Mapping[str, str]


@dataclass(frozen=True)
class Interpretation:
    """A line's formulas with some variables given states. Any that are left must hold for each of their states."""

    formulas: tuple[Node, ...]
    rows: tuple[States, ...] = ({},)
    """For a line of vectors, the states that go with each entry."""
    is_vector: bool = False


def pinned(node: Node, states: States, setting: Setting, bound: Collection[Var] = ()) -> Node:
    """The formula with those states in its probabilities and factors. D' and ¬D are the opposite of D's state."""

    def event(part: Node) -> Node:
        if isinstance(part, Var) and part not in bound and part.name in states:
            plain = Is(part.name, states[part.name])
            return event(Not(plain)) if part.primes else plain
        changed = tree.mapped(part, event)
        if isinstance(changed, Not) and isinstance(changed.event, Is):
            return setting.opposite(changed.event) or changed
        return changed

    if isinstance(node, tree.Sum):
        return tree.Sum(node.variables, pinned(node.body, states, setting, {*bound, *node.variables}), node.operator)
    if isinstance(node, tree.Probability | tree.Apply):
        return tree.mapped(node, event)
    if isinstance(node, tree.Number):
        return node
    return tree.mapped(node, lambda child: pinned(child, states, setting, bound))


def _usual_states(names: Collection[str], setting: Setting) -> list[States]:
    """A variable has the state that the question gives it, or is true, and either rule may be the one that comes first."""
    truths = ((name, true_and_false(setting.model.variables[name])) for name in names)
    true = {name: truth[0] for name, truth in truths if truth}
    stated = {name: state for name, state in setting.stated.items() if name in names}
    question_first, truth_first = true | stated, stated | true
    return [question_first] if question_first == truth_first else [question_first, truth_first]


def rows_over(names: Sequence[str], setting: Setting) -> tuple[States, ...]:
    """Every assignment to these variables, in the model's order of states."""
    choices = (setting.model.variables[name] for name in names)
    return tuple(dict(zip(names, row, strict=True)) for row in itertools.product(*choices))


def _axes(free: Sequence[Var], length: int | None, setting: Setting) -> Iterator[tuple[str, ...]]:
    """The variables over which a vector may run: those asked about, or else those in capitals, or else any one."""
    names = list(dict.fromkeys(variable.name for variable in free))
    asked = tuple(name for name in setting.asked if name in names)
    axes = [asked]
    if length:
        capitals = (each.name for each in free if not each.lower and each.name not in setting.stated)
        axes.append(tuple(dict.fromkeys(capitals)))
        axes += [(name,) for name in names if name not in setting.stated]
        axes += [(name,) for name in names if name in setting.stated]
    for axis in dict.fromkeys(axes):
        size = _size(axis, setting)
        fits_the_vectors = length is None or length == size
        if axis and 0 < size <= _MOST_ROWS and fits_the_vectors:
            yield axis


def _size(names: Sequence[str], setting: Setting) -> int:
    return math.prod(setting.model.sizes[name] for name in names)


def interpretations(
    formulas: Sequence[Node], length: int | None, is_scaled: bool, setting: Setting
) -> list[Interpretation]:
    """The ways to read a line, the likeliest first: as vectors, as a law for all states, or at the usual states.

    `length` is that of the line's vectors, and `is_scaled` whether it has ∝ or α.
    """
    names = {variable.name for variable in tree.free_variables(tree.Row(tuple(formulas)))}
    of_vectors = list(_as_vectors(formulas, length, setting)) if length or is_scaled else []
    if length:
        return of_vectors or [_as_vectors_with_no_axis(formulas, names, length, setting)]

    as_a_law = Interpretation(_all_pinned(formulas, {}, setting))
    usual_states = _usual_states(names, setting) if names else []
    in_shorthand = [Interpretation(_all_pinned(formulas, states, setting)) for states in usual_states]
    states = next(iter(usual_states), {})
    for changed in (_with_observed_values(formulas, setting), _with_local_weights(formulas, states, setting)):
        in_shorthand += [Interpretation(_all_pinned(changed, states, setting))] if changed else []
    has_a_number = any(tree.is_arithmetic(each) and each != tree.ONE for each in formulas)
    if has_a_number:
        return [*in_shorthand, as_a_law]
    return [*of_vectors, as_a_law, *in_shorthand]


def _with_observed_values(formulas: Sequence[Node], setting: Setting) -> list[Node]:
    """The spins of "J(s2 + s4) = 2J" are as observed, and so is the rest of a weight. Empty if that changes nothing."""
    observed = {each.variable: each.state for each in setting.evidence if each.state.lstrip("-").isdecimal()}

    def put_in(node: Node) -> Node:
        if isinstance(node, Var) and node.name in observed:
            return tree.Exact(sympy.Integer(observed[node.name]))
        if isinstance(node, tree.Probability) and node.letter == "P̃" and not node.given:
            unsaid = tuple(each for each in setting.evidence if each.variable not in tree.mentioned(node))
            return replace(node, events=node.events + unsaid)
        is_closed = tree.is_a_term(node) or isinstance(node, tree.Sum | tree.Number)
        return node if is_closed else tree.mapped(node, put_in)

    changed = list(map(put_in, formulas)) if setting.evidence else []
    return changed if changed != list(formulas) else []


def _with_local_weights(formulas: Sequence[Node], states: States, setting: Setting) -> list[Node]:
    """For a Gibbs step, p̃(B=t) may be the product of just the tables with B. Empty where it cannot be."""
    head = pinned(formulas[0], states, setting)
    if not isinstance(head, tree.Probability) or head.letter != "P̃" or head.given or not setting.evidence:
        return []
    own = tree.states_of(head.events)
    known = {**tree.states_of(setting.evidence), **own}
    tables = [each for each in setting.model.factors if not own.keys().isdisjoint(each.scope)]
    if not tables or any(name not in known for table in tables for name in table.scope):
        return []
    return [tree.product(table.node(lambda name: Is(name, known[name])) for table in tables), *formulas[1:]]


def _all_pinned(formulas: Sequence[Node], states: States, setting: Setting) -> tuple[Node, ...]:
    return tuple(pinned(formula, states, setting) for formula in formulas)


def _as_vectors(formulas: Sequence[Node], length: int | None, setting: Setting) -> Iterator[Interpretation]:
    free = tree.free_variables(tree.Row(tuple(formulas)))
    names = {variable.name for variable in free}
    for axis in _axes(free, length, setting):
        rows = rows_over(axis, setting)
        usual_states = _usual_states(names - set(axis), setting)
        for states in (*usual_states, {}):
            yield Interpretation(_all_pinned(formulas, states, setting), rows, is_vector=True)
        # A pair that is only a step on the way may be written in either order.
        if length == 2 and axis != setting.asked:
            yield Interpretation(_all_pinned(formulas, usual_states[0], setting), rows[::-1], is_vector=True)


def _as_vectors_with_no_axis(
    formulas: Sequence[Node], names: Collection[str], length: int, setting: Setting
) -> Interpretation:
    """A bare ⟨0.3, 0.7⟩ runs over the variables that are asked about, if it is as long as their table."""
    rows: tuple[States, ...]
    if _size(setting.asked, setting) == length:
        rows = rows_over(setting.asked, setting)
    else:
        rows = tuple({} for _ in range(length))
    states = _usual_states(names, setting)[0]
    return Interpretation(_all_pinned(formulas, states, setting), rows, is_vector=True)
