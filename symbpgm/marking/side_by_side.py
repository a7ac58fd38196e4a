"""Two bare answers with only a sign between them, as in "是/否" and "{A} vs {A, E}". Neither has been chosen."""

import contextlib
import re
from collections.abc import Callable, Iterator

from symbpgm.exact.rounding import Rounding
from symbpgm.marking.verdict import Verdict
from symbpgm.questions.question import Question
from symbpgm.reading.pieces import Word, lexemes
from symbpgm.support.errors import SymbpgmError

_LONGEST_TEXT = 100
_LONGEST_YES_OR_NO = 4
"""In words, or in Chinese characters."""
_BETWEEN_ANY = r"\b(?:vs\.?|versus|and/or)(?!\w)|(?<!\d)\([a-d]\)|\] ?\[|、|(?<!\S)\?"
# Beside numbers, these are arithmetic or layout.
_BETWEEN_OTHERS = r"<->|[/|\\&;；\n(（]| ~ | - |(?<=\}),? ?(?=\{)|,? (?=none\b)|(?<=\bnone),? "
_A_CROSS = re.compile(r"[✗✘❌×]\W?$")
"""It says that what stands before it is false."""
_AROUND_A_PART = " [])）"


def offers_two_answers(
    question: Question, source: str, wants_numbers: bool, rounding: Rounding, mark: Callable[[str], Verdict]
) -> bool:
    """Whether the text opens with a right answer and a wrong one, in either order. `mark` judges a part by itself."""

    def is_right(part: str) -> bool | None:
        with contextlib.suppress(SymbpgmError):
            if question.proposition is None:
                return question.judge(question.read(part), rounding).accepted
            if len(lexemes(part.replace("-", ""))) <= _LONGEST_YES_OR_NO:
                return {"correct": True, "incorrect": False}.get(mark(part).verdict)
        return None

    if len(source) > _LONGEST_TEXT or _A_CROSS.search(source):
        return False
    pairs = _ways_to_part(source, wants_numbers, is_yes_or_no=question.proposition is not None)
    return any({is_right(first), is_right(second)} == {True, False} for first, second in pairs)


def _ways_to_part(source: str, wants_numbers: bool, is_yes_or_no: bool) -> Iterator[tuple[str, str]]:
    """One remark may follow the two. In English, a space is enough between a yes and a no."""
    joints = _BETWEEN_ANY if wants_numbers else f"{_BETWEEN_ANY}|{_BETWEEN_OTHERS}"
    stripped = (part.strip(_AROUND_A_PART) for part in re.split(joints, source))
    parts = [part for part in stripped if part]
    if len(parts) in (2, 3):
        yield parts[0], parts[1].partition(". ")[0]
    words = source.split()
    is_said_twice = len(set(words)) < len(words) and all(isinstance(lexemes(word)[0], Word) for word in words)
    if is_yes_or_no and is_said_twice:
        yield " ".join(words[:-1]), words[-1]
