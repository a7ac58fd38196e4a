"""The .dsc of bnlearn and of Microsoft's MSBN. A row is labelled by the places of its parents' states, from 0."""

import itertools
import re
from collections.abc import Sequence

from symbpgm.formats import braces
from symbpgm.formats.cursor import STRING, unquoted
from symbpgm.formats.imported import Network, not_modelled
from symbpgm.model.model import Model
from symbpgm.support.errors import SymbpgmError, clipped, listed

# bnlearn ends its first line with no semicolon, so the title may run into the first node's head.
_HEAD = re.compile(
    rf"(?:(?:belief )?network ?(?P<title>{STRING}|\S+)? ?)?(?:(?P<keyword>node|probability)\b ?(?P<rest>.*))?"
)
_TYPE = re.compile(r"type ?[:=] ?discrete ?\[ ?([0-9]{1,9}) ?\]")
_ROW = re.compile(r"(?:(?:\((?P<label>[^()]*)\)|(?P<default>default))\s*[:=])?(?P<numbers>[^:=]*)")


def read(text: str, source: str, strict: bool) -> Model:
    network = Network(source, strict)
    title = ""
    tables = []
    for block in braces.parse(text, source).blocks:
        head = _HEAD.fullmatch(block.head)
        if head is None:
            continue  # such as MSBN's properties
        title = unquoted(head["title"] or "") or title
        if head["keyword"] == "node":
            with block.reading():
                name = unquoted(head["rest"])
                network.declare(name, _states(name, block))
        elif head["keyword"] == "probability":
            tables.append((_family(head["rest"]), block))
    for (child, *parents), block in tables:
        with block.reading(f"the table of {child}"):
            network.add(child, parents, _numbers(child, parents, block, network))
    return network.model(title)


def _states(name: str, node: braces.Block) -> list[str]:
    for block in node.blocks:
        if declared := _TYPE.match(block.head):
            states = braces.items(" ".join(block.statements))
            if len(states) != int(declared[1]):
                raise SymbpgmError(f"{name} is said to have {declared[1]} states, but lists {len(states)}.")
            return states
    raise not_modelled("continuous or untyped", name)


def _family(header: str) -> list[str]:
    """The child and then its parents. A name may have spaces in it."""
    return [unquoted(name.strip()) for name in re.split(r"[|,]", header.strip("() ")) if name.strip()] or [""]


def _numbers(child: str, parents: Sequence[str], block: braces.Block, network: Network) -> list[str]:
    *sizes, size = network.shape(child, parents)
    rows: dict[tuple[int, ...] | None, list[str]] = {}
    for statement in block.statements:
        row = _ROW.fullmatch(statement)
        if row is None:
            raise SymbpgmError(f"'{clipped(statement)}' is no row of numbers. Only plain tables are read.")
        label = None if row["default"] else _places(row["label"] or "", parents, sizes)
        numbers = braces.items(row["numbers"])
        if label in rows:
            raise SymbpgmError(f"the row '{clipped(statement)}' is repeated.")
        if len(numbers) != size:
            raise SymbpgmError(f"the row '{clipped(statement)}' has {len(numbers)} numbers, but needs {size}.")
        rows[label] = numbers
    words: list[str] = []
    for number, label in enumerate(itertools.product(*map(range, sizes))):
        if label not in rows and None not in rows:
            raise SymbpgmError(f"{network.row_name(parents, number)} is missing.")
        words += rows.get(label) or rows[None]
    return words


def _places(label: str, parents: Sequence[str], sizes: Sequence[int]) -> tuple[int, ...]:
    words = braces.items(label)
    places = tuple(int(word) for word in words if re.fullmatch("[0-9]{1,9}", word))
    if not len(words) == len(places) == len(sizes) or any(
        place >= size for place, size in zip(places, sizes, strict=True)
    ):
        raise SymbpgmError(
            f"the row ({clipped(label)}) needs the place of a state, from 0, for each of: {listed(parents)}."
        )
    return places
