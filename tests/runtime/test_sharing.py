"""Values cross between processes, and are shared between threads."""

import contextlib
import copy
import pickle
import sys
from concurrent.futures import ThreadPoolExecutor

import every_question
import pytest

import symbpgm
from symbpgm.runtime import deadlines


def travelled(value):
    return pickle.loads(pickle.dumps(value))  # noqa: S301


@pytest.mark.parametrize("name", symbpgm.examples())
def test_a_model_is_pickled_whole(name):
    model = symbpgm.load(name)
    for twin in (travelled(model), copy.deepcopy(model)):
        assert type(twin) is type(model)
        assert symbpgm.dumps(twin, "yaml") == symbpgm.dumps(model, "yaml")


def test_every_solution_is_pickled_before_and_after_it_is_shown():
    for name, question, options in every_question.CASES:
        solution = symbpgm.solve(every_question.model(name), question, **options)
        fresh = travelled(solution)
        shown = solution.render()
        assert fresh.render() == shown, question
        assert travelled(solution).to_dict() == solution.to_dict(), question


def test_a_verification_and_a_verdict_are_pickled(burglary):
    verification = symbpgm.solve(burglary, "P(B | J=t)").verify()
    assert travelled(verification) == verification
    for question, answer in [
        ("P(B=t | J=t, M=t)", "0.00059"),
        ("P(B=t | J=t)", "P(B=t | J=t) = P(J=t | B=t) P(B=t)\n= 0.00085"),
        ("P(B=t)", "1/("),
        ("B ⊥ E | J", "yes"),
        ("moralize", "B-A, E-A, A-J, A-M"),
    ]:
        verdict = symbpgm.check(burglary, question, answer)
        assert travelled(verdict).to_dict(lang="zh") == verdict.to_dict(lang="zh")


@pytest.mark.parametrize(
    "mistake",
    [
        lambda model: symbpgm.solve(model, "P(Bee=t"),
        lambda model: symbpgm.solve(model, "P(B | J=t, J=f)"),
        lambda model: symbpgm.solve(model, "P(B | J=t)", limits=symbpgm.Limits(cells=1)),
        lambda model: symbpgm.loads("variables: [a]\nfactors: {f(a): 1/0}"),
        lambda model: symbpgm.loads("variables: [a]\nfactors: {f(b): 1}"),
        lambda model: symbpgm.loads("a -> b -> "),
    ],
)
def test_an_error_is_pickled_with_its_kind_and_message(burglary, mistake):
    with pytest.raises(symbpgm.SymbpgmError) as raised:
        mistake(burglary)
    twin = travelled(raised.value)
    assert (type(twin), str(twin)) == (type(raised.value), str(raised.value))


def test_threads_that_save_into_one_folder_each_write_their_own_answer(burglary, tmp_path):
    solutions = [symbpgm.solve(burglary, f"P({name}=t)") for name in burglary.variables] * 40
    paths = [tmp_path / f"{number}.md" for number in range(len(solutions))]
    with ThreadPoolExecutor(8) as threads:
        list(threads.map(symbpgm.Solution.save, solutions, paths))
    assert [path.read_text("utf-8") for path in paths] == [solution.render("markdown") for solution in solutions]
    assert len(list(tmp_path.iterdir())) == len(paths)


def test_threads_that_share_models_get_the_answers_of_one_thread():
    def worked(case):
        name, question, options = case
        solution = symbpgm.solve(every_question.model(name), question, **options)
        return solution.render(), solution.verify()

    with ThreadPoolExecutor(8) as threads:
        together = list(threads.map(worked, every_question.CASES))
    assert together == list(map(worked, every_question.CASES))


def test_a_deadline_stops_endless_work_in_a_thread_even_where_it_catches_errors():
    def endless():
        while True:
            try:
                copy.copy(0)
            except Exception:
                continue

    with ThreadPoolExecutor(1) as threads, pytest.raises(symbpgm.LimitError, match="the loop did not finish"):
        threads.submit(deadlines.within, 1, "the loop", endless).result()
    assert deadlines.within(60, "a sum", lambda: 1 + 1) == 2


def test_a_deadline_that_the_work_swallows_comes_again():
    def stubborn():
        with contextlib.suppress(BaseException):
            while True:
                copy.copy(0)
        while True:
            copy.copy(0)

    before = sys.gettrace(), sys.getprofile()
    with pytest.raises(symbpgm.LimitError):
        deadlines.within(1, "the loop", stubborn)
    assert (sys.gettrace(), sys.getprofile()) == before
