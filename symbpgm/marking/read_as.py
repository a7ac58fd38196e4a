"""How an answer was understood, in our own notation."""

from collections.abc import Mapping

from symbpgm.answers.base import Answer, Reading, ShowsItself
from symbpgm.answers.best import WrittenAssignment
from symbpgm.answers.distribution import Distribution
from symbpgm.answers.several import Several
from symbpgm.answers.table_reading import WrittenTable
from symbpgm.answers.value import Written
from symbpgm.document.blocks import Inline
from symbpgm.graphs.chordal import JunctionTree
from symbpgm.graphs.separation import Separation
from symbpgm.notation import tree
from symbpgm.notation.edges import Link
from symbpgm.notation.factorizations import Factorization
from symbpgm.notation.tree import Node, Var
from symbpgm.questions.folding import some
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
        case ShowsItself():
            return some(given.as_read())
        case list() if given == [[]]:
            return tree.braced(())
        case Written():
            return _value(answer.left_side, given)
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
        case Link():
            return edge_nodes([(given.tail, given.head)], given.directed)[0]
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


def _product(given: Factorization) -> Node:
    factors: list[Node] = [tree.Quotient(tree.ONE, tree.Z)] if given.normalized else []
    for term in given.terms:
        children, parents = (tuple(map(Var, names)) for names in (term.children, term.parents))
        factors.append(tree.Probability(children, parents) if term.is_probability else tree.Apply("phi", children))
    return tree.product(factors)
