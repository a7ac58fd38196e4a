"""Numbers that say the answer again, or give its probability or its prior. They are held against that alone."""

import contextlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction

from symbpgm.answers.best import Best
from symbpgm.marking.accounting.stated import Stated, asserted_in
from symbpgm.marking.asked import shape_of
from symbpgm.marking.checked import UNCHECKABLE, Checked, terms
from symbpgm.marking.closeness import approximate
from symbpgm.marking.model_numbers import figures_of_the_best, posteriors_of_the_asked, priors_of_the_asked
from symbpgm.marking.standing import Standing, standing
from symbpgm.marking.states import pinned
from symbpgm.marking.texts import ReadText
from symbpgm.notation import tree
from symbpgm.reading.pieces import any_has, says_little
from symbpgm.reading.remarks import has_word, names_in

_OF_ANOTHER_ASSIGNMENT = ("runner-up", "comparison", "prior", "marginally", "odds")


def false_restatements(results: Mapping[Checked, Sequence[Stated]], text: ReadText) -> Iterator[Sequence[Stated]]:
    for checked, result in results.items():
        if len(result) != 1 or checked.chain.is_denied or not text.found.clauses:
            continue
        (stated,) = result
        true: Iterable[Fraction]
        if _works_out_the_answer(checked, text):
            true = filter(None, map(approximate, text.work.links.known.values()))
        elif _is_the_probability_of_the_best(checked, text) and 0 < stated.value < 1:
            is_conditional = has_word(checked.chain.before, "said-of-a-conditional")
            true = figures_of_the_best(text.question, text.work, is_conditional)
        elif _is_the_prior(checked, text) and 0 < stated.value < 1:
            true = priors_of_the_asked(text.work)
        elif _is_the_posterior(checked, text) and 0 < stated.value < 1:
            true = posteriors_of_the_asked(text.work)
        else:
            continue
        if not stated.is_among(true):
            yield result


def _works_out_the_answer(checked: Checked, text: ReadText) -> bool:
    """As the sum does in "44% (0.4 · 0.8 + 0.6 · 0.2)". It stands in the answer's sentence, and is called nothing else."""
    chain, setting = checked.chain, text.work.setting
    if not setting.is_probability or setting.asks_for_a_table:
        return False
    is_a_sum = checked.is_lone and isinstance(checked.head, tree.Add) and not terms(checked.head)
    is_beside_it = any(chain.clause.sentence == each.sentence for each in text.found.clauses)
    is_plain = standing(chain, setting) in (Standing.PLAIN, Standing.NAMED)
    is_called_something = any_has(chain.label, "other-quantity") or any_has(chain.after[:1], "copula")
    return is_a_sum and is_beside_it and is_plain and not is_called_something


def _is_the_prior(checked: Checked, text: ReadText) -> bool:
    """As in "prior: 0.3", where one variable is asked about, and the clause names no other."""
    setting, clause = text.work.setting, checked.chain.clause
    if not setting.is_probability or len(setting.asked) != 1 or setting.has_times or not checked.is_lone:
        return False
    is_only_called_so = [piece.has("prior") for piece in checked.chain.label if not says_little(piece)] == [True]
    names_no_other = set(names_in(clause.pieces)) <= set(setting.asked)
    return is_only_called_so and names_no_other and len(text.chains_of(clause)) == 1


def _is_the_posterior(checked: Checked, text: ReadText) -> bool:
    """As in "down from a posterior of 0.3", beside the answer."""
    setting, clause = text.work.setting, checked.chain.clause
    if not setting.is_probability or len(setting.asked) != 1 or setting.has_times or not setting.evidence:
        return False
    is_called_so = has_word(clause.pieces, "a-posterior") and not clause.has("prior", "odds", "other-quantity")
    names_no_other = set(names_in(clause.pieces)) <= set(setting.asked)
    is_its_only_value = len(text.chains_of(clause)) == 1 and checked.is_lone
    return is_called_so and names_no_other and is_its_only_value and not text.is_of_the_answer(clause)


def _is_the_probability_of_the_best(checked: Checked, text: ReadText) -> bool:
    """As in "its probability is 0.37", after an assignment. Its words name no other."""
    clause = checked.chain.clause
    if not isinstance(shape_of(text.question), Best) or checked.links:
        return False
    follows_it = text.clauses.index(clause) >= text.clauses.index(text.found.clauses[-1])
    is_compared = any(each.has(*_OF_ANOTHER_ASSIGNMENT) for each in text.work.clauses_of(clause.sentence))
    names_an_assignment = not set(names_in(clause.pieces)).isdisjoint(text.work.setting.asked)
    is_a_probability = any_has(checked.chain.label, "quantity", "other-quantity")
    return follows_it and is_a_probability and not is_compared and not names_an_assignment


def false_factorizations(text: ReadText) -> Iterator[tree.Node]:
    """A product of tables that stands by itself, beside the probability of a whole assignment, must come to that."""
    work, setting = text.work, text.work.setting
    if not setting.is_probability or setting.evidence or setting.stated.keys() != work.model.variables.keys():
        return
    for checked in (
        each for each in asserted_in(work) if each.is_lone and len(terms(each.head)) == len(setting.stated)
    ):
        with contextlib.suppress(*UNCHECKABLE):
            if (
                setting.subject
                and work.links.equal(setting.subject, pinned(checked.head, setting.stated, setting)) == "false"
            ):
                yield checked.head
