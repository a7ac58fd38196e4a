"""How hard a question of separation is."""

from symbpgm.classroom.variants.variant import AskedTask
from symbpgm.graphs import basics
from symbpgm.graphs.separation import Separation, separated
from symbpgm.inference.model_graph import graph_of

_MOST_COUNTED = 12


def separation_in(task: AskedTask) -> Separation | None:
    proposition = task.question.proposition
    return proposition.statement if proposition else None


def needs_a_collider(task: AskedTask) -> bool:
    """Whether some trail is blocked only at a collider, where the answer is yes, or every open one passes a collider."""
    statement = separation_in(task)
    assert statement is not None
    graph = graph_of(task.question.model)
    if separated(graph, statement):
        return not separated(basics.skeleton(graph), statement)
    # Without the observed nodes, just those trails stay open that have no collider.
    unobserved = basics.part(graph, [node for node in graph if node not in statement.given])
    return separated(unobserved, statement._replace(given=()))


def trail_count(task: AskedTask) -> int:
    """Between the two sides. Past a dozen, the count stops."""
    statement = separation_in(task)
    assert statement is not None
    skeleton = basics.skeleton(graph_of(task.question.model))
    trails = basics.simple_paths(skeleton, statement.left, statement.right, _MOST_COUNTED)
    return _MOST_COUNTED if trails is None else len(trails)
