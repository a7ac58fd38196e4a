"""A proof is steps. Each makes some claims by a rule, from earlier steps, and the last one claims the answer."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.statements import At, Relation, Statement
from symbpgm.notation.tree import Node

if TYPE_CHECKING:
    from symbpgm.proof.context import Context


class Finding(ABC):
    """A claim that holds more than formulas can, such as data or a whole model. It says how it is checked."""

    @abstractmethod
    def check(self, context: "Context") -> None:
        """Return if the claim is true, and otherwise raise `Refuted` or `CannotCheck`."""

    @abstractmethod
    def __str__(self) -> str: ...


@dataclass(frozen=True, eq=False)
class InModel:
    """A claim about a model that the derivation has built, and not about the question's own."""

    model: Model
    claim: "Claim"


Claim = Statement | Finding | InModel


class Rule(NamedTuple):
    id: str
    """What JSON calls it. It never changes."""
    sentences: tuple[str, ...]
    """The keys of its wordings. A step by this rule opens with one of them."""
    only_explains: bool = False
    """Whether it may just state a definition or a method. A step by any other rule must claim something."""
    follows_on: bool = False
    """Whether the step before is always among its premises."""
    builds_on: tuple["Rule", ...] = ()
    """The latest step by any of these rules is among its premises."""


class Step(NamedTuple):
    rule: Rule
    claims: tuple[Claim, ...]
    premises: tuple[int, ...] = ()
    """The numbers, from 1, of the earlier steps that it rests on."""


def linked(stated: Iterable[tuple[Rule, Sequence[Claim]]]) -> list[Step]:
    """The steps with their premises. A step rests on the latest one that gave a value to each term that it uses."""
    steps: list[Step] = []
    source: dict[Hashable, int] = {}
    latest: dict[Rule, int] = {}
    for number, (rule, claims) in enumerate(stated, 1):
        relations = [relation for claim in claims if (relation := _relation(claim))]
        used = {_term(part) for relation in relations for part in relation.walk()}
        premises = {source[term] for term in used if term in source}
        if rule.follows_on and steps:
            premises.add(number - 1)
        if bases := [latest[base] for base in rule.builds_on if base in latest]:
            premises.add(max(bases))
        latest[rule] = number
        steps.append(Step(rule, tuple(claims), tuple(sorted(premises))))
        source |= {term: number for relation in relations if (term := _term(relation.left))}
    return steps


def _relation(claim: Claim) -> Relation | None:
    if isinstance(claim, InModel):
        return _relation(claim.claim)
    if isinstance(claim, At):
        return claim.relation
    return claim if isinstance(claim, Relation) else None


def _term(node: Node) -> Hashable | None:
    """What makes a term the same one at all states of its variables."""
    match node:
        case tree.Apply():
            return node.name
        case tree.Probability():
            return node.letter, frozenset(tree.mentioned(*node.events)), frozenset(tree.mentioned(*node.given))
        case tree.Expectation() | tree.Statistic() | tree.Derivative() | tree.Sum():
            return node
    return None
