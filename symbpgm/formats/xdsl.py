"""GeNIe's XDSL. Nodes go by their ids, since the names that GeNIe displays may repeat."""

import functools
import math
import re

from symbpgm.formats.exported import Export, identifier, visible
from symbpgm.formats.imported import Network, not_modelled
from symbpgm.formats.xml_tree import Element
from symbpgm.model.located import at
from symbpgm.model.model import Model
from symbpgm.support.errors import SymbpgmError, unknown
from symbpgm.support.templates import template


def read(root: Element, source: str, strict: bool) -> Model:
    nodes = root.one("nodes").children
    network = Network(source, strict)
    for dynamic in root.all("dynamic"):
        with at(dynamic.place):
            raise SymbpgmError("a dynamic network is not read. Unroll it in GeNIe first.")
    for node in nodes:
        with at(node.place):
            name = node.attributes.get("id", "")
            if node.tag not in ("cpt", "deterministic"):
                raise not_modelled("noisy-MAX (noisymax)" if node.tag == "noisymax" else node.tag, name)
            network.declare(name, [state.attributes.get("id", "") for state in node.all("state")])
    for node in nodes:
        child = node.attributes["id"]
        parents = node.words("parents")
        with at(node.place, f"the table of {child}"):
            words = node.words("probabilities") if node.tag == "cpt" else _certainties(node, parents, network)
            network.add(child, parents, words)
    titles = (genie.attributes.get("name", "") for each in root.all("extensions") for genie in each.all("genie"))
    return network.model(next(titles, ""))


def _certainties(node: Element, parents: list[str], network: Network) -> list[str]:
    """The table of a deterministic node: in each row, 1 for the resulting state and 0 for the others."""
    child = node.attributes["id"]
    results = node.words("resultingstates")
    states = network.variables[child]
    rows = math.prod(network.shape(child, parents)[:-1])
    if len(results) != rows:
        raise SymbpgmError(f"it has {len(results):,} resulting states, but needs {rows:,}.")
    for result in dict.fromkeys(results):
        if result not in states:
            raise SymbpgmError(unknown(f"state of {child}", result, states))
    return ["1" if state == result else "0" for result in results for state in states]


def write(model: Model) -> str:
    spelling = functools.partial(identifier, letters=re.UNICODE)
    export = Export(model, "XDSL", spelling, spelling)
    written = template("symbpgm.formats", "network.xdsl").render(export=export, visible=visible)
    return export.finished([written.removesuffix("\n")])
