"""The lemmas of an identification, as steps. Each use of a rule names the separation that allows it."""

from collections.abc import Iterator, Sequence

from symbpgm.document.blocks import Block, Display, Inline, step
from symbpgm.notation import tree
from symbpgm.notation.effects import Effect, Exchange, Lemma, Names
from symbpgm.notation.names import Vocabulary
from symbpgm.notation.statements import Independent
from symbpgm.notation.tree import Node, Var
from symbpgm.proof import rules
from symbpgm.proof.findings.effects import ByProbability, ByTheRule
from symbpgm.questions.folding import names
from symbpgm.support.wording import say


def in_order(members: Names, vocabulary: Vocabulary) -> list[str]:
    return [name for name in vocabulary.variables if name in members]


def equals(term: Effect, formula: Node, vocabulary: Vocabulary) -> Block:
    return Display(tree.Row((term.node(vocabulary), "=", formula)))


def _graph(exchange: Exchange, vocabulary: Vocabulary) -> Inline:
    into, out_of = (names(in_order(each, vocabulary)) for each in (exchange.cut_into, exchange.cut_out_of))
    keys = (("graph-cut", "graph-cut-out"), ("graph-cut-into", "graph-cut-into-out"))
    key = keys[bool(into)][bool(out_of)]
    return say(key, into=into, out_of=out_of)


def exchange_steps(term: Effect, exchanges: Sequence[Exchange], vocabulary: Vocabulary) -> Iterator[Block]:
    for exchange in exchanges:
        sides = (tuple(map(Var, in_order(each, vocabulary))) for each in (term.outcome, exchange.moved, exchange.given))
        sentence = say(f"by-do-rule-{exchange.rule}", statement=Independent(*sides), graph=_graph(exchange, vocabulary))
        line = equals(term, exchange.result.node(vocabulary), vocabulary)
        yield step(rules.DO_RULES[exchange.rule], sentence, line, claims=[ByTheRule(term, exchange)])
        term = exchange.result


def lemma_steps(lemmas: Sequence[Lemma], vocabulary: Vocabulary) -> Iterator[Block]:
    """From the last lemma down, in the order in which its terms come up."""
    waiting = {lemma.term: lemma for lemma in lemmas}
    upcoming = [lemmas[-1].term]
    while upcoming:
        if (lemma := waiting.pop(upcoming.pop(), None)) is None:
            continue
        yield from exchange_steps(lemma.term, lemma.exchanges, vocabulary)
        if lemma.expansion:
            upcoming += reversed(lemma.expansion.terms)
            yield from _expansion_step(lemma, vocabulary)


def _expansion_step(lemma: Lemma, vocabulary: Vocabulary) -> Iterator[Block]:
    expansion = lemma.expansion
    if expansion is None or expansion.terms == (lemma.last,):
        return
    if lemma.criterion:
        key = f"over-the-{lemma.criterion}"
    elif expansion.divisor:
        key = "by-quotient"
    elif len(expansion.factors) == 1:
        key = "by-summing"
    else:
        key = "by-summing-chain" if expansion.over else "by-chain-rule"
    formula = expansion.node([each.node(vocabulary) for each in expansion.terms], vocabulary)
    sentence = say(key, over=tree.braced(in_order(expansion.over, vocabulary)))
    yield step(
        rules.EXPANSION,
        sentence,
        equals(lemma.last, formula, vocabulary),
        claims=[ByProbability(lemma.last, expansion)],
    )
