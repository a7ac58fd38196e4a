"""Other readings of work, for notation that textbooks use in more than one way."""

import functools
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import replace

from symbpgm.answers.distribution import Distribution
from symbpgm.marking.reasons import same_term
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.names import true_and_false
from symbpgm.notation.tree import Node, Var
from symbpgm.questions.question import Question
from symbpgm.reading.lines import Line, Side, formulas

Rewrite = Callable[[Node, Collection[Var]], Node]


def with_states(question: Question, lines: list[Line]) -> Iterator[list[Line]]:
    """Where the work calls the question P(b | j, m): the work with states for the variables that nothing binds.

    A variable has the state that the question gives it, or is true, and either rule may be the one that comes first.
    """
    subject, answer = question.subject, question.answer
    if not isinstance(subject, tree.Probability):
        return
    stated = tree.states_of(subject.events + subject.given)
    truths = ((name, true_and_false(states)) for name, states in question.model.variables.items())
    true = {name: truth[0] for name, truth in truths if truth}
    bare = {variable.name for variable in tree.free_variables(subject)}
    goals = [subject, *map(answer.entry, answer.cells)] if isinstance(answer, Distribution) else [subject]
    question_first = {name: state for name, state in true.items() if name not in bare} | stated
    truth_first = stated | true
    rules = [question_first] if question_first == truth_first else [question_first, truth_first]
    for states in rules:
        read = _rewritten(lines, functools.partial(_pinned, states))
        changed = [new for old, new in zip(formulas(lines), formulas(read), strict=True) if old != new]
        if any(same_term(node, goal) for node in changed for goal in goals):
            yield read


def _pinned(states: Mapping[str, str], node: Node, bound: Collection[Var]) -> Node:
    def pin(part: Node) -> Node:
        if isinstance(part, Var) and part not in bound and not part.primes and part.name in states:
            return tree.Is(part.name, states[part.name])
        return part

    if isinstance(node, tree.Sum):
        return replace(node, body=_pinned(states, node.body, {*bound, *node.variables}))
    if isinstance(node, tree.Probability | tree.Apply):
        return tree.mapped(node, pin)
    return tree.mapped(node, lambda child: _pinned(states, child, bound))


def with_own_states(model: Model, lines: list[Line]) -> list[Line]:
    """Beside g(t), g(f) is the entry for the state f, though f could also stand for a variable F."""
    applied = (part for node in formulas(lines) for part in node.walk() if isinstance(part, tree.Apply))
    by_state = set()
    for factor in applied:
        for place, argument in enumerate(factor.arguments):
            if isinstance(argument, tree.State):
                by_state.add((factor.name, place))

    def read(node: Node, bound: Collection[Var]) -> Node:
        if not isinstance(node, tree.Apply):
            inner = {*bound, *node.variables} if isinstance(node, tree.Sum) else bound
            return tree.mapped(node, lambda child: read(child, inner))
        arguments = list(node.arguments)
        for place, each in enumerate(arguments):
            if not isinstance(each, Var) or not each.lower or each in bound:
                continue
            if (node.name, place) in by_state and each.name.lower() in model.variables[each.name]:
                arguments[place] = tree.State(each.name.lower())
        return tree.Apply(node.name, tuple(arguments))

    return _rewritten(lines, read) if by_state else lines


def _rewritten(lines: list[Line], rewrite: Rewrite) -> list[Line]:
    """A definition binds its arguments to the end of its chain, and a row of a table its variables."""

    def rewritten(side: Side, bound: Collection[Var]) -> Side:
        if isinstance(side.formula, Node):
            return replace(side, formula=rewrite(side.formula, bound))
        return side

    found = []
    bound: Collection[Var] = ()
    for line in lines:
        if line.chains and not line.continues:
            head = line.chains[0][0].formula
            bound = tree.free_variables(head) if line.defines and isinstance(head, Node) else line.states
        chains = [[rewritten(side, bound) for side in chain] for chain in line.chains]
        found.append(replace(line, chains=chains))
    return found
