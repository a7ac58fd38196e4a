"""A model as a document: its picture, its factorization and its tables."""

import itertools
from collections import Counter
from collections.abc import Iterator

from symbpgm.document.blocks import Block, Display, Document, Equation, Heading, Paragraph, table
from symbpgm.exact.numbers import rational
from symbpgm.graphs import basics
from symbpgm.inference.model_graph import factors_of, graph_of
from symbpgm.learning.data import Data
from symbpgm.model.cells import FormulaCells
from symbpgm.model.factor import Factor
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.tree import Node, Var
from symbpgm.notation.values import from_sympy
from symbpgm.questions.pictures import picture
from symbpgm.questions.trails import cycle_node, edge_nodes
from symbpgm.render import web
from symbpgm.support.wording import say

_MOST_TABLE_ROWS = 100


def factorization(model: Model) -> Node:
    product = [factor.node(model.vocabulary.placeholder) for factor in factors_of(model)]
    return tree.product(product if model.normalized else [tree.Quotient(tree.ONE, tree.Z), *product])


def joint(model: Model) -> Node:
    return tree.Probability(tuple(map(model.vocabulary.placeholder, model.variables)))


def document(model: Model) -> Document:
    kind = say(f"kind-{model.kind}" if model.has_numbers else "kind-directed" if model.directed else "kind-undirected")
    return Document(model.title or kind, tuple(blocks(model, headed=True)), kind if model.title else None)


def blocks(model: Model, headed: bool = False, tables: bool = True, scopes: bool = True) -> Iterator[Block]:
    """Without `headed`, as on a problem sheet, the factorization is left for the student to find."""
    if drawn := picture(model, always=len(model.variables) <= 200 and len(model.edges) <= 600):
        yield drawn
    alike: dict[object, list[Node]] = {}
    for name in model.variables:
        alike.setdefault(_states(model, name), []).append(Var(name))
    rows = ((tuple(names), states) for states, names in alike.items())
    yield table(map(say, ("column-variable", "column-states")), rows)
    if model.latent:
        yield Paragraph(say("latent-are", names=tuple(map(Var, model.latent))))
    if model.parameters:
        kinds = model.domain.kinds.items()
        yield Paragraph(say("parameters-are", list=tuple(say(f"is-{kind}", name=from_sympy(s)) for s, kind in kinds)))
    yield Paragraph(say("edges-are", edges=edge_nodes(model.edges, model.directed)))
    if model.directed and (cycle := basics.cycle(graph_of(model))):
        yield Paragraph(say("has-cycle", cycle=cycle_node(graph_of(model), cycle)))
    elif headed and model.kind != "joint":
        yield Heading(say("heading-factorization"))
        yield Equation((joint(model), factorization(model)))
    if model.has_numbers and tables:
        yield from [Heading(say("heading-tables"))] * headed
        tied = Counter(factor.entries for factor in model.factors)
        for factor in model.factors:
            if count := tied.pop(factor.entries, 0):
                yield from factor_blocks(factor, model.decimals)
                yield from [Paragraph(say("every-step"))] * (count > 1)
    elif model.factors and not model.directed and not headed and scopes:
        yield Paragraph(say("factors-are", factors=tuple(factor.node() for factor in model.factors)))


def data_table(data: Data) -> Block:
    rows = ((*(tree.State(state or "?") for state in row), from_sympy(rational(n))) for row, n in data.counts.items())
    return table((*map(Var, data.variables), say("column-seen")), rows)


def _states(model: Model, name: str) -> object:
    if name in model.supports:
        low, high = map(from_sympy, model.supports[name])
        return tree.Row(("(", low, ",", high, ")"))
    states = [tree.State(state) for state in model.variables[name]]
    return tree.joined(states) if len(states) <= 12 else tree.Row((*tree.joined(states[:3]).parts, "…", states[-1]))


def factor_blocks(whole: Factor, decimals: bool = False) -> Iterator[Block]:
    factor = whole.as_written
    if not factor.has_numbers:
        yield Display(factor.node())
    elif isinstance(factor.entries, FormulaCells) and factor.entries.written_formula:
        yield Display(tree.Row((factor.node(), "=", factor.entries.written_formula)))
    elif not factor.axes:
        yield Display(tree.Row((factor.node(), "=", factor.shown({}, decimals))))
    else:
        across = factor.variables[factor.child] if factor.child and len(factor.variables[factor.child]) <= 8 else ()
        down = factor.axes[:-1] if across else factor.axes
        columns = [{factor.scope[-1]: state} for state in across] or [{}]
        heads = [factor.node(lambda name, c=c: tree.Is(name, c[name]) if name in c else Var(name)) for c in columns]  # type: ignore[misc]
        if len(across) > 2 or sum(map(len, factor.scope)) > 12:
            yield Display(factor.node())
            heads = [tree.Is(factor.scope[-1], state) for state in across] or heads
        rows = list(
            itertools.islice(itertools.product(*(factor.variables[name] for name in down)), _MOST_TABLE_ROWS + 1)
        )
        yield table(
            (*map(Var, down), *heads),
            (
                (
                    *map(tree.State, row),
                    *(factor.shown(dict(zip(down, row, strict=True)) | c, decimals) for c in columns),
                )
                for row in rows[:_MOST_TABLE_ROWS]
            ),
        )
        yield from [Paragraph(say("first-shown", count=_MOST_TABLE_ROWS))] * (len(rows) > _MOST_TABLE_ROWS)


def as_html(item: object) -> str:
    """A model or a factor, for a notebook."""
    if isinstance(item, Factor):
        return web.fragment(Document(None, tuple(factor_blocks(item))))
    assert isinstance(item, Model)
    return web.fragment(document(item))


def graph_document(model: Model) -> Document:
    """The picture alone, however large the graph is."""
    return Document(model.title, tuple(filter(None, [picture(model, always=True)])))
