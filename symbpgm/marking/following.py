"""Follow-through: noting the wrong values that a chain arrives at, and excusing a later step that only uses them."""

import contextlib

from symbpgm.marking.checked import UNCHECKABLE, Checked, Link
from symbpgm.marking.links import Entries, Links, normalized
from symbpgm.marking.slips import Slips, number_in
from symbpgm.notation import tree
from symbpgm.notation.values import NoValue

_MOST_VECTORS_KEPT = 5


def note_slips(checked: Checked, last_sound: int, slips: Slips, links: Links) -> None:
    """Keep the result of a false chain, with what it should have been: the value of the side at `last_sound`."""
    sides = (checked.first_entries, checked.entries[last_sound], checked.last_entries)
    with contextlib.suppress(NoValue):
        for term, sound, written in zip(*sides, strict=True):
            slips.add(term, written, links.value_if_any(sound))
            if isinstance(term, tree.Probability) and links.is_given_entry(term):
                slips.miscopy(term, written)
    if checked.reading.is_vector:
        slips.vectors = [*slips.vectors, checked.last_entries][-_MOST_VECTORS_KEPT:]
    slips.line = checked.chain.line


def carry_slips(checked: Checked, slips: Slips, links: Links) -> bool:
    """Sound arithmetic on a wrong number gives another, which later lines may use. Return whether the chain is such."""
    if slips.line is None or not checked.links or checked.is_scaled:
        return False
    uses_a_slip = False
    for formula, result in zip(checked.first_entries, checked.last_entries, strict=True):
        if not tree.is_arithmetic(formula):
            continue
        mended = next(slips.mended(formula), None)
        if mended is not None:
            uses_a_slip = True
            with contextlib.suppress(NoValue):
                slips.add(formula, result, links.value_if_any(mended))
    return uses_a_slip


def follows_from_a_slip(checked: Checked, link: Link, slips: Slips, links: Links) -> bool:
    """Whether a false step would be true if the student's earlier wrong values were right."""
    if slips.line is None:
        return False
    before, after = checked.entries[link.left], checked.entries[link.right]
    up_to_scale = checked.is_scaled and checked.reading.is_vector
    with contextlib.suppress(*UNCHECKABLE):
        their_before = [slips.with_their_terms(entry) for entry in before]
        their_after = [slips.with_their_terms(entry) for entry in after]
        if _agree(their_before, their_after, links, up_to_scale):
            return True
        if _holds_once_mended(before, after, slips, links, up_to_scale):
            return True
        if _normalizes_a_wrong_vector(after, slips, links):
            return True
        if slips.believed is not None:
            return _agree(before, after, links.in_model(slips.believed), up_to_scale)
    return False


def may_hide_a_slip(checked: Checked, link: Link, slips: Slips, links: Links) -> bool:
    """Whether a term is given a value with a new number in it, which a wrong one may have gone into unseen.

    After "0.7 · 0.05 = 0.35", the 0.59 of "0.24 / 0.59" is such a number.
    """
    before, after = checked.entries[link.left], checked.entries[link.right]
    if all(map(tree.is_arithmetic, before)) or not all(map(tree.is_arithmetic, after)):
        return False
    numbers = {
        number_in(part, links.model) for entry in after for part in entry.walk() if isinstance(part, tree.Number)
    }
    return any(
        slips.may_have_gone_into(each, {*numbers, *links.exact, *links.rounded})
        for each in numbers - links.exact
        if each
    )


def _agree(left: Entries, right: Entries, links: Links, up_to_scale: bool) -> bool:
    if up_to_scale:
        return links.proportional(left, right) != "false"
    return links.all_equal(left, right) != "false"


def _holds_once_mended(before: Entries, after: Entries, slips: Slips, links: Links, up_to_scale: bool) -> bool:
    """Whether the step is true with the right numbers put in for some of the wrong ones."""
    mendings = [list(slips.mended(entry)) or [entry] for entry in after]
    fully_mended = [options[0] for options in mendings]
    if up_to_scale and links.proportional(before, fully_mended) != "false":
        return True
    for left, right, options in zip(before, after, mendings, strict=True):
        if not any(links.is_near(left, option) for option in [right, *options]):
            return False
    return True


def _normalizes_a_wrong_vector(entries: Entries, slips: Slips, links: Links) -> bool:
    if len(entries) <= 1:
        return False
    as_long = (vector for vector in slips.vectors if len(vector) == len(entries))
    return any(links.all_equal(normalized(vector), entries) != "false" for vector in as_long)
