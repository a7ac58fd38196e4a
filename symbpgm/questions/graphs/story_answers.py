"""Reading the model that a student builds for a story: a graph, a factorization, or tables."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from symbpgm.answers.plain import read_edges
from symbpgm.answers.value import Written, read_value
from symbpgm.document.blocks import Inline
from symbpgm.formats import yaml_data
from symbpgm.graphs.basics import Edge
from symbpgm.model.model import Model
from symbpgm.model.table_reader import TableReader
from symbpgm.notation import tree
from symbpgm.notation.factorizations import read_factorization
from symbpgm.notation.names import true_and_false
from symbpgm.notation.parser import Parser
from symbpgm.notation.scanner import Scanner
from symbpgm.notation.tree import Node, Probability
from symbpgm.support.errors import SymbpgmError, TextError
from symbpgm.support.wording import say

_TABLE = re.compile(r"^\s*(?:P|p|Pr)\s*\([^()]*\)\s*:", re.M)
_ENTRY = re.compile(r"\)\s*[=≈]\s*(?!1\s*/\s*Z)\.?\d")
_NAMES = r"\s*\{?(\w+(?:\s*,\s*\w+)*)\}?\s*"
_FAN = re.compile(f"{_NAMES}(?:->|→){_NAMES}")
_CAPTION = re.compile(r"^\s*[^\W\d][\w ]{0,30}[:：]")
_FACTOR = re.compile(r"[\w'] ?\(")


@dataclass
class Built:
    edges: list[Edge]
    directed: bool
    entries: dict[Probability, Written] = field(default_factory=dict)

    @property
    def shown(self) -> tuple[Node, ...]:
        sign = "→" if self.directed else "—"
        return tuple(tree.Row((tree.Var(a), sign, tree.Var(b))) for a, b in self.edges)

    def as_read(self) -> list[Inline]:
        return [*self.shown] or [say("no-edges")]


def read_built(source: str, model: Model) -> Built:
    text = Scanner(source).text
    if heading := _TABLE.search(text):
        return _of_entries(dict(_in_tables(text[heading.start() :], model)))
    if _ENTRY.search(text):
        return _of_a_graph_with_entries(source, model)
    if _FACTOR.search(text):
        return _of_a_factorization(source, model)
    links = read_edges(_fanned_out(source, model), model, directed=model.directed, may_stand_alone=True)
    if len({link.directed for link in links}) > 1:
        raise TextError(say("mixed-graph"), source, 0)
    return Built([(link.tail, link.head) for link in links], links[0].directed if links else model.directed)


def _fanned_out(source: str, model: Model) -> str:
    """With "B, E -> A" as two arrows, where semicolons or lines part the groups and no name is left alone."""
    groups = re.split(r"[;\n]", Scanner(source).text)
    fans = [_FAN.fullmatch(group) for group in groups if group.strip()]
    if not model.directed or not all(fans):
        return source
    sides = ([side.split(",") for side in fan.groups()] for fan in fans if fan)
    return "; ".join(f"{tail} -> {head}" for tails, heads in sides for tail in tails for head in heads)


def _of_a_graph_with_entries(source: str, model: Model) -> Built:
    """Lines of edges or a factorization may stand among the entries. Their arrows count too."""
    lines = [line for line in source.splitlines() if line.strip()]
    listed = [line for line in lines if _ENTRY.search(Scanner(line).text)]
    built = _of_entries(dict(_listed_entries("\n".join(listed), model)))
    if others := [_CAPTION.sub("", line) for line in lines if line not in listed]:
        graph = read_built("\n".join(others), model) if any(map(str.strip, others)) else built
        built.edges = list(dict.fromkeys([*graph.edges, *built.edges]))
    return built


def _of_a_factorization(source: str, model: Model) -> Built:
    parser = Parser(source, model.vocabulary)
    terms = read_factorization(parser, parser.name).terms
    parser.finish()
    if not all(term.is_probability for term in terms):
        return Built([pair for term in terms for pair in itertools.combinations(term.scope, 2)], directed=False)
    children = [name for term in terms for name in term.children]
    if sorted(children) != sorted(model.variables):
        raise TextError(say("each-before-the-bar"), source, 0)
    families = (
        (child, term.parents + term.children[:place]) for term in terms for place, child in enumerate(term.children)
    )
    return Built([(parent, child) for child, parents in families for parent in parents], directed=True)


def _of_entries(entries: dict[Probability, Written]) -> Built:
    arrows = ((parent, tree.mentioned(term)[0]) for term in entries for parent in tree.mentioned(*term.given))
    return Built(list(dict.fromkeys(arrows)), directed=True, entries=entries)


def _listed_entries(source: str, model: Model) -> Iterator[tuple[Probability, Written]]:
    """P(A=t | B=t) = 0.9, one after another. A bare variable is true, as in P(a | ¬b)."""
    for line in filter(str.strip, source.splitlines()):
        parser = Parser(line, model.vocabulary)
        while not parser.done():
            start = parser.skip()
            parser.expect("P", "p", "Pr")
            term = parser.probability()
            truths = {each: true_and_false(model.variables[each.name]) for each in tree.free_variables(term)}
            entry = tree.at_states(term, {each: truth[0] for each, truth in truths.items() if truth})
            is_plain = all(isinstance(event, tree.Is) for event in entry.children())
            if not is_plain or len(term.events) != 1 or len(tree.mentioned(term)) <= len(term.given):
                parser.fail(say("write-an-entry"), start)
            parser.expect("=", "≈")
            assert isinstance(entry, Probability)
            yield entry, read_value(parser)
            parser.take(",", ";", ".", "and")


def _in_tables(text: str, model: Model) -> Iterator[tuple[Probability, Written]]:
    """As a model file has them. The rows under a heading need not be indented."""
    lines = [line.strip() for line in text.splitlines()]
    nested = "\n".join(line if _TABLE.match(line) else f"  {line}" for line in lines)
    reader = TableReader(dict(model.variables), dict(model.domain.kinds))
    try:
        tables = yaml_data.parse(nested, "the answer")
        factors = [reader.conditional(*each) for each in tables.items()] if isinstance(tables, dict) else []
    except SymbpgmError as error:
        raise TextError(say("tables-unread", why=str(error)), "", 0) from None
    for factor in factors:
        for row, value in factor.table.items():
            states = dict(zip(factor.scope, row, strict=True))
            term = factor.node(tree.arguments_at(states))
            assert isinstance(term, Probability)
            yield term, Written(factor.shown(states, decimals=True), value)
