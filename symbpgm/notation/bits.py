"""Amounts of information are found in nats. An answer may say that it is in bits."""

import re

from symbpgm.notation import tree
from symbpgm.notation.tree import Node

# "A bit" is no unit.
_BITS = re.compile(
    r"(?<![A-Za-z])(?<!\ba )(?<!little )bits?(?![A-Za-z])"
    r"|比特|base ?[-=]? ?(?:2|two)\b|(?<=\d) (?:shannons?|b$)|以 ?2 ?为底|log(?:_\{?2\}?|₂|2(?= ?[(\d]))",
    re.I,
)
_NATS = re.compile(r"(?<![A-Za-z])nats?(?![A-Za-z])|奈特", re.I)


def speaks_of_bits(answer: str) -> bool:
    return bool(_BITS.search(answer) and not _NATS.search(answer))


class _InBits(tree.Quotient):
    """An entropy that has been divided by log 2, and must not be so again."""


def in_bits(node: Node) -> Node:
    """With each entropy and each mutual information in bits."""
    if isinstance(node, tree.Entropy | tree.Information):
        return _InBits(node, tree.log(tree.Number("2")))
    return node if isinstance(node, _InBits | tree.Number) else tree.mapped(node, in_bits)
