"""A small decision tree. Each node shows its worth, and the best actions are bold."""

from fractions import Fraction

from sympy import Expr

from symbpgm.document.figures import Diagram, DrawnEdge, Frame, Vertex
from symbpgm.inference.decision.rollback import Position, Rollback
from symbpgm.inference.decision.worth import largest
from symbpgm.notation import tree
from symbpgm.notation.printing import text
from symbpgm.notation.tree import Node
from symbpgm.notation.values import approximation, from_sympy
from symbpgm.support.wording import say

_MOST_LEAVES = 9
_LONGEST_LABEL = 14
_COLUMN = 3


def tree_picture(problem: Rollback) -> Diagram | None:
    root = problem.root
    if not problem.stages or sum(1 for _ in root.at_depth(len(problem.stages))) > _MOST_LEAVES:
        return None
    vertices: list[Vertex] = []
    edges: list[DrawnEdge] = []
    places: dict[str, tuple[Fraction, Fraction]] = {}

    def number(value: Expr) -> Node:
        close = approximation(value)
        return tree.Row(("≈", close)) if close else from_sympy(value, problem.model.decimals)

    def draw(position: Position, depth: int) -> str:
        name = str(len(vertices))
        is_a_decision = position.stage is not None and position.stage.is_a_decision
        vertices.append(
            Vertex(
                name,
                number(largest(position.worth)),
                "factor" if is_a_decision else "variable" if position.stage else "utility",
            )
        )
        best = problem.best_branches(position) if is_a_decision else []
        heights = []
        for branch in position.branches:
            child = draw(branch.position, depth + 1)
            label = tree.joined(map(tree.State, branch.states))
            label = label if branch.chance is None else tree.Row((label, ":", number(branch.chance)))
            edges.append(DrawnEdge(name, child, False, "trail" if branch in best else "", label))
            heights.append(places[child][1])
        lowest = min((y for _, y in places.values()), default=Fraction(1))
        places[name] = Fraction(_COLUMN * depth), sum(heights, Fraction(0)) / len(heights) if heights else lowest - 1
        return name

    draw(root, 0)
    if any(len(text(each.label)) > _LONGEST_LABEL for each in vertices):
        return None
    order = tree.joined((tree.joined(map(tree.Var, stage.names)) for stage in problem.stages), "→")
    return Diagram(
        say("caption-tree", order=order), tuple(vertices), tuple(edges), Frame(tuple(vertices), tuple(edges), places)
    )
