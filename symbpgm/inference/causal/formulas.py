"""The formula that some lemmas come to."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from symbpgm.notation import tree
from symbpgm.notation.effects import Effect, Lemma
from symbpgm.notation.names import Vocabulary
from symbpgm.notation.tree import Node, Var
from symbpgm.support.errors import LimitError

MOST_TERMS = 5_000


def formula_of(lemmas: Sequence[Lemma], vocabulary: Vocabulary) -> Node:
    """That of the last one. Each comes after those that it rests on."""
    formulas: dict[Effect, Node] = {}
    sizes: dict[Effect, int] = {}
    for lemma in lemmas:
        expansion = lemma.expansion
        terms = expansion.terms if expansion else ()
        sizes[lemma.term] = sum(sizes[term] for term in terms) or 1
        parts = [formulas[term] for term in terms]
        formulas[lemma.term] = expansion.node(parts, vocabulary) if expansion else lemma.last.node(vocabulary)
    asked = lemmas[-1].term
    if sizes[asked] > MOST_TERMS:
        raise LimitError(f"the effect is identifiable, but its formula has more than {MOST_TERMS:,} terms, the limit.")
    formula = _written(_powers(formulas[asked]))
    free = (*tree.mentioned(asked.node(vocabulary)), *tree.mentioned(*tree.free_variables(formula)))
    return _with_primes(formula, dict.fromkeys(free, 0))


def _powers(formula: Node) -> Counter[Node]:
    """Each factor with its power, so that equal ones cancel. What does not vary with a sum stands outside it."""
    powers: Counter[Node] = Counter()
    match formula:
        case tree.Product():
            for factor in formula.factors:
                powers.update(_powers(factor))
        case tree.Quotient():
            powers.update(_powers(formula.numerator))
            powers.subtract(_powers(formula.denominator))
        case tree.Sum():
            inside: Counter[Node] = Counter()
            for factor, power in _powers(formula.body).items():
                varies = not set(formula.variables).isdisjoint(tree.free_variables(factor))
                (inside if varies else powers)[factor] += power
            powers[tree.Sum(formula.variables, _written(inside))] += 1
        case _:
            powers[formula] = 1
    return Counter({factor: power for factor, power in powers.items() if power})


def _by_the_chain_rule(powers: Counter[Node]) -> Counter[Node]:
    """As P(b) P(c | b) / P(b, c) is 1. Each term becomes a quotient of joints, and what is left is paired up again."""
    joints: Counter[frozenset[Node]] = Counter()
    others: Counter[Node] = Counter()
    for factor, power in powers.items():
        if isinstance(factor, tree.Probability):
            joints[frozenset(factor.children())] += power
            joints[frozenset(factor.given)] -= power
        else:
            others[factor] = power
    order = tree.free_variables(tree.product(powers))
    del joints[frozenset()]
    below = sorted((-joints).elements(), key=len, reverse=True)
    paired: Counter[Node] = Counter()
    for joint in (+joints).elements():
        given = next((each for each in below if each < joint), frozenset())
        if given:
            below.remove(given)
        events, conditions = (tuple(each for each in order if each in side) for side in (joint - given, given))
        paired[tree.Probability(events, conditions)] += 1
    paired.subtract(tree.Probability(tuple(each for each in order if each in joint)) for joint in below)
    paired.update(others)
    return paired


def _written(powers: Counter[Node]) -> Node:
    """Sums come last, where they need no brackets."""
    powers = min(powers, _by_the_chain_rule(powers), key=lambda each: sum(map(abs, each.values())))
    above, below = (sorted(side.elements(), key=lambda each: isinstance(each, tree.Sum)) for side in (+powers, -powers))
    return tree.Quotient(tree.product(above), tree.product(below)) if below else tree.product(above)


def _with_primes(formula: Node, primes: Mapping[str, int]) -> Node:
    """A sum over a variable that is already in use takes a primed copy of it."""
    if isinstance(formula, Var):
        return replace(formula, primes=primes[formula.name])
    if isinstance(formula, tree.Sum):
        primes = {**primes, **{each.name: primes.get(each.name, -1) + 1 for each in formula.variables}}
    return tree.mapped(formula, lambda child: _with_primes(child, primes))
