"""Drawing one candidate for a variant: its graph, its numbers, and what fills the gaps in its questions.

Students keep their sheets across releases, so which draws are made here, and in what order, must never change.
"""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace

from symbpgm.classroom.variants.chance import Chance
from symbpgm.classroom.variants.gaps import GAP, filled_question, fillers
from symbpgm.classroom.variants.tables import DrawnTable, drawn_table
from symbpgm.classroom.variants.variation import Variation, table_name
from symbpgm.exact.domain import Domain
from symbpgm.inference.model_graph import factors_of
from symbpgm.model.builder import graph_model
from symbpgm.model.cells import Cells, array
from symbpgm.model.factor import Factor
from symbpgm.model.model import Model


@dataclass(frozen=True)
class Draw:
    edges: tuple[tuple[str, str], ...] | None
    tables: tuple[DrawnTable, ...]
    gaps: tuple[tuple[str, str], ...]


def draw(variation: Variation, model: Model, questions: Sequence[str], chance: Chance) -> Draw:
    edges = None if variation.edges is None else _graph(list(model.variables), variation.edges, chance)
    if edges and variation.needs_a_collider:
        edges = _turned_at_random(edges, list(model.variables), chance)
    tables = tuple(drawn_table(variation, model, group[0], chance) for group in groups(variation, model))
    gaps = {name: chance.choice(choices) for name, choices in variation.values}
    for question in questions:
        for gap in GAP.finditer(question):
            name = gap[1]
            if name and name not in gaps:
                before = filled_question(question[: gap.start()], gaps, model)
                gaps[name] = chance.choice(fillers(before, model, gaps))
    return Draw(edges, tables, tuple(gaps.items()))


def _graph(names: list[str], count: int, chance: Chance) -> tuple[tuple[str, str], ...]:
    """A connected graph with no directed cycle: a tree, and then more edges along the same order."""
    order = chance.some(names, len(names))
    tree = [(chance.choice(order[:index]), name) for index, name in enumerate(order) if index]
    others = [pair for pair in itertools.combinations(order, 2) if pair not in tree]
    edges = tree + chance.some(others, count - len(tree))
    return tuple(sorted(edges, key=lambda edge: sorted(map(names.index, edge))))


def _turned_at_random(
    edges: Sequence[tuple[str, str]], names: list[str], chance: Chance
) -> tuple[tuple[str, str], ...]:
    """A drawn graph has a single root, and so hardly a collider that matters. Along a new order it has some."""
    order = chance.some(names, len(names))
    return tuple((a, b) if order.index(a) < order.index(b) else (b, a) for a, b in edges)


def groups(variation: Variation, model: Model) -> list[list[Factor]]:
    """The tables to draw. Those of a hidden Markov model are one table at every step, and stay so."""
    ranged = {each.child for each in variation.ranges}
    if not variation.tables and not ranged:
        return []
    sharing: dict[Cells | Factor, list[Factor]] = {}
    for factor in factors_of(model):
        table = factor.entries if factor.has_numbers else factor
        sharing.setdefault(table, []).append(factor)
    named = {*variation.tables, *ranged}
    chosen = (group for group in sharing.values() if not named.isdisjoint(map(table_name, group)))
    # The first of a group stands for it, so that is one that the instructor has named.
    return [
        sorted(group, key=lambda each: (each.child not in ranged, table_name(each) not in named)) for group in chosen
    ]


def drawn_model(variation: Variation, model: Model, drawn: Draw) -> Model:
    if drawn.edges is not None:
        graph = graph_model(model.variables, drawn.edges, model.directed)
        return replace(graph, title=model.title, latent=model.latent, words=model.words)
    if drawn.tables:
        model = _with_tables(variation, model, drawn.tables)
    chosen = dict(variation.values)
    values = {name: value for name, value in drawn.gaps if name in chosen and name in model.parameters}
    return model.subs(dict(values.items())) if values else model


def _with_tables(variation: Variation, model: Model, tables: Sequence[DrawnTable]) -> Model:
    new: dict[Factor, Factor] = {}
    for group, table in zip(groups(variation, model), tables, strict=True):
        shape = [model.sizes[name] for name in group[0].scope]
        cells = Cells(array(table.numerators, shape), table.denominator)
        new |= {old: old.with_cells(cells) for old in group}
    kept = [factor.entries for factor in model.factors if factor not in new]
    expressions = [value for cells in kept if cells.denominator is None for value in cells.values()]
    used = {symbol for value in expressions for symbol in value.free_symbols}
    has_short_decimals = model.normalized and all(_is_decimal(table, variation) for table in tables)
    bounds = tuple(bound for bound in model.domain.constraints if bound.free_symbols <= used)
    return replace(
        model.with_factors(new.get(factor, factor) for factor in factors_of(model)),
        domain=Domain({symbol: kind for symbol, kind in model.domain.kinds.items() if symbol in used}, bounds),
        decimals=has_short_decimals and (model.decimals or not kept),
    )


def _is_decimal(table: DrawnTable, variation: Variation) -> bool:
    most_decimals = 3 if variation.denominator else 6
    return bool(10**most_decimals % table.denominator == 0)
