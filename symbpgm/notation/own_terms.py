"""Terms that work on one kind of question uses, and that have no value in the model."""

from collections.abc import Callable
from typing import NamedTuple

from symbpgm.notation.tree import Probability


class OwnTerms(NamedTuple):
    """Such as EU(take). Each is read as a name, whatever stands in its bracket."""

    words: tuple[str, ...] = ()
    is_own: Callable[[Probability], bool] = lambda term: False
    """Whether a probability that can be read as the model's is one of them all the same."""
