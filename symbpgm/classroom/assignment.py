"""Reading an assignment file."""

import functools
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path

from symbpgm.classroom.drawing import Variation, read_variation
from symbpgm.classroom.students import folded, read_roster, roster
from symbpgm.exact.numbers import number
from symbpgm.exact.rounding import Rounding
from symbpgm.formats import yaml_data
from symbpgm.formats.loading import examples, load_or_typed
from symbpgm.learning.data import Data, read_data
from symbpgm.marking.requirements import read_requirement
from symbpgm.marking.verdict import known_diagnoses
from symbpgm.model.builder import from_data, require_format
from symbpgm.model.located import Keys, at, mapping, place_of, placed, scalar, sequence
from symbpgm.model.model import Model
from symbpgm.runtime import files
from symbpgm.support.errors import SymbpgmError, clipped, unknown
from symbpgm.support.limits import DEFAULT, Limits

_SHARED = ("rounding", "credit", "require")
_KEYS = ("format", "title", "text", "seed", "students", "columns", "problems", *_SHARED)
_PROBLEM_KEYS = ("id", "text", "model", "question", "points", "order", "method", "data", "counts", "vary", *_SHARED)
LINES = "lines"
Locate = Callable[[str], Path]


@dataclass(frozen=True, eq=False, kw_only=True)
class Problem:
    id: str
    place: str
    text: str
    model: Model
    question: str
    points: Fraction
    order: tuple[str, ...] | str | None
    method: str | None
    data: Data | None
    rounding: Rounding
    require: str | None
    credit: Mapping[str, Fraction]
    """The share of the points for each diagnosis, and under `LINES` for lines of work that hold."""
    variation: Variation | None
    seed: str
    limits: Limits


@dataclass(frozen=True, eq=False, kw_only=True)
class Assignment:
    title: str
    text: str
    problems: tuple[Problem, ...]
    students: tuple[str, ...]
    columns: Mapping[str, str]
    path: Path
    limits: Limits
    named_files: Mapping[str, Path] = field(default_factory=dict)
    """The other files that it needs, by the names that it gives them."""

    @property
    def varies(self) -> bool:
        return any(problem.variation for problem in self.problems)

    @property
    def points(self) -> Fraction:
        return sum((problem.points for problem in self.problems), Fraction(0))

    def __reduce__(self) -> tuple[Callable[[Path, Limits], "Assignment"], tuple[Path, Limits]]:
        """A worker process that was not forked reads the file again."""
        return read_assignment, (self.path, self.limits)


def read_assignment(path: Path, limits: Limits = DEFAULT, locate: Locate | None = None) -> Assignment:
    """`locate` finds a file that the assignment names. By default it lies beside the assignment."""
    given = yaml_data.parse(files.read_text(path, limits), str(path))
    with at(placed(str(path))):
        data = mapping(given, "an assignment", _KEYS)
        require_format(data)
        reader = _Reader(data, limits, locate or path.parent.joinpath)
        problems = tuple(map(reader.problem, sequence(data.get("problems") or [], "problems")))
        if not problems:
            raise SymbpgmError("the assignment has no problems. List them under the key 'problems'.")
        columns = mapping(data.get("columns", {}), "columns", ["student", *(problem.id for problem in problems)])
        return Assignment(
            title=_prose(data, "title") or path.stem,
            text=_prose(data, "text"),
            problems=problems,
            students=reader.students(data.get("students", [])),
            columns={str(key): scalar(title, "a column's title") for key, title in columns.items()},
            path=path,
            limits=limits,
            named_files=reader.named_files,
        )


def _prose(data: Keys, key: str) -> str:
    # The file's own copy of the key knows its line.
    placed_key = next((each for each in data if each == key), "")
    with at(placed_key):
        if not isinstance(data.get(key, ""), str):
            raise SymbpgmError(f"'{key}' must be text. Put it in quotes.")
    return str(data.get(key, "")).strip()


def _share(given: object) -> Fraction:
    text = scalar(given, "a share")
    whole = 100 if text.endswith("%") else 1
    with at(given):
        value = number(text.removesuffix("%").strip()[:50])
        if value is None or not 0 <= value <= whole:
            raise SymbpgmError(f"credit is a share of the points, such as 1/2 or 50%, not '{clipped(text)}'.")
    return value / whole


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


class _Reader:
    def __init__(self, top: Keys, limits: Limits, locate: Locate) -> None:
        self.top = top
        self.limits = limits
        self.locate = locate
        self.named_files: dict[str, Path] = {}
        self.ids = {"student", "total"}
        self.load = functools.cache(self._load)

    def file(self, given: object) -> Path:
        name = scalar(given, "a file's name")
        return self.named_files.setdefault(name, self.locate(name))

    def students(self, given: object) -> tuple[str, ...]:
        with at(given):
            if isinstance(given, str):
                return read_roster(self.file(given), self.limits)
            return roster(scalar(student, "a student's id") for student in sequence(given, "students"))

    def _load(self, name: str) -> Model:
        if files.is_file(self.locate(name)):
            return load_or_typed(str(self.file(name)), limits=self.limits)
        if name not in examples() and files.is_file(name):
            raise SymbpgmError(
                f"there is no file {self.locate(name)}. A model's path starts from the assignment's folder."
            )
        return load_or_typed(name, limits=self.limits)

    def problem(self, given: object) -> Problem:
        data = mapping(given, "a problem", _PROBLEM_KEYS)
        with at(data):
            for key in ("id", "model", "question"):
                if key not in data:
                    raise SymbpgmError(f"the problem has no '{key}'.")
            identifier = scalar(data["id"], "an id")
            if not re.fullmatch(r"\w[\w.()-]{0,39}", identifier) or folded(identifier) in self.ids:
                raise SymbpgmError(
                    f"the id '{clipped(identifier)}' must be a word such as q1 or 2.a, used once, and not student or total."
                )
            self.ids.add(folded(identifier))
        with at(data["model"], f"problem {identifier}"):
            if isinstance(data["model"], Mapping):
                model = from_data(data["model"])
            else:
                model = self.load(scalar(data["model"], "the model"))
        question = scalar(data["question"], "the question")
        rule = data.get("rounding", self.top.get("rounding"))
        with at(rule):
            rounding = Rounding.read(rule and scalar(rule, "the rounding rule"))
        wanted = data.get("require", self.top.get("require"))
        with at(wanted):
            word = scalar(wanted, "what is required") if wanted else "answer"
            require = None if word == "answer" else read_requirement(word)
        with at(data, f"problem {identifier}"):
            counts = scalar(data["counts"], "the column of counts") if "counts" in data else None
            return Problem(
                id=identifier,
                place=place_of(data["question"]),
                text=_prose(data, "text"),
                model=model,
                question=question,
                points=read_points(data.get("points", "1")),
                order=_order(data.get("order")),
                method=scalar(data["method"], "the method") if "method" in data else None,
                data=read_data(self.file(data["data"]), model, self.limits, counts) if "data" in data else None,
                rounding=rounding,
                require=require,
                credit=self._credit(self.top) | self._credit(data),
                variation=read_variation(data.get("vary"), model, question),
                seed=scalar(self.top.get("seed", "0"), "the seed"),
                limits=self.limits,
            )

    def _credit(self, data: Keys) -> dict[str, Fraction]:
        shares = mapping(data.get("credit", {}), "credit")
        for key in shares:
            if key != LINES and key not in known_diagnoses():
                with at(key):
                    raise SymbpgmError(unknown("diagnosis", str(key), [LINES, *known_diagnoses()]))
        return {str(key): _share(share) for key, share in shares.items()}
