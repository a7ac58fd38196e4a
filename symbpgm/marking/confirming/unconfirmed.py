"""The remarks that no check confirms. Words may say anything, so none of these is taken on trust."""

from collections.abc import Callable, Sequence
from fractions import Fraction

from symbpgm.marking.accounting.days import misstates_an_observation
from symbpgm.marking.confirming import (
    best_assignments,
    causes,
    independences,
    markov_chains,
    methods,
    relatives,
    shapes,
    sizes,
    structure,
    sums,
)
from symbpgm.marking.confirming.denials import has_an_unweighed_denial
from symbpgm.marking.confirming.surroundings import Surroundings
from symbpgm.marking.side_values import names_the_answer
from symbpgm.marking.standing import values_of
from symbpgm.marking.texts import ReadText
from symbpgm.model.decisions import DecisionNetwork
from symbpgm.model.kinds import BooleanFormula
from symbpgm.notation import tree
from symbpgm.reading.clauses import Clause
from symbpgm.reading.cues import grammar_words, is_chinese, phrase
from symbpgm.reading.pieces import Mention, Word, any_has, has_maths
from symbpgm.reading.remarks import Remark, has_word, names_in, remarks_in, topics_of
from symbpgm.reading.strange_words import is_a_method_word, is_of_a_story
from symbpgm.reading.walks import walks

_CHECKS: dict[str, Callable[[Remark, Surroundings], bool]] = {
    **dict.fromkeys(relatives.RELATIONS, relatives.confirms_a_relation),
    "blanket": relatives.confirms_a_blanket,
    "cause": relatives.confirms_a_cause,
    "chord": relatives.confirms_the_chords,
    "edge": relatives.confirms_an_edge,
    **dict.fromkeys(("root", "leaf"), relatives.confirms_an_end),
    **dict.fromkeys(("collider", "fork", "chain"), shapes.confirms_a_role),
    "non-collider": lambda remark, around: around.separation is not None,  # it has been judged with the reason
    "trail": shapes.confirms_a_trail,
    **dict.fromkeys(("open", "blocked"), shapes.confirms_a_flow),
    "arrow": shapes.confirms_an_arrow,
    "observed": shapes.confirms_an_observation,
    "shape": structure.confirms_a_shape,
    "tree": structure.confirms_a_tree,
    "bipartite": structure.confirms_two_sides,
    "markov-chain": shapes.confirms_a_markov_chain,
    "complete": structure.confirms_completeness,
    "chordal": structure.confirms_chordality,
    "simplicial": structure.confirms_a_simplicial_node,
    "clique": structure.confirms_a_clique,
    "skeleton": shapes.confirms_a_skeleton,
    "cycle": shapes.confirms_a_cycle,
    "directed-cycle": structure.confirms_a_directed_cycle,
    "self-loop": markov_chains.confirms_a_self_loop,
    **dict.fromkeys(("absorbing", "transient", "recurrent"), markov_chains.confirms_a_kind_of_state),
    **dict.fromkeys(("periodic", "aperiodic"), markov_chains.confirms_periodicity),
    "classes": markov_chains.confirms_the_classes,
    "one-step": markov_chains.confirms_single_steps,
    "eigenvalue": markov_chains.confirms_an_eigenvalue,
    "balance": markov_chains.confirms_detailed_balance,
    "unconfounded": causes.confirms_no_confounding,
    "front-door": causes.confirms_a_front_door,
    "back-door": causes.confirms_a_back_door,
    "identifiable": causes.confirms_identifiability,
    "worth": causes.confirms_a_worth,
    "triangle": shapes.confirms_triangles,
    "binary": shapes.confirms_binary,
    "factors": lambda remark, around: remark.number == len(around.model.factors) and not remark.is_denied,
    "states": shapes.confirms_the_states,
    "solutions": methods.confirms_the_solutions,
    "cases": shapes.confirms_the_cases,
    **dict.fromkeys(("independent", "dependent", "changing"), independences.confirms_an_independence),
    **dict.fromkeys(("higher", "lower", "level", "place", "compared"), sizes.confirms_a_comparison),
    **dict.fromkeys(("likely", "unlikely", "almost-sure"), sizes.confirms_a_likelihood),
    **dict.fromkeys(("positive", "negative"), sizes.confirms_a_correlation),
    **dict.fromkeys(("rising", "falling"), sizes.confirms_a_trend),
    "best": sizes.confirms_the_best,
    "runner-up": sizes.confirms_a_runner_up,
    "following": best_assignments.confirms_following,
    "preferring": best_assignments.confirms_a_preference,
    "one-at-a-time": best_assignments.confirms_one_at_a_time,
    "chance": sizes.confirms_a_chance,
    "even": sizes.confirms_even_chances,
    "part": sizes.confirms_a_part,
    "example": methods.confirms_an_example,
    "total": methods.confirms_a_total,
    "check": methods.confirms_a_check,
    "named": methods.confirms_a_name,
    "explaining": shapes.confirms_explaining_away,
    "settling": lambda remark, around: around.setting.has_times,
    "in-general": independences.confirms_a_general_dependence,
    "law": methods.confirms_a_law,
    "enough": methods.confirms_that_it_suffices,
    "any": methods.confirms_any,
    "supposing": methods.confirms_a_supposition,
    "maximizing": methods.confirms_maximizing,
    "reading-off": methods.confirms_reading_off,
    "logic": methods.confirms_logic,
    "apart": methods.confirms_no_shared_variable,
    "unsatisfiable": methods.confirms_no_assignment,
    "marginalizing": methods.confirms_marginalizing,
    "summing": sums.confirms_a_sum,
}
# The checks of these pass much that they do not understand.
_LOOSELY_CHECKED = {
    "chance",
    "enough",
    "named",
    "check",
    "cases",
    "states",
    "solutions",
    "binary",
    "place",
    "part",
    "example",
    "arrow",
    "observed",
    "worth",
    "summing",
}
_OF_A_REASON = (
    "trail",
    "open",
    "blocked",
    "observed",
    "conditioning",
    "removal",
    "order",
    "chord",
    "cycle",
    "assignment",
)
# With this many words of content a clause is too long to pass unchecked.
_TOO_MANY_WORDS_BEFORE = 5
_TOO_MANY_WORDS_AFTER = 4


def first_unconfirmed(text: ReadText) -> Clause | None:
    """A line of our own derivation needs no confirming."""
    if text.question.form == "entry":  # whose finder has been through every word
        return None
    around = Surroundings(text)
    said = (clause for clause in text.clauses if clause.is_live and clause.polarity != "asked")
    doubtful = (clause for clause in said if not _is_confirmed(clause, around))
    return next((clause for clause in doubtful if not text.is_from_our_derivation(clause)), None)


def _is_confirmed(clause: Clause, around: Surroundings) -> bool:
    remarks = [remark for remark in remarks_in(clause) if not _is_only_a_name(remark, around)]
    if not all(remark.topic in _CHECKS and _CHECKS[remark.topic](remark, around) for remark in remarks):
        return False
    if (
        _is_elliptical(clause, around)
        or _calls_it_something_else(clause, around)
        or _is_of_another_formula(clause, around)
        or _gives_a_later_rule(clause, around)
        or _denies_the_evidence(clause, around)
        or misstates_an_observation(clause, around.setting)
        or relatives.marries_the_wrong_kin(clause, around)
    ):
        return False
    if clause.has("negation") and has_an_unweighed_denial(clause, _told_from_their_opposites(remarks, around), around):
        return False
    is_unchecked = all(remark.topic in _LOOSELY_CHECKED for remark in remarks)
    return not (is_unchecked and _is_a_long_statement(clause, around)) and not _adds_a_value(clause, around)


def _told_from_their_opposites(remarks: Sequence[Remark], around: Surroundings) -> list[Remark]:
    """A check that would confirm the opposite as well has not weighed the denial."""
    return [each for each in remarks if not _CHECKS[each.topic](each._replace(is_turned_round=True), around)]


def _is_elliptical(clause: Clause, around: Surroundings) -> bool:
    """As "and so is the other one" is. It has none of the words by which a remark is found."""
    said = clause.as_typed.lower().removeprefix("and ")
    ends_so = said.endswith(grammar_words("likewise-at-the-end")) and any_has(clause.pieces[-2:], "copula")
    begins_so = said.startswith(grammar_words("likewise-at-the-start"))
    is_of_others = has_word(clause.pieces, "the-other-trail") or len(names_in(clause.pieces)) > 1
    return around.proposition is not None and (ends_so or (begins_so and is_of_others))


def _calls_it_something_else(clause: Clause, around: Surroundings) -> bool:
    """As "which is the sample mean" may, straight after the answer."""
    own = around.text.found.clauses[-1:]
    is_beside_it = around.follows_the_answer(clause) and clause.sentence == own[0].sentence
    if not is_beside_it or clause.role == "reason" or has_maths(clause.pieces):
        return False
    return names_the_answer(clause.pieces, around.question, around.text.work) is False


def _denies_the_evidence(clause: Clause, around: Surroundings) -> bool:
    """As "none of the symptoms is present" does, where they are."""
    events = [piece for piece in clause.pieces if isinstance(piece, Mention) and piece.state]
    says_only_that = all(isinstance(piece, Mention) or piece.has("nothing", "concession") for piece in clause.words)
    is_observed = any(tree.Is(each.variable, str(each.state)) in around.setting.evidence for each in events)
    return clause.has("nothing") and says_only_that and is_observed


def _is_of_another_formula(clause: Clause, around: Surroundings) -> bool:
    """As "if we drop the last clause" is."""
    return isinstance(around.model, BooleanFormula) and clause.has("supposition") and clause.has("removal")


def _gives_a_later_rule(clause: Clause, around: Surroundings) -> bool:
    """As "drill only if closed" does beside a value. Only the first action is held against what it is worth."""
    if not isinstance(around.model, DecisionNetwork) or around.question.form == "policy" or has_maths(clause.pieces):
        return False
    is_an_action = any(around.setting.is_state((piece.text,)) for piece in clause.pieces)
    is_an_action |= not set(names_in(clause.pieces)).isdisjoint(list(around.model.decisions)[1:])
    return is_an_action and around.follows_the_answer(clause)


def _is_a_long_statement(clause: Clause, around: Surroundings) -> bool:
    """A label or a step of the method has few words besides those for the method."""
    is_judged = around.is_the_answer(clause) or clause in around.text.with_a_relation
    is_judged |= bool(names_the_answer(clause.pieces, around.question, around.text.work))
    is_judged |= bool(around.question.counts_by_variable) and clause.has("other-model") and has_maths(clause.pieces)
    is_of_a_reason = around.proposition is not None and (clause.has(*_OF_A_REASON) or any(walks(clause.pieces)))
    if is_judged or is_of_a_reason:
        return False
    prose = (piece for piece in clause.words if isinstance(piece, Word) and not piece.has("joining"))
    telling = [piece for piece in prose if not is_a_method_word(piece.text)]
    may_be_checked = "worth" in topics_of(clause)
    is_on_its_line = any(own.segment is clause.segment for own in around.text.found.clauses)
    is_exposed = around.has_few_checks and is_on_its_line and around.follows_the_answer(clause) and not may_be_checked
    if is_exposed and any(map(_may_be_a_predicate, telling)):
        return True
    words = [piece.text for piece in telling]
    # Most Chinese words have two characters.
    count = sum(Fraction(len(word), 2) if is_chinese(word) else 1 for word in words)
    return count >= (_TOO_MANY_WORDS_AFTER if around.follows_the_answer(clause) else _TOO_MANY_WORDS_BEFORE)


def _may_be_a_predicate(word: Word) -> bool:
    """As "shrinks" and "biased" are. A cue has a check of its own, and a term of our subject only names something."""
    return not word.cues and not is_chinese(word.text) and is_of_a_story(word.text) and word.text.isalpha()


def _is_only_a_name(remark: Remark, around: Surroundings) -> bool:
    """As "open" is of a state, and "treewidth" of the question."""
    if remark.topic == "changing" and independences.is_of_the_two_sides(remark, around):
        return False
    if remark.topic == "changing":
        return not around.done or len(names_in(remark.clause.pieces)) < 2  # it is then as vague as any verb
    if remark.topic == "factors":
        return remark.number is None or around.setting.subject != tree.Z  # elsewhere it may count only some of them
    if remark.topic == "logic" and around.question.form == "policy":
        return True  # its conditions were read as parts of its rules
    if remark.topic in ("chain", "markov-chain") and around.question.transitions:
        return not any_has(remark.lead[-2:], "every")  # "every irreducible chain is …" is a law
    is_a_state = around.setting.has_states and around.setting.is_state(phrase(remark.words))
    return is_a_state or (remark.topic == "shape" and remark.words in around.question.names)


def _adds_a_value(clause: Clause, around: Surroundings) -> bool:
    """As "which simplifies to s" does after a formula, and "(0.7, 0.3) is stationary too" after any answer."""
    if not around.follows_the_answer(clause) or not around.setting.wants_numbers or around.setting.is_symbolic:
        return False
    if around.has_a_true_side_value(clause):
        return False
    has_a_lone_value = any(each.is_lone and values_of(each) for each in around.text.chains_of(clause))
    ends_in_a_symbol = clause.pieces[-1].text in around.symbols
    says_what_it_is = has_word(clause.pieces, "referring-back") or (
        any_has(clause.pieces[-2:], "copula") and ends_in_a_symbol
    )
    has_parameters_alone = bool(around.symbols) and not around.model.supports and clause.role != "reason"
    is_of_the_formula = has_parameters_alone and says_what_it_is and (has_a_lone_value or ends_in_a_symbol)
    return is_of_the_formula or (has_a_lone_value and clause.pieces[-1].has("addition"))
