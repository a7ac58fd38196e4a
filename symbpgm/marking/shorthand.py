"""Other readings of work, for notation that textbooks use in more than one way."""

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import replace

from symbpgm.answers.distribution import Distribution
from symbpgm.marking.reasons import same_term
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.names import true_and_false
from symbpgm.notation.tree import Node, Var
from symbpgm.questions.question import Question
from symbpgm.reading.lines import Line, formulas

Rewrite = Callable[[Node, Collection[Var]], Node]


def with_states(question: Question, lines: list[Line]) -> Iterator[list[Line]]:
    """Where the work calls the question P(b | j, m): the work with states for the variables that nothing binds.

    A variable has the state that the question gives it, or is true, and either rule may be the one that comes first.
    """
    subject, answer = question.subject, question.answer
    if not isinstance(subject, tree.Probability):
        return
    stated = {event.variable: event.state for event in subject.events + subject.given if isinstance(event, tree.Is)}
    truths = ((name, true_and_false(states)) for name, states in question.model.variables.items())
    true = {name: truth[0] for name, truth in truths if truth}
    bare = {variable.name for variable in tree.free_variables(subject)}
    goals = [subject, *map(answer.entry, answer.cells)] if isinstance(answer, Distribution) else [subject]
    first, second = {name: true[name] for name in true if name not in bare} | stated, stated | true
    for states in [first] if first == second else [first, second]:
        read = _rewritten(lines, lambda node, bound, states=states: _pinned(node, states, bound))  # type: ignore[misc]
        changed = [new for old, new in zip(formulas(lines), formulas(read), strict=True) if old != new]
        if any(same_term(node, goal) for node in changed for goal in goals):
            yield read


def _pinned(node: Node, states: Mapping[str, str], bound: Collection[Var]) -> Node:
    def pin(part: Node) -> Node:
        is_free = isinstance(part, Var) and part not in bound and not part.primes and part.name in states
        return tree.Is(part.name, states[part.name]) if isinstance(part, Var) and is_free else part

    if isinstance(node, tree.Sum):
        return replace(node, body=_pinned(node.body, states, {*bound, *node.variables}))
    if isinstance(node, tree.Probability | tree.Apply):
        return tree.mapped(node, pin)
    return tree.mapped(node, lambda child: _pinned(child, states, bound))


def with_own_states(model: Model, lines: list[Line]) -> list[Line]:
    """Beside g(t), g(f) is the entry for the state f, though f could also stand for a variable F."""
    applied = (part for node in formulas(lines) for part in node.walk() if isinstance(part, tree.Apply))
    by_state = {
        (part.name, place)
        for part in applied
        for place, argument in enumerate(part.arguments)
        if isinstance(argument, tree.State)
    }

    def read(node: Node, bound: Collection[Var]) -> Node:
        if not isinstance(node, tree.Apply):
            inner = {*bound, *node.variables} if isinstance(node, tree.Sum) else bound
            return tree.mapped(node, lambda child: read(child, inner))
        arguments = list(node.arguments)
        for place, each in enumerate(arguments):
            is_free = isinstance(each, Var) and each.lower and each not in bound and (node.name, place) in by_state
            if isinstance(each, Var) and is_free and each.name.lower() in model.variables[each.name]:
                arguments[place] = tree.State(each.name.lower())
        return tree.Apply(node.name, tuple(arguments))

    return _rewritten(lines, read) if by_state else lines


def _rewritten(lines: list[Line], rewrite: Rewrite) -> list[Line]:
    """A definition binds its arguments to the end of its chain, and a row of a table its variables."""
    found = []
    bound: Collection[Var] = ()
    for line in lines:
        if line.chains and not line.continues:
            head = line.chains[0][0].formula
            bound = tree.free_variables(head) if line.defines and isinstance(head, Node) else line.states
        chains = [
            [replace(s, formula=rewrite(s.formula, bound)) if isinstance(s.formula, Node) else s for s in chain]
            for chain in line.chains
        ]
        found.append(replace(line, chains=chains))
    return found
