"""Netica's .dne. A table runs with the first parent slowest and the child fastest."""

import itertools

from symbpgm.formats import braces
from symbpgm.formats.imported import Network, not_modelled
from symbpgm.model.model import Model
from symbpgm.support.errors import SymbpgmError
from symbpgm.support.limits import STATES


def read(text: str, source: str, strict: bool) -> Model:
    nets = list(braces.parse(text, source).called("bnet"))
    if len(nets) != 1:
        raise SymbpgmError(f"{source}: a .dne file needs one 'bnet NAME {{ ... }};', but this has {len(nets)}.")
    title, net = nets[0]
    network = Network(source, strict)
    parents = {parent for _, node in net.called("node") for parent in node.values("parents") or []}
    # Netica keeps a caption on the canvas as a constant that nothing depends on.
    nodes = [(name, node) for name, node in net.called("node") if name in parents or _kind(node) != "constant"]
    for name, node in nodes:
        with node.reading():
            kind = _kind(node)
            if kind != "nature":
                raise not_modelled(kind, name)
            if node.values("delays"):
                raise SymbpgmError(f"{name} has links with a time delay. Expand the network over time in Netica first.")
            network.declare(name, _states(name, node))
    for name, node in nodes:
        with node.reading(f"the table of {name}"):
            _add_table(name, node, network)
    return network.model(net.value("title", title))


def _kind(node: braces.Block) -> str:
    return node.value("kind", "NATURE").lower()


def _states(name: str, node: braces.Block) -> list[str]:
    """Unnamed states go by their values, by the intervals between their levels, or else by their places."""
    if states := node.values("states") or node.values("statetitles"):
        return states
    is_discrete = node.value("discrete", "TRUE").upper() == "TRUE"
    if levels := node.values("levels"):
        return levels if is_discrete else [f"{low} to {high}" for low, high in itertools.pairwise(levels)]
    count = node.value("numstates")
    if count.isascii() and count.isdigit() and len(count) < 9 and int(count) <= STATES:
        return [str(place) for place in range(int(count))]
    raise not_modelled("continuous", name)


def _add_table(name: str, node: braces.Block, network: Network) -> None:
    parents = node.values("parents") or []
    if (numbers := node.values("probs")) is not None:
        if not {"@imposs", "@undef", "*"}.isdisjoint(numbers):
            raise SymbpgmError("a row is marked impossible or is left open. Give it probabilities in Netica.")
        network.add(name, parents, numbers)
    elif (results := node.values("functable")) is not None:
        by_place = {f"#{place}": state for place, state in enumerate(network.variables[name])}
        network.add_function(name, parents, [by_place.get(result, result) for result in results])
    else:
        raise SymbpgmError("it has neither 'probs' nor 'functable'. If it is an equation, have Netica make its table.")
