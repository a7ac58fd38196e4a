"""What the words around a value say that it is: a step of inference, or the chance of one event given others."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from symbpgm.reading.chains import Chain
from symbpgm.reading.cues import is_chinese, step_names
from symbpgm.reading.pieces import Mention, Piece, Word, any_has, at, is_word, last_of, says_little
from symbpgm.reading.remarks import has_word, phrases_among

Named = Mapping[str, str | None]
"""Variables, each with its state if one is named."""
RATIOS = {"prior-odds", "posterior-odds", "likelihood-ratio"}
_LONGEST_CAPTION = 20
"""In pieces."""
# With one of these the value may be something else than what the other words name.
_UNSETTLING = ("negation", "alternative", "operator", "modifier", "comparison", "remainder", "respectively", "odds")


@dataclass(frozen=True)
class Caption:
    """With no steps, the value is the chance of `events` given `given`."""

    steps: tuple[str, ...]
    events: Named
    given: Named = field(default_factory=dict)
    time: str | None = None
    is_firm: bool = True
    """Whether its words can mean nothing else. A loose caption may explain a value, but cannot refute it."""

    def in_the_case(self, other: Named) -> "Caption | None":
        """The same, with other states for some of its variables."""
        own = {**self.events, **self.given}
        if not other or not other.keys() <= own.keys() or all(own[name] == other[name] for name in other):
            return None
        events = {name: other.get(name, state) for name, state in self.events.items()}
        given = {name: other.get(name, state) for name, state in self.given.items()}
        return replace(self, events=events, given=given)


def captions_of(chains: Sequence[Chain]) -> Iterator[Caption | None]:
    """One for each chain. A value may carry on from the last, as in "the likelihood is 0.9 for rain and 0.2 for sun"."""
    last: Caption | None = None
    for earlier, chain in zip([None, *chains], chains, strict=False):
        lead, tail = _lead(chain), _tail(chain)
        goes_on = earlier is not None and earlier.clause.sentence == chain.clause.sentence
        another_case = _another_case(last, chain, [*lead, *tail]) if last and goes_on else None
        is_too_long = len(lead) + len(tail) > _LONGEST_CAPTION
        only_changes_the_condition = last and another_case and _named([*lead, *tail]).keys() <= last.given.keys()
        of_its_own = None if only_changes_the_condition else _of_a_chance(chain, lead, tail)
        last = None if is_too_long else _of_a_step(chain, lead, tail) or of_its_own or another_case
        yield last


def steps_named(pieces: Sequence[Piece]) -> list[str]:
    return [step_names()[name] for name, _, _ in phrases_among(pieces, step_names())]


def _lead(chain: Chain) -> list[Piece]:
    """The words before it, less those that still belong to the value before."""
    if len(chain.clause.pieces) == 1 and any_has(chain.context, "copula"):
        return chain.context
    follows_a_value = len(chain.before) < chain.place
    joints = [place for place, piece in enumerate(chain.before) if _is_a_joint(piece)]
    return chain.before[joints[0] + 1 :] if follows_a_value and joints else chain.before


def _tail(chain: Chain) -> list[Piece]:
    """The words after it, up to those of the next value."""
    ends_its_clause = last_of(chain.after) is chain.clause.pieces[-1]
    own = list(itertools.takewhile(lambda piece: not _is_a_joint(piece) and not piece.is_sign(":"), chain.after))
    is_followed_by_names = all(says_little(piece) or isinstance(piece, Mention) for piece in chain.after)
    if ends_its_clause:
        return chain.after if is_followed_by_names else own
    return own if len(own) < len(chain.after) else []


def _is_a_joint(piece: Piece) -> bool:
    return piece.has("conjunction") or piece.is_sign(",", "->", "→", "=>")


def _named(pieces: Sequence[Piece]) -> Named:
    return {piece.variable: piece.state for piece in pieces if isinstance(piece, Mention)}


def _names_two_states(pieces: Sequence[Piece]) -> bool:
    mentions = {(piece.variable, piece.state) for piece in pieces if isinstance(piece, Mention)}
    return len(mentions) > len(_named(pieces))


def _adds_nothing(piece: Piece) -> bool:
    is_of_a_case = isinstance(piece, Mention) or piece.has("time", "conditioning", "ordinal", "unit")
    is_a_sign_of_work = piece.is_sign("*", "/", "+", "->", "→", "=>")
    has_no_content = says_little(piece) or is_word(piece, "beside-a-step", "a-chance")
    return is_of_a_case or (has_no_content and not is_a_sign_of_work)


def _another_case(last: Caption, chain: Chain, words: Sequence[Piece]) -> Caption | None:
    if chain.clause.role == "conclusion" or any_has(words, "negation", "answer", "quantity", "outcome"):
        return None
    if last.steps and chain.shared_label and not words:
        return replace(last, events={}, is_firm=False)  # "the likelihoods are 0.9 and 0.2"
    caption = last.in_the_case(_named(words))
    return replace(caption, is_firm=last.is_firm and all(map(_adds_nothing, words))) if caption else None


def _of_a_step(chain: Chain, lead: list[Piece], tail: list[Piece]) -> Caption | None:
    """As in "likelihood 0.8", "the backward message is (0.69, 0.41)" and "0.3 is the prior"."""
    is_said_to_be = at(tail, 0).has("copula") or is_word(at(tail, 0), "namely")
    is_said_to_be |= is_word(at(tail, 0), "article") and all(map(says_little, lead))  # "and c the specificity"
    is_named_after = is_said_to_be and (all(map(says_little, lead)) or bool(steps_named(tail)))
    words = tail if is_named_after else lead
    found = [(step_names()[name], first, last) for name, first, last in phrases_among(words, step_names())]
    steps = tuple(step for step, _, _ in found)
    is_said_to_be_something_else = is_said_to_be and not is_named_after and bool(_named(tail))
    if not steps or "none" in steps or is_said_to_be_something_else:
        return None
    in_names = {place for _, first, last in found for place in range(first, last + 1)}
    others = [piece for place, piece in enumerate(words) if place not in in_names]
    _, _, end = found[-1]
    follows_its_name = chain.is_lone_value and end == len(words) - 1 and not is_named_after
    is_said_to_be_of_it = chain.is_lone_value and len(words) == end + 2 and words[-1].has("genitive")
    follows_its_name |= is_said_to_be_of_it and has_word(words[:end], "article")  # "with a likelihood ratio of 16"
    is_plainly_labelled = all(map(_adds_nothing, others)) and not has_word(others, "before-an-operand")
    may_be_worked_with = not chain.is_lone_value and not _is_linked(chain, words[end + 1 :])
    is_firm = (follows_its_name or is_plainly_labelled) and not may_be_worked_with
    is_firm &= not any_has(tail, *_UNSETTLING) and not any_has(lead, "negation", "modifier")
    is_firm &= not _ends_a_formula_in_words(chain, lead)
    case = [*lead, *tail] if is_plainly_labelled else [*words[end:], *tail]
    time = next((piece.text for piece in case if piece.has("time")), None)
    if _names_two_states(case):
        case = case[::-1] if set(steps) <= RATIOS else []  # in "rain against sun" the first is on top
    return Caption(steps, _named(case), time=time, is_firm=is_firm)


def _ends_a_formula_in_words(chain: Chain, lead: Sequence[Piece]) -> bool:
    """As "likelihood" does in "joint = prior * likelihood = 0.24"."""
    earlier = at(chain.clause.pieces, chain.place - len(lead) - 1)
    return earlier.text.endswith(("*", "/", "=")) or any(piece.text.endswith(("*", "/", "=")) for piece in lead)


def _is_linked(chain: Chain, between: Sequence[Piece]) -> bool:
    """Whether "is", a colon or = stands between its name and the value."""
    has_an_equals_sign = chain.clause.pieces[chain.place].text.startswith(("=", "≈"))
    return has_an_equals_sign or any(piece.has("copula") or piece.is_sign(":") for piece in between)


def _of_a_chance(chain: Chain, lead: list[Piece], tail: list[Piece]) -> Caption | None:
    """As in "the chance of X given Y is 0.3", "with Y, X has probability 0.3" and "X 30% of the time"."""
    words = [*lead, *tail]
    if any_has(words, *_UNSETTLING) or _names_two_states(words):
        return None
    outcome = _outcome(lead, tail)
    events = _named([piece for piece in words if piece in outcome])
    given = {name: state for name, state in _named(words).items() if name not in events}
    if not events or None in events.values():
        return None
    is_firm = all(map(_adds_nothing, outcome)) and not (len(events) > 1 and is_chinese(last_of(lead).text))
    return Caption((), events, given, is_firm=is_firm)


def _outcome(lead: Sequence[Piece], tail: Sequence[Piece]) -> Sequence[Piece]:
    """The words for what has the chance. The other events are conditions."""
    chances = [place for place, piece in enumerate(lead) if is_word(piece, "a-chance")]
    if not chances and is_word(at(tail, 0), "opens-an-event") and len(_named(tail)) == 2 and not _named(lead):
        return _from_the_last_event(tail)  # "5% of weak students get a high score"
    if not chances:
        return _from_the_last_event(lead) if is_word(at(tail, 0), "how-often") else ()
    before, after = lead[: chances[-1]], lead[chances[-1] + 1 :]
    if is_chinese(lead[chances[-1]].text):
        closings = [place for place, piece in enumerate(before) if is_word(piece, "closes-a-condition")]
        return before[max(closings, default=-1) + 1 :]
    if is_word(at(after, 0), "opens-an-event") and _named(after):
        return list(itertools.takewhile(lambda piece: not is_word(piece, "opens-a-condition"), after))
    return _from_the_last_event(before) if any(isinstance(each, Word) for each in before[-2:]) else ()


def _from_the_last_event(words: Sequence[Piece]) -> Sequence[Piece]:
    """None if that is a condition, or one of several that may have the chance together."""
    place = max((place for place, piece in enumerate(words) if isinstance(piece, Mention)), default=None)
    if place is None:
        return ()
    earlier = last_of([piece for piece in words[:place] if not is_word(piece, "article")])
    is_one_of_several = earlier.has("conjunction") and bool(_named(words[:place]))
    return () if is_one_of_several or is_word(earlier, "opens-a-condition") else words[place:]
