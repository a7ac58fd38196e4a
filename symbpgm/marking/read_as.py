"""How an answer was understood, in our own notation."""

from collections.abc import Mapping

from symbpgm.answers.analytic import WrittenNormal
from symbpgm.answers.base import Answer, Reading
from symbpgm.answers.best import WrittenAssignment
from symbpgm.answers.distribution import Distribution
from symbpgm.answers.identified import Offered
from symbpgm.answers.joint_normal import WrittenMoments
from symbpgm.answers.named import WrittenMember
from symbpgm.answers.particles import WrittenParticles
from symbpgm.answers.policy import Rule, WrittenPolicy
from symbpgm.answers.several import Several
from symbpgm.answers.table_reading import WrittenTable
from symbpgm.answers.value import Written
from symbpgm.document.blocks import Inline
from symbpgm.graphs.chordal import JunctionTree
from symbpgm.graphs.separation import Separation
from symbpgm.marking.asked import subject_of
from symbpgm.notation import tree
from symbpgm.notation.edges import Link
from symbpgm.notation.factorizations import Factorization
from symbpgm.notation.tree import Node, Var
from symbpgm.questions.folding import some
from symbpgm.questions.graphs.story_answers import Built
from symbpgm.questions.question import Question
from symbpgm.questions.trails import edge_nodes, statement_node
from symbpgm.support.wording import say

_MOST_NODES_SHOWN = 200


def _value(subject: Node | None, written: Written, relation: str = "") -> Node:
    """Whether a decimal is exact depends on the answer, so it always gets ≈."""
    has_decimals = written.decimal and written.decimal.places
    relation = relation or ("≈" if has_decimals else "=")
    is_short = sum(1 for _ in written.node.walk()) < _MOST_NODES_SHOWN
    value = written.node if is_short else tree.Row(("…",))
    return value if subject is None else tree.Row((subject, relation, value))


def read_as(question: Question, given: Reading) -> Inline:
    return _shown(given, question.answer.marked, is_ordered=question.form == "order")


def _shown(given: Reading, answer: Answer, is_ordered: bool = False) -> Inline:
    match given:
        case bool():
            return say("read-yes" if given else "read-no")
        case WrittenPolicy():
            by_cases = (each.shown(tree.State(each.result)) for each in given.clauses)
            return some([*map(_rule, given.rules), *by_cases])
        case Offered():
            return given.formula or say("read-not-identifiable")
        case list() if given == [[]]:
            return tree.braced(())
        case WrittenNormal():
            mean, spread = given.moments
            return say(f"read-normal-{given.spread}", mean=mean.node, spread=spread.node)
        case WrittenMember(has_a_scale=True):
            return say("read-with-scale", member=given.node)
        case WrittenMember() | WrittenMoments():
            return given.node
        case Written():
            return _value(subject_of(answer), given)
        case WrittenTable() if isinstance(answer, Distribution):
            return some(
                _value(answer.entry(row), cell, "∝" if given.scaled else "") for row, cell in given.cells.items()
            )
        case WrittenAssignment():
            options = some(tree.joined(tree.events_of(each)) for each in given.options)
            return (
                say("read-with-value", states=options, value=given.probability.node) if given.probability else options
            )
        case Mapping() if isinstance(answer, Several):
            return some(_shown(given[name], part.marked) for name, part in answer.parts.items())
        case Mapping():
            return tree.Row(("(", tree.joined(tree.events_of(given)), ")"))
        case WrittenParticles():
            return some(map(tree.State, given.states))
        case Link():
            return edge_nodes([(given.tail, given.head)], given.directed)[0]
        case Built():
            return some(given.shown) or say("no-edges")
        case Separation():
            return statement_node(given)
        case JunctionTree():
            clusters = [tree.braced(clique) for clique in given.cliques]
            return some(tree.Row((clusters[a], "—", clusters[b])) for a, b in given.edges) or some(clusters)
        case Factorization():
            return _product(given)
        case list() if given and all(isinstance(item, str) for item in given):
            return tree.joined(map(Var, given)) if is_ordered else tree.braced(given)
        case list():
            return some(_shown(item, answer, is_ordered) for item in given) or say("none")
    return say("read-none-exists")


def _rule(rule: Rule) -> Node:
    def either(name: str, states: tuple[str, ...]) -> Node:
        return tree.joined((tree.Is(name, state) for state in states), "∨")

    condition = tree.joined((either(*each) for each in rule.conditions.items()), "∧")
    action = either(rule.decision, rule.actions)
    return tree.Row((condition, "→", action)) if rule.conditions else action


def _product(given: Factorization) -> Node:
    factors: list[Node] = [tree.Quotient(tree.ONE, tree.Z)] if given.normalized else []
    for term in given.terms:
        children, parents = (tuple(map(Var, names)) for names in (term.children, term.parents))
        factors.append(tree.Probability(children, parents) if term.is_probability else tree.Apply("phi", children))
    return tree.product(factors)
