"""A student's proof. Its lines are checked as any work is; here they are held to what was to be proved."""

import re
from collections.abc import Hashable, Sequence
from dataclasses import replace

import networkx as nx

from symbpgm.graphs.separation import Separation
from symbpgm.inference.algebra.graphoid import Triple, closure
from symbpgm.inference.algebra.proving import prove
from symbpgm.inference.algebra.ratios import shape
from symbpgm.marking.checked import Checked, Link
from symbpgm.marking.found import Found
from symbpgm.marking.marks import Mark
from symbpgm.marking.reasons.implications import shows_them_all, statements_in, truth_of
from symbpgm.marking.work import Work
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.normalize import normalize
from symbpgm.notation.printing import text
from symbpgm.notation.tree import Node
from symbpgm.questions.algebra.identity import bare_graph_of
from symbpgm.questions.algebra.implication import triple_of
from symbpgm.questions.question import Proposition
from symbpgm.questions.trails import statement_node
from symbpgm.reading.clauses import Clause
from symbpgm.reading.cues import grammar_words
from symbpgm.reading.segments import Segment
from symbpgm.support.wording import say

_DOUBTING = ("negation", "falsehood", "supposition", "dependent")
# A line that takes more of our own steps than this is a leap, however true it is.
_MOST_STEPS_IN_A_LINE = 3


def with_the_sides(line: Segment, sides: tuple[Node, Node]) -> Segment:
    """With the formula in place of each LHS or RHS that stands beside an equals sign."""
    written = line.text
    for side, formula in zip(("left", "right"), sides, strict=True):
        words = "|".join(grammar_words(f"{side}-side"))
        pattern = rf"(?<![A-Za-z])(?:{words})(?= ?=)|(?:(?<==)|(?<== ))(?:{words})(?![A-Za-z])"
        written = re.sub(pattern, normalize(text(formula))[0].replace("\\", "\\\\"), written, flags=re.I)
    return replace(line, text=written)


def _is_claimed(clause: Clause) -> bool:
    return clause.polarity == "asserted" and not clause.has(*_DOUBTING)


def _equalities(work: Work) -> list[tuple[Checked, Link]]:
    claimed = (each for each in work.checked if _is_claimed(each.chain.clause))
    return [(each, link) for each in claimed for link in each.links if each.chain.sides[link.right].relation == "="]


def _ends(checked: Checked, link: Link) -> tuple[Node, Node]:
    return checked.chain.sides[link.left].formula, checked.chain.sides[link.right].formula


def _joins(pairs: Sequence[tuple[Node, Node]], sides: tuple[Node, Node]) -> bool:
    """Whether the equalities lead from one side to the other. The two may be worked towards one middle."""
    equal: nx.utils.UnionFind = nx.utils.UnionFind()
    for one, other in pairs:
        equal.union(shape(one), shape(other))
    left, right = map(shape, sides)
    return bool(pairs and equal[left] == equal[right])


def _forms_of(goal: Separation) -> list[tuple[Node, Node]]:
    """The equations, any one of which says that an independence holds."""
    x, y, z = (tuple(map(tree.Var, side)) for side in goal)
    chance = tree.Probability
    return [
        (chance(x + y, z), tree.product([chance(x, z), chance(y, z)])),
        (chance(x, y + z), chance(x, z)),
        (chance(y, x + z), chance(y, z)),
        (chance(x + y + z), tree.product([chance(x, z), chance(y + z)])),
        (chance(x + y + z), tree.product([chance(y, z), chance(x + z)])),
    ]


def _shows_each_goal(pairs: Sequence[tuple[Node, Node]], proposition: Proposition) -> bool:
    shown = [any(_joins(pairs, form) for form in _forms_of(goal)) for goal in proposition.goals]
    return bool(shown) and all(shown)


def with_the_proof(found: Found, clauses: Sequence[Clause], work: Work, proposition: Proposition) -> Found:
    """A proof says yes without the word. Under a no, the lines are about an example of the student's own."""
    if not found.answers and (denial := _denial_in(work, proposition)):
        found = Found([False], line=denial.chain.line, clauses=[denial.chain.clause])
    if found.answers and not any(found.answers):
        _unmark_the_example(work, proposition)
        return found
    reaches_the_goal = _mark_the_statements(clauses, work, proposition) if proposition.supposed else False
    pairs = [_ends(*each) for each in _equalities(work)]
    reaches_the_goal = reaches_the_goal or _shows_each_goal(pairs, proposition)
    is_a_proof = reaches_the_goal or (proposition.sides is not None and _joins(pairs, proposition.sides))
    has_a_denial = not all(_is_claimed(clause) for clause in clauses if clause.is_live)
    if has_a_denial and not found.answers and not is_a_proof:
        _unmark_the_example(work, proposition)
    if found.answers or not is_a_proof:
        return found
    last = [clause for clause in clauses if clause.is_live][-1]
    return Found([True], line=last.segment.line, clauses=[last])


def _denial_in(work: Work, proposition: Proposition) -> Checked | None:
    """A line that puts ≠ between the two sides."""
    claim = set(map(shape, proposition.sides or ()))
    for checked in work.checked:
        sides = checked.chain.sides
        if (
            {shape(side.formula) for side in sides} == claim
            and sides[-1].relation == "≠"
            and _is_claimed(checked.chain.clause)
        ):
            return checked
    return None


def _leave_unchecked(mark: Mark) -> None:
    mark.status, mark.notes, mark.diagnoses = "unknown", [say("line-unchecked", reason=say("cannot-own-example"))], []


def _unmark_the_example(work: Work, proposition: Proposition) -> None:
    """To quote the claim is not to assert it, and a graph has no numbers that could contradict the student's."""
    claim: set[Hashable] = set(map(shape, proposition.sides or ()))
    for checked in work.checked:
        for link in checked.links:
            mark = work.marks[checked.chain.sides[link.right].segment.line]
            ends = _ends(checked, link)
            has_numbers = any(
                isinstance(part, tree.Number | tree.Is) and part != tree.ONE for part in tree.Row(ends).walk()
            )
            if link.holds:
                continue
            if set(map(shape, ends)) == claim:
                mark.status, mark.notes, mark.diagnoses = "remark", [], []
            elif not _is_claimed(checked.chain.clause) or (has_numbers and not work.model.has_numbers):
                _leave_unchecked(mark)


def _mark_the_statements(clauses: Sequence[Clause], work: Work, proposition: Proposition) -> bool:
    """Each independence must follow from those that are supposed. Return whether the goals are among them."""
    if not shows_them_all(work.model, proposition.supposed):
        for mark in work.marks.values():
            if mark.status == "wrong":
                _leave_unchecked(mark)
    for mark in work.marks.values():
        # The lines were checked on a graph of our own, of which the student knows nothing.
        if mark.notes and mark.status in ("right", "wrong"):
            mark.notes = [say("line-does-not-follow" if mark.status == "wrong" else "follows-from-what-is-given")]
    stated = set()
    for clause in filter(_is_claimed, clauses):
        mark = work.marks[clause.segment.line]
        for statement in statements_in(clause, work.setting):
            stated |= {triple_of(statement), triple_of(statement._replace(left=statement.right, right=statement.left))}
            truth = truth_of(statement, proposition.supposed)
            if truth is None:
                mark.add("unknown", say("line-unchecked", reason=say("cannot-decide")))
            elif truth:
                mark.add("right")
            else:
                mark.add("wrong", say("does-not-follow", statement=statement_node(statement)))
    return stated.issuperset(map(triple_of, proposition.goals))


def proves_it(clauses: Sequence[Clause], work: Work, proposition: Proposition) -> bool:
    """Whether the text gets from the start to the end in steps that are each small enough to need no argument."""
    if proposition.supposed:
        return _is_by_the_axioms(clauses, work, proposition) or _is_by_algebra(work, proposition)
    if proposition.sides is None:
        return False
    graph = bare_graph_of(work.model)
    whole = prove(*proposition.sides, graph)
    pairs = [_ends(checked, link) for checked, link in _equalities(work) if link.holds]
    steps = [pair for pair in pairs if set(map(shape, pair)) != set(map(shape, proposition.sides))]
    if whole is None:
        return _joins(steps, proposition.sides) and work.model.has_numbers and _ends_in_a_number(steps)
    if len(whole) <= 1 and not any(each.line.reason == "independence" for each in whole):
        return _joins(pairs, proposition.sides)
    return _joins([pair for pair in steps if _is_small(*pair, graph, proposition.statement)], proposition.sides)


def _is_by_algebra(work: Work, proposition: Proposition) -> bool:
    """Whether small steps, none of which is a goal itself, lead to an equation that says each goal."""
    stated_goals = [set(map(shape, form)) for goal in proposition.goals for form in _forms_of(goal)]
    pairs = (_ends(checked, link) for checked, link in _equalities(work) if link.holds)
    steps = (pair for pair in pairs if set(map(shape, pair)) not in stated_goals)
    return _shows_each_goal([pair for pair in steps if _is_small(*pair, work.model, proposition.goals[0])], proposition)


def _is_small(one: Node, other: Node, graph: Model, to_be_shown: Separation | None) -> bool:
    """Whether a few rules lead from one to the other, above the line and below it, without assuming what is to be shown."""
    found = prove(one, other, graph, is_brief=True, without=to_be_shown)
    if found is not None and len(found) <= _MOST_STEPS_IN_A_LINE:
        return True
    if not isinstance(one, tree.Quotient) or not isinstance(other, tree.Quotient):
        return False
    return all(_is_small(*pair, graph, to_be_shown) for pair in zip(one.children(), other.children(), strict=True))


def _ends_in_a_number(steps: Sequence[tuple[Node, Node]]) -> bool:
    return any(tree.is_arithmetic(side) for pair in steps for side in pair)


def _is_by_the_axioms(clauses: Sequence[Clause], work: Work, proposition: Proposition) -> bool:
    """Each statement is one axiom, and symmetry, away from those before it. The axioms are at least named."""
    known = list(map(triple_of, proposition.supposed))
    for clause in filter(_is_claimed, clauses):
        for statement in map(triple_of, statements_in(clause, work.setting)):
            derived = closure(known, [statement]).get(statement)
            axioms = [each for each in derived.in_order() if each.axiom not in ("given", "symmetry")] if derived else []
            if derived and len(axioms) <= 1:
                known.append(statement)
    names_an_axiom = any(clause.has("axiom") for clause in clauses)
    either_way = {*known, *(Triple(y, x, z) for x, y, z in known)}
    return names_an_axiom and either_way.issuperset(map(triple_of, proposition.goals))
