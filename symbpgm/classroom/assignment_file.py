"""Reading an assignment file, of format 1 or 2."""

import functools
import re
import warnings
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from pathlib import Path

from symbpgm.classroom import images
from symbpgm.classroom.assignment import ATTEMPT_RULES, LINES, AskedPart, Assignment, Essay, Part, Problem, Prose, Uses
from symbpgm.classroom.students import Roster, folded, listed_students, read_roster
from symbpgm.classroom.variants.variation import LATER_KEYS, Variation, read_variation
from symbpgm.document.blocks import Picture
from symbpgm.exact.numbers import number
from symbpgm.exact.rounding import Rounding
from symbpgm.formats import yaml_data
from symbpgm.formats.loading import examples, load_or_typed
from symbpgm.learning.data_files import read_data
from symbpgm.marking.asked import read_requirement
from symbpgm.marking.verdict import known_diagnoses
from symbpgm.model.builder import from_data
from symbpgm.model.located import Keys, at, mapping, place_of, placed, scalar, sequence, whole_number
from symbpgm.model.model import Model
from symbpgm.runtime import files
from symbpgm.support.errors import SymbpgmError, SymbpgmWarning, clipped, unknown
from symbpgm.support.limits import DEFAULT, Limits
from symbpgm.support.wording import LANGUAGES

_FORMATS = ("1", "2")
_INHERITED = ("rounding", "credit", "require", "space")
_OF_A_QUESTION = ("question", "order", "method", "data", "counts")
_KEYS = ("format", "title", "text", "course", "due", "lang", "seed", "students", "attempts", "columns", "problems")
_PROBLEM_KEYS = ("id", "text", "model", "vary", "parts", "essay", "points", *_OF_A_QUESTION)
_PART_KEYS = ("id", "text", "essay", "points", "uses", *_OF_A_QUESTION)
_SINCE_FORMAT_2 = ("course", "due", "lang", "attempts", "parts", "essay", "space", *LATER_KEYS)
_MOST_LINES = 36
_CUT_BY_A_COMMENT = re.compile(r"""[ -]*(?:text|essay|title): [^'"|>#][^#]* #\w""")
_OTHER_DELIMITERS = re.compile(r"\\\((?=[^()]*\\\))|\\\[(?=[^][]*\\\])")
_EATEN_COMMAND = re.compile(r"[\t\a\x08\f\v\r\x1b][a-z]|(?<=[^.\s]) ?\n(?:eq?|eg|abla|otin)\b[^\n$]*\$")
Locate = Callable[[str], Path]


def read_assignment(path: Path, limits: Limits = DEFAULT, locate: Locate | None = None) -> Assignment:
    """`locate` finds a file that the assignment names. By default it lies beside the assignment."""
    source = files.read_text(path, limits)
    given = yaml_data.parse(source, str(path))
    _warn_of_cut_prose(source, path)
    with at(placed(str(path))):
        reader = _Reader(mapping(given, "an assignment"), limits, locate or path.parent.joinpath)
        data = reader.keys(given, "an assignment", _KEYS)
        problems = tuple(map(reader.problem, sequence(data.get("problems") or [], "problems")))
        if not problems:
            raise SymbpgmError("the assignment has no problems. List them under the key 'problems'.")
        ids = [part.id for problem in problems for part in problem.parts]
        columns = mapping(data.get("columns", {}), "columns", ["student", *ids])
        return Assignment(
            title=_text(data, "title") or path.stem,
            text=reader.prose(data, "text"),
            course=_text(data, "course"),
            due=_text(data, "due"),
            language=_one_of(data.get("lang", "en"), "language", LANGUAGES),
            attempts=_one_of(data.get("attempts", "each" if reader.format == 1 else "latest"), "rule", ATTEMPT_RULES),
            problems=problems,
            roster=reader.roster(data.get("students", [])),
            columns={str(key): scalar(title, "a column's title") for key, title in columns.items()},
            path=path,
            limits=limits,
            reopen=functools.partial(read_assignment, path, limits, locate),
            named_files=reader.named_files,
        )


def _warn_of_cut_prose(source: str, path: Path) -> None:
    for place, line in enumerate(source.splitlines(), 1):
        if _CUT_BY_A_COMMENT.match(line[:2_000]):
            message = (
                f"{path}:{place}: YAML takes all from the # for a comment. To keep it, put the text in single quotes."
            )
            warnings.warn(message, SymbpgmWarning, stacklevel=3)


def _placed_key(data: Keys, key: str) -> object:
    """The file's own copy of the key knows its line."""
    return next((each for each in data if each == key), "")


def _text(data: Keys, key: str) -> str:
    with at(_placed_key(data, key)):
        if not isinstance(data.get(key, ""), str):
            raise SymbpgmError(f"'{key}' must be text. Put it in quotes.")
    return str(data.get(key, "")).strip()


def _one_of(given: object, what: str, choices: Sequence[str]) -> str:
    word = scalar(given, f"the {what}")
    with at(given):
        if word not in choices:
            raise SymbpgmError(unknown(what, word, choices))
    return word


def _refuse(data: Keys, keys: Sequence[str], why: str) -> None:
    for key in keys:
        if key in data:
            with at(_placed_key(data, key)):
                raise SymbpgmError(f"'{key}' {why}")


def _share(given: object) -> Fraction:
    text = scalar(given, "a share")
    whole = 100 if text.endswith("%") else 1
    with at(given):
        value = number(text.removesuffix("%").strip()[:50])
        if value is None or not 0 <= value <= whole:
            raise SymbpgmError(f"credit is a share of the points, such as 1/2 or 50%, not '{clipped(text)}'.")
    return value / whole


def _credit(data: Keys) -> dict[str, Fraction]:
    shares = mapping(data.get("credit", {}), "credit")
    for key in shares:
        if key != LINES and key not in known_diagnoses():
            with at(key):
                raise SymbpgmError(unknown("diagnosis", str(key), [LINES, *known_diagnoses()]))
    return {str(key): _share(share) for key, share in shares.items()}


def _rounding(rule: object) -> Rounding:
    with at(rule):
        return Rounding.read(rule and scalar(rule, "the rounding rule"))


def _requirement(wanted: object) -> str | None:
    with at(wanted):
        word = scalar(wanted, "what is required") if wanted else "answer"
        return None if word == "answer" else read_requirement(word)


def _order(given: object) -> tuple[str, ...] | str | None:
    if given is None or isinstance(given, str):
        return given
    return tuple(map(str, sequence(given, "the order")))


def read_points(given: object) -> Fraction:
    text = scalar(given, "the points")
    with at(given):
        value = number(text[:50].replace(",", "."))
        if value is None or not 0 <= value <= 10**6 or (100 * value).denominator != 1:
            raise SymbpgmError(f"points are a number with at most two decimals, such as 2.5, not '{clipped(text)}'.")
    return value


def _uses(given: object, earlier: Sequence[Part]) -> Uses:
    """A list of earlier parts, or a formula in them. A part goes by its own id, or by that of its column."""
    labels = {name: part.label for part in earlier if isinstance(part, AskedPart) for name in (part.id, part.label)}
    with at(given, "uses"):
        if not labels:
            raise SymbpgmError("no part before this one has a question.")
        if isinstance(given, str) and not re.fullmatch(r"[\w\s,]*", given):
            named = [labels[word] for word in re.findall(r"[^\W\d]\w*", given) if word in labels]
            return Uses(tuple(dict.fromkeys(named)), scalar(given, "the formula"), place_of(given))
        items = given.split(",") if isinstance(given, str) else sequence(given, "it")
        names = [scalar(item, "a part's id").strip() for item in items]
        for name in names:
            if name not in labels:
                raise SymbpgmError(unknown("earlier part", name, dict.fromkeys(labels.values())))
        if not names:
            raise SymbpgmError("name the earlier parts, as in [a, b].")
    return Uses(tuple(dict.fromkeys(labels[name] for name in names)), None, place_of(given))


class _Reader:
    def __init__(self, top: Keys, limits: Limits, locate: Locate) -> None:
        self.top = top
        self.limits = limits
        self.locate = locate
        self.named_files: dict[str, Path] = {}
        self.ids = {"student", "total"}
        self.load = functools.cache(self._load)
        self.picture = functools.cache(self._picture)
        with at(top.get("format")):
            if str(top.get("format", "1")) not in _FORMATS:
                raise SymbpgmError(
                    f"format {top['format']} is unknown. This version of symbpgm reads assignments of format 1 and 2."
                )
        self.format = int(str(top.get("format", "1")))

    def keys(self, given: object, what: str, known: Sequence[str]) -> Keys:
        for key, value in mapping(given, what).items():
            if re.search(r"[ =|)]", str(key)) and value == "":
                with at(key):
                    raise SymbpgmError(
                        f"a comma before '{clipped(str(key))}' has ended a value. Put that value in quotes."
                    )
        data = mapping(given, what, [*known, *_INHERITED])
        self._require_format_for(data)
        return data

    def _require_format_for(self, data: Keys) -> None:
        if self.format == 1:
            _refuse(
                data, _SINCE_FORMAT_2, "needs the line 'format: 2' at the top, which also makes all prose Markdown."
            )

    def file(self, given: object) -> Path:
        name = scalar(given, "a file's name")
        return self.named_files.setdefault(name, self.locate(name))

    def roster(self, given: object) -> Roster:
        with at(given):
            if isinstance(given, str):
                return read_roster(self.file(given), self.limits)
            return listed_students(scalar(student, "a student's id") for student in sequence(given, "students"))

    def _picture(self, name: str) -> Picture:
        images.require_local(name)
        return images.open_image(self.file(name), self.limits)

    def prose(self, data: Keys, key: str) -> Prose:
        prose = Prose(_text(data, key), self.picture if self.format > 1 else None)
        with at(_placed_key(data, key)):
            if self.format > 1 and _EATEN_COMMAND.search(prose.text):
                raise SymbpgmError(
                    "in double quotes, YAML takes the \\t of \\theta for a tab, and so on. Use single quotes."
                )
            if self.format > 1 and _OTHER_DELIMITERS.search(prose.text):
                raise SymbpgmError("write mathematics between $ and $, and not between \\( and \\), or \\[ and \\].")
            prose.blocks()  # bad TeX or a missing image must fail here
        return prose

    def _load(self, name: str) -> Model:
        if files.is_file(self.locate(name)):
            return load_or_typed(str(self.file(name)), limits=self.limits)
        if name not in examples() and files.is_file(name):
            raise SymbpgmError(
                f"there is no file {self.locate(name)}. A model's path starts from the assignment's folder."
            )
        return load_or_typed(name, limits=self.limits)

    def _new_id(self, identifier: str) -> str:
        if not re.fullmatch(r"\w[\w.()-]{0,39}", identifier) or folded(identifier) in self.ids:
            raise SymbpgmError(
                f"the id '{clipped(identifier)}' must be a word such as q1 or 2.a, used once, and not student or total."
            )
        self.ids.add(folded(identifier))
        return identifier

    def problem(self, given: object) -> Problem:
        data = self.keys(given, "a problem", _PROBLEM_KEYS)
        with at(data):
            if "id" not in data:
                raise SymbpgmError("the problem has no 'id'.")
            identifier = self._new_id(scalar(data["id"], "an id"))
        model = self._model(data, identifier)
        with at(data, f"problem {identifier}"):
            if "parts" in data:
                parts = self._parts(data, identifier, model)
            else:
                parts = [self._part([self.top, data], identifier, "", model, [])]
            return Problem(
                id=identifier,
                place=parts[0].place if len(parts) == 1 else place_of(data),
                text=self.prose(data, "text"),
                model=model,
                parts=tuple(parts),
                variation=self._variation(data, model, parts),
                seed=scalar(self.top.get("seed", "0"), "the seed"),
                format=self.format,
                limits=self.limits,
            )

    def _model(self, data: Keys, identifier: str) -> Model | None:
        if "model" not in data:
            return None
        with at(data["model"], f"problem {identifier}"):
            if isinstance(data["model"], Mapping):
                return from_data(data["model"])
            return self.load(scalar(data["model"], "the model"))

    def _variation(self, data: Keys, model: Model | None, parts: Sequence[Part]) -> Variation | None:
        if model is None:
            _refuse(data, ["vary"], "needs a model.")
            return None
        if isinstance(given := data.get("vary"), Mapping):
            self._require_format_for(given)
        return read_variation(given, model, [part.question for part in parts if isinstance(part, AskedPart)])

    def _parts(self, data: Keys, identifier: str, model: Model | None) -> list[Part]:
        _refuse(data, [*_OF_A_QUESTION, "essay"], "cannot stand beside 'parts'. Put it in the part that it belongs to.")
        parts: list[Part] = []
        for given in sequence(data["parts"], "parts"):
            own = self.keys(given, "a part", _PART_KEYS)
            with at(own):
                if "id" not in own:
                    raise SymbpgmError(f"a part of problem {identifier} has no 'id'. Give it one such as a.")
                label = scalar(own["id"], "an id")
                column = self._new_id(identifier + label)
            with at(own, f"problem {column}"):
                parts.append(self._part([self.top, data, own], column, label, model, parts))
        if not parts:
            raise SymbpgmError("the list of parts is empty.")
        if "points" in data and read_points(data["points"]) != sum(part.points for part in parts):
            _refuse(
                data, ["points"], "of the problem is not the sum of those of its parts. Give points to the parts alone."
            )
        return parts

    def _part(self, levels: Sequence[Keys], column: str, label: str, model: Model | None, earlier: list[Part]) -> Part:
        """`levels` are the assignment, the problem and perhaps the part. Each overrides those before it."""
        data = levels[-1]
        inherited = {key: level[key] for level in levels for key in _INHERITED if key in level}
        text = self.prose(data, "text") if label else Prose()
        points = read_points(data.get("points", "1"))
        space = (
            whole_number(inherited["space"], "the space, in lines,", 0, _MOST_LINES) if "space" in inherited else None
        )
        if "essay" in data:
            _refuse(data, [*_OF_A_QUESTION, "uses"], "cannot stand beside 'essay', which a person marks.")
            if not any(_text(level, "text") for level in levels[1:]):
                raise SymbpgmError("an essay needs a 'text' that asks it. 'essay' is for the marker, and is not shown.")
            guidance = self.prose(data, "essay")
            return Essay(
                id=column, label=label, place=place_of(data), text=text, points=points, space=space, guidance=guidance
            )
        if model is None:
            raise SymbpgmError("the problem has no 'model'.")
        if "question" not in data:
            raise SymbpgmError(f"the {'part' if label else 'problem'} has no 'question'.")
        counts = scalar(data["counts"], "the column of counts") if "counts" in data else None
        return AskedPart(
            id=column,
            label=label,
            place=place_of(data["question"]),
            text=text,
            points=points,
            space=space,
            question=scalar(data["question"], "the question"),
            order=_order(data.get("order")),
            method=scalar(data["method"], "the method") if "method" in data else None,
            data=read_data(self.file(data["data"]), model, self.limits, counts) if "data" in data else None,
            rounding=_rounding(inherited.get("rounding")),
            require=_requirement(inherited.get("require")),
            credit={key: share for level in levels for key, share in _credit(level).items()},
            uses=_uses(data["uses"], earlier) if "uses" in data else None,
        )
