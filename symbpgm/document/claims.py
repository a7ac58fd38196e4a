"""From the steps that a reader sees to the steps that the checker confirms."""

from collections.abc import Iterable, Iterator, Sequence

from symbpgm.document.blocks import Block, Display, Equation, ShownStep, Values, flattened
from symbpgm.notation import tree
from symbpgm.notation.statements import Approximately, At, Definition, Equal, Relation, Statement, equal_chain
from symbpgm.notation.tree import Node
from symbpgm.proof.steps import Claim, InModel, Step, linked


def shown_claims(blocks: Iterable[Block]) -> Iterator[Claim]:
    """What the equations, the tables of values and the displayed statements assert."""
    for block in flattened(blocks):
        match block:
            case Equation():
                sides = block.sides
                if block.defines:
                    yield Definition(*sides[:2])
                    sides = sides[1:]
                yield from _chain(sides, block.approximation)
            case Values():
                yield from _table_claims(block)
            case Display(formula=Statement() as statement):
                yield statement


def _chain(sides: Sequence[Node], approximation: Node | None) -> Iterator[Relation]:
    yield from equal_chain(*sides)
    if approximation:
        yield Approximately(sides[-1], approximation)


def _table_claims(block: Values) -> Iterator[Claim]:
    *columns, last_column = block.columns
    for row in block.rows:
        states = tuple(map(tree.Is, (variable.name for variable in block.variables), row.states))
        *values, last_value = row.values
        sides = [last_column, row.arithmetic, last_value] if row.arithmetic else [last_column, last_value]
        relations = [*map(Equal, columns, values), *_chain(sides, row.approximation)]
        for relation in relations:
            yield At(states, relation) if states else relation


def about_a_label(claim: Claim) -> bool:
    """Whether it only names the answer, as `count = 7` does. The question itself says what such a name means."""
    relation = claim.relation if isinstance(claim, At) else claim
    return isinstance(relation, Equal) and isinstance(relation.left, tree.State | tree.Row)


def proof_steps(blocks: Iterable[Block]) -> list[Step]:
    shown = (block for block in blocks if isinstance(block, ShownStep))
    return linked((each.rule, _claims_of(each)) for each in shown)


def _claims_of(step: ShownStep) -> list[Claim]:
    # Where a step makes claims of its own, they say what its labels stand for.
    shown = (claim for claim in shown_claims(step.blocks) if not (step.claims and about_a_label(claim)))
    claims = [*step.claims, *shown]
    return claims if step.about is None else [InModel(step.about, claim) for claim in claims]
