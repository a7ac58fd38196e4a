"""A proof that the search has found, as steps that each name their rule."""

from collections.abc import Iterable, Iterator, Sequence

from symbpgm.document.blocks import Block, Equation, ShownStep, step
from symbpgm.graphs.separation import Separation
from symbpgm.inference.algebra.proving import Step
from symbpgm.inference.algebra.rewriting import Line
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.statements import Equal, Independent
from symbpgm.notation.tree import Node
from symbpgm.proof import rules
from symbpgm.proof.steps import Rule
from symbpgm.questions.graphs.separated import argument_for
from symbpgm.questions.trails import statement_node
from symbpgm.support.wording import Text, say

_RULES: dict[str, Rule] = {
    "definition": rules.CONDITIONAL_PROBABILITY,
    "product rule": rules.PRODUCT_RULE,
    "sum rule": rules.SUM_RULE,
    "independence": rules.INDEPENDENCE,
    "factorization": rules.FACTORIZATION,
    "distribute": rules.DISTRIBUTE,
    "cancel": rules.CANCEL,
    "sums to one": rules.BARREN,
    "written out": rules.SUM_RULE,
    "complement": rules.COMPLEMENT,
    "either": rules.SUM_RULE,
    "expectation": rules.EXPECTATION,
}


def _separation(statement: Independent) -> Separation:
    return Separation(*(tree.mentioned(*side) for side in (statement.left, statement.right, statement.given)))


def _needed(lines: Iterable[Line]) -> list[Separation]:
    cited = (each for line in lines for each in line.cites if isinstance(each, Independent))
    return list(dict.fromkeys(map(_separation, cited)))


def _sentence(line: Line, is_backwards: bool) -> Text:
    reason, cites = line.reason, list(line.cites)
    key = "proof-" + reason.replace(" ", "-")
    if reason == "independence":
        cites = [statement_node(each) for each in _needed([line])]
    if reason == "sums to one":
        cites = [Equal(each, tree.ONE) for each in cites]
    if reason == "cancel":
        return say("proof-extend" if is_backwards else key, cites=tree.product(cites))
    return say(key, cites=cites)


def rewriting_step(line: Line, shown: Equation, is_backwards: bool = False) -> ShownStep:
    return step(_RULES[line.reason], _sentence(line, is_backwards), shown)


def proof_steps(steps: Sequence[Step], left: Node, model: Model) -> Iterator[Block]:
    """The independences come first, each with its argument, so that nothing breaks the chain of equalities."""
    for statement in _needed(each.line for each in steps):
        yield from argument_for(statement, model)
    for place, found in enumerate(steps):
        shown = Equation((found.before, found.line.formula), continues=place > 0, head=left)
        yield rewriting_step(found.line, shown, found.is_backwards)
