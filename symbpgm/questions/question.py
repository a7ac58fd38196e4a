"""What every kind of question offers. A question is a plain value, which `parse` can make from text."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import ClassVar, Literal, NamedTuple, Self, TypeVar

from sympy import Expr

from symbpgm.answers.base import Answer, Judgement, Reading
from symbpgm.answers.plain import YesNo
from symbpgm.document.blocks import Block, Inline
from symbpgm.exact.intervals import Point
from symbpgm.exact.rounding import Rounding
from symbpgm.graphs.separation import Separation
from symbpgm.inference.discrete.marginal import Strategy
from symbpgm.learning.data import Data
from symbpgm.model.builder import require_acyclic
from symbpgm.model.caching import per_model
from symbpgm.model.cnf import Cnf
from symbpgm.model.conditionals import Normal
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.names import Pair, Words
from symbpgm.notation.own_terms import OwnTerms
from symbpgm.notation.parser import Parser
from symbpgm.notation.tree import Node
from symbpgm.proof.plain_graph import PlainGraph
from symbpgm.proof.steps import Claim
from symbpgm.questions.arguments import no_arguments
from symbpgm.support.errors import SymbpgmError, listed, unknown
from symbpgm.support.values import Immutable
from symbpgm.support.wording import Text, say

T = TypeVar("T")


@dataclass(frozen=True)
class Setup:
    """What a question is asked of, and how it is to be worked."""

    model: Model
    strategy: Strategy = field(default_factory=Strategy)
    data: Data | None = None


class Mistake(NamedTuple):
    """A known mistake. `answer` works out what it would give, and is not called until a student's answer is wrong."""

    id: str
    text: Text
    answer: Callable[[], Answer]

    @staticmethod
    def giving(id: str, text: Text, answer: Answer) -> "Mistake":
        return Mistake(id, text, lambda: answer)


class Lettered(NamedTuple):
    """A quantity that work calls by a usual name, as the gain is called K, or by a key of the cues' [quantities]."""

    pattern: str
    """It is held against a name that has no brackets, underscores or capitals, as in "beta1hot"."""
    values: Sequence[Expr]
    """All that it may be, since books count their times differently."""
    may_be_the_answer: bool = False
    is_solved_for: bool = False
    """Whether work sets up equations in it, before it has a value."""


DEVIATION = "deviation|sigma|sd|std"
"""The pattern for a standard deviation."""


class Proposition(NamedTuple):
    """What a question of yes or no asks, and what a reason for its answer is held against."""

    property: str
    """The kind of the cues that affirm it, such as "chordal"."""
    statement: Separation | None = None
    trails: Callable[[], Sequence[Sequence[str]] | None] = lambda: None
    """Those between the statement's two sides, unless there are too many."""
    other_graph: PlainGraph | None = None
    cnf: Cnf | None = None
    is_to_be_proved: bool = False
    """Whether a proof that has no word of yes or no is itself a yes."""
    sides: tuple[Node, Node] | None = None
    """Those of an identity."""
    supposed: tuple[Separation, ...] = ()
    goals: tuple[Separation, ...] = ()
    """What an implication starts from, and what it concludes."""
    back_door: Separation | None = None
    """The cause, the outcome, and the set that is to block the back-door trails."""
    front_door: Separation | None = None
    """The cause, the outcome, and the set that is to lie between them."""
    stationary: Mapping[str, Expr] | None = None
    shut_doors: Words = ()
    """Which of "back" and "front" no set of observed variables opens to an effect."""


_TEMPLATES = {
    "plates": "a model with plates. Ask for posterior, predictive, expectation, variance, P, mode or mle",
    "kalman": "a Kalman model. Ask for filter, predict or smooth",
    "decisions": "a model with decisions. Ask for expected_utility, meu, policy, vpi or P",
}
Form = Literal[
    "own",
    "notation",
    "names",
    "order",
    "edges",
    "arrows",
    "added edges",
    "mixed edges",
    "solutions",
    "sets",
    "effect",
    "policy",
    "entry",
]


@dataclass(frozen=True)
class Question(Immutable, ABC):
    setup: Setup

    names: ClassVar[Words] = ()
    methods: ClassVar[Words] = ()
    takes_order: ClassVar[bool] = False
    needs_numbers: ClassVar[bool] = False
    needs_discrete: ClassVar[bool] = False
    needs_data: ClassVar[bool] = False
    takes_data: ClassVar[bool] = False
    """Whether it uses data where there are any, and does without them otherwise."""
    templates: ClassVar[Words] = ()
    """Whether it can be asked of a model with "plates" or "decisions", and of a "kalman" model."""
    allows_cycles: ClassVar[bool] = False
    shows_scopes: ClassVar[bool] = True
    """False where a list of the factors on a problem sheet would give the answer away."""
    shows_model: ClassVar[bool] = True
    """False where the model is itself the answer, so that no part of its problem may show it."""

    def __post_init__(self) -> None:
        self.require_fit(self.names[0], self.setup.model, self.setup.strategy, self.setup.data is not None)
        self.validate()

    @classmethod
    def applies(cls, model: Model, strategy: Strategy) -> bool:
        """Whether this kind is the one for such a model, where several share a name."""
        return True

    @classmethod
    def fits(cls, parser: Parser) -> bool:
        """Whether what follows the name is of this kind's form, where several share a name."""
        return True

    @classmethod
    def parse(cls, setup: Setup, name: str, parser: Parser) -> Self:
        """The question, from the name that it was asked by and the text that follows."""
        no_arguments(parser)
        return cls(setup)

    @classmethod
    def from_text(cls, setup: Setup, name: str, parser: Parser) -> "Question":
        """The question that a text asks. A kind may hand some of its texts on to another."""
        return cls.parse(setup, name, parser)

    @classmethod
    def from_term(cls, setup: Setup, term: tree.Probability) -> Self | None:
        """The question that a probability asks, for a kind that can do without its text."""
        return None

    @classmethod
    def require_fit(cls, name: str, model: Model, strategy: Strategy, has_data: bool) -> None:
        if strategy.method is not None and strategy.method not in cls.methods:
            if not cls.methods:
                raise SymbpgmError(f"the question '{name}' has no choice of method on this model.")
            if strategy.method == "max-sum":
                raise SymbpgmError(f"max-sum finds a maximum, so it is for mpe. For '{name}', use --method messages.")
            raise SymbpgmError(unknown("method", strategy.method, cls.methods))
        if strategy.order is not None and not cls.takes_order:
            raise SymbpgmError(f"the question '{name}' takes no order.")
        is_about_tables = cls.needs_numbers or cls.needs_data or model.template == "decisions"
        if model.template and is_about_tables and model.template not in cls.templates:
            raise SymbpgmError(f"the question '{name}' does not apply to {_TEMPLATES[model.template]}.")
        if cls.needs_numbers and not model.has_numbers:
            raise SymbpgmError(f"the question '{name}' needs numbers, and this model is only a graph.")
        if cls.needs_discrete and model.supports:
            continuous = listed(model.supports)
            raise SymbpgmError(
                f"the question '{name}' needs discrete variables, and the model has continuous ones: {continuous}."
            )
        if cls.needs_data and not has_data:
            raise SymbpgmError(f"the question '{name}' needs data. Give them with --data FILE.csv.")
        if has_data and not (cls.needs_data or cls.takes_data):
            raise SymbpgmError(f"the question '{name}' takes no data.")
        if not cls.allows_cycles:
            _require_acyclic(model)

    def validate(self) -> None:
        """Raise a `SymbpgmError` where the arguments make no question."""

    @property
    def model(self) -> Model:
        return self.setup.model

    @property
    def strategy(self) -> Strategy:
        return self.setup.strategy

    @property
    def free_strategy(self) -> Strategy:
        """For side calculations, which the user's order and method do not bind."""
        return Strategy(limits=self.strategy.limits)

    @property
    def data(self) -> Data:
        assert self.setup.data is not None
        return self.setup.data

    @property
    def subject(self) -> Node | None:
        """The formula that a student's chain of equalities must evaluate, where the question has one."""
        return None

    @property
    def prompt(self) -> Inline:
        """The question as a problem sheet puts it."""
        return say("find", subject=self.subject)

    def setting(self) -> Iterable[Block]:
        """What a problem sheet shows before the prompt: all that is needed, and nothing that gives the answer away."""
        from symbpgm.questions import overview

        starts_em = self.needs_data and not self.data.is_complete
        yield from overview.blocks(self.model, tables=self.needs_numbers or starts_em, scopes=self.shows_scopes)
        if self.needs_data:
            yield overview.data_table(self.data)

    @abstractmethod
    def solve(self) -> Answer: ...

    @cached_property
    def answer(self) -> Answer:
        return self.solve()

    def conditions(self) -> Iterable[Expr]:
        return ()

    @property
    def bounds(self) -> Sequence[Expr]:
        """What the model's own tables need not to be negative."""
        return self.model.domain.constraints if self.needs_numbers else ()

    @abstractmethod
    def explain(self) -> Iterable[Block]: ...

    def explain_at_length(self) -> Iterable[Block]:
        """The derivation without its shortcuts, which a student need not have seen."""
        return self.explain()

    def claims(self) -> Iterable[Claim]:
        """What it is for the answer to be right. These are made from the answer's own value, and end the proof."""
        return self.answer.claims()

    @cached_property
    def conclusion(self) -> tuple[Claim, ...]:
        return tuple(self.claims())

    @property
    def checked_model(self) -> Model:
        """The model that the claims are about."""
        return self.model

    @property
    def counts_by_variable(self) -> Mapping[str, Expr]:
        """Where the answer adds up a count for each variable, those counts."""
        return {}

    @property
    def form(self) -> Form:
        """What to look for in a sentence. "own" goes by the answer's shape, and "notation" leaves all to `read`."""
        return "own"

    @property
    def supposed(self) -> Sequence[Point] | None:
        """Where the work solves an equation, the values at any one of which a line may hold."""
        return None

    @property
    def functions(self) -> Mapping[str, Expr]:
        """Where work speaks of a "likelihood", a "prior" or a "posterior" as a formula, the logarithm of each."""
        return {}

    @property
    def own_terms(self) -> OwnTerms:
        return OwnTerms()

    @property
    def lettered(self) -> Sequence[Lettered]:
        return ()

    @property
    def earlier_normals(self) -> Mapping[str, Sequence[Normal]]:
        """Where a normal posterior is asked for, all that work may call a "prior", a "prediction" or the "noise"."""
        return {}

    @property
    def transitions(self) -> Mapping[Pair, Expr]:
        """Where a Markov chain is asked about, the probability of each step that it can take."""
        return {}

    @property
    def kinship(self) -> str | None:
        """What the variables of the answer are to its own, such as "parents"."""
        return None

    @property
    def route(self) -> tuple[str, str] | None:
        """The sender and the receiver, where a message is asked for."""
        return None

    @property
    def supposed_states(self) -> Mapping[str, str]:
        """Those that it gives to variables outside its subject, as a weight's sample does."""
        return {}

    @property
    def own_variables(self) -> Words:
        """The variables that an answer may name without listing them, as in "the blanket of B"."""
        return ()

    @property
    def proposition(self) -> Proposition | None:
        return Proposition("true") if isinstance(self.answer.marked, YesNo) else None

    def implied_by(self, given: Reading) -> Proposition | None:
        """What a right answer that is no yes or no says to hold, so that a reason beside it can be checked."""
        return None

    def in_words(self, kind: str) -> Reading | None:
        """The answer that a cue such as "infinite" or "none-exists" gives, where it is one to this question."""
        return self.answer.marked.in_words(kind)

    def as_answered(self, source: str) -> "Question":
        """The question in the unit that an answer says it is in."""
        return self

    @property
    def is_in_bits(self) -> bool:
        return False

    def read(self, source: str) -> Reading:
        return self.answer.marked.read(source)

    def judge(self, given: Reading, rounding: Rounding) -> Judgement:
        return self.answer.marked.judge(given, rounding)

    def mistakes(self) -> Iterable[Mistake]:
        return ()

    def further_mistakes(self) -> Iterable[Mistake]:
        """Those that only explain a wrong answer. To add one to `mistakes` could change the variants that a seed gives."""
        return ()

    @cached_property
    def known_mistakes(self) -> list[Mistake]:
        return list(self.mistakes())

    @cached_property
    def _wrong(self) -> dict[Callable[[], Answer], Answer | None]:
        return {}

    def answer_under(self, mistake: Mistake) -> Answer | None:
        """What the mistake gives, unless that is the right answer or none."""
        if mistake.answer not in self._wrong:
            try:
                answer = mistake.answer().marked
                self._wrong[mistake.answer] = None if answer.same_as(self.answer.marked) else answer
            except SymbpgmError:
                self._wrong[mistake.answer] = None
        return self._wrong[mistake.answer]

    @property
    def wrong_answers(self) -> list[tuple[Mistake, Answer]]:
        mistakes = (*self.known_mistakes, *self._further_mistakes)
        return [(mistake, answer) for mistake in mistakes if (answer := self.answer_under(mistake))]

    @cached_property
    def _further_mistakes(self) -> list[Mistake]:
        return list(self.further_mistakes())


@per_model
def _require_acyclic(model: Model) -> None:
    if model.directed and not model.has_numbers:
        require_acyclic(model.factors)


def given_text(evidence: Iterable[Node]) -> Inline:
    """The ", given ..." of a prompt."""
    events = tuple(evidence)
    return say("given-evidence", evidence=events) if events else ""


def label(model: Model, name: str, arguments: Iterable[Node] = ()) -> tree.Apply:
    """A name for a quantity that a derivation defines, which is none of the model's own."""
    while name in (*model.vocabulary.factors, *model.parameters):
        name += "'"
    return tree.Apply(name, tuple(arguments))


def weight_of(model: Model, events: Iterable[Node]) -> tree.Probability:
    """The product of the factors summed over the events: P or P̃, and with no event Z."""
    events = tuple(events)
    if not events:
        return tree.Z
    return tree.Probability(events, (), "P" if model.normalized else "P̃")
