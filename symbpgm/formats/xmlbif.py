"""XMLBIF 0.3."""

from symbpgm.formats.exported import Export, visible
from symbpgm.formats.imported import Network, not_modelled
from symbpgm.formats.xml_tree import Element
from symbpgm.model.located import at
from symbpgm.model.model import Model
from symbpgm.support.errors import SymbpgmError
from symbpgm.support.templates import template


def read(root: Element, source: str, strict: bool) -> Model:
    body = root if root.tag == "network" else root.one("network")
    network = Network(source, strict)
    version = root.attributes.get("version", "0.3")
    with at(root.place):
        if version != "0.3":
            raise SymbpgmError(
                f"this is XMLBIF {version}, and only 0.3 is read, since the others order tables differently."
            )
    for variable in body.all("variable"):
        with at(variable.place):
            name = variable.one("name").text
            kind = variable.attributes.get("type", "nature").lower()
            states = [outcome.text for outcome in variable.all("outcome")]
            if kind in ("nature", "discrete"):
                network.declare(name, states)
            elif kind == "decision":
                network.declare_decision(name, states)
            elif kind == "utility":
                network.declare_utility(name)
            else:
                raise not_modelled(kind, name)
    for table in body.all("definition", "probability"):
        child = table.one("for").text
        with at(table.place, f"the table of {child}"):
            parents = [given.text for given in table.all("given")]
            if child in network.decisions:
                network.add_known(child, parents)
            else:
                add = network.add_utility if child in network.utilities else network.add
                add(child, parents, table.one("table").text.split())
    return network.model(next((name.text for name in body.all("name")), ""))


def write(model: Model) -> str:
    export = Export(model, "XMLBIF")
    written = template("symbpgm.formats", "network.xmlbif").render(export=export, visible=visible)
    return export.finished([written.removesuffix("\n")])
