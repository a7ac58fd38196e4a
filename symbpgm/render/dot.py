"""A document's main picture in the DOT language."""

from symbpgm.document.blocks import Document
from symbpgm.notation import tree
from symbpgm.notation.printing import text
from symbpgm.render.svg import main_diagram
from symbpgm.support.errors import printable


def _label(node: tree.Node) -> str:
    plain = printable(node.name) if isinstance(node, tree.Var) else text(node)
    return '"' + plain.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;").replace("\n", " ") + '"'


def render(document: Document, language: str) -> str:
    diagram = main_diagram(document)
    directed = any(edge.directed for edge in diagram.edges)
    number = {vertex.name: index for index, vertex in enumerate(diagram.vertices)}
    marks = {"observed": "style=filled", "asked": "penwidth=2", "blocker": 'xlabel="✗"', "gone": "color=gray"}
    marks["hidden"] = "style=dashed"
    lines = ["digraph {" if directed else "graph {"]
    for index, vertex in enumerate(diagram.vertices):
        if vertex.shape == "factor":
            shape = "box"
        elif vertex.shape == "utility":
            shape = "diamond"
        elif len(text(vertex.label)) <= 3:
            shape = "circle"
        else:
            shape = "ellipse"
        options = [
            f"label={_label(vertex.label)}",
            f"shape={shape}",
            *(marks[mark] for mark in marks if mark in vertex.marks),
        ]
        lines.append(f"  n{index} [{', '.join(options)}];")
    for place, (label, names) in enumerate(diagram.plates):
        members = " ".join(f"n{number[name]};" for name in names)
        lines.append(f"  subgraph cluster{place} {{ label={_label(label)}; labelloc=b; labeljust=r; {members} }}")
    sign = "->" if directed else "--"
    for edge in diagram.edges:
        options = {"": [], "added": ["style=dashed"], "trail": ["penwidth=3"]}[edge.stroke]
        if edge.label:
            options.append(f"label={_label(edge.label)}")
        attributes = f" [{', '.join(options)}]" if options else ""
        lines.append(f"  n{number[edge.tail]} {sign} n{number[edge.head]}{attributes};")
    return "\n".join([*lines, "}\n"])
