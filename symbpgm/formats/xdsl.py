"""GeNIe's XDSL. Nodes go by their ids, since the names that GeNIe displays may repeat."""

import functools
import re

from symbpgm.formats.exported import Export, identifier, visible
from symbpgm.formats.imported import Network, not_modelled, read_cells
from symbpgm.formats.table_orders import in_standard_order, warn_of
from symbpgm.formats.xml_tree import Element
from symbpgm.model.located import at
from symbpgm.model.model import Model
from symbpgm.support.errors import SymbpgmError
from symbpgm.support.templates import template


def read(root: Element, source: str, strict: bool, order: str | None = None) -> Model:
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
    if order is None and _is_from_pyagrum(root) and any(len(node.words("parents")) > 1 for node in nodes):
        order = "pyagrum"
        warn_of(order, source, "the file says that pyAgrum saved it")
    for node in nodes:
        child = node.attributes["id"]
        parents = node.words("parents")
        with at(node.place, f"the table of {child}"):
            if node.tag == "cpt":
                cells = read_cells(node.words("probabilities"), network.shape(child, parents))
                network.add_cells(child, parents, in_standard_order(cells, order or "standard"))
            else:
                network.add_function(child, parents, node.words("resultingstates"))
    titles = (genie.attributes.get("name", "") for each in root.all("extensions") for genie in each.all("genie"))
    return network.model(next(titles, ""))


def _is_from_pyagrum(root: Element) -> bool:
    programs = (genie.attributes.get("app", "") for each in root.all("extensions") for genie in each.all("genie"))
    return any("agrum" in text.lower() for text in (*programs, *root.comments[:1]))


def write(model: Model) -> str:
    spelling = functools.partial(identifier, letters=re.UNICODE)
    export = Export(model, "XDSL", spelling, spelling)
    written = template("symbpgm.formats", "network.xdsl").render(export=export, visible=visible)
    return export.finished([written.removesuffix("\n")])
