"""XMLBIF 0.3."""

from collections.abc import Iterator
from html import escape

from symbpgm.formats.exported import Export, visible
from symbpgm.formats.imported import Network, not_modelled
from symbpgm.formats.xml_tree import Element
from symbpgm.model.located import at
from symbpgm.model.model import Model
from symbpgm.support.errors import SymbpgmError


def read(root: Element, source: str, strict: bool) -> Model:
    body, network = root.one("network"), Network(source, strict)
    with at(root.place):
        if (version := root.attributes.get("version", "0.3")) != "0.3":
            raise SymbpgmError(
                f"this is XMLBIF {version}, and only 0.3 is read, since the others order tables differently."
            )
    for variable in body.all("variable"):
        with at(variable.place):
            name, kind = variable.one("name").text, variable.attributes.get("type", "nature").lower()
            if kind not in ("nature", "discrete"):
                raise not_modelled(kind, name)
            network.declare(name, [outcome.text for outcome in variable.all("outcome")])
    for table in body.all("definition", "probability"):
        child = table.one("for").text
        with at(table.place, f"the table of {child}"):
            network.add(child, [given.text for given in table.all("given")], table.one("table").text.split())
    return network.model(next((name.text for name in body.all("name")), ""))


def write(model: Model) -> str:
    export = Export(model, "XMLBIF")
    return export.finished(_lines(export))


def _lines(export: Export) -> Iterator[str]:
    def element(tag: str, text: str) -> str:
        return f"  <{tag}>{escape(text, quote=False)}</{tag}>"

    yield from ('<?xml version="1.0" encoding="UTF-8"?>', '<BIF VERSION="0.3">', "<NETWORK>")
    yield element("NAME", visible(export.model.title or "unknown")).lstrip()
    for name, states in export.states.items():
        yield from ('<VARIABLE TYPE="nature">', element("NAME", export.names[name]))
        yield from (*(element("OUTCOME", state) for state in states), "</VARIABLE>")
    for factor in export.conditionals():
        yield from ("<DEFINITION>", element("FOR", export.names[factor.scope[-1]]))
        yield from (element("GIVEN", export.names[parent]) for parent in factor.parents)
        yield from (element("TABLE", " ".join(map(" ".join, export.rows(factor)))), "</DEFINITION>")
    yield from ("</NETWORK>", "</BIF>")
