"""What observing some nodes does to the marginals, and to the trails between two nodes."""

from collections.abc import Iterator, Mapping
from fractions import Fraction

from sympy import Expr

from symbpgm.exact.intervals import estimate
from symbpgm.graphs import basics, separation
from symbpgm.inference.discrete.marginal import Strategy
from symbpgm.inference.discrete.posterior import Posterior
from symbpgm.inference.model_graph import graph_of
from symbpgm.model.decisions import DecisionNetwork
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.printing import text
from symbpgm.notation.values import approximation, from_sympy
from symbpgm.questions.trails import why_blocked, why_open
from symbpgm.support.errors import SymbpgmError, unknown
from symbpgm.support.limits import Limits
from symbpgm.support.wording import say
from symbpgm.web.requests import Reply, Request

_MOST_VARIABLES = 40
_MOST_STATES = 12
_MOST_TRAILS = 12
_LONGEST_EXACT = 60
# It is worked out at every click.
_QUICK = Strategy(limits=Limits(cells=2_000_000, terms=20_000))


def observe(request: Request) -> Reply:
    model, evidence = request.model, request.pairs("evidence")
    for name in [*evidence, *request.texts("between")]:
        if name not in model.variables:
            raise SymbpgmError(unknown("variable", name, model.variables))
    reply: Reply = {"trails": list(_trails(request, model, evidence))}
    try:
        return reply | {"marginals": list(_marginals(request, model, evidence))}
    except SymbpgmError as error:
        return reply | {"marginals": [], "note": str(error)}


def _marginals(request: Request, model: Model, evidence: Mapping[str, str]) -> Iterator[Reply]:
    if not model.has_numbers or model.supports or len(model.variables) > _MOST_VARIABLES:
        return
    for name, state in evidence.items():
        if state not in model.variables[name]:
            raise SymbpgmError(unknown(f"state of {name}", state, model.variables[name]))

    def waits_for_a_decision(name: str) -> bool:
        return isinstance(model, DecisionNetwork) and not set(model.decisions_above([name, *evidence])) <= set(evidence)

    for name, states in model.variables.items():
        if name not in evidence and len(states) <= _MOST_STATES and not waits_for_a_decision(name):
            values = Posterior(model, (tree.Var(name),), tree.events_of(evidence), _QUICK).values
            yield {"name": name, "states": [_entry(request, state, value) for (state,), value in values.items()]}


def _entry(request: Request, state: str, value: Expr) -> Reply:
    exact, close = from_sympy(value, request.model.decimals), approximation(value)
    parts = [exact] if len(text(exact)) <= _LONGEST_EXACT else [tree.Row(("…",))]
    shown = tree.Row((*parts, "≈", close)) if close else parts[0]
    share = None if value.free_symbols else estimate(value, bits=30)
    return {"state": state, "html": request.line(shown), "percent": round(100 * (share or Fraction(0)))}


def _trails(request: Request, model: Model, evidence: Mapping[str, str]) -> Iterator[Reply]:
    ends = request.texts("between")
    if len(set(ends)) != 2 or len(ends) != 2:
        return
    graph = graph_of(model)
    given = [name for name in evidence if name not in ends]
    trails = basics.simple_paths(basics.skeleton(graph), ends[:1], ends[1:], _MOST_TRAILS)
    if trails is None:
        shortest = separation.open_trail(graph, separation.Separation((ends[0],), (ends[1],), tuple(given)))
        yield {
            "nodes": [],
            "open": bool(shortest),
            "html": request.line(say("many-open" if shortest else "many-blocked")),
        }
        trails = [shortest] if shortest else []
    elif not trails:
        yield {"nodes": [], "open": False, "html": request.line(say("no-trail"))}
    rule = separation.passing_rule(graph, given)
    for trail in trails:
        blocker = separation.blocker(graph, trail, rule)
        why = why_open(graph, trail, given) if blocker is None else why_blocked(graph, trail, blocker)
        yield {"nodes": trail, "open": blocker is None, "html": request.line(why)}
