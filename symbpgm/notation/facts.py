"""Facts about a model's graph. Each docstring is the definition that the checker holds the fact to.

On a directed graph, a fact about cliques or chords is a fact about its moral graph.
"""

import re
from dataclasses import dataclass, fields

from symbpgm.notation import tree
from symbpgm.notation.names import Pair, Words
from symbpgm.notation.statements import Statement
from symbpgm.notation.tree import Node

Pairs = tuple[Pair, ...]
Groups = tuple[Words, ...]
Triples = tuple[tuple[Words, Words, Words], ...]


@dataclass(frozen=True)
class Fact(Statement):
    """Its plain form is its name with its fields in order, as in `blanket([B]; [E, A])`."""

    @classmethod
    def plain_name(cls) -> str:
        return re.sub(r"(?<=[a-z])(?=[A-Z])", "_", cls.__name__).lower()

    def as_row(self) -> tree.Row:
        arguments = tree.joined((_written(getattr(self, each.name)) for each in fields(self)), ";")
        return tree.Row((tree.State(self.plain_name()), "(", arguments, ")"))


def _written(value: object) -> Node:
    if isinstance(value, tuple):
        return tree.Row(("[", tree.joined(map(_written, value)), "]"))
    return tree.State(str(value))


@dataclass(frozen=True)
class EdgesAre(Fact):
    edges: Pairs
    directed: bool


@dataclass(frozen=True)
class FactorScopes(Fact):
    """The factors are over these sets of variables. A bare undirected graph has one for each maximal clique."""

    scopes: Groups


@dataclass(frozen=True)
class Relatives(Fact):
    """These are all the node's parents, children, ancestors, descendants or neighbours."""

    relation: str
    node: str
    names: Words


@dataclass(frozen=True)
class AllPaths(Fact):
    """These are all the paths from one set to the other that visit no node twice, and neither set on the way."""

    left: Words
    right: Words
    along_arrows: bool
    paths: Groups


@dataclass(frozen=True)
class Cycle(Fact):
    """Each node has an edge to the next, and the last has one to the first."""

    nodes: Words


@dataclass(frozen=True)
class AllCycles(Fact):
    cycles: Groups


@dataclass(frozen=True)
class Dag(Fact):
    """Every edge is an arrow, and no path along the arrows returns to its start."""


@dataclass(frozen=True)
class Forest(Fact):
    """The edges, taken in either direction, close no loop."""


@dataclass(frozen=True)
class TopologicalOrder(Fact):
    """Every node is listed once, after all of its parents."""

    order: Words


@dataclass(frozen=True)
class Barren(Fact):
    """None of these nodes is a wanted one, or an ancestor of one."""

    nodes: Words
    wanted: Words


@dataclass(frozen=True)
class OpenTrail(Fact):
    """Each collider on the trail is observed or has an observed descendant, and no other inner node is observed."""

    nodes: Words
    given: Words


@dataclass(frozen=True)
class BlockedTrail(Fact):
    """The trail is blocked at that node, which is a chain, a fork, a collider, or a node of an undirected path."""

    nodes: Words
    given: Words
    blocker: str
    role: str


@dataclass(frozen=True)
class Separated(Fact):
    """No trail between the two sets is open."""

    left: Words
    right: Words
    given: Words


class MinimalSeparator(Separated):
    """The given set separates the two, and no longer does without any one of its nodes."""


class SmallestSeparator(Separated):
    """The given set separates the two, and no set with fewer nodes does."""


@dataclass(frozen=True)
class Inseparable(Fact):
    left: Words
    right: Words


@dataclass(frozen=True)
class Blanket(Fact):
    """The members separate the nodes from all the rest, and each member is needed for that."""

    nodes: Words
    members: Words


@dataclass(frozen=True)
class LocalIndependences(Fact):
    """Each node is independent of its other non-descendants given its parents, or of the rest given its neighbours."""

    statements: Triples


@dataclass(frozen=True)
class PairIndependences(Fact):
    """These are all the separations of one node from another, by any set."""

    statements: Triples


@dataclass(frozen=True)
class Immoralities(Fact):
    """These are all the pairs of parents with no edge between them, each followed by its child."""

    triples: Groups


@dataclass(frozen=True)
class MoralGraph(Fact):
    """Joining the parents of each child adds these edges, and gives the graph with those."""

    added: Pairs
    edges: Pairs


@dataclass(frozen=True)
class MaximalCliques(Fact):
    cliques: Groups


@dataclass(frozen=True)
class Chordal(Fact):
    """With these edges added, every cycle of four or more nodes has a chord."""

    added: Pairs


class ChordlessCycle(Cycle):
    """A cycle of four or more nodes, of which no two are joined unless they follow each other."""


@dataclass(frozen=True)
class PerfectOrder(Fact):
    """With these edges added, each node's later neighbours form a clique."""

    order: Words
    added: Pairs


@dataclass(frozen=True)
class FillIn(Fact):
    """Eliminated in this order, the nodes have these neighbours at the time, and joining those adds these edges."""

    order: Words
    neighbours: Groups
    added: Pairs


@dataclass(frozen=True)
class Triangulation(Fact):
    """The added edges make the graph chordal, and give the graph with `edges`. If it is minimal, none can be spared."""

    added: Pairs
    edges: Pairs
    is_minimal: bool


@dataclass(frozen=True)
class Directing(Fact):
    """The arrows lie on exactly the graph's edges and the added ones, with no cycle and no immorality."""

    added: Pairs
    arrows: Pairs


@dataclass(frozen=True)
class JunctionTreeOf(Fact):
    """The links make a tree of the cliques, which are maximal and cover the graph.

    The cliques that hold any one node are connected, and each link's separator is what its two ends share.
    """

    cliques: Groups
    links: tuple[tuple[int, int], ...]
    separators: Groups


@dataclass(frozen=True)
class OtherGraph(Fact):
    """A fact about another graph on the model's variables."""

    edges: Pairs
    directed: bool


class IMap(OtherGraph):
    """Every independence that the other graph asserts is true of the model."""


class PerfectMap(OtherGraph):
    """It is an I-map, and it shows every independence of the model."""


@dataclass(frozen=True)
class MinimalMap(OtherGraph):
    """It is an I-map, and is none without any one of its edges. Its arrows point forward in the order."""

    order: Words


@dataclass(frozen=True)
class CompleteGraph(OtherGraph):
    """Every two nodes are joined. Its arrows point forward in the order."""

    order: Words


class Equivalent(OtherGraph):
    """It has exactly the separations of the model's graph."""


class SameSkeleton(OtherGraph):
    """It joins the same pairs as the model's graph."""


class VisibleGraph(OtherGraph):
    """It is a minimal I-map, on the visible variables, of the separations of the model's graph."""


@dataclass(frozen=True)
class NearestVisible(Fact):
    """The path leads from its first node to a visible one, and no shorter path does."""

    path: Words


@dataclass(frozen=True)
class Depth(Fact):
    """Of all the latent nodes, the furthest is so many edges from the nearest visible one."""

    depth: int


@dataclass(frozen=True)
class OrderedIndependences(Fact):
    """Each node is independent of the other nodes before it in the order, given its parents."""

    order: Words
    statements: Triples


@dataclass(frozen=True)
class PairwiseIndependences(Fact):
    """Two nodes with no edge are independent given all the rest, or in a DAG given the other non-descendants of one."""

    statements: Triples


@dataclass(frozen=True)
class EssentialGraph(Fact):
    """These arrows are in every DAG that has the graph's independences. Each of the other edges points both ways in some."""

    arrows: Pairs
    edges: Pairs


@dataclass(frozen=True)
class Compelled(Fact):
    """These arrows, among others, are in every DAG that has the graph's independences."""

    arrows: Pairs


@dataclass(frozen=True)
class Reduced(Fact):
    """With some nodes observed or summed out, two others are joined unless all the rest separate them in the moral graph."""

    observed: Words
    summed: Words
    edges: Pairs


@dataclass(frozen=True)
class Reversal(Fact):
    """The arrow is turned round, its two ends get each other's parents, and nothing else changes."""

    arrow: Pair
    arrows: Pairs


@dataclass(frozen=True)
class WidthAtMost(Fact):
    """Eliminated in this order, no node has more neighbours than the width."""

    order: Words
    width: int


@dataclass(frozen=True)
class WidthAtLeast(Fact):
    """In every order, some node has at least so many neighbours. If groups are given, each is connected and touches so many."""

    width: int
    groups: Groups
