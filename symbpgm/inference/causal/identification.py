"""The ID algorithm, written so that it leaves a derivation in the do-calculus.

A district is a set of observed variables that hidden common causes join. The effect on a district, with all of its
parents set, can be found from that on any larger district in which it has no further ancestors.
"""

import itertools
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

import networkx as nx

from symbpgm.graphs import basics, separation
from symbpgm.graphs.separation import Separation
from symbpgm.inference.causal import adjustment
from symbpgm.inference.causal.surgery import cut
from symbpgm.notation.effects import Effect, Exchange, Expansion, Lemma, Names

_SETS_COMPARED = 8


class Hedge(NamedTuple):
    """Two nested districts. In the outer one, which holds a cause, every variable is an ancestor of the inner one."""

    inner: Names
    outer: Names


class CausalGraph:
    def __init__(self, graph: nx.DiGraph, hidden: Collection[str]) -> None:
        self.graph = graph
        self.order = [name for name in basics.topological_order(graph) if name not in hidden]
        self.observed = frozenset(self.order)
        self._parents: dict[str, Names] = {}
        self._hidden_causes: dict[str, Names] = {}
        for name in self.order:
            above = basics.reached(graph.pred[name], lambda node: graph.pred[node] if node in hidden else ())
            self._parents[name] = self.observed & above
            self._hidden_causes[name] = frozenset(above - self.observed)

    def listed(self, names: Iterable[str]) -> tuple[str, ...]:
        return basics.in_order(self.graph, names)

    def parents(self, names: Names) -> Names:
        """The observed ones outside the set, which may act through hidden variables."""
        return frozenset(parent for name in names for parent in self._parents[name]) - names

    def ancestors(self, names: Names, within: Names) -> Names:
        return frozenset(basics.reached(names, lambda name: self._parents[name] & within))

    def district(self, names: Iterable[str], within: Names) -> Names:
        causes = self._hidden_causes
        return frozenset(basics.reached(names, lambda name: (each for each in within if causes[each] & causes[name])))

    def districts(self, names: Names) -> list[Names]:
        return list(dict.fromkeys(self.district([name], names) for name in self.order if name in names))

    def bearing_on(self, term: Effect) -> Names:
        """The outcome with its ancestors, once the arrows into what is set are cut."""
        return self.ancestors(term.outcome | term.seen, self.observed - term.done)

    def nested(self, inner: Names) -> tuple[list[Names], Hedge | None]:
        """Ever smaller districts around this one. Each is that of its ancestors within the one before."""
        found = [self.observed]
        while (ancestors := self.ancestors(inner, found[-1])) != inner or len(found) == 1:
            district = self.district(inner, ancestors)
            if district == found[-1] and len(found) > 1:
                return found, Hedge(inner, district)
            found.append(district)
        return found, None

    def exchange(self, rule: int, term: Effect, result: Effect) -> Exchange:
        """With the separation that the rule needs for it."""
        done, seen = term.done & result.done, term.seen & result.seen
        moved = (term.seen ^ result.seen) if rule == 1 else (term.done ^ result.done)
        if rule == 3:
            above_the_seen = self.ancestors(seen, self.observed - done)
            return Exchange(rule, result, moved, done | seen, done | (moved - above_the_seen))
        return Exchange(rule, result, moved, done | seen, done, moved if rule == 2 else frozenset())

    def allows(self, exchange: Exchange) -> bool:
        statement = Separation(*map(self.listed, (exchange.result.outcome, exchange.moved, exchange.given)))
        return separation.separated(cut(self.graph, exchange.cut_into, exchange.cut_out_of), statement)

    def seen_as_done(self, term: Effect) -> list[Exchange]:
        """Rule 2, for every observation that it can turn into an intervention."""
        found: list[Exchange] = []
        for name in self.listed(term.seen):
            exchange = self.exchange(2, term, Effect(term.outcome, term.done | {name}, term.seen - {name}))
            if self.allows(exchange):
                found.append(exchange)
                term = exchange.result
        return found

    def hedge(self, term: Effect) -> tuple[list[Exchange], Hedge | None]:
        """A hedge for the joint effect on the outcome and on the observations that stay such."""
        exchanges = self.seen_as_done(term)
        last = exchanges[-1].result if exchanges else term
        hedges = (self.nested(district)[1] for district in self.districts(self.bearing_on(last)))
        return exchanges, next(filter(None, hedges), None)


class _Chain:
    """Exchanges that follow on from one another."""

    def __init__(self, causal: CausalGraph, term: Effect) -> None:
        self.causal, self.first, self.term = causal, term, term
        self.exchanges: list[Exchange] = []

    def by(self, rule: int, done: Names, seen: Names) -> "_Chain":
        result = Effect(self.term.outcome, done, seen)
        if result != self.term:
            self.exchanges.append(self.causal.exchange(rule, self.term, result))
            self.term = result
        return self

    def without_idle_actions(self) -> "_Chain":
        return self.by(3, self.causal.parents(self.causal.bearing_on(self.term)), self.term.seen)

    def without_idle_observations(self) -> "_Chain":
        outcome, done, seen = self.term
        if not seen:
            return self
        flat = separation.moral_ancestral_graph(cut(self.causal.graph, into=done), outcome | seen)
        needed = nx.node_boundary(flat, separation.reachable(flat, outcome, done | seen))
        return self.by(1, done, seen & needed)

    def lemma(self, expansion: Expansion | None = None, criterion: str = "") -> Lemma:
        return Lemma(self.first, tuple(self.exchanges), expansion, criterion)


class Identification:
    """The lemmas for a term that has no hedge. Each comes after those that it rests on."""

    def __init__(self, causal: CausalGraph, term: Effect) -> None:
        self.causal = causal
        self.lemmas: dict[Effect, Lemma] = {}
        self._prove(self._short_way(term) or self._by_the_front_door(term) or self._long_way(term))

    def _prove(self, lemma: Lemma, parts: Iterable[Lemma] | None = None) -> None:
        """`parts` are the lemmas for its terms, where the general way to them would lead in a circle."""
        terms = lemma.expansion.terms if lemma.expansion else ()
        for part in parts or (self._lemma(term) for term in terms if term not in self.lemmas):
            self._prove(part)
        self.lemmas.setdefault(lemma.term, lemma)

    def _lemma(self, term: Effect) -> Lemma:
        return self._short_way(term) or self._long_way(term)

    def _short_way(self, term: Effect) -> Lemma | None:
        """By the rules alone, or by the back door."""
        causal = self.causal
        chain = _Chain(causal, term).without_idle_actions()
        outcome, done, seen = chain.term
        if not done or causal.allows(causal.exchange(2, chain.term, Effect(outcome, frozenset(), seen | done))):
            chain.by(2, frozenset(), seen | done)
            return (chain.without_idle_observations() if term.done else chain).lemma()
        if not adjustment.descendants(causal.graph, done).isdisjoint(seen):
            return None
        causes, effects, given = map(causal.listed, (done, outcome, seen))
        sets = adjustment.back_door_sets(causal.graph, causes, effects, causal.observed, given)
        smallest = min(itertools.islice(sets, _SETS_COMPARED), key=len, default=None)
        return None if smallest is None else self._summed_over(chain, frozenset(smallest), "back-door")

    def _summed_over(self, chain: _Chain, over: Names, criterion: str) -> Lemma:
        outcome, done, seen = chain.term
        factors = (Effect(outcome, done, seen | over), Effect(over, done, seen))
        return chain.lemma(Expansion(factors if criterion == "back-door" else factors[::-1], over), criterion)

    def _by_the_front_door(self, term: Effect) -> Lemma | None:
        causal = self.causal
        causes, effects = map(causal.listed, (term.done, term.outcome))
        mediators = None if term.seen else adjustment.front_door_set(causal.graph, causes, effects, causal.observed)
        return self._summed_over(_Chain(causal, term), frozenset(mediators), "front-door") if mediators else None

    def _long_way(self, term: Effect) -> Lemma:
        causal = self.causal
        chain = _Chain(causal, term)
        exchanges = causal.seen_as_done(term)
        if exchanges:
            chain.by(2, *exchanges[-1].result[1:])
        outcome, done, seen = chain.without_idle_actions().term
        if seen:
            return chain.lemma(Expansion((Effect(outcome | seen, done),), divisor=Effect(seen, done)))
        if chain.term != term and (short := self._short_way(chain.term)):
            chain.exchanges += short.exchanges
            return chain.lemma(short.expansion, short.criterion)
        bearing = causal.bearing_on(chain.term)
        if len(causal.districts(bearing)) > 1:
            return chain.lemma(Expansion(tuple(self._by_district(bearing, done)), bearing - outcome))
        return self._within_a_district(chain, bearing)

    def _by_district(self, names: Names, done: Names) -> Iterator[Effect]:
        """The chain rule, in an order that keeps the members of a district together where it can."""
        causal = self.causal
        earlier: Names = frozenset()
        while earlier != names:
            left = names - earlier
            blocks = []
            for district in causal.districts(names):
                ready = (each for each in district - earlier if causal.ancestors(frozenset([each]), left) <= district)
                blocks.append((frozenset(ready), district - earlier))
            whole = (ready for ready, rest in blocks if ready and ready == rest)
            block = next(whole, None) or next(ready for ready, _ in blocks if ready)
            yield Effect(block, done, earlier)
            earlier |= block

    def _within_a_district(self, chain: _Chain, inner: Names) -> Lemma:
        """It is a marginal of the effect on the smallest district around it, which the chain rule takes apart."""
        causal = self.causal
        *_, outer, district = causal.nested(inner)[0]
        done = causal.parents(district)
        chain.by(3, done | chain.term.done, frozenset())
        members = [name for name in causal.order if name in district]
        factors = tuple(
            Effect(frozenset([name]), done, frozenset(members[:place])) for place, name in enumerate(members)
        )
        for factor in factors:
            if factor not in self.lemmas:
                self._prove_factor(factor, causal.ancestors(district, outer), outer)
        return chain.lemma(Expansion(factors, district - chain.term.outcome))

    def _prove_factor(self, factor: Effect, ancestors: Names, outer: Names) -> None:
        """Within the outer district, to set the earlier variables of other districts is to see them."""
        causal = self.causal
        if short := self._short_way(factor):
            return self._prove(short)
        (name,) = factor.outcome
        earlier = ancestors.intersection(causal.order[: causal.order.index(name)])
        outside = causal.parents(outer)
        chain = _Chain(causal, factor).without_idle_actions()
        chain.by(3, outside | (earlier - factor.seen), factor.seen).by(2, outside, earlier)
        outcome, _, seen = chain.without_idle_observations().term
        if not outside:
            return self._prove(chain.lemma())
        marginals = [Effect(names, outside) for names in (outcome | seen, seen) if names]
        whole = Effect(outer, outside)
        parts = [
            self._short_way(each) or Lemma(each, expansion=Expansion((whole,), outer - each.outcome))
            for each in marginals
        ]
        return self._prove(chain.lemma(Expansion((marginals[0],), divisor=marginals[1] if seen else None)), parts)

    def needed_for(self, term: Effect) -> list[Lemma]:
        """Each lemma that the term rests on, after those that it rests on itself."""

        def terms_of(each: Effect) -> tuple[Effect, ...]:
            expansion = self.lemmas[each].expansion
            return expansion.terms if expansion else ()

        needed = {term}
        for each in reversed(self.lemmas):
            needed.update(terms_of(each) if each in needed else ())
        return [lemma for each, lemma in self.lemmas.items() if each in needed]
