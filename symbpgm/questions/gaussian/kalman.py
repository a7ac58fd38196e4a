"""`filter(2.5, 3)`, `predict(x3 | 2.5, 3)` and `smooth(x1 | 2.5, 3)` on a Kalman model."""

import functools
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import sympy
from sympy import ImmutableMatrix, Symbol

from symbpgm.answers.base import Answer
from symbpgm.answers.joint_normal import JointNormal, normal_answer
from symbpgm.answers.named import Named, densities
from symbpgm.answers.value import read_value
from symbpgm.document.blocks import Block, Inline
from symbpgm.inference.discrete.marginal import Strategy
from symbpgm.inference.gaussian.kalman import Filter
from symbpgm.model.conditionals import Normal
from symbpgm.model.families import Member
from symbpgm.model.gaussians import KalmanModel, Linear, Moments
from symbpgm.model.kinds import Symbols, symbols_of
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.parser import Parser
from symbpgm.notation.scanner import BRACKETS
from symbpgm.notation.tree import Node, Var
from symbpgm.notation.values import from_matrix
from symbpgm.proof.findings.gaussians import KalmanBeliefs
from symbpgm.proof.steps import Claim
from symbpgm.questions.bayes.kernels import labelled
from symbpgm.questions.gaussian.conditioning import first_entry_of, moments_in, wrong_spreads
from symbpgm.questions.gaussian.kalman_steps import KalmanSteps
from symbpgm.questions.question import Lettered, Mistake, Question, Setup
from symbpgm.runtime import deadlines
from symbpgm.support.errors import LimitError, SymbpgmError
from symbpgm.support.wording import say

_STATE = re.compile(r"x_?\{?(\d{1,9})\}?(?=\s*[|)])")
_NAMED = re.compile(r"y_?\{?(\d{1,9})\}?(\s*=|(?=\s*[,)]))")
_MOST_STEPS = 5_000
_MOST_LISTED = 8


def _read_vector(parser: Parser, size: int) -> ImmutableMatrix:
    opening = parser.take("(", "[") if size > 1 or parser.peek("[") else None
    entries = parser.separated(lambda: read_value(parser).value) if opening else [read_value(parser).value]
    if opening:
        parser.expect(BRACKETS[opening])
    if len(entries) != size:
        raise SymbpgmError(
            f"each observation has {size} numbers here. Write them in brackets, as in filter((1, 2), (3, 4))."
        )
    if any(each.has(sympy.oo, -sympy.oo) for each in entries):
        raise SymbpgmError("an observation is a finite number.")
    return ImmutableMatrix(entries)


def _read_observations(parser: Parser, size: int) -> list[ImmutableMatrix | None]:
    """In order, with ? for a gap, or each by its name. A name with no value stays a symbol."""
    readings: list[ImmutableMatrix | None] = []
    while True:
        if named := parser.match(_NAMED):
            time = int(named[1])
            _require_few_steps(time)
            if time <= len(readings):
                raise SymbpgmError("give the observations in the order of time, each once, from y1.")
            readings += [None] * (time - 1 - len(readings))
        if named and not named[2] and size == 1:
            readings.append(ImmutableMatrix([Symbol(f"y{len(readings) + 1}")]))
        else:
            readings.append(None if parser.take("?") else _read_vector(parser, size))
        if not parser.take(","):
            return readings


def _require_few_steps(count: int) -> None:
    if count > _MOST_STEPS:
        raise LimitError(f"a Kalman filter is run for at most {_MOST_STEPS:,} steps.")


@dataclass(frozen=True)
class KalmanBelief(Question):
    """The distribution of the state at one time, by whichever recursion that time calls for.

    >>> import symbpgm
    >>> walk = symbpgm.loads("kalman: {prior: [0, 1], transition: [1, 4], emission: [1, 1]}")
    >>> symbpgm.solve(walk, "filter(2.5)").value
    {'family': 'normal', 'parameters': [25/12, 5/6]}
    """

    time: int
    readings: tuple[ImmutableMatrix | None, ...]
    has_decimals: bool = False

    names = ("filter", "predict", "smooth", "posterior")
    needs_numbers = True
    templates = ("kalman",)

    @classmethod
    def applies(cls, model: Model, strategy: Strategy) -> bool:
        return isinstance(model, KalmanModel)

    @classmethod
    def parse(cls, setup: Setup, name: str, parser: Parser) -> Self:
        assert isinstance(setup.model, KalmanModel)
        parser.expect("(")
        target = parser.match(_STATE)
        has_observations = not target or parser.take("|")
        readings = _read_observations(parser, setup.model.emission.matrix.rows) if has_observations else []
        parser.expect(")")
        if not target and name in ("smooth", "posterior"):
            raise SymbpgmError(f"say which state is wanted, as in {name}(x1 | 2.5, 3).")
        time = int(target[1]) if target else len(readings) + (name == "predict")
        return cls(setup, time, tuple(readings), has_decimals=bool(re.search(r"\.\d", parser.text)))

    def validate(self) -> None:
        _require_few_steps(self.last)
        if self.time < self.kalman.first:
            raise SymbpgmError("this model begins at x1, since it has 'initial' and no 'prior'.")

    @property
    def kalman(self) -> KalmanModel:
        assert isinstance(self.model, KalmanModel)
        return self.model

    @property
    def last(self) -> int:
        return max(self.time, len(self.readings))

    @cached_property
    def symbols(self) -> Symbols:
        own = (
            symbol.name for each in self.readings if each is not None for symbol in sorted(each.free_symbols, key=str)
        )
        state = (f"x{self.time}",)
        symbols = symbols_of(self.model, (*state, *(name for name in own if name not in self.model.parameters)))
        return replace(symbols, unknowns=state, decimals=symbols.decimals or self.has_decimals)

    @property
    def checked_model(self) -> Model:
        return self.symbols

    def _belief_node(self, time: int, upto: int, with_values: bool = False) -> Node:
        given: list[Node] = []
        for count, reading in enumerate(self.readings[:upto], 1):
            name = Var(f"y{count}")
            if reading is not None and with_values and reading[0] != Symbol(name.name):
                given.append(tree.Row((name, "=", from_matrix(reading, self.symbols.decimals))))
            elif reading is not None:
                given.append(name)
        if len(given) > _MOST_LISTED and not with_values:
            given = [given[0], tree.Row(("…",)), given[-1]]
        return tree.Probability((Var(f"x{time}"),), tuple(given))

    @property
    def prompt(self) -> Inline:
        return say("find-distribution", subject=self._belief_node(self.time, len(self.readings), with_values=True))

    @cached_property
    def filter(self) -> Filter:
        return Filter(self.kalman, self.readings, self.last)

    def _belief(self, run: Filter) -> Moments:
        return deadlines.within(self.strategy.limits.seconds, "the Kalman filter", lambda: run.belief(self.time))

    def _shaped(self, moments: Moments) -> Answer:
        subject = labelled(self._belief_node(self.time, len(self.readings)))
        return normal_answer(self.symbols, subject, f"x{self.time}", moments)

    def solve(self) -> Answer:
        moments = self._belief(self.filter)
        answer = self._shaped(moments)
        # The picture shows what the last piece of evidence did, or else what time did.
        now = len(self.readings)
        about, upto = (now, now) if self.time > now else (self.time, self.time - (self.time == now))
        about = max(about, self.kalman.first)
        done = self.filter.rounds[about]
        before = self.filter.lifted(done.predicted if upto < about else done.updated)
        earlier = (self._belief_node(about, upto), _first_entry(before))
        if isinstance(answer, JointNormal):
            pair = [earlier, (answer.subject, _first_entry(moments))]
            return replace(answer, pictures=functools.partial(densities, "x", pair, say("belief-in-first-entry")))
        assert isinstance(answer, Named)
        return replace(answer, others=[earlier])

    def claims(self) -> Iterable[Claim]:
        return [KalmanBeliefs(self.kalman, self.readings, {(self.time, len(self.readings)): moments_in(self.answer)})]

    def explain(self) -> Iterable[Block]:
        return KalmanSteps(self.filter, self.symbols.decimals).steps(self.time)

    def _under(self, model: KalmanModel, readings: tuple[ImmutableMatrix | None, ...]) -> Answer:
        return self._shaped(self._belief(Filter(model, readings, max(self.time, len(readings)))))

    @property
    def lettered(self) -> Sequence[Lettered]:
        gains = [self.filter.field.lift(each.gain) for each in self.filter.rounds.values() if each.gain is not None]
        is_a_number = bool(gains) and gains[0].shape == (1, 1)
        return [Lettered(r"k\d*|kt|gain", [gain[0] for gain in gains])] if is_a_number else ()

    @property
    def earlier_normals(self) -> Mapping[str, Sequence[Normal]]:
        """Each belief is the prior of the next step. What is predicted may be the state or its observation."""
        if self.kalman.emission.matrix.shape != (1, 1) or self.last > _MOST_LISTED:
            return {}
        slope, noise = (each[0] for each in self.kalman.emission)
        rounds = self.filter.rounds.values()
        predicted = [first_entry_of(self.filter.lifted(each.predicted)) for each in rounds]
        updated = [first_entry_of(self.filter.lifted(each.updated)) for each in rounds]
        observations = [Normal(slope * mean, slope**2 * variance + noise) for mean, variance in predicted]
        return {
            "prior": [*predicted, *updated[:-1]],
            "prediction": [*predicted[1 - self.kalman.first :], *observations],
            "noise": [Normal(sympy.S.Zero, each) for each in (noise, self.kalman.transition.noise[0])],
            "posterior": [*updated, first_entry_of(self._belief(self.filter))],
        }

    def mistakes(self) -> Iterator[Mistake]:
        model, (motion, noise) = self.kalman, self.kalman.transition
        still = Linear(ImmutableMatrix(sympy.eye(motion.rows)), 0 * noise)
        wrong_models = {"predict-skipped": replace(model, transition=still)}
        if motion != still.matrix:
            wrong_models["noise-not-added"] = replace(model, transition=Linear(motion, 0 * noise))
        if model.first == 0:
            wrong_models["first-predict-skipped"] = replace(model, first=1)
        for key, wrong in wrong_models.items():
            if self.time >= wrong.first:
                yield Mistake(
                    key.removeprefix("first-"),
                    say(f"mistake-{key}"),
                    functools.partial(self._under, wrong, self.readings),
                )
        if self.time < len(self.readings):
            sentence = say("mistake-filtered", other=self._belief_node(self.time, self.time))
            yield Mistake("filtered-not-smoothed", sentence, lambda: self._under(model, self.readings[: self.time]))
        elif self.time == len(self.readings) > 0:
            yield Mistake(
                "update-skipped", say("mistake-update-skipped"), lambda: self._under(model, self.readings[:-1])
            )
        else:
            latest = self.filter.lifted(self.filter.rounds[max(len(self.readings), model.first)].updated)
            yield Mistake.giving("predict-skipped", say("mistake-not-predicted"), self._shaped(latest))
        for identifier, sentence, moments in wrong_spreads(moments_in(self.answer), self.symbols):
            yield Mistake.giving(identifier, sentence, self._shaped(moments))


def _first_entry(moments: Moments) -> Member:
    return Member("normal", tuple(first_entry_of(moments)))
