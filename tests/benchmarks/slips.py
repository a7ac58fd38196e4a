"""What one change does to the verdict on a stored answer: a planted slip, or careless typing.

A planted slip should end the acceptance of a right answer. Not every one makes it false, since it may fall in pasted code,
in an attempt that is withdrawn, or in the number of a step. Careless typing should change no verdict.
"""

import itertools
import json
import random
import re
import warnings
from collections import Counter
from pathlib import Path

from marking import model

import symbpgm

ONE_ANSWER_IN = 7
SEED = 0
PAIRS = """open/blocked active/inactive opens/blocks observed/unobserved higher/lower more/less parent/child parents/children
ancestor/descendant collider/fork prior/posterior numerator/denominator same/different mean/variance
burglary/earthquake wet/dry easy/hard strong/weak high/low John/Mary 阻断/激活 父节点/子节点 对撞/分叉 先验/后验 分子/分母
上升/下降 高于/低于 相同/不同 均值/方差 盗窃/地震 下雨/晴天"""
OPPOSITES = {one: other for pair in PAIRS.split() for one, other in itertools.permutations(pair.split("/"))}


def with_another_number(text, variables, chance):
    for number in re.finditer(r"(?<![\w.^{=])\d*\.?0*([1-9])", text):
        yield text[: number.start(1)] + str((int(number[1]) + 2) % 9 + 1) + text[number.end(1) :]


def with_another_state(text, variables, chance):
    for event in re.finditer(r"(\w+) ?= ?(\w+)(?![./])", text):
        others = [state for state in variables.get(event[1], ()) if state != event[2]]
        if event[2] in variables.get(event[1], ()) and others:
            yield text[: event.start(2)] + chance.choice(others) + text[event.end(2) :]


def with_another_name(text, variables, chance):
    for name in re.finditer(r"(?<![A-Za-z\d_'\\])[A-Za-z]\d*(?![A-Za-z\d_'(]| [a-z]{2})", text):
        others = [each for each in variables if each != name[0]]
        if name[0] in variables and others:
            yield text[: name.start()] + chance.choice(others) + text[name.end() :]


def with_a_denial(text, variables, chance):
    for verb in re.finditer(r"\b(?:is|are|was|has|have|does|gets?) (?!not?\b)", text):
        yield text[: verb.end()] + "not " + text[verb.end() :]
    for verb in re.finditer("(?<![不没未非无])(?:是|为|有|等于|会|能|被|发生|得到|存在|需要)", text):
        yield text[: verb.start()] + ("没" if verb[0] in ("有", "被", "发生", "得到") else "不") + text[verb.start() :]


def with_the_opposite_word(text, variables, chance):
    for word in re.finditer(rf"(?<![A-Za-z=])(?:{'|'.join(OPPOSITES)})(?![A-Za-z])", text):
        yield text[: word.start()] + OPPOSITES[word[0]] + text[word.end() :]


def with_a_mistyped_word(text, variables, chance):
    for word in re.finditer(r"(?<![\\\w{])[A-Za-z][a-z]{3,}(?![\w(])", text):
        place = chance.randrange(word.start() + 1, word.end() - 1)
        one, other = text[place : place + 2]
        yield text[:place] + chance.choice([other + one, one + one + other, other]) + text[place + 2 :]


def without_pauses(text, variables, chance):
    yield re.sub("[，。]", " ", re.sub(r"(?<=[\w)%])[,.](?= [A-Za-z]{2})", "", text))


def without_capitals(text, variables, chance):
    yield text.lower()


def verdict(case, text):
    options = {key: case[key] for key in ("order", "require") if key in case}
    found = symbpgm.check(model(case["model"]), case["question"], text, **options)
    return "accepted" if found.accepted else found.verdict


def outcomes(change, cases):
    """The verdicts after one such change to each answer, counted by whether the answer was right."""
    chance = random.Random(SEED)
    counts = Counter()
    for case in cases:
        variables = model(case["model"]).variables
        changed = [text for text in change(case["submit"], variables, chance) if text != case["submit"]]
        if changed:
            label = "right" if case["verdict"] == "accepted" else "wrong"
            counts[label] += 1
            counts[label, verdict(case, chance.choice(changed))] += 1
    return counts


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    lines = (Path(__file__).parent / "answers" / "typical.jsonl").read_text(encoding="utf-8").splitlines()
    sample = list(map(json.loads, lines[::ONE_ANSWER_IN]))
    fairly_marked = [
        each for each in sample if (verdict(each, each["submit"]) == "accepted") == (each["verdict"] == "accepted")
    ]
    right = [each for each in fairly_marked if each["verdict"] == "accepted"]
    for slip in (with_another_number, with_another_state, with_another_name, with_a_denial, with_the_opposite_word):
        counts = outcomes(slip, right)
        print(f"{slip.__name__:<24}{counts['right', 'accepted']} of {counts['right']} still accepted")
    for haste in (with_a_mistyped_word, without_pauses, without_capitals):
        counts = outcomes(haste, fairly_marked)
        print(
            f"{haste.__name__:<24}right: {counts['right', 'accepted']} of {counts['right']} accepted, "
            f"{counts['right', 'incorrect']} called wrong; wrong: {counts['wrong', 'accepted']} of {counts['wrong']} accepted"
        )
