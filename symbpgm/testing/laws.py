"""Laws for your own inference, and for your conversions of a model."""

from collections.abc import Callable, Mapping

from hypothesis import strategies as st

from symbpgm.model.located import Keys
from symbpgm.model.model import Model
from symbpgm.questions.solution import solve
from symbpgm.testing import strategies
from symbpgm.testing.trials import EXAMPLES, MODEL_SIZES, Trial, by_tuples, is_close, uphold


def _agrees(got: Keys, true: Keys, tolerance: float) -> bool:
    """A row of probability 0 may be left out."""
    cells, expected = by_tuples(got), by_tuples(true)
    are_close = (is_close(cells.get(row, 0), value, tolerance) for row, value in expected.items())
    return cells.keys() <= expected.keys() and all(are_close)


def check_elimination(
    function: Callable[[Model, list[str], dict[str, str], list[str]], Keys],
    *,
    models: st.SearchStrategy[Model] | None = None,
    tolerance: float = 1e-9,
    examples: int = EXAMPLES,
    seed: int = 0,
) -> None:
    """`function(model, variables, evidence, order)` gives the posterior, as a dict by tuples of states."""
    __tracebackhide__ = True

    @st.composite
    def trials(draw: st.DrawFn, size: int) -> Trial[Keys]:
        model = draw(strategies.models(size) if models is None else models)
        query = draw(strategies.queries(model))
        order = draw(strategies.orders(model, query))
        true = solve(model, str(query)).value

        def accepts(got: Keys) -> bool:
            return _agrees(got, true, tolerance)

        question = f"{query}, in the order {order}"
        return Trial(
            model, question, true, lambda: function(model, [*query.variables], dict(query.evidence), [*order]), accepts
        )

    uphold(trials, MODEL_SIZES if models is None else [0], examples, seed)


def check_message_passing(
    function: Callable[[Model, dict[str, str]], Mapping[str, Keys]],
    *,
    tolerance: float = 1e-9,
    examples: int = EXAMPLES,
    seed: int = 0,
) -> None:
    """`function(model, evidence)` gives each unobserved variable's marginal, by state. The factor graph has no loop."""
    __tracebackhide__ = True

    @st.composite
    def trials(draw: st.DrawFn, size: int) -> Trial[Mapping[str, Keys]]:
        model = draw(strategies.factor_trees(size))
        evidence = dict(draw(strategies.queries(model, max_variables=1)).evidence)
        given = ", ".join(f"{name}={state}" for name, state in evidence.items())
        question = f"marginals(| {given})" if given else "marginals"
        true = solve(model, question).value

        def accepts(got: Mapping[str, Keys]) -> bool:
            return all(_agrees(got[name], marginal, tolerance) for name, marginal in true.items())

        return Trial(model, question, true, lambda: function(model, dict(evidence)), accepts)

    uphold(trials, MODEL_SIZES, examples, seed)


def check_same_joint(
    function: Callable[[Model], Model],
    *,
    models: st.SearchStrategy[Model] | None = None,
    examples: int = EXAMPLES // 3,
    seed: int = 0,
) -> None:
    """`function(model)` gives a model with exactly the same joint distribution."""
    __tracebackhide__ = True

    def trial(model: Model) -> Trial[Model]:
        question = f"P({', '.join(model.variables)})"
        true = solve(model, question).value
        return Trial(model, question, true, lambda: function(model), lambda got: solve(got, question).value == true)

    def trials(size: int) -> st.SearchStrategy[Trial[Model]]:
        drawn = strategies.models(size) if models is None else models
        return drawn.map(trial)

    uphold(trials, MODEL_SIZES if models is None else [0], examples, seed)
