"""A model as a document: its picture, its factorization and its tables."""

import functools
import itertools
from collections import Counter
from collections.abc import Collection, Iterator, Sequence

import sympy

from symbpgm.document.blocks import Block, Display, Document, Equation, Heading, Paragraph, table
from symbpgm.exact.numbers import rational
from symbpgm.graphs import basics
from symbpgm.inference.model_graph import factors_of, graph_of
from symbpgm.learning.data import Data
from symbpgm.model.cells import FormulaCells
from symbpgm.model.conditionals import FamilyConditional
from symbpgm.model.decisions import DecisionNetwork
from symbpgm.model.declarations import simplexes_in
from symbpgm.model.everyday import Meaning
from symbpgm.model.factor import Factor
from symbpgm.model.families import components, named
from symbpgm.model.gaussians import Gaussian, KalmanModel
from symbpgm.model.kinds import BlanketGraph
from symbpgm.model.model import Model
from symbpgm.model.short_tables import Deterministic, NoisyOr, true_state
from symbpgm.notation import tree
from symbpgm.notation.plates import Plate
from symbpgm.notation.tree import Node, Var
from symbpgm.notation.values import from_matrix, from_sympy
from symbpgm.questions.pictures import picture
from symbpgm.questions.trails import cycle_node, edge_nodes
from symbpgm.support.wording import Text, Translated, say

_MOST_TABLE_ROWS = 100
_MOST_COLUMNS = 8
_CONVENTIONS = {
    "normal": "normal-takes-variance",
    "gamma": "gamma-takes-rate",
    "exponential": "exponential-takes-rate",
    "geometric": "geometric-counts-trials",
}
_MOST_KINDS_IN_A_SENTENCE = 6


def factorization(model: Model) -> Node:
    inside: dict[str | None, list[Node]] = {index: [] for index in (None, *model.plates)}
    for factor in factors_of(model):
        inside[model.plate_of(factor.child or "")].append(factor.node(model.vocabulary.placeholder))
    product = inside.pop(None)
    for index, factors in inside.items():
        product.append(tree.OverPlate("prod", Plate(str(index), sympy.S.One, ()), tree.product(factors)))
    return tree.product(product if model.normalized else [tree.Quotient(tree.ONE, tree.Z), *product])


def joint(model: Model) -> Node:
    """All the copies of x_i are written x."""
    variables = (
        tree.Parameter(name.rpartition("_")[0]) if model.plate_of(name) else model.vocabulary.placeholder(name)
        for name in model.variables
    )
    node = tree.Probability(tuple(variables))
    return tree.Row((node,)) if model.plates else node


def document(model: Model) -> Document:
    if isinstance(model, DecisionNetwork):
        kind = say("kind-decisions")
    elif model.has_numbers:
        kind = say(f"kind-{model.kind}")
    elif model.directed:
        kind = say("kind-directed")
    else:
        kind = say("kind-undirected")
    return Document(model.title or kind, tuple(blocks(model, headed=True)), kind if model.title else None)


def blocks(model: Model, headed: bool = False, tables: bool = True, scopes: bool = True) -> Iterator[Block]:
    """Without `headed`, as on a problem sheet, the factorization is left for the student to find."""
    is_left_to_draw = isinstance(model, BlanketGraph) and not headed
    drawn = picture(model, always=len(model.variables) <= 200 and len(model.edges) <= 600)
    if drawn and not is_left_to_draw:
        yield drawn
    yield from names_and_states(model, headed)
    yield from blankets(model)
    if isinstance(model, DecisionNetwork):
        yield from (Paragraph(each) for each in order_of_decisions(model))
        for factor in (*model.chance_factors, *model.utilities) if tables else ():
            yield from factor_blocks(factor, model.decimals)
    elif not is_left_to_draw:
        yield from _graph_and_tables(model, headed, tables, scopes)


def order_of_decisions(model: DecisionNetwork, fixed: Collection[str] = ()) -> Iterator[Text]:
    for place, (decision, known) in enumerate(model.decisions.items()):
        if decision in fixed:
            continue
        when = "next" if place else "first"
        yield say(
            f"decide-{when}-knowing" if known else f"decide-{when}", decision=Var(decision), known=list(map(Var, known))
        )
    if len(model.utilities) > 1:
        yield say("utilities-add-up", total=tree.add(each.node() for each in model.utilities))


def blankets(model: Model) -> Iterator[Block]:
    for name, members in model.blankets.items() if isinstance(model, BlanketGraph) else ():
        yield Display(tree.Row((tree.State("MB"), "(", Var(name), ")", "=", tree.braced(members))))


def names_and_states(model: Model, headed: bool = False) -> Iterator[Block]:
    alike: dict[Node, list[Node]] = {}
    for name in model.variables:
        alike.setdefault(_states(model, name), []).append(Var(name))
    rows = [(tuple(names), states) for states, names in alike.items()]
    if headed or len(rows) > _MOST_KINDS_IN_A_SENTENCE:
        yield table(map(say, ("column-variable", "column-states")), rows)
    else:
        yield Paragraph(
            say("states-are", list=_parted([say("has-states", names=names, states=states) for names, states in rows]))
        )
    if model.words:
        yield Paragraph(
            say("words-are", list=tuple(_in_words(meaning, words) for meaning, words in model.words.items() if words))
        )
    for index, size in model.plates.items():
        members = [Var(name) for name in model.variables if model.plate_of(name) == index]
        count = tree.Number(size) if size.isdigit() else tree.Parameter(size)
        yield Paragraph(say("plate-holds", members=members, index=tree.Parameter(index), size=count))
    if model.latent:
        yield Paragraph(say("latent-are", names=tuple(map(Var, model.latent))))
    if model.parameters:
        kinds = model.domain.kinds.items()
        yield Paragraph(say("parameters-are", list=tuple(say(f"is-{kind}", name=from_sympy(s)) for s, kind in kinds)))


def _graph_and_tables(model: Model, headed: bool, tables: bool, scopes: bool) -> Iterator[Block]:
    yield Paragraph(say("edges-are", edges=edge_nodes(model.edges, model.directed)))
    if model.directed and (cycle := basics.cycle(graph_of(model))):
        yield Paragraph(say("has-cycle", cycle=cycle_node(graph_of(model), cycle)))
    elif headed and model.kind != "joint":
        yield Heading(say("heading-factorization"))
        yield Equation((joint(model), factorization(model)))
    if model.has_numbers and tables and headed:
        yield Heading(say("heading-tables"))
    if isinstance(model, Gaussian | KalmanModel):
        yield from _matrices(model) if tables else ()
    elif model.has_numbers and tables:
        # A table that several factors share is shown once.
        tied = Counter(factor.entries for factor in model.factors)
        shared = []
        for factor in model.factors:
            if count := tied.pop(factor.entries, 0):
                yield from factor_blocks(factor, model.decimals)
                if count > 1:
                    shared.append(factor.node())
        families = {
            each.name for factor in model.factors if isinstance(factor, FamilyConditional) for each in factor.members
        }
        yield from (Paragraph(say(key)) for family, key in _CONVENTIONS.items() if family in families)
        if shared:
            yield Paragraph(say("every-step", tables=shared, n=len(shared)))
    elif model.factors and not model.directed and not headed and scopes:
        yield Paragraph(say("factors-are", factors=tuple(factor.node() for factor in model.factors)))


def _matrices(model: Gaussian | KalmanModel) -> Iterator[Block]:
    def shown(*matrices: sympy.ImmutableMatrix) -> list[Node]:
        return [from_matrix(matrix, model.decimals) for matrix in matrices]

    if isinstance(model, Gaussian):
        mean, matrix = shown(model.mean, getattr(model, model.given_by))
        yield Paragraph(say(f"gaussian-by-{model.given_by}", variables=tuple(map(Var, model.variables))))
        letter = "Sigma" if model.given_by == "covariance" else "Lambda"
        yield Display(
            tree.joined(
                tree.Row((tree.Parameter(name), "=", value)) for name, value in (("mu", mean), (letter, matrix))
            )
        )
        return
    yield Paragraph(say("kalman-equations"))
    yield Display(tree.Row((Var(f"x{model.first}"), "∼", named("normal", shown(*model.start)))))
    values = zip("AQCR", shown(*model.transition, *model.emission), strict=True)
    yield Display(tree.joined(tree.Row((tree.Parameter(letter), "=", value)) for letter, value in values))


def _parted(items: Sequence[Text]) -> Text:
    return functools.reduce(lambda first, second: say("semicolon", first=first, second=second), items)


def data_table(data: Data) -> Block:
    rows = ((*(tree.State(state or "?") for state in row), from_sympy(rational(n))) for row, n in data.counts.items())
    return table((*map(Var, data.variables), say("column-seen")), rows)


def _states(model: Model, name: str) -> Node:
    if model.spaces.get(name) == "natural":
        return tree.Row((tree.joined(map(tree.Number, "012")), ",", "…"))
    if name in model.spaces:
        return tree.Row(("(", tree.joined(map(from_sympy, components(name, simplexes_in(model.spaces)[name]))), ")"))
    if name in model.supports:
        low, high = map(from_sympy, model.supports[name])
        return tree.Row(("(", low, ",", high, ")"))
    states = [tree.State(state) for state in model.variables[name]]
    return tree.joined(states) if len(states) <= 12 else tree.Row((*tree.joined(states[:3]).parts, "…", states[-1]))


def factor_blocks(whole: Factor, decimals: bool = False) -> Iterator[Block]:
    factor = whole.as_written
    if not factor.has_numbers:
        yield Display(factor.node())
    elif isinstance(factor, NoisyOr | Deterministic):
        yield Paragraph(in_short(factor, decimals))
    elif isinstance(factor, FamilyConditional):
        yield from _members(factor, decimals)
    elif isinstance(factor.entries, FormulaCells) and factor.entries.written_formula:
        yield Display(tree.Row((factor.node(), "=", factor.entries.written_formula)))
    elif not factor.axes:
        yield Display(tree.Row((factor.node(), "=", factor.shown({}, decimals))))
    else:
        yield from _factor_table(factor, decimals)


def in_short(factor: NoisyOr | Deterministic, decimals: bool) -> Text:
    child = factor.scope[-1]
    if isinstance(factor, Deterministic):
        if not isinstance(factor.formula, tree.Is | tree.Not | tree.Or | tree.Xor | tree.And | tree.Compare):
            return say("is-a-function", child=Var(child), formula=factor.formula)
        return say(
            "is-true-when", event=tree.Is(child, true_state(child, factor.variables[child])), formula=factor.formula
        )
    causes = [
        say(
            "cause-has-chance",
            cause=tree.Is(name, true_state(name, factor.variables[name])),
            chance=from_sympy(chance, decimals),
        )
        for name, chance in zip(factor.parents, factor.strengths, strict=True)
    ]
    leak = say("with-a-leak", chance=from_sympy(factor.leak, decimals)) if factor.leak != 0 else say("with-no-leak")
    effect = tree.Is(child, true_state(child, factor.variables[child]))
    return say("is-a-noisy-or", table=factor.node(), effect=effect, causes=causes, leak=leak)


def _members(factor: FamilyConditional, decimals: bool) -> Iterator[Block]:
    if not factor.choosers:
        yield Display(tree.Row((factor.node(), "=", factor.members[0].node(decimals))))
        return
    every_row = itertools.product(*(factor.variables[name] for name in factor.choosers))
    rows = (
        (*map(tree.State, row), member.node(decimals)) for row, member in zip(every_row, factor.members, strict=True)
    )
    yield table((*map(Var, factor.choosers), factor.node()), itertools.islice(rows, _MOST_TABLE_ROWS))
    if len(factor.members) > _MOST_TABLE_ROWS:
        yield Paragraph(say("first-shown", count=_MOST_TABLE_ROWS))


def _factor_table(factor: Factor, decimals: bool) -> Iterator[Block]:
    """A child with few states gets a column for each. All other variables go down the rows."""
    if factor.child and len(factor.variables[factor.child]) <= _MOST_COLUMNS:
        across = factor.variables[factor.child]
    else:
        across = ()
    down = factor.axes[:-1] if across else factor.axes
    columns = [{factor.scope[-1]: state} for state in across] or [{}]
    heads = [factor.node(tree.arguments_at(column)) for column in columns]
    heads_are_wide = len(across) > 2 or sum(map(len, factor.scope)) > 12
    if heads_are_wide:
        yield Display(factor.node())
        if across:
            heads = [tree.Is(factor.scope[-1], state) for state in across]

    every_row = itertools.product(*(factor.variables[name] for name in down))
    rows = []
    for row in itertools.islice(every_row, _MOST_TABLE_ROWS):
        states = dict(zip(down, row, strict=True))
        entries = [factor.shown(states | column, decimals) for column in columns]
        rows.append([*map(tree.State, row), *entries])
    yield table((*map(Var, down), *heads), rows)
    if next(every_row, None) is not None:
        yield Paragraph(say("first-shown", count=_MOST_TABLE_ROWS))


def as_html(item: object) -> str:
    """A model or a factor, for a notebook."""
    from symbpgm.render import web  # no command needs it, and it is slow to load

    if isinstance(item, Factor):
        return web.fragment(Document(None, tuple(factor_blocks(item))))
    assert isinstance(item, Model)
    return web.fragment(document(item))


def graph_document(model: Model) -> Document:
    """The picture alone, however large the graph is."""
    drawn = picture(model, always=True)
    return Document(model.title, (drawn,) if drawn else ())


def _in_words(meaning: Meaning, words: Sequence[str]) -> Text:
    """The first of the words in each language's script, or else the first of all."""
    name = Var(meaning.variable) if meaning.state is None else tree.Is(meaning.variable, meaning.state)
    chinese = [each for each in words if any("一" <= character <= "鿿" for character in each)]
    english = [each for each in words if each not in chinese]
    return say("word-is", name=name, words=Translated({"en": (english or words)[0], "zh": (chinese or words)[0]}))
