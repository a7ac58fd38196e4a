"""The recursions of a hidden Markov model, one time step after another, as courses lay them out."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import sympy
from sympy import Expr

from symbpgm.document.blocks import Block, Equation, Paragraph, ValueRow, equation, step
from symbpgm.exact.sign import sign
from symbpgm.exact.tidy import tidy
from symbpgm.inference.temporal.chains import chain_of
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.tree import Node, Var
from symbpgm.notation.values import approximation, from_sympy
from symbpgm.proof import rules
from symbpgm.proof.findings.probabilities import ValuesAre
from symbpgm.proof.steps import Claim
from symbpgm.questions.folding import MOST_ROWS, MOST_TERMS, is_readable, values
from symbpgm.support.wording import say

MOST_TIMES = 8
_TIMES_BEFORE_FOLDING = 3


class Operand(NamedTuple):
    """A number of the arithmetic, as it is shown and as it is."""

    shown: Node
    value: Expr


Products = list[list[Operand]]


class Trellis:
    """Each method explains a recursion, and leaves its last vector in `vector` and that vector's name in `head`."""

    def __init__(self, model: Model, evidence: Mapping[str, str]) -> None:
        self.model = model
        self.evidence = evidence
        self.chain = chain_of(model)
        self.vector: dict[str, Expr] = {}
        self.head: Node = tree.ONE
        self.complete = True

    def var(self, name: str) -> Var:
        return self.model.vocabulary.placeholder(name)

    def node(self, child: str) -> Node:
        return self.model.conditionals[child].node(tree.arguments_at(self.evidence, self.var))

    def entry(self, child: str, states: Mapping[str, str]) -> Operand:
        factor = self.model.conditionals[child]
        at = {**self.evidence, **states}
        return Operand(factor.shown(at, self.model.decimals), factor.entries[factor.index(at)])

    def number(self, value: Expr) -> Operand:
        return Operand(from_sympy(value, self.model.decimals), value)

    def seen(self, name: str) -> list[str]:
        """The observation at a hidden variable, if there is one."""
        child = self.chain.emitted.get(name)
        return [child] if child is not None and child in self.evidence else []

    def named(self, letter: str, name: str) -> tree.Apply:
        """The subscript is the variable's own number, or else its place in the chain."""
        digits = name[len(name.rstrip("0123456789")) :]
        is_numbered = digits and self.chain.hidden[0][-1:].isdigit()
        subscript = digits if is_numbered else self.chain.hidden.index(name) + 1
        return tree.Apply(f"{letter}{subscript}", (self.var(name),))

    def claim(self, name: str) -> Claim:
        """What the last vector is, which holds even where it is too long to show."""
        return ValuesAre(self.head, (name,), {(state,): value for state, value in self.vector.items()})

    def tabulate(self, name: str, head: Node, terms: Mapping[str, Products], pointers: Sequence[str] = ()) -> Block:
        """Make the vector of sums of products, or with `pointers` of the largest products."""
        domain = self.model.domain
        self.head = head
        self.vector = {}
        rows = []
        for state, products in terms.items():
            weights = [tidy(sympy.Mul(*(each.value for each in product)), domain) for product in products]
            nodes = [tree.product((each.shown for each in product), dotted=True) for product in products]
            note = None
            if pointers:
                best = [index for index, weight in enumerate(weights) if self._is_largest(weight, weights)]
                if not best:
                    self.complete = False
                    return Paragraph(say("numbers-folded"))
                weights, nodes = [weights[best[0]]], [nodes[best[0]]]
                note = tuple(tree.State(pointers[i]) for i in best)
            value = tidy(sympy.Add(*weights), domain)
            self.vector[state] = value
            shown = self.number(value).shown
            close = approximation(value) if isinstance(shown, tree.Quotient) else None
            arithmetic = tree.add(nodes) if len(nodes) <= MOST_TERMS else None
            rows.append(ValueRow((state,), (shown,), arithmetic, close, note))
        return values((self.var(name),), (head,), rows, say("column-pointer") if pointers else None)

    def _is_largest(self, weight: Expr, weights: Sequence[Expr]) -> bool:
        """Whether it is known to be at least each of the others, at all values of the parameters."""
        return all(sign(weight - other, self.model.domain) in (0, 1) for other in weights)

    def carried(self, name: str, extra: Sequence[str] = ()) -> dict[str, Products]:
        """For each state, a product for each state before it: the vector, the transition and any `extra` factors."""
        parents = self.model.conditionals[name].parents
        terms = {}
        for state in self.model.variables[name]:
            if not parents:
                terms[state] = [[self.entry(child, {name: state}) for child in (name, *extra)]]
                continue
            terms[state] = [
                [self.number(value), *(self.entry(child, {parents[0]: old, name: state}) for child in (name, *extra))]
                for old, value in self.vector.items()
            ]
        return terms

    def _times(self, names: Sequence[str]) -> Iterator[str]:
        """The times that are shown. A long chain shows its first few, and one with many states shows none."""
        shown = len(names) if len(names) <= MOST_TIMES else _TIMES_BEFORE_FOLDING
        if max(self.model.sizes[name] for name in self.chain.hidden) > MOST_ROWS:
            shown = 0
        for name in names[:shown]:
            if self.complete:
                yield name
        if shown < len(names):
            self.complete = False

    def _folded(self, names: Sequence[str]) -> Iterator[Block]:
        if names and not self.complete:
            yield step(rules.METHOD, say("times-folded", last=Var(names[-1])))

    def filtering(self, names: Sequence[str]) -> Iterator[Block]:
        given: tuple[Node, ...] = ()
        for name in self._times(names):
            yield self._predict(name, given)
            for child in self.seen(name):
                yield self._update(name, child, given)
                given += (tree.Is(child, self.evidence[child]),)
        yield from self._folded(names)

    def _predict(self, name: str, given: tuple[Node, ...]) -> Block:
        """P(x_t | e_1:t−1) = Σ P(x_t−1 | e_1:t−1) P(x_t | x_t−1), over x_t−1."""
        parents = self.model.conditionals[name].parents
        predicted = tree.Probability((self.var(name),), given)
        formula = tree.Sum(tuple(map(self.var, parents)), tree.product([self.head, self.node(name)]))
        numbers = self.tabulate(name, predicted, self.carried(name))
        if not parents:
            return step(rules.PREDICT, say("start-step", variable=Var(name)), numbers, claims=[self.claim(name)])
        return step(rules.PREDICT, say("predict-step", variable=Var(name)), equation(predicted, formula), numbers)

    def _update(self, name: str, child: str, given: tuple[Node, ...]) -> Block:
        """P(x_t | e_1:t) ∝ P(x_t | e_1:t−1) P(e_t | x_t)."""
        observation = tree.Is(child, self.evidence[child])
        joint = tree.Probability((self.var(name), observation), given)
        formula = equation(joint, tree.product([self.head, self.node(child)]))
        terms = {
            state: [[self.number(value), self.entry(child, {name: state})]] for state, value in self.vector.items()
        }
        weighed = self.tabulate(name, joint, terms)

        total = self.number(self.sum())
        adding = self.adding(tree.Probability((observation,), given))
        shares = {
            state: [[Operand(tree.Quotient(self.number(value).shown, total.shown), value / total.value)]]
            for state, value in self.vector.items()
        }
        belief = self.tabulate(name, tree.Probability((self.var(name),), (*given, observation)), shares)
        return step(rules.UPDATE, say("weigh-step", evidence=observation), formula, weighed, adding, belief)

    def sum(self) -> Expr:
        return tidy(sympy.Add(*self.vector.values()), self.model.domain)

    def adding(self, subject: Node) -> Block | None:
        """The line that adds up the last vector, unless it is too long to follow."""
        terms = tree.add(self.number(value).shown for value in self.vector.values())
        total = self.number(self.sum()).shown
        return equation(subject, terms, total) if is_readable(terms, total) else None

    def forward(self, names: Sequence[str], maximized: Sequence[str] = ()) -> Iterator[Block]:
        """α_t(x_t) = Σ α_t−1(x_t−1) P(x_t | x_t−1) P(e_t | x_t). With a maximum for the sum, it is Viterbi's δ."""
        for name in self._times(names):
            parents = self.model.conditionals[name].parents
            seen = self.seen(name)
            maximizes = bool(parents) and parents[0] in maximized
            head = self.named("delta" if maximized else "alpha", name)
            factors = [self.node(child) for child in (name, *seen)]
            if parents:
                factors.insert(0, self.head)
            body = tree.summed(map(self.var, parents), tree.product(factors), "max" if maximizes else "sum")
            numbers = self.tabulate(name, head, self.carried(name, seen), list(self.vector) if maximizes else ())
            sentence = say("viterbi-step" if maximizes else "forward-step", variable=Var(name))
            yield step(rules.FORWARD, sentence, Equation((head, body), defines=True), numbers)
        yield from self._folded(names)

    def backward(self, names: Sequence[str]) -> Iterator[Block]:
        """β at each of the names in turn, from the last time at which anything is observed."""
        after = None
        for name in self._times(names):
            yield self._last_beta(name) if after is None else self._beta(name, after)
            after = name
        yield from self._folded(names)

    def _last_beta(self, name: str) -> Block:
        self.head = self.named("beta", name)
        self.vector = dict.fromkeys(self.model.variables[name], sympy.S.One)
        formula = Equation((self.head, tree.ONE), defines=True)
        return step(rules.BACKWARD, say("backward-start", variable=Var(name)), formula)

    def _beta(self, name: str, after: str) -> Block:
        """β_t(x_t) = Σ P(x_t+1 | x_t) P(e_t+1 | x_t+1) β_t+1(x_t+1), over x_t+1."""
        head = self.named("beta", name)
        children = (after, *self.seen(after))
        body = tree.Sum((self.var(after),), tree.product([*map(self.node, children), self.head]))
        terms = {
            state: [
                [*(self.entry(child, {name: state, after: new}) for child in children), self.number(value)]
                for new, value in self.vector.items()
            ]
            for state in self.model.variables[name]
        }
        formula = Equation((head, body), defines=True)
        return step(rules.BACKWARD, say("backward-step", variable=Var(name)), formula, self.tabulate(name, head, terms))
