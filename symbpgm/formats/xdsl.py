"""GeNIe's XDSL. Nodes go by their ids, since the names that GeNIe displays may repeat."""

import functools
import re
from collections.abc import Sequence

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
            states = [state.attributes.get("id", "") for state in node.all("state")]
            if node.tag in ("cpt", "deterministic"):
                network.declare(name, states)
            elif node.tag == "decision":
                network.declare_decision(name, states)
            elif node.tag == "utility":
                network.declare_utility(name)
            elif node.tag != "mau":
                raise not_modelled("noisy-MAX (noisymax)" if node.tag == "noisymax" else node.tag, name)
    if order is None and _is_from_pyagrum(root) and any(len(node.words("parents")) > 1 for node in nodes):
        order = "pyagrum"
        warn_of(order, source, "the file says that pyAgrum saved it")
    for node in nodes:
        child = node.attributes.get("id", "")
        parents = node.words("parents")
        with at(node.place, f"the table of {child}"):
            if node.tag == "cpt":
                cells = read_cells(node.words("probabilities"), network.shape(child, parents))
                network.add_cells(child, parents, in_standard_order(cells, order or "standard"))
            elif node.tag == "deterministic":
                network.add_function(child, parents, node.words("resultingstates"))
            elif node.tag == "decision":
                network.add_known(child, parents)
            elif node.tag == "utility":
                network.add_utility(child, parents, node.words("utilities"))
    _weigh_utilities(network, [node for node in nodes if node.tag == "mau"])
    titles = (genie.attributes.get("name", "") for each in root.all("extensions") for genie in each.all("genie"))
    return network.model(next(titles, ""))


def _weigh_utilities(network: Network, sums: Sequence[Element]) -> None:
    """A multi-attribute utility is a weighted sum of others. One such node over all of them is read."""
    for node in sums:
        name, parents = node.attributes.get("id", ""), node.words("parents")
        with at(node.place, f"the utility {name}"):
            if len(sums) > 1 or sorted(parents) != sorted(network.utilities) or not node.words("weights"):
                raise SymbpgmError(
                    "a multi-attribute utility (mau) is read only as one weighted sum of all the utilities."
                )
            weights = read_cells(node.words("weights"), [len(parents)], signed=True).values()
            for parent, weight in zip(parents, weights, strict=True):
                utility = network.utilities[parent]
                network.utilities[parent] = utility and utility.mapped(weight.__mul__)


def _is_from_pyagrum(root: Element) -> bool:
    programs = (genie.attributes.get("app", "") for each in root.all("extensions") for genie in each.all("genie"))
    return any("agrum" in text.lower() for text in (*programs, *root.comments[:1]))


def write(model: Model) -> str:
    spelling = functools.partial(identifier, letters=re.UNICODE)
    export = Export(model, "XDSL", spelling, spelling)
    written = template("symbpgm.formats", "network.xdsl").render(export=export, visible=visible)
    return export.finished([written.removesuffix("\n")])
