"""`holds(A ⊥ B | C and A ⊥ C => A ⊥ B, C)`: whether some independences imply others in every distribution."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Self

from symbpgm.answers.base import Answer
from symbpgm.answers.plain import Unsettled, YesNo
from symbpgm.document.blocks import Block, Display, Inline, Paragraph, step, table
from symbpgm.exact.numbers import rational
from symbpgm.graphs.separation import Separation
from symbpgm.inference.algebra.coin_tosses import Outcomes, refuting
from symbpgm.inference.algebra.graphoid import Derived, Extra, Names, Triple, closure
from symbpgm.notation import tree
from symbpgm.notation.names import Words
from symbpgm.notation.parser import Parser
from symbpgm.notation.statements import Independent
from symbpgm.notation.tree import Node, Var
from symbpgm.notation.values import from_sympy
from symbpgm.proof import rules
from symbpgm.proof.findings.graphoid import AmongRows, ByAxiom, Implies
from symbpgm.proof.steps import Claim
from symbpgm.questions.graphs.graph_question import require_disjoint
from symbpgm.questions.question import Mistake, Proposition, Question, Setup
from symbpgm.questions.trails import statement_node
from symbpgm.support.errors import LimitError, SymbpgmError
from symbpgm.support.wording import say

_ARROWS = ("=>", "==>", "->", "→", "∴", "⟹", "implies")
_AND = ("and", "&&", "&", "∧", "且", ";")
_MOST_VARIABLES = 8


def read_independence(parser: Parser) -> Separation:
    def inside() -> Separation:
        left = _read_set(parser)
        parser.expect("_|_", "_||_", "⊥⊥", "⊥")
        return Separation(left, _read_set(parser), _read_set(parser) if parser.take("|") else ())

    def wrapped() -> Separation:
        parser.expect("(")
        found = inside()
        parser.expect(")")
        return found

    return parser.attempt(wrapped) or inside()


def _read_set(parser: Parser) -> Words:
    """Without brackets only commas join its names, since "and" joins the statements."""
    return parser.names() if parser.peek("{", "(", "∅") else tuple(dict.fromkeys(parser.separated(parser.name)))


def triple_of(statement: Separation) -> Triple:
    return Triple(*map(frozenset, statement))


@dataclass(frozen=True)
class Implication(Question):
    """The model only supplies the names."""

    premises: tuple[Separation, ...]
    goals: tuple[Separation, ...]

    names = ("holds",)
    allows_cycles = True

    @classmethod
    def fits(cls, parser: Parser) -> bool:
        return bool(re.search(r"(?:⊥|_\|).*(?:=>|->|[→∴⟹]|\bimplies\b)", parser.text[:2_000], re.S))

    @classmethod
    def parse(cls, setup: Setup, name: str, parser: Parser) -> Self:
        parser.expect("(")
        supposed = parser.separated(lambda: read_independence(parser), *_AND, ",")
        parser.expect(*_ARROWS)
        goals = parser.separated(lambda: read_independence(parser), *_AND, ",")
        parser.expect(")")
        return cls(setup, tuple(supposed), tuple(goals))

    def validate(self) -> None:
        for statement in self.premises + self.goals:
            require_disjoint(*statement)
            if not statement.left or not statement.right:
                raise SymbpgmError("each side of an independence needs a variable.")
        if len(self.variables) > _MOST_VARIABLES:
            raise LimitError(
                f"an implication may have at most {_MOST_VARIABLES} variables. Let one name stand for a set."
            )

    @cached_property
    def variables(self) -> Words:
        used = {name for statement in self.premises + self.goals for side in statement for name in side}
        return tuple(name for name in self.model.variables if name in used)

    def _stated(self, triple: Triple) -> Independent:
        return statement_node(Separation(*(tuple(name for name in self.variables if name in side) for side in triple)))

    @property
    def _supposed(self) -> tuple[Independent, ...]:
        return tuple(map(statement_node, self.premises))

    @property
    def _goals(self) -> tuple[Independent, ...]:
        return tuple(map(statement_node, self.goals))

    def _slots(self) -> dict[str, Inline]:
        supposed, goals = ([say("bracketed", text=each) for each in side] for side in (self._supposed, self._goals))
        return {"supposed": supposed, "goals": goals, "n": len(supposed)}

    @property
    def prompt(self) -> Inline:
        return say("ask-implies", **self._slots())

    def setting(self) -> Iterable[Block]:
        return ()

    def _closure(self, also: Extra | None = None) -> dict[Triple, Derived]:
        return closure(list(map(triple_of, self.premises)), list(map(triple_of, self.goals)), also)

    def _derivation(self, known: Mapping[Triple, Derived]) -> tuple[ByAxiom, ...] | None:
        if any(triple_of(goal) not in known for goal in self.goals):
            return None
        lines = dict.fromkeys(
            each for goal in self.goals for each in known[triple_of(goal)].in_order() if each.premises
        )
        return tuple(
            ByAxiom(
                each.axiom, tuple(self._stated(one.statement) for one in each.premises), self._stated(each.statement)
            )
            for each in lines
        )

    @cached_property
    def known(self) -> dict[Triple, Derived]:
        return self._closure()

    @cached_property
    def derivation(self) -> tuple[ByAxiom, ...] | None:
        return self._derivation(self.known)

    @cached_property
    def refutation(self) -> tuple[Triple, Outcomes] | None:
        """A goal that does not follow, and a distribution that shows it."""
        supposed = list(map(triple_of, self.premises))
        for goal in map(triple_of, self.goals):
            if goal not in self.known and (example := refuting(self.variables, supposed, goal)):
                return goal, example
        return None

    def solve(self) -> Answer:
        if self.derivation is not None:
            return YesNo(True, say("does-imply", **self._slots()))
        return YesNo(False, say("does-not-imply", **self._slots())) if self.refutation else Unsettled()

    def _rows(self, example: Outcomes) -> list[dict[str, int]]:
        return [dict(zip(self.variables, row, strict=True)) for row in example.rows]

    def claims(self) -> Iterable[Claim]:
        if self.answer.value:
            return [Implies(self._supposed, self.derivation or (), self._goals)]
        if self.answer.value is None or self.refutation is None:
            return []
        goal, example = self.refutation
        return [AmongRows(self._rows(example), self._supposed, (self._stated(goal),))]

    def explain(self) -> Iterator[Block]:
        if self.derivation is not None:
            if not self.derivation:
                yield step(rules.DEFINITION, say("is-supposed"))
            for line in self.derivation:
                premises = [say("bracketed", text=each) for each in line.premises]
                sentence = say(f"by-{line.axiom}", premises=premises, n=len(premises))
                yield step(rules.AXIOMS[line.axiom], sentence, Display(line.conclusion.as_row()), claims=[line])
            return
        if self.refutation:
            yield from self._counterexample(*self.refutation)
        else:
            yield step(rules.METHOD, say("searched-the-axioms"))
        if positive := self._derivation(self._closure("intersection")):
            claim = Implies(self._supposed, positive, self._goals, is_for_positive=True)
            yield step(rules.AXIOMS["intersection"], say("holds-if-positive"), claims=[claim])

    def _counterexample(self, goal: Triple, example: Outcomes) -> Iterator[Block]:
        rows = self._rows(example)
        chance = from_sympy(rational(Fraction(1, len(rows))))
        header = (*map(Var, self.variables), tree.Probability(tuple(map(Var, self.variables))))
        listing = table(header, ([*(tree.State(str(state)) for state in row), chance] for row in sorted(example.rows)))
        supposed = Paragraph(say("supposed-hold", **self._slots()))
        yield step(
            rules.COUNTEREXAMPLE, say("take-these-rows"), listing, supposed, claims=[AmongRows(rows, self._supposed)]
        )
        states = example.failing_row(goal) or {}
        lines = (self._conditional(goal.left, given, states, rows) for given in (goal.given, goal.given | goal.right))
        sentence = say("but-it-fails", statement=self._stated(goal))
        yield step(rules.COUNTEREXAMPLE, sentence, *map(Display, lines), claims=self.conclusion)

    def _conditional(self, asked: Names, given: Names, states: Mapping[str, int], rows: list[dict[str, int]]) -> Node:
        def count(names: Names) -> int:
            return sum(all(row[name] == states[name] for name in names) for row in rows)

        def events(names: Names) -> tuple[Node, ...]:
            return tuple(tree.Is(name, str(states[name])) for name in self.variables if name in names)

        value = from_sympy(rational(Fraction(count(asked | given), count(given))))
        return tree.Row((tree.Probability(events(asked), events(given)), "=", value))

    @property
    def proposition(self) -> Proposition | None:
        return (
            None
            if self.answer.value is None
            else Proposition("holds", supposed=self.premises, goals=self.goals, is_to_be_proved=True)
        )

    def mistakes(self) -> Iterator[Mistake]:
        if self.answer.value is not False:
            return
        if self._derivation(self._closure("intersection")) is not None:
            yield Mistake.giving("needs-positivity", say("mistake-needs-positivity"), YesNo(True))
        elif self._derivation(self._closure("composition")) is not None:
            yield Mistake.giving("pairwise-for-joint", say("mistake-pairwise-for-joint"), YesNo(True))
        elif all({goal.left, goal.right} in [{each.left, each.right} for each in self.premises] for goal in self.goals):
            yield Mistake.giving("condition-changed", say("mistake-condition-changed"), YesNo(True))
