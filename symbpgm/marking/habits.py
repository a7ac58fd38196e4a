"""Steps that are false as they stand, though the thought behind them is sound. Markers differ on these, so a person looks."""

import contextlib
from collections.abc import Iterator, Sequence

from symbpgm.marking.checked import UNCHECKABLE, Checked, Link
from symbpgm.marking.closeness import UNNOTICED, approximate
from symbpgm.marking.links import Links, normalized
from symbpgm.notation import tree
from symbpgm.notation.tree import Is, Node, Probability
from symbpgm.reading.setting import Setting
from symbpgm.support.wording import Text, say

_MOST_OBSERVATIONS = 5
_SCALES = [10**power for power in range(2, 10)]


def habit_behind(checked: Checked, link: Link, links: Links, setting: Setting) -> Text | None:
    """What a false step most likely means. None if it is plainly false."""
    if checked.chain.sides[link.right].relation not in ("=", "≈"):
        return None
    with contextlib.suppress(*UNCHECKABLE):
        if habit := _and_then(checked, link, links) or _and_then_later(checked, link, links):
            return habit
        gives_a_value = all(map(tree.is_arithmetic, checked.entries[link.right]))
        if (
            gives_a_value
            and not _is_a_rival_question(checked.head, setting)
            and holds_given_the_evidence(checked, link, links, setting)
        ):
            return say("evidence-left-out")
    return None


def _is_a_rival_question(term: Node, setting: Setting) -> bool:
    """As P(B | J) is, where P(B | J, M) is asked for. Who writes some of the evidence is held to that."""
    if not isinstance(term, Probability) or setting.has_times:
        return False
    return bool(term.given) and set(tree.mentioned(*term.events)) == set(setting.asked)


def _and_then(checked: Checked, link: Link, links: Links) -> Text | None:
    """An equals sign may mean "and then", as in "0.3 · 0.8 = 0.24 + 0.035" and "(0.1, 0.3) = (0.25, 0.75)"."""
    before, after = checked.entries[link.left], checked.entries[link.right]
    if not all(map(tree.is_arithmetic, (*before, *after))):
        return None
    if len(before) > 1 and links.all_equal(normalized(before), after) != "false":
        return say("equals-for-normalizing")
    is_a_number = len(before) == 1 and approximate(links.value_if_any(before[0])) is not None
    if is_a_number and links.equal(tree.product([*before, *after]), tree.ONE) == "exact":
        return say("equals-for-then")  # a precision is turned into a variance
    pairs = zip(before, after, strict=True)
    has_a_result = link is not checked.links[-1]
    goes_on = has_a_result and all(
        any(links.equal(old, each) != "false" for each in _openings(new)) for old, new in pairs
    )
    return say("equals-for-then") if goes_on else None


def _openings(formula: Node) -> Iterator[Node]:
    """The number with which it begins, and each longer part that begins there."""
    while isinstance(formula, tree.Add | tree.Product | tree.Quotient):
        formula = next(formula.children())
        yield formula


def _and_then_later(checked: Checked, link: Link, links: Links) -> Text | None:
    """The term that heads such a line is equated with its end, and not with its first step."""
    later = (each for each in checked.links if each.left >= link.right and each.truth == "false")
    habit = next(filter(None, (_and_then(checked, each, links) for each in later)), None)
    is_headed = link is checked.links[0] and not tree.is_arithmetic(checked.entries[link.left][0])
    if not habit or not is_headed:
        return None
    ends_in_its_value = links.all_equal(checked.first_entries, checked.last_entries) != "false"
    return habit if ends_in_its_value else None


def holds_given_the_evidence(checked: Checked, link: Link, links: Links, setting: Setting) -> bool:
    """As "P(A=t) = 0.94" does, where B=t is given and goes without saying."""
    sides = (checked.entries[link.left], checked.entries[link.right])
    has_a_term = any(isinstance(part, Probability) for side in sides for entry in side for part in entry.walk())
    is_of_an_effect = setting.subject is not None and tree.has_an_intervention(setting.subject)
    if not has_a_term or not links.model.has_numbers or is_of_an_effect:
        return False
    for evidence in _parts_of_the_evidence(setting):
        before, after = ([_given(entry, evidence) for entry in side] for side in sides)
        if links.all_equal(before, after) != "false":
            return True
    return False


def is_on_another_scale(checked: Checked, link: Link, links: Links, setting: Setting) -> bool:
    """Whether it counts in percent or in millionths, or gives an assignment its weight with the evidence."""
    before, after = checked.entries[link.left][0], checked.entries[link.right][0]
    if isinstance(before, Probability) and not before.given and not setting.wants_numbers:
        return links.equal(Probability((*before.events, *setting.evidence)), after) != "false"
    one, other = (approximate(links.value_if_any(side)) for side in (before, after))
    if not setting.is_probability or not one or not other or min(one, other) < 0 or max(one, other) <= 1:
        return False  # below 1, a power of ten is a slip of the decimal point
    ratio = max(one, other) / min(one, other)
    return any(abs(ratio - scale) <= scale * UNNOTICED for scale in _SCALES)


def _parts_of_the_evidence(setting: Setting) -> list[Sequence[Is]]:
    """All of it, each observation, and in a chain what has been seen by each time."""
    seen = setting.evidence or (tree.events_of(setting.stated) if setting.has_times else ())
    if len(seen) > _MOST_OBSERVATIONS:
        return [seen]
    so_far = (seen[:count] for count in range(1, len(seen)) if setting.has_times)
    return list(dict.fromkeys(filter(None, (seen, *((each,) for each in seen), *so_far))))


def _given(formula: Node, evidence: Sequence[Is]) -> Node:
    """With that behind the bar of each probability that does not name it."""
    if isinstance(formula, tree.Number):
        return formula
    if not isinstance(formula, Probability):
        return tree.mapped(formula, lambda each: _given(each, evidence))
    named = tree.mentioned(formula)
    unnamed = (each for each in evidence if each.variable not in named)
    return Probability(formula.events, (*formula.given, *unnamed), formula.letter) if formula.letter == "P" else formula
