"""What a remark is held against: the graph, the question, and the clauses around it."""

import contextlib
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property

from sympy import Basic, Expr

from symbpgm.answers.best import Best
from symbpgm.graphs.separation import Separation
from symbpgm.marking.asked import shape_of
from symbpgm.marking.checked import UNCHECKABLE
from symbpgm.marking.closeness import approximate
from symbpgm.marking.texts import ReadText
from symbpgm.notation import tree
from symbpgm.notation.edges import Link
from symbpgm.notation.tree import Is, Node
from symbpgm.proof.plain_graph import PlainGraph
from symbpgm.questions.graphs.parameters import Parameters
from symbpgm.reading.clauses import Clause
from symbpgm.reading.pieces import Mention
from symbpgm.reading.remarks import Remark, names_in

_CLAUSES_LOOKED_BACK = 3
_CLAUSES_REFERRED_TO = 12


class Surroundings:
    def __init__(self, text: ReadText) -> None:
        self.text = text
        self.question = text.question
        self.setting = text.work.setting
        self.model = text.work.model
        self.proposition = text.question.proposition or text.implied
        self.separation: Separation | None = self.proposition.statement if self.proposition else None
        self.asks_for_the_best = isinstance(shape_of(text.question), Best)
        self.asks_for_the_width = "treewidth" in text.question.names
        self._places = {clause: place for place, clause in enumerate(text.clauses)}

    @cached_property
    def graph(self) -> PlainGraph:
        return PlainGraph.of(self.model)

    @cached_property
    def graphs(self) -> list[PlainGraph]:
        """With the other one, where two are compared."""
        other = self.proposition.other_graph if self.proposition else None
        return [self.graph, other] if other else [self.graph]

    @cached_property
    def is_separated(self) -> bool:
        """Whether the separation that is asked about holds."""
        statement = self.separation
        return statement is not None and self.graph.separates(statement.left, statement.right, statement.given)

    @cached_property
    def trails(self) -> list[tuple[str, ...]]:
        """Those between the two sides of a separation."""
        return [tuple(each) for each in self.proposition.trails() or ()] if self.proposition else []

    @cached_property
    def subjects(self) -> list[str]:
        """The variables that "it" and "they" stand for, if no others are named."""
        if self.separation:
            return [*self.separation.left, *self.separation.right]
        if isinstance(subject := self.setting.subject, tree.Information):
            return list(tree.mentioned(*subject.left, *subject.right))
        return list(self.question.own_variables or self.setting.asked)

    @cached_property
    def observed(self) -> list[str]:
        if self.separation:
            return list(self.separation.given)
        if isinstance(subject := self.setting.subject, tree.Information):
            return list(tree.mentioned(*subject.given))
        return [each.variable for each in self.setting.evidence]

    @cached_property
    def done(self) -> list[str]:
        """The variables that the question intervenes on."""
        subject = self.setting.subject
        done, _ = tree.done_and_seen(subject.given if isinstance(subject, tree.Probability) else ())
        return list(tree.mentioned(*done))

    @cached_property
    def experiment(self) -> PlainGraph:
        """The graph without the arrows into those."""
        return self.graph.with_edges((edge for edge in self.graph.edges if edge[1] not in self.done), directed=True)

    @cached_property
    def back_doors_are_shut(self) -> bool:
        """By what else is observed."""
        seen = set(self.observed) - set(self.done)
        return self.graph.shuts_the_back_doors(self.done, self.subjects, seen)

    @cached_property
    def written_edges(self) -> set[frozenset[str]]:
        """Those of the answer."""
        (*_, given) = self.text.found.answers
        links = [each for each in given if isinstance(each, Link)] if isinstance(given, list) else []
        return {frozenset((link.tail, link.head)) for link in links}

    @cached_property
    def with_the_new_edges(self) -> PlainGraph:
        """The moral graph, with the edges that the answer adds."""
        moral = self.graph.moral
        new = (sorted(edge) for edge in self.written_edges - moral.skeleton)
        return moral.with_edges([*moral.edges, *((one, other) for one, other in new)], directed=False)

    @cached_property
    def symbols(self) -> set[str]:
        """The parameters that the answer has."""
        value = self.question.answer.marked.value
        parts = value.values() if isinstance(value, dict) else [value]
        return {str(symbol) for part in parts if isinstance(part, Basic) for symbol in part.free_symbols}

    @cached_property
    def changes_the_graph(self) -> bool:
        """Whether the text removes nodes or moralizes, after which the trails are others."""
        return any(clause.has("removal", "moral") for clause in self.text.clauses)

    @cached_property
    def has_few_checks(self) -> bool:
        """Most checks of remarks are for graphs and tables. Densities, chains and effects have few."""
        subject = self.setting.subject
        is_of_an_effect = subject is not None and tree.has_an_intervention(subject)
        is_continuous = self.setting.is_symbolic or bool(self.model.supports)
        is_of_the_graph = self.separation is not None
        return not is_of_the_graph and (is_continuous or is_of_an_effect or bool(self.question.transitions))

    def is_the_answer(self, clause: Clause) -> bool:
        return self.text.is_of_the_answer(clause)

    def follows_the_answer(self, clause: Clause) -> bool:
        return any(self._places[own] < self._places[clause] for own in self.text.found.clauses[-1:])

    def sentence(self, clause: Clause) -> list[Clause]:
        return self.text.work.clauses_of(clause.sentence)

    def clauses_before(self, clause: Clause) -> list[Clause]:
        place = self._places[clause]
        return [each for each in self.text.clauses[max(0, place - _CLAUSES_REFERRED_TO) : place] if each.is_live]

    def has_a_true_side_value(self, clause: Clause) -> bool:
        """Whether its sentence has a special case, or another quantity, that was found to be true."""
        return any(each.is_as_it_is_called for part in self.sentence(clause) for each in self.text.chains_of(part))

    def named_earlier(self, remark: Remark) -> list[str]:
        """The nearest names before its clause. An aside comes straight after the name that it is about."""
        clause = remark.clause
        place = self._places[clause]
        for earlier in reversed(self.text.clauses[max(0, place - _CLAUSES_LOOKED_BACK) : place]):
            is_in_its_line = earlier.segment is clause.segment
            pieces = (piece for piece in earlier.pieces if not is_in_its_line or piece.start < clause.pieces[0].start)
            if names := names_in(pieces):
                return names
        return []

    def named_next(self, remark: Remark) -> list[str]:
        """Those of a clause that only adds them, as in "S has one parent, I" and "its blanket, which is just G"."""
        sentence = self.sentence(remark.clause)
        following = sentence[sentence.index(remark.clause) + 1 :][:1]
        only_names = (each for each in following if all(isinstance(piece, Mention) for piece in each.words))
        lists = (
            each for each in only_names if each.role in ("plain", "aside") and not each.pieces[0].has("conjunction")
        )
        return names_in(piece for each in lists for piece in each.words if not piece.text.count("="))

    def size_of(self, name: str) -> Expr | int:
        """A count of parameters may be asked for with other numbers of states than the model's."""
        return self.question.cells([name]) if isinstance(self.question, Parameters) else self.model.sizes[name]

    def is_idle(self, observed: str) -> bool:
        """Whether the rest of the evidence separates it from what is asked about."""
        others = [name for name in self.observed if name != observed]
        return bool(self.subjects) and self.graph.separates(self.subjects, [observed], others)

    def number(self, formula: Node) -> Fraction | None:
        with contextlib.suppress(*UNCHECKABLE):
            return approximate(self.text.work.links.value_if_any(formula))
        return None

    def may_be_equal(self, one: Node, other: Node) -> bool:
        """Also where either has no value."""
        links = self.text.work.links
        with contextlib.suppress(*UNCHECKABLE):
            return links.value_if_any(one) is None or links.equal(one, other) != "false"
        return True

    def chance(self, events: Sequence[Is], given: Sequence[Is] = ()) -> Fraction | None:
        is_discrete = all(event.state for event in events)
        return self.number(tree.Probability(tuple(events), tuple(given))) if is_discrete else None
