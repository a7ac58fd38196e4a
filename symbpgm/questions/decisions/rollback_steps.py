"""A rolled-back tree as steps: the probabilities, the table of actions at each decision, and the averages between."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from sympy import Expr

from symbpgm.document.blocks import Block, Display, Inline, ShownStep, ValueRow, equation, step, table
from symbpgm.inference.decision.rollback import Position, Rollback, States
from symbpgm.inference.decision.worth import Worth, largest
from symbpgm.inference.discrete.posterior import Posterior
from symbpgm.notation import tree
from symbpgm.notation.names import Words
from symbpgm.notation.statements import Equal
from symbpgm.notation.tree import Node, Var
from symbpgm.notation.values import approximation, from_sympy
from symbpgm.proof import rules
from symbpgm.proof.findings.decisions import AreTheBestActions, IsWorth
from symbpgm.proof.steps import Claim
from symbpgm.questions.causal.truncation import Truncated
from symbpgm.questions.folding import MOST_ROWS, MOST_TERMS, first_shown, is_readable, names, values
from symbpgm.support.wording import say


def named(letters: str, events: Sequence[Node] = (), given: Sequence[Node] = ()) -> Node:
    """As in EU(Umbrella=take | F=bad), or MEU alone."""
    parts: list[Node | str] = [tree.joined(events)] if events else []
    parts += [*(["|"] if events else []), tree.joined(given)] if given else []
    return tree.Row((tree.State(letters), *(("(", *parts, ")") if parts else ())))


@dataclass(frozen=True)
class RollbackSteps:
    problem: Rollback

    def number(self, value: Expr) -> Node:
        return from_sympy(value, self.problem.model.decimals)

    def worth(self, worth: Worth) -> Node:
        return self.number(largest(worth))

    def is_worth(self, position: Position) -> Claim:
        return IsWorth(position.known, self.problem.learned, largest(position.worth))

    def probabilities(self, done: set[Node]) -> Iterator[Block]:
        """Each distribution that is no table of the model, unless it has been `done` already."""
        _ = self.problem.root  # which finds them
        for posterior in self.problem.posteriors.values():
            term = tree.Probability(
                tuple(map(Var, posterior.asked)), (*map(Var, posterior.context), *posterior.evidence)
            )
            own = self.problem.model.conditionals[posterior.asked[0]]
            is_a_table = len(posterior.asked) == 1 and set(own.parents) == set(tree.mentioned(*term.given))
            if term not in done and not is_a_table:
                done.add(term)
                yield self._probability_step(term, posterior)

    def _probability_step(self, term: tree.Probability, posterior: Posterior) -> Block:
        model = self.problem.model
        decided = [each for each in term.given if tree.mentioned(each)[0] in model.decisions]
        seen = [each for each in term.given if each not in decided]
        sides = [Truncated(model, each, decided) for each in ((*term.events, *seen), seen) if each]

        def divided(parts: Sequence[Node]) -> Node:
            return tree.Quotient(*parts) if seen else parts[0]

        rows = []
        possible = [(row, chance) for row, chance in posterior.values.items() if chance != 0]
        for row, chance in possible[:MOST_ROWS]:
            numbers = [
                found for side in sides if (found := side.numbers(dict(zip(posterior.variables, row, strict=True))))
            ]
            rows.append(ValueRow(row, (self.number(chance),), divided(numbers) if len(numbers) == len(sides) else None))
        formula = (
            equation(term, divided([side.formula for side in sides]))
            if len(sides[0].factors) <= MOST_TERMS // 4
            else None
        )
        shown = values(tuple(map(Var, posterior.variables)), (term,), rows)
        sentence = say("chances-by-bayes" if seen else "chances-of", names=names(posterior.asked))
        return step(rules.OUTCOMES, sentence, formula, shown, first_shown(len(possible), MOST_ROWS))

    def _weighed(self, pairs: Iterable[tuple[Expr, Expr]]) -> Node | None:
        terms = [
            self.number(value) if chance == 1 else tree.product(map(self.number, (chance, value)), dotted=True)
            for chance, value in pairs
        ]
        return tree.add(terms) if len(terms) <= MOST_TERMS // 2 and is_readable(*terms) else None

    def arithmetic(self, position: Position) -> Node | None:
        """How its worth comes from the utilities, or from that of the next positions."""
        problem = self.problem
        if position.stage is None:
            return self._weighed(
                pair for each in problem.model.utilities for pair in problem.outcomes(each, position.known)
            )
        if position.stage.is_a_decision:
            return None
        return self._weighed((each.chance, largest(each.position.worth)) for each in position.branches)

    def sides(self, position: Position) -> tuple[list[Node], list[Claim]]:
        """The arithmetic and its result, with the claims that they make."""
        arithmetic, result = self.arithmetic(position), self.worth(position.worth)
        claims = [self.is_worth(position)]
        if arithmetic is None or arithmetic == result:
            return [result], claims
        is_plain = not any(isinstance(part, tree.Extreme) for part in arithmetic.walk())
        return [arithmetic, result], [*claims, *([Equal(arithmetic, result)] if is_plain else [])]

    def _cell(self, position: Position) -> tuple[Node, list[Claim]]:
        sides, claims = self.sides(position)
        close = approximation(largest(position.worth))
        return tree.Row((*tree.joined(sides, "=").parts, *(("≈", close) if close else ()))), claims

    def _history(self, position: Position) -> States:
        return {name: state for name, state in position.known.items() if name not in self.problem.given}

    def steps(self, label: Node) -> Iterator[ShownStep]:
        """From the last stage back to the first. `label` names the worth of the whole."""
        root, stages = self.problem.root, self.problem.stages
        for depth, stage in reversed(list(enumerate(stages))):
            positions = list(root.at_depth(depth))
            if stage.is_a_decision:
                yield self._table_of_actions(stage.names[0], positions, is_last=depth == len(stages) - 1)
        if not stages or not stages[0].is_a_decision:
            sides, claims = self.sides(root)
            line = tree.Row((label, "=", tree.joined(sides, "=")))
            if stages:
                yield step(
                    rules.AVERAGING, say("average-out", names=names(stages[0].names)), Display(line), claims=claims
                )
            else:
                yield step(rules.EXPECTED_UTILITY, say("weigh-one-action"), Display(line), claims=claims)

    def _table_of_actions(self, decision: str, positions: Sequence[Position], is_last: bool) -> ShownStep:
        shown = positions[: max(1, MOST_ROWS // self.problem.model.sizes[decision])]
        history: Words = tuple(self._history(positions[0]))
        rows: list[tuple[Inline, ...]] = []
        claims: list[Claim] = []
        for position in shown:
            best = self.problem.best_branches(position)
            claims.append(AreTheBestActions(position.known, decision, tuple(each.states[0] for each in best)))
            for branch in position.branches[:MOST_ROWS]:
                cell, own = self._cell(branch.position)
                mark = say("is-best" if len(position.worth) == 1 else "may-be-best") if branch in best else ""
                rows.append(
                    (*(tree.State(position.known[name]) for name in history), tree.State(branch.states[0]), cell, mark)
                )
                claims += own
        header = (*map(Var, history), Var(decision), say("column-expected-utility"), "")
        sentence = say("weigh-utilities" if is_last else "compare-actions", decision=Var(decision))
        note = first_shown(len(positions) * len(positions[0].branches), len(rows))
        return step(rules.EXPECTED_UTILITY, sentence, table(header, rows), note, claims=claims)
