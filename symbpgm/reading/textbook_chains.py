"""The letters in which textbooks write a hidden Markov model, put into the model's own names.

A recursion for every time is put as one instance of it, and α, β and γ as the probabilities that they are. So the line
can be checked like any other.
"""

import itertools
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from symbpgm.model.everyday import time_of
from symbpgm.model.kinds import HiddenMarkovModel
from symbpgm.reading.setting import Setting

_BOLD = re.compile(r"\\(?:mathbf|boldsymbol|bm)(?: ?\{(\w)\}| (\w)|(?=\\))")
_LOW_DIGITS = str.maketrans({**{low: f"_{digit}" for digit, low in enumerate("₀₁₂₃₄₅₆₇₈₉")}, "−": "-"})
_TIME = r"(?:\d|[tnkT](?:[-+]\d)?)"
_INDEX = rf"_(?:\{{(?P<times>-?{_TIME}(?::{_TIME})?)\}}|(?P<time>[\dtnkT]))"
_LETTER = re.compile(rf"(?<![A-Za-z\\])(?P<letter>[zhXxyveo]){_INDEX}")
_MESSAGE = re.compile(r"(?<![A-Za-z])\\?(?P<name>alpha|beta|gamma|[αβγ])\((?P<hidden>[^(),|]{1,20})\)")
_SPAN = re.compile(rf"(?<![A-Za-z\\])(?P<name>[fb])_\{{(?P<first>{_TIME}):(?P<last>{_TIME})\}}")
_ALL_OBSERVATIONS = re.compile(r"(?<=p\()X(?=\))")
_INDEX_LETTER = re.compile(r"(?:_|_\{[^{}]{0,8}?)(?<![a-z])([tnk])(?![a-z])")
_NAMES = {"α": "alpha", "β": "beta", "γ": "gamma"}
_MOST_LINES = 30


@dataclass
class _Series:
    hidden: Mapping[int, str]
    seen: Mapping[int, str]
    """Each observation as an event."""
    hidden_letters: str

    def observed(self, first: int, last: int) -> list[str]:
        return [self.seen[time] for time in range(first, last + 1)]

    @property
    def last(self) -> int:
        return max(self.seen)


def with_the_chains_own_names(source: str, setting: Setting) -> str:
    plain = _BOLD.sub(lambda found: found[1] or found[2] or "", source).translate(_LOW_DIGITS).replace("{=}", "=")
    letters = {found["letter"] for found in _LETTER.finditer(plain)}
    series = _series(setting, letters)
    lines = plain.split("\n")
    if series is None or len(lines) > _MOST_LINES:
        return source
    return "\n".join(next(_instances(line, series), line) for line in lines)


def _series(setting: Setting, letters: set[str]) -> _Series | None:
    """The x of one book is observed, and that of another hidden."""
    model = setting.model
    if not isinstance(model, HiddenMarkovModel) or letters & {name[0] for name in model.variables}:
        return None
    hidden = {time_of(name): name for name in model.chain.hidden}
    seen = {time_of(name): f"{name}={state}" for name, state in setting.stated.items() if name not in hidden.values()}
    hidden_letters = next((each for each in ("z", "h", "y") if each in letters), "Xx")
    return _Series(hidden, seen, hidden_letters) if seen and letters else None


def _instances(line: str, series: _Series) -> Iterator[str]:
    """One for each choice of times at which all that it names is in the question."""
    letters = sorted(set(_INDEX_LETTER.findall(line)))
    for times in itertools.permutations(range(series.last, 0, -1), len(letters)):
        at_times = {"T": series.last, **dict(zip(letters[::-1], times, strict=True))}
        try:
            yield _at(line, series, at_times)
        except KeyError:
            continue


def _at(line: str, series: _Series, times: Mapping[str, int]) -> str:
    """A KeyError says that it names a time which the question does not have."""

    def time(index: str) -> int:
        return int(index) if index.isdecimal() else times[index[0]] + int(index[1:] or 0)

    def variable(found: re.Match[str]) -> str:
        first, _, last = (found["times"] or found["time"]).partition(":")
        if found["letter"] not in series.hidden_letters:
            return ", ".join(series.observed(time(first), time(last or first)))
        if last or first.startswith("-"):
            raise KeyError(found[0])
        is_an_index = found.string.endswith("_", 0, found.start())
        return f"{{{series.hidden[time(first)]}}}" if is_an_index else series.hidden[time(first)]

    def span(found: re.Match[str]) -> str:
        first, last = time(found["first"]), time(found["last"])
        seen = ", ".join(series.observed(first, last))
        is_forward = found["name"] == "f"
        return f" P({series.hidden[last]} | {seen})" if is_forward else f" P({seen} | {series.hidden[first - 1]})"

    line = _ALL_OBSERVATIONS.sub(", ".join(series.observed(1, series.last)), line)
    line = _SPAN.sub(span, line) if times.keys() - {"T"} else line
    return _MESSAGE.sub(lambda found: _message(found, series), _LETTER.sub(variable, line))


def _message(found: re.Match[str], series: _Series) -> str:
    event = found["hidden"].strip()
    name = event.partition("=")[0].strip()
    if name not in series.hidden.values():
        return found[0]
    now = time_of(name)
    earlier, later = ", ".join(series.observed(1, now)), ", ".join(series.observed(now + 1, series.last))
    meanings = {
        "alpha": f" P({event}, {earlier})",
        "beta": f" P({later} | {event})" if later else f" beta_{now}",
        "gamma": f" P({event} | {', '.join(series.observed(1, series.last))})",
    }
    return meanings[_NAMES.get(found["name"], found["name"])]
