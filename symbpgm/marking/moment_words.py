"""What the words before a value make it: a mean or a spread, and that of the prior, a prediction, the noise or the posterior."""

import itertools

from symbpgm.answers.analytic import Spread
from symbpgm.answers.value import Written
from symbpgm.marking.checked import Checked
from symbpgm.marking.work import Work
from symbpgm.marking.written_values import as_written
from symbpgm.notation.tree import Apply
from symbpgm.reading.cues import kinds_of
from symbpgm.reading.pieces import NOTHING, Maths, Piece, is_word, says_little
from symbpgm.reading.shorthand import NamedNormal

SPREADS: tuple[Spread, ...] = ("variance", "deviation", "precision")
MOMENTS = ("mean", *SPREADS)


def moment_named(checked: Checked) -> str | None:
    """The last word for a moment in its label decides, or else one in its name, as in post_mean."""
    for piece in reversed(checked.chain.label):
        for kind in MOMENTS:
            if piece.has(kind):
                return kind
    words = (word for name in checked.names if isinstance(name, Apply) for word in name.name.split("_"))
    return next((kind for word in words for kind in MOMENTS if kind in kinds_of(word)), None)


def stage_of(checked: Checked, work: Work) -> str | None:
    """In "the prior has mean 0 and variance 1", both values are the prior's."""
    noun = next(itertools.filterfalse(_is_in_a_list_of_moments, reversed(work.said_before(checked))), NOTHING)
    if noun.has("prior"):
        return "prior"
    stages = {"predicting": "prediction", "noise": "noise", "a-posterior": "posterior"}
    is_its_own = any(is_word(piece, "its") for piece in checked.chain.before[:1]) and noun is NOTHING
    return next((stage for role, stage in stages.items() if is_word(noun, role)), "posterior" if is_its_own else None)


def is_a_moment_of_the_prior(checked: Checked, work: Work) -> bool:
    return moment_named(checked) is not None and stage_of(checked, work) == "prior"


def _is_in_a_list_of_moments(piece: Piece) -> bool:
    goes_on_to_something_else = piece.has("conclusion", "contrast", "outcome") or piece.is_sign("→", "->", "=>", "∴")
    is_of_the_list = says_little(piece) or piece.has(*MOMENTS, "normal-family") or isinstance(piece, Maths)
    return is_of_the_list and not goes_on_to_something_else


def written_moments(normal: NamedNormal, work: Work) -> tuple[Written, Written]:
    """Its mean and its spread, with the student's own names replaced."""
    mean, spread = (work.names.entry(part, 0, [{}]) for part in (normal.mean, normal.spread))
    return as_written([(mean, "")], work.setting), as_written([(spread, "")], work.setting)
