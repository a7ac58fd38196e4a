"""What the questions about some observations share."""

from abc import abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass

from sympy import Expr

from symbpgm.answers.named import Derived
from symbpgm.document.blocks import Block, table
from symbpgm.exact.numbers import rational
from symbpgm.model.kinds import Symbols
from symbpgm.model.model import Model
from symbpgm.model.observations import Observations, stem_of
from symbpgm.notation import tree
from symbpgm.notation.tree import Node
from symbpgm.notation.values import from_sympy
from symbpgm.questions import overview
from symbpgm.questions.question import Question
from symbpgm.support.wording import say


@dataclass(frozen=True)
class OnObservations(Question):
    seen: Observations

    needs_numbers = takes_data = True
    templates = ("plates",)

    @property
    @abstractmethod
    def symbols(self) -> Symbols: ...

    @property
    @abstractmethod
    def label(self) -> Node: ...

    @property
    def checked_model(self) -> Model:
        return self.symbols

    def derived(self, value: Expr) -> Derived:
        return Derived(self.symbols, self.label, value)

    def setting(self) -> Iterable[Block]:
        yield from overview.blocks(self.model, tables=True, scopes=True)
        if self.setup.data is not None:
            names = (tree.Var(stem_of(name, self.model)) for name in self.seen.repeated)
            counts = (self.seen.counts or {}).items()
            rows = ((*(tree.State(state or "?") for state in row), from_sympy(rational(n))) for row, n in counts)
            yield table((*names, say("column-seen")), rows)
