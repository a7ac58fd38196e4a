"""Claims about causal effects. A derivation in the do-calculus is checked rule by rule, on the graph alone."""

from collections import Counter
from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from symbpgm.notation import tree
from symbpgm.notation.effects import Effect, Exchange, Expansion, Lemma, Names
from symbpgm.notation.names import Words
from symbpgm.notation.tree import Node
from symbpgm.proof.context import Context
from symbpgm.proof.outcomes import require
from symbpgm.proof.plain_graph import PlainGraph, closure
from symbpgm.proof.steps import Finding


def _cut(graph: PlainGraph, into: Collection[str] = (), out_of: Collection[str] = ()) -> PlainGraph:
    return graph.with_edges(((a, b) for a, b in graph.edges if b not in into and a not in out_of), directed=True)


def _blocks_back_doors(context: Context, causes: Words, effects: Words, given: Collection[str]) -> bool:
    context.budget.spend(len(context.graph.edges))
    return _cut(context.graph, out_of=causes).separates(causes, effects, given)


@dataclass(frozen=True)
class MeetsBackDoor(Finding):
    causes: Words
    effects: Words
    given: Words
    holds: bool = True

    def __str__(self) -> str:
        return "the back-door criterion"

    def check(self, context: Context) -> None:
        has_a_descendant = not closure(self.causes, context.graph.children).isdisjoint(self.given)
        found = not has_a_descendant and _blocks_back_doors(context, self.causes, self.effects, self.given)
        require(found == self.holds, "it is met" if found else "it is not met")


@dataclass(frozen=True)
class BlocksBackDoors(MeetsBackDoor):
    """Half of the criterion, which says nothing of descendants."""

    def check(self, context: Context) -> None:
        found = _blocks_back_doors(context, self.causes, self.effects, self.given)
        require(found == self.holds, "they are blocked" if found else "one is open")


@dataclass(frozen=True)
class InterceptsPaths(MeetsBackDoor):
    def __str__(self) -> str:
        return "that every directed path passes through them"

    def check(self, context: Context) -> None:
        found = closure(self.causes, context.graph.children, set(self.given)).isdisjoint(self.effects)
        require(found == self.holds, "they all do" if found else "one does not")


@dataclass(frozen=True)
class MeetsFrontDoor(MeetsBackDoor):
    def __str__(self) -> str:
        return "the front-door criterion"

    def check(self, context: Context) -> None:
        found = (
            closure(self.causes, context.graph.children, set(self.given)).isdisjoint(self.effects)
            and _blocks_back_doors(context, self.causes, self.given, ())
            and _blocks_back_doors(context, self.given, self.effects, self.causes)
        )
        require(found == self.holds, "it is met" if found else "it is not met")


@dataclass(frozen=True)
class AreAllAdjustmentSets(Finding):
    causes: Words
    effects: Words
    sets: tuple[Words, ...]

    def __str__(self) -> str:
        return "the minimal adjustment sets"

    def check(self, context: Context) -> None:
        """Among ancestors, a set that blocks the back doors still does with more in it. Minimal ones hold no others."""
        graph = context.graph
        ancestors = _cut(graph, out_of=self.causes).ancestry(self.causes + self.effects)
        allowed = ancestors - closure(self.causes, graph.children) - {*self.effects, *context.model.latent}

        def blocks(names: Collection[str]) -> bool:
            return _blocks_back_doors(context, self.causes, self.effects, names)

        sets = list(map(frozenset, self.sets))
        require(len(set(sets)) == len(sets), "a set is listed twice")
        for each in sets:
            require(each <= allowed and blocks(each), f"{sorted(each)} does not meet the criterion, or is not minimal")
            require(not any(blocks(each - {name}) for name in each), f"{sorted(each)} is not minimal")
        # Take away a member of each listed set, in every way. What is left must not do.
        pools = [frozenset(allowed)]
        tried = set(pools)
        for pool in pools:
            context.budget.spend(len(sets))
            inside = min((each for each in sets if each <= pool), key=len, default=None)
            require(inside is not None or not blocks(pool), f"a set within {sorted(pool)} is missing")
            pools += {pool - {name} for name in inside or ()} - tried
            tried.update(pool - {name} for name in inside or ())


def _is_allowed(rule: int, before: Effect, after: Effect, context: Context) -> Exchange | None:
    """The exchange with the separation that Pearl's rule asks for, if the terms differ as it says and that holds."""
    done, seen = before.done & after.done, before.seen & after.seen
    actions, observations = before.done ^ after.done, before.seen ^ after.seen
    has_its_form = {1: not actions, 2: actions == observations, 3: not observations}[rule]
    is_plain = all(sum(map(len, term)) == len(frozenset().union(*term)) for term in (before, after))
    keeps_each = rule != 2 or before.done | before.seen == after.done | after.seen
    if before.outcome != after.outcome or not has_its_form or not is_plain or not keeps_each:
        return None
    context.budget.spend(len(context.graph.edges))
    into, moved = done, actions | observations
    if rule == 3:
        into |= moved - _cut(context.graph, into=done).ancestry(seen)
    out_of = moved if rule == 2 else frozenset()
    holds = _cut(context.graph, into, out_of).separates(before.outcome, moved, done | seen)
    return Exchange(rule, after, moved, done | seen, into, out_of) if holds else None


@dataclass(frozen=True)
class ByTheRule(Finding):
    term: Effect
    exchange: Exchange

    def __str__(self) -> str:
        return f"the use of rule {self.exchange.rule}"

    def check(self, context: Context) -> None:
        found = _is_allowed(self.exchange.rule, self.term, self.exchange.result, context)
        require(found is not None, "the rule does not allow it")
        require(found == self.exchange, "the rule asks for another separation")


@dataclass(frozen=True)
class ByProbability(Finding):
    term: Effect
    expansion: Expansion

    def __str__(self) -> str:
        return "the expansion"

    def check(self, context: Context) -> None:
        """Under one intervention each term is a quotient of two joints. All but two of those must cancel."""
        expansion, (outcome, done, seen) = self.expansion, self.term
        require(all(each.done == done for each in expansion.terms), "its terms have other interventions")
        powers: Counter[Names] = Counter()
        for place, each in enumerate(expansion.terms):
            sign = 1 if place < len(expansion.factors) else -1
            powers[each.outcome | each.seen] += sign
            powers[each.seen] -= sign
        powers[outcome | seen | expansion.over] -= 1
        powers[seen] += 1
        is_new = expansion.over.isdisjoint(outcome | done | seen) and not (expansion.over and expansion.divisor)
        require(is_new and not any(power for names, power in powers.items() if names), "the laws do not give it")


def _checks_of(lemma: Lemma) -> list[Finding]:
    terms = [lemma.term, *(each.result for each in lemma.exchanges)]
    found: list[Finding] = list(map(ByTheRule, terms, lemma.exchanges))
    return [*found, ByProbability(lemma.last, lemma.expansion)] if lemma.expansion else found


def _tables_in(formula: Node, context: Context) -> Counter["_Part"]:
    """Its factors with their powers. They stay the same when bound variables are renamed, or a constant leaves a sum."""
    context.budget.spend(1)
    found: Counter[_Part] = Counter()
    match formula:
        case tree.Probability() if not tree.has_an_intervention(formula):
            for joint, power in ((formula, 1), (tree.Row(formula.given), -1)):
                if variables := frozenset(tree.free_variables(joint)):
                    found[_Part(_names(variables), variables)] += power
        case tree.Product() | tree.Quotient():
            for place, child in enumerate(formula.children()):
                is_divisor = place == 1 and isinstance(formula, tree.Quotient)
                (found.subtract if is_divisor else found.update)(_tables_in(child, context))
        case tree.Sum(operator="sum"):
            bound, parts = frozenset(formula.variables), _tables_in(formula.body, context)
            inside = {part: power for part, power in parts.items() if part.free & bound}
            found.update({part: power for part, power in parts.items() if part not in inside})
            shapes = frozenset((part.shape, _names(part.free & bound), power) for part, power in inside.items())
            free = frozenset().union(*(part.free for part in inside)) - bound
            require(len(_names(free)) == len(free) and len(shapes) == len(inside), "two copies of a variable meet")
            found[_Part((_names(bound), shapes), free)] += 1
        case _:
            require(formula == tree.ONE, "it is not made of observed probabilities")
    return Counter({part: power for part, power in found.items() if power})


class _Part(NamedTuple):
    shape: Hashable
    free: frozenset[tree.Var]


def _names(variables: Collection[tree.Var]) -> Names:
    return frozenset(each.name for each in variables)


@dataclass(frozen=True, eq=False)
class IsIdentified(Finding):
    """The lemmas lead from the term to observed probabilities, and there to this formula if one is given."""

    term: Effect
    lemmas: Sequence[Lemma]
    formula: Node | None = None

    def __str__(self) -> str:
        return "the identification"

    def check(self, context: Context) -> None:
        vocabulary = context.model.vocabulary
        known: dict[Effect, Node] = {}
        for lemma in self.lemmas:
            for each in _checks_of(lemma):
                each.check(context)
            if lemma.expansion is None:
                is_observed = not lemma.last.done and (lemma.last.outcome | lemma.last.seen).isdisjoint(
                    context.model.latent
                )
                require(is_observed, "a term that cannot be observed is left")
                known[lemma.term] = lemma.last.node(vocabulary)
            else:
                require(known.keys() >= set(lemma.expansion.terms), "a term is used before it is found")
                known[lemma.term] = lemma.expansion.node([known[each] for each in lemma.expansion.terms], vocabulary)
        require(self.term in known, "the lemmas do not reach it")
        if self.formula is not None:
            claimed, found = (_tables_in(each, context) for each in (self.formula, known[self.term]))
            require(claimed == found, "the lemmas give another formula")


@dataclass(frozen=True)
class HasHedge(Finding):
    """By Shpitser and Pearl's theorems the term is then not identifiable, once rule 2 has moved all that it can."""

    term: Effect
    exchanges: tuple[Exchange, ...]
    inner: Names
    outer: Names

    def __str__(self) -> str:
        return "the hedge"

    def check(self, context: Context) -> None:
        lemma, graph, hidden = Lemma(self.term, self.exchanges), context.graph, set(context.model.latent)
        for each in _checks_of(lemma):
            each.check(context)
        outcome, done, seen = lemma.last
        movable = (_is_allowed(2, lemma.last, Effect(outcome, done | {name}, seen - {name}), context) for name in seen)
        require(not any(movable), "rule 2 moves another observation")
        require(self.inner and self.inner < self.outer and hidden.isdisjoint(self.outer), "they are not nested")
        require(self.outer & done and not self.inner & done, "the outer one alone must hold a cause")
        require(
            self.inner <= _cut(graph, into=done).ancestry(outcome | seen), "the inner one does not reach the outcome"
        )
        outside = set(graph.nodes) - self.outer - hidden
        require(self.outer <= closure(self.inner, graph.parents, outside), "the outer one does not lead to the inner")
        observed = set(graph.nodes) - hidden
        causes = {name: closure([name], graph.parents, observed) - {name} for name in self.outer}
        for names in (self.inner, self.outer):
            joined = {name: {other for other in names if causes[name] & causes[other]} for name in names}
            require(closure([min(names)], joined) == names, "hidden causes do not join them")
