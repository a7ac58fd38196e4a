"""Work in symbols alone, as on estimates and Gaussians. Its many notations are brought to one before it is scanned.

A term such as p(θ | x), L(θ) or E[θ | x] has no table behind it here. It is read as a name, with what it names inside.
"""

import re
import unicodedata
from dataclasses import dataclass
from typing import Literal

from symbpgm.model.kinds import Symbols
from symbpgm.notation import tree
from symbpgm.notation.names import spelling
from symbpgm.notation.printing import text as printed
from symbpgm.notation.tree import Node

Kind = Literal["posterior", "prior", "likelihood", "evidence", "objective", "slope", "other"]
_NAME = r"[^\W\d_]\w*"
_HAT = re.compile(r"\\(?:wide)?hat\s*(?:\{([^{}]*)\}|(\w))")
_ESTIMATE = r"(?:_?hat|\s+hat|\^?\*(?=\s*[=≈])|[_^]?\{?(?:MLE?|mle?|MAP|map)\}?)(?!\w)"
_ARGUMENTS = r"(?:\s?\([^()]{0,40}\))?"
_OBJECTIVE = rf"(?:(?:log|ln)\s?\(\s?L{_ARGUMENTS}\s?\)|(?:(?:log|ln)\s?L|LL|[lL]){_ARGUMENTS}|(?:log|ln)\s?[pP]\([^()]{{1,40}}\))"
_D = r"[d∂]\s?"
_SQUARED = r"(?:\^(?:2|\(2\)|\{2\}))"
_WITH_RESPECT_TO = rf"{_D}(?P<symbol>{_NAME}{_SQUARED}?|\([^()]{{1,12}}(?:\(2\))?\))"
_DERIVATIVES = [
    re.compile(rf"(?<!\w)[d∂](?P<again>{_SQUARED})?\s?{_OBJECTIVE}\s?/\s?{_WITH_RESPECT_TO}"),
    re.compile(rf"(?<!\w)\(?[d∂](?P<again>{_SQUARED})?\s?/\s?{_WITH_RESPECT_TO}\)?\s?{_OBJECTIVE}"),
    re.compile(rf"\ue000\{{[d∂](?P<again>{_SQUARED})?\s?{_OBJECTIVE}\}}\{{{_WITH_RESPECT_TO}\}}"),
    re.compile(rf"\ue000\{{[d∂](?P<again>{_SQUARED})?\}}\{{{_WITH_RESPECT_TO}\}}\s?{_OBJECTIVE}"),
    re.compile(rf"(?<!\w)[lL]'(?P<again>')?\((?P<symbol>{_NAME})\)"),
]
_PLAIN_OBJECTIVE = re.compile(rf"(?<![\w'])(?P<sign>-\s?)?{_OBJECTIVE}(?=\s?[=∝])")
_ADDED_CONSTANT = re.compile(r"\s?[+-]\s?(?:const(?:ant)?\b\.?|常数|C(?=\s*(?:$|[,;.])))")
_DISTRIBUTED_AS = re.compile(
    rf"(?<![\w(|])(?P<what>\(?{_NAME}(?:, ?{_NAME})*\)?(?:\s?\|[^~|:]{{1,200}}?)?)\s?[~∼]\s?(?=[A-Za-zΓ]+\s?\()"
)
_PREDICTED = re.compile(r"(?<=[\w}])(?:\^(?:\(-\)|\{-\}|-(?![\w(.]))|-(?= ?=))")
_SQUARED_SIGMA = re.compile(
    rf"(?<![^\W\d])(?:σ|sigma)(?P<index>_\{{[^{{}}]*\}}|_?\w+|')?{_SQUARED}(?P<later>_\{{[^{{}}]*\}}|_\w+)?"
)
_TRANSPOSED_VECTOR = re.compile(r"([(\[][^()\[\],]{1,40},[^()\[\]]{1,200}[)\]])\^(?:T\b|\{T\})")
_STATED = re.compile(r"(?<=[^\W\d])[<>]|(?<![<>])=\d+$")
_CAPITAL_SIGMA = re.compile(r"Σ(?=(?:_\{[^{}]*\}|_\w+|\d+|'+)?\s?[=≈])")
_LETTERS = {
    "P": "P",
    "p": "P",
    "Pr": "P",
    "f": "P",
    "π": "P",
    "q": "q",
    "E": "E",
    "Var": "Var",
    "var": "Var",
    "V": "Var",
    "D": "Var",
}
_LETTERS |= {"Cov": "Cov", "cov": "Cov", "KL": "KL", "D_KL": "KL", "D_{KL}": "KL", "L": "L", "L'": "L'", "L''": "L''"}


@dataclass(frozen=True)
class Term(tree.Apply):
    kind: Kind = "other"


def before_normalizing(text: str) -> str:
    """An estimate's hat is taken off."""
    text = unicodedata.normalize("NFC", unicodedata.normalize("NFD", text).replace("\u0302", ""))
    return _HAT.sub(lambda found: found[1] or found[2], text).replace("\\partial", "∂").replace("\\Sigma", "Sigma")


def in_plain_notation(text: str, model: Symbols) -> str:
    """
    >>> from sympy import Symbol
    >>> from symbpgm.exact.domain import Domain
    >>> model = Symbols(variables={}, domain=Domain({Symbol("p"): "probability"}), unknowns=("p",))
    >>> in_plain_notation("d log L/dp = 0, so p_MLE = 1/2", model)
    "L'(p) = 0, so p = 1/2"
    """
    known = model.vocabulary.parameter_index

    def without_its_mark(found: re.Match[str]) -> str:
        return found[1] if known.find(found[1]) and not known.find(found[0]) else found[0]

    text = re.sub(rf"(?<!\w)([^\W\d_][^\W_]*?){_ESTIMATE}", without_its_mark, text)
    if not known.find("L") and not known.find("l"):
        for pattern in _DERIVATIVES:
            text = pattern.sub(lambda found: "L'" + "'" * bool(found["again"]) + f"({spelling(found['symbol'])})", text)
        text = _PLAIN_OBJECTIVE.sub(lambda found: "L(.)", text)
    text = _ADDED_CONSTANT.sub(lambda found: found[0] if known.find("C") and "C" in found[0] else "", text)
    text = _DISTRIBUTED_AS.sub(
        lambda found: f"P({found['what'].strip().removeprefix('(').replace(') |', ' |')}) = ", text
    )
    text = re.sub(r"(?<=\d)(?=(?:Var|Cov)\()", " ", text)
    text = _TRANSPOSED_VECTOR.sub(r"\1", text)
    text = _PREDICTED.sub("_pred", text).replace("}_pred", "pred}")
    if known.find("sigma"):
        text = re.sub(r"σ2(?!\w)", "σ^2", text)
    else:
        text = _SQUARED_SIGMA.sub(
            lambda found: "var_" + (re.sub(r"\W|_", "", found["index"] or found["later"] or "") or "x"), text
        )
    return _with_the_plate(text, model) if model.plate else _CAPITAL_SIGMA.sub("Sigma", text)


def _with_the_plate(text: str, model: Symbols) -> str:
    """x̄ is a sum over n. Where there is a count for each state, n is the sum of those."""
    assert model.plate is not None
    for member in model.plate.members:
        stem = re.escape(member.rpartition("_")[0])
        mean = rf"¬{stem}(?!\w)|(?<!\w)(?:{stem}[_ -]?bar|bar\({stem}\)|mean\({stem}\))(?!\w)"
        text = re.sub(mean, f"(sum({member})/{model.plate.size})", text)
    counts = [name for name in model.parameters if name.startswith("n_")]
    if counts and model.plate.rows is None and not model.plate.members:
        text = re.sub(rf"(?<!\w){model.plate.size}(?![\w(])", f"({' + '.join(counts)})", text)
    return text


def letter_of(word: str) -> str | None:
    return _LETTERS.get(word)


def _sides(inside: str) -> tuple[set[str], set[str]]:
    left, _, right = re.sub(r"‖|\|\|", ",", inside).replace(";", "|").partition("|")
    names = ({spelling(word) for word in re.findall(r"[^\W\d][\w{}]*", side)} for side in (left, right))
    return next(names), next(names)


def term(letter: str, inside: str, model: Symbols, subject: Node | None) -> Node:
    """The question's own subject, if that is what it names."""
    left, right = _sides(inside)
    unknowns = set(map(spelling, model.unknowns))
    if (
        isinstance(subject, Term)
        and subject.name == letter
        and _is_alike(inside, printed(subject.arguments[0]), unknowns)
    ):
        return subject
    return Term(letter, (tree.State("".join(inside.split())),), _kind(letter, left, right, unknowns))


def _is_alike(theirs: str, ours: str, unknowns: set[str]) -> bool:
    """The observations go by many names, so it is enough that both have some."""
    if not unknowns:
        return spelling(theirs) == spelling(ours)
    (left, right), (own_left, own_right) = _sides(theirs), _sides(ours)
    if _state_other_events(theirs, ours):
        return False
    if bool(right) != bool(own_right) or right & unknowns or ("^" in theirs) != ("^" in ours):
        return False
    return left == own_left or unknowns.isdisjoint(left | own_left)


def _state_other_events(theirs: str, ours: str) -> bool:
    """As "θ < 1/2" and "θ > 1/2" do, or "x = 0" and "x = 1"."""
    events = (each.partition("|")[0].replace(" ", "").replace("≤", "<").replace("≥", ">") for each in (theirs, ours))
    stated = [_STATED.findall(event)[-1:] for event in events]
    return all(stated) and stated[0] != stated[1]


def is_of_another_event(written: Node, subject: Node | None) -> bool:
    insides = [each.arguments[0] for each in (written, subject) if isinstance(each, Term) and each.arguments]
    texts = [each.text for each in insides if isinstance(each, tree.State)]
    return len(texts) == 2 and _state_other_events(*texts)


def _kind(letter: str, left: set[str], right: set[str], unknowns: set[str]) -> Kind:
    if letter in ("L", "L'"):
        return "objective" if letter == "L" else "slope"
    if letter != "P":
        return "other"
    if left and left <= unknowns:
        return "posterior" if right else "prior"
    return "likelihood" if right & unknowns else "evidence"


def subject_for(label: Node, model: Symbols) -> Node:
    """What a student writes for the quantity that an answer's label names."""
    written = printed(label)
    if (name := re.sub("_(?:ML|MAP)$", "", written)) and (parameter := model.vocabulary.parameter_index.find(name)):
        return tree.Parameter(parameter)
    parts = re.fullmatch(r"(\w+'?)[(\[](.*)[)\]]", written)
    if parts is None:
        return label
    letter = letter_of(parts[1]) or parts[1]
    return Term(letter, (tree.State(parts[2]),), _kind(letter, *_sides(parts[2]), set(map(spelling, model.unknowns))))
