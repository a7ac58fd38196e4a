"""A Kalman filter's steps as a lecturer writes them: predict, gain and update, and then the smoother's way back."""

from collections.abc import Iterator

from sympy import ImmutableMatrix

from symbpgm.document.blocks import Block, Display, Paragraph, step
from symbpgm.inference.gaussian.kalman import Filter
from symbpgm.model.gaussians import Moments
from symbpgm.notation import tree
from symbpgm.notation.tree import Node, Var
from symbpgm.proof import rules
from symbpgm.proof.findings.gaussians import KalmanBeliefs
from symbpgm.questions.gaussian.matrix_lines import Lines, inverted, letter, transposed
from symbpgm.support.wording import say

_MOST_TIMES = 5
_TIMES_BEFORE_FOLDING = 2


def _at(name: str, time: int, upto: int) -> Node:
    """m_{2|1} is the mean at time 2, given the observations up to time 1."""
    return letter(f"{name}_{{{time}|{upto}}}")


def _shown_times(times: list[int]) -> list[int]:
    """A long run shows its first few and its last."""
    return times if len(times) <= _MOST_TIMES else [*times[:_TIMES_BEFORE_FOLDING], times[-1]]


class KalmanSteps:
    def __init__(self, run: Filter, decimals: bool) -> None:
        self.run = run
        self.model = run.model
        self.lines = Lines(decimals)
        self.is_scalar = len(self.model.start.mean) == 1 == len(self.model.emission.noise)
        self.now = len(run.readings)

    def _upto(self, time: int) -> int:
        return min(time, self.now)

    def _claim(self, time: int, upto: int, moments: Moments, gain: ImmutableMatrix | None = None) -> KalmanBeliefs:
        return KalmanBeliefs(
            self.model, self.run.readings, {(time, upto): moments}, {} if gain is None else {time: gain}
        )

    def _sandwich(self, outer: Node, inner: Node) -> Node:
        """A P Aᵀ, which for numbers is A² P."""
        return tree.product(
            [tree.Power(outer, tree.Number("2")), inner] if self.is_scalar else [outer, inner, transposed(outer)]
        )

    def _formulas(self) -> Iterator[Block]:
        m, p, k, y, a, q, c, r = map(tree.Parameter, "mPKyAQCR")
        predicted = [(m, tree.product([a, m])), (p, tree.add([self._sandwich(a, p), q]))]
        spread = tree.add([self._sandwich(c, p), r])
        gain = (
            tree.Quotient(tree.product([p, c]), spread)
            if self.is_scalar
            else tree.product([p, transposed(c), inverted(spread)])
        )
        surprise = tree.minus(y, tree.product([c, m]))
        updated = [(m, tree.add([m, tree.product([k, surprise])])), (p, tree.minus(p, tree.product([k, c, p])))]
        yield Paragraph(say("formula-predict", formulas=[tree.Row((name, "←", value)) for name, value in predicted]))
        if self.now:
            yield Paragraph(say("formula-gain", formula=tree.Row((k, "=", gain))))
            yield Paragraph(say("formula-update", formulas=[tree.Row((name, "←", value)) for name, value in updated]))

    def steps(self, asked: int) -> Iterator[Block]:
        first = self.model.first
        start = [
            self.lines.line(_at(name, first, 0), None, each) for name, each in zip("mP", self.model.start, strict=True)
        ]
        yield step(rules.METHOD, say("kalman-method", mean=_at("m", 2, 1), variance=_at("P", 2, 1)), *self._formulas())
        yield step(
            rules.PREDICT,
            say("kalman-start", state=Var(f"x{first}")),
            *start,
            claims=[self._claim(first, 0, self.model.start)],
        )
        times = list(range(1, self.run.last + 1))
        for time in _shown_times(times):
            if time > _TIMES_BEFORE_FOLDING and len(times) > _MOST_TIMES:
                yield step(rules.METHOD, say("times-folded", last=Var(f"x{time - 1}")))
            if time > first:
                yield self._predict(time)
            if self.run.reading(time) is not None:
                yield from self._update(time)
            elif time <= self.now:
                yield step(rules.METHOD, say("kalman-gap", observation=Var(f"y{time}")))
        if asked < self.now:
            yield from self._smooth(asked)

    def _predict(self, time: int) -> Block:
        lines, (a, q) = self.lines, self.model.transition
        before, after = (
            self.run.lifted(self.run.rounds[time - 1].updated),
            self.run.lifted(self.run.rounds[time].predicted),
        )
        upto = self._upto(time - 1)
        return step(
            rules.PREDICT,
            say("kalman-predict", state=Var(f"x{time}")),
            lines.line(_at("m", time, upto), lines.times(a, lines.of(before.mean)), after.mean),
            lines.line(
                _at("P", time, upto),
                tree.add([lines.times(a, lines.of(before.covariance), a.T), lines.of(q)]),
                after.covariance,
            ),
            claims=[self._claim(time, upto, after)],
        )

    def _update(self, time: int) -> Iterator[Block]:
        lines, (c, r), done = self.lines, self.model.emission, self.run.rounds[time]
        before, after, gain = (
            self.run.lifted(done.predicted),
            self.run.lifted(done.updated),
            self.run.field.lift(done.gain),
        )
        mean, covariance, reading = lines.of(before.mean), lines.of(before.covariance), lines.of(self.run.reading(time))
        claims = [self._claim(time, time, after, gain)]
        quotient = lines.over(
            lines.times(covariance, c.T), tree.add([lines.times(c, covariance, c.T), lines.of(r)]), len(r) == 1
        )
        yield step(rules.GAIN, say("kalman-gain"), lines.line(letter(f"K{time}"), quotient, gain), claims=claims)
        correction = lines.times(lines.of(gain), tree.minus(reading, lines.times(c, mean)))
        yield step(
            rules.UPDATE,
            say("kalman-update", observation=tree.Row((Var(f"y{time}"), "=", reading))),
            lines.line(_at("m", time, time), tree.add([mean, correction]), after.mean),
            lines.line(
                _at("P", time, time),
                tree.minus(covariance, lines.times(lines.of(gain), c, covariance)),
                after.covariance,
            ),
            claims=claims,
        )

    def _smooth(self, asked: int) -> Iterator[Block]:
        run, lines, now = self.run, self.lines, self.now
        yield step(rules.METHOD, say("smoother-method"), *self._smoother_formulas())
        back = list(run.smoothing(asked))
        shown = _shown_times([time for time, _, _ in back])
        laters = [run.rounds[now].updated, *(belief for _, _, belief in back)]
        for (time, lowered_gain, belief), lowered_later in zip(back, laters, strict=False):
            if time not in shown:
                continue
            if time == asked and len(shown) < len(back):
                yield step(rules.METHOD, say("times-folded", last=Var(f"x{time + 1}")))
            filtered, predicted = run.lifted(run.rounds[time].updated), run.lifted(run.rounds[time + 1].predicted)
            gain, later, result = run.field.lift(lowered_gain), run.lifted(lowered_later), run.lifted(belief)
            changes = [tree.minus(lines.of(new), lines.of(old)) for new, old in zip(later, predicted, strict=True)]
            quotient = lines.over(
                lines.times(lines.of(filtered.covariance), self.model.transition.matrix.T),
                lines.of(predicted.covariance),
                len(gain) == 1,
            )
            has_an_inverse = run.rounds[time + 1].predicted.covariance.rank() == gain.rows
            yield step(
                rules.BACKWARD,
                say("kalman-back", state=Var(f"x{time}")),
                lines.line(letter(f"G{time}"), quotient if has_an_inverse else None, gain),
                lines.line(
                    _at("m", time, now),
                    tree.add([lines.of(filtered.mean), lines.times(lines.of(gain), changes[0])]),
                    result.mean,
                ),
                lines.line(
                    _at("P", time, now),
                    tree.add(
                        [lines.of(filtered.covariance), lines.times(lines.of(gain), changes[1], lines.of(gain.T))]
                    ),
                    result.covariance,
                ),
                claims=[self._claim(time, now, result)],
            )

    def _smoother_formulas(self) -> Iterator[Block]:
        g, a = tree.Parameter("G_t"), tree.Parameter("A")
        (m_now, p_now), (m_next, p_next), (m_later, p_later), (m_all, p_all) = (
            [tree.Parameter(f"{name}_{{{index}}}") for name in "mP"] for index in ("t|t", "t+1|t", "t+1|T", "t|T")
        )
        gain = (
            tree.Quotient(tree.product([p_now, a]), p_next)
            if self.is_scalar
            else tree.product([p_now, transposed(a), inverted(p_next)])
        )
        yield Display(tree.Row((g, "=", gain)))
        yield Display(tree.Row((m_all, "=", tree.add([m_now, tree.product([g, tree.minus(m_later, m_next)])]))))
        yield Display(tree.Row((p_all, "=", tree.add([p_now, self._sandwich(g, tree.minus(p_later, p_next))]))))
