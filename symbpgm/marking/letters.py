"""Values that work gives to a usual name, such as h(rain) or K. They define the name, and also claim its value."""

import contextlib
import re
from collections.abc import Sequence

from symbpgm.answers.value import is_match
from symbpgm.marking.checked import UNCHECKABLE, Checked
from symbpgm.marking.standing import values_of
from symbpgm.marking.work import Work
from symbpgm.marking.written_values import written_value
from symbpgm.notation import tree
from symbpgm.notation.names import bare
from symbpgm.notation.printing import text
from symbpgm.questions.question import Lettered
from symbpgm.support.wording import say


def _bare_name(checked: Checked) -> str:
    head = checked.head
    return bare(text(head)) if isinstance(head, tree.Apply) else ""


def check_letters(work: Work, quantities: Sequence[Lettered]) -> None:
    """A value that is not the name's goes to a person, since the student may mean something else by that name."""
    for checked in work.checked if quantities else ():
        name = _bare_name(checked)
        quantity = next((each for each in quantities if re.fullmatch(each.pattern, name)), None)
        if quantity is None or checked.reading.is_vector or not values_of(checked):
            continue
        checked.is_another_quantity = not quantity.may_be_the_answer
        with contextlib.suppress(*UNCHECKABLE):
            written = written_value(checked, work.setting)
            fits = any(is_match(written, each, work.model.domain, least_digits=1) for each in quantity.values)
            if checked.chain.clause.polarity == "asserted" and not fits:
                work.marks[checked.chain.line].add("unknown", say("not-its-usual-value", name=checked.head))
