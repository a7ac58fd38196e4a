"""GeNIe's older .dsl. A table runs with the first parent slowest and the child fastest."""

from collections.abc import Iterator

from symbpgm.formats import braces
from symbpgm.formats.imported import Network, not_modelled
from symbpgm.model.model import Model
from symbpgm.support.errors import SymbpgmError

_OTHER_TYPES = {"list": "decision", "table": "utility", "mau": "utility", "noisy_max": "noisy-MAX"}


def read(text: str, source: str, strict: bool) -> Model:
    nets = list(braces.parse(text, source).called("net"))
    if len(nets) != 1:
        raise SymbpgmError(f"{source}: a .dsl file needs one 'net NAME {{ ... }};', but this has {len(nets)}.")
    title, net = nets[0]
    network = Network(source, strict)
    for name, node in _nodes(net):
        with node.reading():
            kind = node.value("type", "CPT").lower()
            if kind not in ("cpt", "truthtable"):
                raise not_modelled(_OTHER_TYPES.get(kind, kind), name)
            network.declare(name, _definition(name, node).values("namestates") or [])
    for name, node in _nodes(net):
        parents, definition = node.values("parents") or [], _definition(name, node)
        with definition.reading(f"the table of {name}"):
            if (results := definition.values("resultingstates")) is not None:
                network.add_function(name, parents, results)
            else:
                network.add(name, parents, definition.values("probabilities") or [])
    return network.model(title)


def _nodes(net: braces.Block) -> Iterator[tuple[str, braces.Block]]:
    """Those of its submodels too. OBSERVATION_COST repeats the nodes, and is not entered."""
    inside = [each for _, submodel in net.called("submodel") for each in _nodes(submodel)]
    yield from sorted([*net.called("node"), *inside], key=lambda each: each[1].position)


def _definition(name: str, node: braces.Block) -> braces.Block:
    for _, definition in node.called("definition"):
        return definition
    raise SymbpgmError(f"{name} has no DEFINITION.")
