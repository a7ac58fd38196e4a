"""Sets that students adjust for, and should not."""

from collections.abc import Iterator

from symbpgm.graphs import basics, separation
from symbpgm.inference.causal import adjustment
from symbpgm.inference.model_graph import graph_of
from symbpgm.model.model import Model
from symbpgm.notation.names import Words
from symbpgm.notation.tree import Var
from symbpgm.questions.trails import trail_node
from symbpgm.support.wording import Text, say

# With more than this, one of them would match an answer by chance too often.
_MOST_CANDIDATES = 8


def fault_of(model: Model, causes: Words, effects: Words, adjusted: Words) -> tuple[str, Text] | None:
    """Why a set does not meet the back-door criterion, as a diagnosis and its sentence."""
    graph = graph_of(model)
    below = adjustment.descendants(graph, causes)
    for name in adjusted:
        if name in below:
            is_a_mediator = name in basics.ancestors(graph, effects)
            is_a_collider = name in adjustment.descendants(graph, effects) and graph.in_degree[name] > 1
            kind = "mediator" if is_a_mediator else "collider" if is_a_collider else "descendant"
            key = "mistake-adjusted-for-common-effect" if kind == "collider" else f"mistake-adjusted-for-{kind}"
            return f"adjusted-for-{kind}", say(key, name=Var(name))
    trail = adjustment.open_back_door(graph, causes, effects, adjusted)
    if trail is None:
        return None
    shown = trail_node(graph, trail)
    for place in range(1, len(trail) - 1):
        if separation.role(graph, trail, place) == "collider":
            name = separation.observed_descendant(graph, trail[place], adjusted)
            return "adjusted-for-collider", say("mistake-adjusted-for-collider", name=Var(name), trail=shown)
    return "back-door-left-open", say("mistake-back-door-left-open", trail=shown)


def wrong_adjustments(
    model: Model, causes: Words, effects: Words, seen: Words = ()
) -> Iterator[tuple[str, Text, Words]]:
    """One variable, alone or beside a set that would do, and all the variables at once."""
    others = tuple(name for name in model.visible if name not in (*causes, *effects, *seen))
    if len(others) > _MOST_CANDIDATES or not set(causes).isdisjoint(effects):
        return
    sound = next(adjustment.back_door_sets(graph_of(model), causes, effects, model.visible), ())
    widened = (tuple(each for each in others if each in (*sound, name)) for name in others)
    for adjusted in dict.fromkeys(filter(None, [*((name,) for name in others), *widened, others])):
        if fault := fault_of(model, causes, effects, adjusted):
            yield *fault, adjusted
