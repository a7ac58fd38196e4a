"""bnlearn's model string, `[A][C|A:B][B]`: each node with its parents, in any order."""

import re

from symbpgm.formats.bare_graph import BareGraph
from symbpgm.formats.cursor import Cursor
from symbpgm.model.model import Model
from symbpgm.support.errors import SymbpgmError

_FAMILY = re.compile(r"\[([^\[\]|]*)(?:\|([^\[\]|]*))?\]")
_END = re.compile(r"\Z")


def read(text: str, source: str, strict: bool) -> Model:
    cursor = Cursor(text, source, r"#[^\r\n]*")
    graph = BareGraph(source)
    families = []
    while not cursor.match(_END):
        family = cursor.expect(_FAMILY, "a node such as [C|A:B]")
        child = family[1].strip()
        with cursor.reading(family.start()):
            if child in graph.nodes:
                raise SymbpgmError(f"{child} is listed twice.")
            graph.add_node(child)
        families.append((child, family))
    for child, family in families:
        parents = [name.strip() for name in family[2].split(":")] if family[2] else []
        with cursor.reading(family.start()):
            for parent in parents:
                if parent not in graph.nodes:
                    raise SymbpgmError(f"'{parent}', a parent of {child}, has no brackets of its own.")
                graph.add_edge(parent, child)
    return graph.model()
