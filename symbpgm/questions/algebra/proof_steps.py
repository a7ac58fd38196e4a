"""A proof that the search has found, as steps that each name their rule."""

from collections.abc import Iterator, Sequence

from symbpgm.document.blocks import Block, Equation, Paragraph, ShownStep, step
from symbpgm.graphs.separation import Separation
from symbpgm.inference.algebra.proving import Step
from symbpgm.model.model import Model
from symbpgm.notation import facts, tree
from symbpgm.notation.statements import Equal, Independent
from symbpgm.notation.tree import Node
from symbpgm.proof import rules
from symbpgm.proof.steps import Rule
from symbpgm.questions.graphs.separated import SeparationQuestion
from symbpgm.questions.question import Setup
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
}


def _separation(statement: Independent) -> Separation:
    return Separation(*(tree.mentioned(*side) for side in (statement.left, statement.right, statement.given)))


def _needed(steps: Sequence[Step]) -> list[Separation]:
    cited = (each for one in steps for each in one.line.cites if isinstance(each, Independent))
    return list(dict.fromkeys(map(_separation, cited)))


def _sentence(found: Step) -> Text:
    reason, cites = found.line.reason, list(found.line.cites)
    key = "proof-" + reason.replace(" ", "-")
    if reason == "independence":
        cites = [statement_node(each) for each in _needed([found])]
    if reason == "sums to one":
        cites = [Equal(each, tree.ONE) for each in cites]
    if reason == "cancel":
        return say("proof-extend" if found.is_backwards else key, cites=tree.product(cites))
    return say(key, cites=cites)


def proof_steps(steps: Sequence[Step], left: Node, model: Model) -> Iterator[Block]:
    """The independences come first, each with its argument, so that nothing breaks the chain of equalities."""
    for statement in _needed(steps):
        yield from _argument_for(statement, model)
    for place, found in enumerate(steps):
        line = Equation((found.before, found.line.formula), continues=place > 0, head=left)
        yield step(_RULES[found.line.reason], _sentence(found), line)


def _argument_for(statement: Separation, model: Model) -> Iterator[Block]:
    first, *others = SeparationQuestion(Setup(model), statement).explain()
    assert isinstance(first, ShownStep)
    sentence = say("needed-independence", statement=statement_node(statement))
    claims = [*first.claims, facts.Separated(*statement)]
    yield step(rules.D_SEPARATION, sentence, Paragraph(first.title), *first.blocks, claims=claims)
    yield from others
