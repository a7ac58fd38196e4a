"""The search for the smallest model on which a function goes wrong."""

import contextlib
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Generic, SupportsFloat, TypeVar

import hypothesis
import networkx as nx
from hypothesis import strategies as st
from hypothesis.errors import NoSuchExample
from sympy import Expr

from symbpgm.exact.numbers import fraction
from symbpgm.formats import own_yaml
from symbpgm.model.located import Keys
from symbpgm.model.model import Model

EXAMPLES = 300
MODEL_SIZES = range(1, 6)
T = TypeVar("T")


@dataclass(frozen=True)
class Trial(Generic[T]):
    """One call of the function under test, with the test of what it gives."""

    model: Model
    question: str
    expected: object
    call: Callable[[], T]
    accepts: Callable[[T], bool]

    def fails(self) -> bool:
        return self.failure() is not None

    def failure(self) -> str | None:
        """What the function gave, where that is wrong."""
        try:
            got = self.call()
            shown = _shown(got)
            return None if self.accepts(got) else str(shown)
        except Exception as error:
            return f"raised {error!r}"


def _drawn(graph: nx.Graph) -> list[object]:
    """The edges, and then each cluster that has none."""

    def named(node: object) -> object:
        return tuple(sorted(node)) if isinstance(node, frozenset) else node

    alone = [named(node) for node in nx.isolates(graph) if not isinstance(node, str)]
    return [*sorted(((named(a), named(b)) for a, b in graph.edges), key=str), *sorted(alone, key=str)]


def _shown(got: object) -> object:
    if isinstance(got, nx.Graph):
        return _drawn(got)
    if isinstance(got, Model):
        return own_yaml.write(got)
    return got


def uphold(
    trials: Callable[[int], st.SearchStrategy[Trial[T]]], sizes: Sequence[int], examples: int, seed: int
) -> None:
    """Small sizes are searched first, since shrinking alone often stops short of the smallest model."""
    __tracebackhide__ = True
    settings = hypothesis.settings(
        max_examples=max(1, examples // len(sizes)),
        phases=[hypothesis.Phase.generate, hypothesis.Phase.shrink],
        database=None,
        deadline=None,
        derandomize=False,
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    for size in sizes:
        with contextlib.suppress(NoSuchExample):
            smallest = hypothesis.find(trials(size), Trial.fails, settings=settings, random=random.Random(seed))
            break
    else:
        return
    notes = {"question": smallest.question, "expected": smallest.expected, "got": smallest.failure()}
    comments = "".join(f"# {line}\n" for key, value in notes.items() for line in f"{key}: {value}".splitlines())
    raise AssertionError(
        f"# The smallest failure found. Save this text as a .yaml file.\n{own_yaml.write(smallest.model)}{comments}"
    )


def is_close(got: object, true: Expr, tolerance: float) -> bool:
    """A float may be off by the tolerance. Any other number must be exact."""
    is_float = isinstance(got, float) or type(got).__name__.lower().startswith("float")
    if is_float and isinstance(got, SupportsFloat):
        return abs(Fraction(float(got)) - fraction(true)) <= tolerance
    return bool(got == true)


def by_tuples(table: Keys) -> dict[tuple[object, ...], object]:
    return {key if isinstance(key, tuple) else (key,): value for key, value in table.items()}
