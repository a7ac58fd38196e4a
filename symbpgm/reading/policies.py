"""A policy in words: "take it if the forecast is bad, and otherwise leave it"."""

import itertools
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from symbpgm.answers.policy import Rule
from symbpgm.model.decisions import DecisionNetwork
from symbpgm.model.everyday import Meaning
from symbpgm.notation.names import true_and_false
from symbpgm.reading.cues import grammar_words

_BETWEEN_NAME_AND_STATE = re.compile(r"""[\s=:"'?]*(?:is|为|是)?\s*""")


class Token(NamedTuple):
    """A variable with a state, or else a word such as "otherwise"."""

    variable: str
    state: str
    part: int = 0
    """How many commas and the like come before it."""
    word: str = ""


class UnclearPolicy(Exception):
    pass


def _any_of(words: Sequence[str]) -> str:
    """A pattern for any one of them, as a whole word."""
    choices = "|".join(map(re.escape, sorted(words, key=len, reverse=True)))
    return rf"(?<![A-Za-z0-9_])(?:{choices})(?![A-Za-z0-9_])"


def _meanings(model: DecisionNetwork) -> dict[str, list[Token]]:
    """Each name or state of a decision, or of something that a decision knows."""
    names = [*model.decisions, *(name for known in model.decisions.values() for name in known)]
    meanings: dict[str, list[Token]] = {}
    for name in dict.fromkeys(names):
        for state in ("", *model.variables[name]):
            for word in (state or name, *model.words.get(Meaning(name, state or None), ())):
                meanings.setdefault(word.lower(), []).append(Token(name, state))
    for word, tokens in list(meanings.items()):
        meanings |= {
            word + ending: tokens for ending in ("s", "es", "ed") if word.isalpha() and word + ending not in meanings
        }
    for kind in ("otherwise", "except", "only", "refusal"):
        meanings |= {
            word: [Token("", "", word=kind)] for word in grammar_words(f"policy-{kind}") if word not in meanings
        }
    return meanings


def _tokens(text: str, model: DecisionNetwork) -> Iterator[Token]:
    meanings = _meanings(model)
    found = list(re.finditer(_any_of(list(meanings)), text))
    denial, joint = (_any_of(grammar_words(f"policy-{kind}")) for kind in ("denial", "joint"))
    latest = ""
    for place, word in enumerate(found):
        before, options = text[: word.start()], meanings[word[0]]
        following = found[place + 1] if place + 1 < len(found) else None
        gap = text[word.end() : following.start()] if following else "."
        next_options = meanings[following[0]] if following else []
        if word[0] == "no" and gap == " " and any(each.variable and not each.state for each in next_options):
            continue  # it only denies, as in "no test"
        token = next((each for each in options if each.variable == latest), options[0])
        if len(options) > 1 and token.variable != latest:
            raise UnclearPolicy
        token = token._replace(part=len(re.findall(rf"[,;，；、]|{joint}", before)))
        latest = token.variable or latest
        states = model.variables.get(token.variable, ())
        is_denied = bool(re.search(rf"{denial}\s*(?:to |the )?$", before))
        has_its_state_next = _BETWEEN_NAME_AND_STATE.fullmatch(gap) and any(
            each.variable == latest for each in next_options
        )
        if token.word:
            yield token
        elif token.state:
            yield from (token._replace(state=each) for each in states if (each == token.state) != is_denied)
        elif (
            token.variable in model.decisions
            and not has_its_state_next
            and _is_no_command(text[word.end() :], states, next_options)
        ):
            raise UnclearPolicy
        elif (truth := true_and_false(states)) and not has_its_state_next:
            yield token._replace(state=truth[is_denied])


def _is_no_command(words_after: str, actions: Sequence[str], following: Sequence[Token]) -> bool:
    """The name of a decision says "yes" in "drill if …", and not in "the test is too dear" or "hike if …, or stay"."""
    if true_and_false(tuple(actions)):
        return re.match(rf"\s*{_any_of(grammar_words('policy-judging'))}", words_after) is not None
    return not any(each.state in actions for each in following) and _is_before_a_condition(words_after)


def _is_before_a_condition(words: str) -> bool:
    return re.match(rf"\s*(?:$|[,.;]|{_any_of(grammar_words('before-a-rule'))})", words) is not None


def _tokens_of(sentence: str, model: DecisionNetwork) -> list[Token]:
    return list(_tokens(_with_bare_denials_spelled(sentence.lower()), model))


def _with_bare_denials_spelled(sentence: str) -> str:
    """The "not" of "but not if it rains" and of "otherwise do not" stands for a whole action."""
    denial, condition = (_any_of(grammar_words(role)) for role in ("policy-bare-denial", "before-a-rule"))
    return re.sub(rf"{denial}(?=\s*(?:$|[,，]|{condition}))", grammar_words("policy-refusal")[0], sentence)


def _with_refusals_as_actions(tokens: Sequence[Token], model: DecisionNetwork) -> list[Token]:
    """To "stop" is to say no at the first decision that knows what the sentence speaks of."""
    conditions = {each.variable for each in tokens if each.variable and each.variable not in model.decisions}
    knowing = [name for name, known in model.decisions.items() if conditions <= set(known)]
    decision = knowing[0] if conditions and knowing else list(model.decisions)[-1]
    truth = true_and_false(model.variables[decision])
    with_an_action = {each.part for each in tokens if each.variable == decision}
    found = []
    for token in tokens:
        if token.word != "refusal":
            found.append(token)
        elif truth is None or token.part in with_an_action:
            raise UnclearPolicy
        else:
            found.append(Token(decision, truth[1], token.part))
    return found


def _parts(tokens: Sequence[Token], model: DecisionNetwork) -> list[list[Token]]:
    """The tokens of each rule. A bare condition goes with the next action, unless that has one of its own."""

    def acts(part: Sequence[Token]) -> bool:
        return any(each.variable in model.decisions for each in part)

    def has_a_condition(part: Sequence[Token]) -> bool:
        return any(each.variable not in model.decisions for each in part)

    parts = [list(group) for _, group in itertools.groupby(tokens, lambda each: each.part)]
    joined: list[list[Token]] = []
    for place, part in enumerate(parts):
        earlier = joined[-1] if joined else []
        following = next(filter(acts, parts[place:]), [])
        ends_in_a_condition = has_a_condition(earlier[-1:]) and not part[0].word
        goes_on_with_it = not acts(part) and (not following or (ends_in_a_condition and has_a_condition(following)))
        if earlier and (goes_on_with_it or not acts(earlier)):
            earlier += part
        else:
            joined.append(part)
    if not all(map(acts, joined)) and any(map(acts, joined)):
        raise UnclearPolicy
    return list(filter(acts, joined))


def has_only_conditions(sentence: str, model: DecisionNetwork) -> bool:
    """As "if it rains, think again" has. Its action is in words that were not read."""
    names_a_state = any(each.state for each in _tokens_of(sentence, model))
    return names_a_state and not any(rules_in(sentence, model))


def rules_in(sentence: str, model: DecisionNetwork) -> Iterator[Rule]:
    """Within a rule, the latest decision is the one that is made. All else is its condition.

    >>> import symbpgm
    >>> [each.actions for each in rules_in("Drill if closed, otherwise do not drill", symbpgm.load("oil-wildcatter"))]
    [('yes',), ('no',)]
    """
    order = list(model.decisions)
    tokens = _with_refusals_as_actions(_tokens_of(sentence, model), model)
    for part in _parts(tokens, model):
        decision = max((each.variable for each in part if each.variable in order), key=order.index)
        actions = tuple(dict.fromkeys(each.state for each in part if each.variable == decision))
        conditions: dict[str, tuple[str, ...]] = {}
        for each in (each for each in part if each.variable not in ("", decision)):
            conditions[each.variable] = (*conditions.get(each.variable, ()), each.state)
        others = tuple(each for each in model.variables[decision] if each not in actions)
        words = {each.word for each in part} & {"except", "only"}
        if (words and len(others) != 1) or (conditions and not others):
            raise UnclearPolicy
        if "except" in words:
            actions, others = others, actions
        yield Rule(decision, actions, conditions)
        if words and conditions:
            yield Rule(decision, others, {})
