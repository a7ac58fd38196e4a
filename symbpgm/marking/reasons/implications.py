"""A student's argument that some independences do or do not imply another."""

import itertools
from collections.abc import Container, Iterator, Sequence

from symbpgm.graphs import basics, maps, separation
from symbpgm.graphs.separation import Separation
from symbpgm.inference.algebra.coin_tosses import refuting
from symbpgm.inference.algebra.graphoid import Triple, closure
from symbpgm.model.builder import graph_model
from symbpgm.model.model import Model
from symbpgm.notation.parser import Parser
from symbpgm.questions.algebra.implication import read_independence, triple_of
from symbpgm.reading.clauses import Clause
from symbpgm.reading.setting import Setting

_MOST_ORDERS = 720


def graph_for(model: Model, supposed: Sequence[Separation]) -> Model:
    """A graph whose distributions include all those that have these independences, and if one can, no others."""
    known = closure(list(map(triple_of, supposed)))
    used = [name for name in model.variables if any(name in side for each in supposed for side in each)]
    others = [name for name in model.variables if name not in used]
    graphs = (_minimal_map(order, known) for order in itertools.islice(itertools.permutations(used), _MOST_ORDERS))
    arrows = min(graphs, key=len)
    names = used + others
    arrows += [(earlier, later) for earlier, later in itertools.combinations(names, 2) if later in others]
    return graph_model({name: model.variables[name] or ("0", "1") for name in model.variables}, arrows, directed=True)


def _minimal_map(order: Sequence[str], known: Container[Triple]) -> list[basics.Edge]:
    def holds(statement: Separation) -> bool:
        return triple_of(statement) in known

    return [
        (parent, node)
        for place, node in enumerate(order)
        for parent in maps.minimal_parents(node, order[:place], holds)
    ]


def shows_them_all(model: Model, supposed: Sequence[Separation]) -> bool:
    graph = basics.make(model.variables, model.edges, directed=True)
    return all(separation.separated(graph, each) for each in supposed)


def statements_in(clause: Clause, setting: Setting) -> Iterator[Separation]:
    """Each A ⊥ B | C that it writes out."""
    text = clause.segment.text[clause.pieces[0].start : clause.pieces[-1].end] if clause.pieces else ""
    parser = Parser(text, setting.vocabulary)
    while not parser.done() and ("⊥" in parser.text[parser.at :] or "_|" in parser.text[parser.at :]):
        if statement := parser.attempt(lambda: read_independence(parser)):
            yield statement
        elif not parser.word():
            parser.at += 1


def truth_of(statement: Separation, supposed: Sequence[Separation]) -> bool | None:
    """Whether it follows from what is supposed, or None where that cannot be told."""
    premises, goal = list(map(triple_of, supposed)), triple_of(statement)
    if sum(map(len, goal)) > len(frozenset().union(*goal)):
        return None
    if goal in closure(premises, [goal]):
        return True
    names = sorted(frozenset().union(*goal, *(side for each in premises for side in each)))
    return False if refuting(names, premises, goal) else None
