"""YAML as plain data in which every scalar is text and knows its line."""

import re
from collections.abc import Iterator

import yaml

from symbpgm.model.located import PlacedError, PlacedLimitError, as_typed, placed
from symbpgm.support.errors import SymbpgmError
from symbpgm.support.limits import NESTING

_Loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_FULL_WIDTH = {
    "：": ": ",
    "，": ", ",
    "［": "[",
    "【": "[",
    "］": "]",
    "】": "]",
    "｛": "{",
    "｝": "}",
    "（": "(",
    "）": ")",
    "\u3000": "  ",
    "\xa0": " ",
    "－": "-",
    "＃": " #",
    "“": '"',
    "”": '"',
}
# Quoted text and prose keep their own punctuation.
_SIGN = re.compile(r'"(?:[^"\\]|\\.)*"|' + r"(?<![\w'])'[^']*'|" + "|".join(_FULL_WIDTH))
_PROSE = re.compile(r"([ -]*)(title|text|essay|course) *[:：] *(.*)")


def parse(text: str, source: str) -> object:
    try:
        events = iter(yaml.parse(_mended(text), Loader=_Loader))
        documents = [
            _node(next(events), events, source, 0) for event in events if isinstance(event, yaml.DocumentStartEvent)
        ]
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        opened = f" ({error.context}, from line {error.context_mark.line + 1})" if error.context_mark else ""
        raise PlacedError(
            f"{source}:{line}: this is not valid YAML: {error.problem}{opened}. "
            "Check the indentation and the brackets, and put single quotes around text that has a colon or begins with a sign."
        ) from None
    except (yaml.YAMLError, UnicodeError) as error:
        raise PlacedError(f"{source}: this is not valid YAML: {str(error).splitlines()[0]}.") from None
    documents = [document for document in documents if document != ""]
    if not documents:
        raise SymbpgmError(f"{source}: the file is empty.")
    if len(documents) > 1:
        raise SymbpgmError(f"{source}: the file has several YAML documents.")
    return documents[0]


def _mended(text: str) -> str:
    """Tabs and full-width punctuation, as editors and Chinese input methods produce them, in YAML's own form."""
    lines = []
    prose_indent = None
    for line in re.split(r"\r\n|\r|\n", text):
        line = re.sub(r"^\s+", _plain_spaces, line).expandtabs(4)
        indent = len(line) - len(line.lstrip())
        continues_prose = prose_indent is not None and (not line.strip() or indent > prose_indent)
        if continues_prose:
            lines.append(line)
        elif prose := _PROSE.match(line):
            lead, key, words = prose.groups()
            prose_indent = len(lead)
            lines.append(f"{lead}{key}: {words}")
        else:
            prose_indent = None
            lines.append(_SIGN.sub(_plain_sign, line))
    return "\n".join(lines)


def _plain_spaces(found: re.Match[str]) -> str:
    return found[0].replace("\u3000", "  ").replace("\xa0", " ")


def _plain_sign(found: re.Match[str]) -> str:
    return _FULL_WIDTH.get(found[0], found[0])


def _node(event: yaml.Event, events: Iterator[yaml.Event], source: str, depth: int) -> object:
    place = f"{source}:{event.start_mark.line + 1 if event.start_mark else 1}"
    if isinstance(event, yaml.AliasEvent):
        raise PlacedError(f"{place}: YAML aliases (*{event.anchor}) are not accepted. Write the value out.")
    if getattr(event, "tag", None):
        raise PlacedError(f"{place}: YAML reads a word that begins with '!' as a tag. Put it in quotes.")
    if isinstance(event, yaml.ScalarEvent):
        return placed(place, event.value)
    if depth > NESTING:
        raise PlacedLimitError(f"{place}: the file is nested more than {NESTING} deep, which is the limit.")
    items = []
    while not isinstance(following := next(events), yaml.CollectionEndEvent):
        items.append(_node(following, events, source, depth + 1))
    if isinstance(event, yaml.SequenceStartEvent):
        return items
    pairs: dict[object, object] = {}
    for key, value in zip(items[::2], items[1::2], strict=True):
        if isinstance(key, list) and all(isinstance(part, str) for part in key):
            key = tuple(key)
        if not isinstance(key, str | tuple):
            raise PlacedError(f"{place}: a key must be text or a list of states.")
        if key in pairs:
            raise PlacedError(f"{getattr(key, 'place', place)}: '{as_typed(key)}' is repeated.")
        pairs[key] = value
    return pairs
