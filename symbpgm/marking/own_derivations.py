"""The lines of our own derivations. A student may copy them, and their words then need no checking."""

import contextlib
from collections.abc import Iterator
from dataclasses import replace

from symbpgm.questions.question import Question
from symbpgm.questions.solution import Solution
from symbpgm.support.errors import SymbpgmError
from symbpgm.support.wording import LANGUAGES

_MOST_VARIABLES = 10


def lines_of_the_derivations(question: Question) -> Iterator[str]:
    """On a small model, by every method."""
    methods = question.methods if len(question.model.variables) <= _MOST_VARIABLES else ()
    for method in (question.strategy.method, *methods):
        with contextlib.suppress(SymbpgmError):
            setup = replace(question.setup, strategy=replace(question.strategy, method=method))
            solution = Solution(replace(question, setup=setup))
            yield from (line.strip() for lang in LANGUAGES for line in str(solution.render(lang=lang)).splitlines())
