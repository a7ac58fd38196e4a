"""The recursions of a hidden Markov model, one time step after another, as courses lay them out."""

from collections.abc import Iterator, Mapping, Sequence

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
from symbpgm.questions.discrete.elimination_steps import MOST_ROWS, MOST_TERMS, is_readable, values
from symbpgm.support.wording import say

Vector = dict[str, Expr]
Terms = list[list[tuple[Node, Expr]]]
MOST_TIMES = 8


class Trellis:
    """Each method explains a recursion, and leaves its last vector in `vector` and that vector's name in `head`."""

    def __init__(self, model: Model, evidence: Mapping[str, str]) -> None:
        self.model, self.evidence, self.chain = model, evidence, chain_of(model)
        self.vector: Vector = {}
        self.head: Node = tree.ONE
        self.complete = True

    def var(self, name: str) -> Var:
        return self.model.vocabulary.placeholder(name)

    def node(self, child: str) -> Node:
        return self.model.conditionals[child].node(
            lambda n: tree.Is(n, self.evidence[n]) if n in self.evidence else self.var(n)
        )

    def entry(self, child: str, states: Mapping[str, str]) -> tuple[Node, Expr]:
        factor, at = self.model.conditionals[child], {**self.evidence, **states}
        return factor.shown(at, self.model.decimals), factor.entries[factor.index(at)]

    def number(self, value: Expr) -> tuple[Node, Expr]:
        return from_sympy(value, self.model.decimals), value

    def seen(self, name: str) -> list[str]:
        return [child for child in [self.chain.emitted.get(name)] if child is not None and child in self.evidence]

    def named(self, letter: str, name: str) -> tree.Apply:
        digits = name[len(name.rstrip("0123456789")) :]
        first = self.chain.hidden[0][-1:].isdigit()
        return tree.Apply(
            f"{letter}{digits if digits and first else self.chain.hidden.index(name) + 1}", (self.var(name),)
        )

    def tabulate(self, name: str, head: Node, terms: Mapping[str, Terms], pointers: Sequence[str] = ()) -> Block:
        """Make the vector of sums of products, or with `pointers` of the largest products."""
        self.head, self.vector, rows = head, {}, []
        for state, products in terms.items():
            weights = [tidy(sympy.Mul(*(value for _, value in each)), self.model.domain) for each in products]
            nodes, note = [tree.product((node for node, _ in each), dotted=True) for each in products], None
            if pointers:
                best = [
                    i for i, w in enumerate(weights) if all(sign(w - v, self.model.domain) in (0, 1) for v in weights)
                ]
                if not best:
                    self.complete = False
                    return Paragraph(say("numbers-folded"))
                weights, nodes, note = (
                    [weights[best[0]]],
                    [nodes[best[0]]],
                    tuple(tree.State(pointers[i]) for i in best),
                )
            self.vector[state] = value = tidy(sympy.Add(*weights), self.model.domain)
            shown = self.number(value)[0]
            close = approximation(value) if isinstance(shown, tree.Quotient) else None
            rows.append(
                ValueRow((state,), (shown,), tree.add(nodes) if len(nodes) <= MOST_TERMS else None, close, note)
            )
        return values((self.var(name),), (head,), rows, say("column-pointer") if pointers else None)

    def carried(self, name: str, extra: Sequence[str] = ()) -> dict[str, Terms]:
        """For each state, a product for each state before it: the vector, the transition and any `extra` factors."""
        (before,) = self.model.conditionals[name].parents or [""]
        return {
            state: [
                [
                    *[self.number(value)] * bool(before),
                    *(self.entry(child, {before: old, name: state}) for child in (name, *extra)),
                ]
                for old, value in (self.vector if before else {"": sympy.S.One}).items()
            ]
            for state in self.model.variables[name]
        }

    def _times(self, names: Sequence[str]) -> Iterator[str]:
        shown = (
            0
            if max(self.model.sizes[name] for name in self.chain.hidden) > MOST_ROWS
            else 3
            if len(names) > MOST_TIMES
            else len(names)
        )
        for name in names[:shown]:
            yield from [name] * self.complete
        self.complete &= shown == len(names)

    def _folded(self, names: Sequence[str]) -> Iterator[Block]:
        yield from [step(say("times-folded", last=Var(names[-1])))] if names and not self.complete else []

    def filtering(self, names: Sequence[str]) -> Iterator[Block]:
        given: tuple[Node, ...] = ()
        for name in self._times(names):
            x, parents = self.var(name), self.model.conditionals[name].parents
            predicted = tree.Probability((x,), given)
            formula = tree.Sum(tuple(map(self.var, parents)), tree.product([self.head, self.node(name)]))
            blocks = [
                *[equation(predicted, formula)] * bool(parents),
                self.tabulate(name, predicted, self.carried(name)),
            ]
            yield step(say("predict-step" if parents else "start-step", variable=Var(name)), *blocks)
            for child in self.seen(name):
                observation = tree.Is(child, self.evidence[child])
                joint, total = tree.Probability((x, observation), given), tree.Probability((observation,), given)
                terms = {
                    state: [[self.number(value), self.entry(child, {name: state})]]
                    for state, value in self.vector.items()
                }
                blocks = [
                    equation(joint, tree.product([predicted, self.node(child)])),
                    self.tabulate(name, joint, terms),
                ]
                given += (observation,)
                yield step(say("weigh-step", evidence=observation), *blocks, *self.normalizing(name, total, given))
        yield from self._folded(names)

    def total(self, subject: Node) -> tuple[list[Block], Expr]:
        total = tidy(sympy.Add(*self.vector.values()), self.model.domain)
        sides = tree.add(self.number(value)[0] for value in self.vector.values()), self.number(total)[0]
        return [equation(subject, *sides)] if is_readable(*sides) else [], total

    def normalizing(self, name: str, subject: Node, given: tuple[Node, ...]) -> list[Block]:
        blocks, total = self.total(subject)
        terms: dict[str, Terms] = {
            state: [[(tree.Quotient(self.number(value)[0], self.number(total)[0]), value / total)]]
            for state, value in self.vector.items()
        }
        return [*blocks, self.tabulate(name, tree.Probability((self.var(name),), given), terms)]

    def forward(self, names: Sequence[str], maximized: Sequence[str] = ()) -> Iterator[Block]:
        """α, or with some variables maximized Viterbi's δ."""
        for name in self._times(names):
            parents, seen = self.model.conditionals[name].parents, self.seen(name)
            maximizes = bool(parents) and parents[0] in maximized
            head = self.named("delta" if maximized else "alpha", name)
            body = tree.product([*[self.head] * bool(parents), *map(self.node, (name, *seen))])
            formula = Equation(
                (head, tree.summed(map(self.var, parents), body, "max" if maximizes else "sum")), defines=True
            )
            numbers = self.tabulate(name, head, self.carried(name, seen), list(self.vector) * maximizes)
            yield step(say("viterbi-step" if maximizes else "forward-step", variable=Var(name)), formula, numbers)
        yield from self._folded(names)

    def backward(self, names: Sequence[str]) -> Iterator[Block]:
        """β at each of the names in turn, from the last time at which anything is observed."""
        after = ""
        for name in self._times(names):
            head, states, seen = self.named("beta", name), self.model.variables[name], self.seen(after)
            formula: Node = tree.ONE
            terms: dict[str, Terms] = {state: [[self.number(sympy.S.One)]] for state in states}
            if after:
                formula = tree.Sum((self.var(after),), tree.product([*map(self.node, (after, *seen)), self.head]))
                terms = {
                    state: [
                        [
                            *(self.entry(child, {name: state, after: new}) for child in (after, *seen)),
                            self.number(value),
                        ]
                        for new, value in self.vector.items()
                    ]
                    for state in states
                }
            numbers = self.tabulate(name, head, terms)
            title = say("backward-step" if after else "backward-start", variable=Var(name))
            yield step(title, Equation((head, formula), defines=True), numbers if after else None)
            after = name
        yield from self._folded(names)
