"""Finding the answer among the values of a text, where a distribution, a message or a normal is asked for."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import sympy

from symbpgm.answers.analytic import Analytic, Spread, WrittenNormal, written_normal
from symbpgm.answers.distribution import Distribution
from symbpgm.answers.table_reading import WrittenTable
from symbpgm.answers.value import Written, is_match
from symbpgm.marking.closeness import approximate
from symbpgm.marking.found import Found
from symbpgm.marking.links import same_term
from symbpgm.marking.single_value import as_written, has_a_term, written_value
from symbpgm.marking.standing import Standing, mentioned_states, objection_to, standing, values_of
from symbpgm.marking.work import Checked, Work
from symbpgm.notation import tree
from symbpgm.notation.names import Words
from symbpgm.notation.values import NoValue
from symbpgm.reading.pieces import Maths, Mention, any_has, says_little
from symbpgm.reading.setting import Setting
from symbpgm.reading.shorthand import NamedNormal
from symbpgm.support.wording import say

_RANKS = {Standing.ANNOUNCED: 2, Standing.PLAIN: 2, Standing.NAMED: 2, Standing.GUESS: 2, Standing.OTHER_QUANTITY: 1}
_EXPLICIT = 3
_MOST_SCALARS = 30
_SPREADS: tuple[Spread, ...] = ("variance", "deviation", "precision")


@dataclass(frozen=True)
class _Entries:
    """What one chain says of the table: all of it, or one entry."""

    checked: Checked
    cells: dict[Words, Written]
    rank: int


def _row(states: dict[str, str], answer: Distribution) -> Words | None:
    row = tuple(states.get(name, "") for name in answer.variables)
    return row if row in answer.cells else None


def _labelled_rows(mentions: Sequence[Mention], answer: Distribution) -> list[Words]:
    """The rows that the mentions name, one after another."""
    rows = []
    states: dict[str, str] = {}
    for mention in mentions:
        if mention.variable in answer.variables and mention.state:
            states[mention.variable] = mention.state
            if row := _row(states, answer):
                rows.append(row)
                states = {}
    return list(dict.fromkeys(rows))


def _sentence_mentions(checked: Checked, work: Work) -> list[Mention]:
    clauses = (each for each in work.clauses_of(checked.chain.clause.sentence))
    pieces = [*checked.chain.context, *(piece for clause in clauses for piece in clause.pieces)]
    return [piece for piece in pieces if isinstance(piece, Mention)]


def _vector(checked: Checked, answer: Distribution, work: Work) -> dict[Words, Written]:
    if len(checked.reading.rows) != len(answer.cells):
        return {}
    labelled = _labelled_rows(_sentence_mentions(checked, work), answer)
    rows = labelled if len(labelled) == len(answer.cells) else list(answer.cells)
    return {row: written_value(checked, work.setting, place) for place, row in enumerate(rows)}


def _entry_row(checked: Checked, answer: Distribution, work: Work) -> Words | None:
    for name in checked.names:
        if isinstance(name, tree.Apply) and name.arguments:
            words = [each.text for each in name.arguments if isinstance(each, tree.State)]
            by_place = dict(zip(answer.variables, words, strict=False))
            return _row(by_place | tree.states_of(name.arguments), answer)
    own = mentioned_states(checked.chain)
    rows = _labelled_rows(own, answer)
    if own and not rows:
        # In "S=t: C=t 1/6, C=f 5/6", the line's first label holds for all of its values.
        opening = work.clauses_of(checked.chain.clause.sentence)[0].pieces
        heading = itertools.takewhile(lambda piece: not isinstance(piece, Maths), opening)
        states = {each.variable: each.state for each in (*heading, *own) if isinstance(each, Mention) and each.state}
        return _row(states, answer)
    return rows[0] if len(rows) == 1 else None


def _said_of_the_table(work: Work, answer: Distribution) -> Iterator[_Entries]:
    setting = work.setting
    entries = {row: answer.entry(row) for row in answer.cells} if len(answer.cells) <= 4_096 else {}
    unlabelled: list[Checked] = []
    labelled_rows: dict[Checked, Words] = {}
    for checked in work.checked:
        values = values_of(checked)
        if not values or not checked.chain.clause.is_live or tree.mentioned(*values[-1][0]):
            continue
        kind = standing(checked.chain, setting, checked.reading.is_vector)
        rank = _RANKS.get(kind) if not has_a_term(checked) else None
        if checked.reading.is_vector:
            rank = _EXPLICIT if checked.has_side(answer.subject) else rank
            cells = _vector(checked, answer, work)
        elif checked.is_scaled:
            continue
        else:
            terms = [
                formula
                for formula in (*checked.reading.formulas, *checked.synonyms)
                if isinstance(formula, tree.Probability | tree.Apply)
            ]
            row = next((row for term in terms for row, entry in entries.items() if same_term(term, entry)), None)
            rank = _EXPLICIT if row else rank
            rows = [row] if row or (row := _entry_row(checked, answer, work)) else []
            if any_has([*checked.chain.after, *checked.chain.before], "each") and rank:
                rows = list(answer.cells)
            is_in_a_list = any(clause.has("respectively") for clause in work.clauses_of(checked.chain.clause.sentence))
            if rank and rank != _EXPLICIT and (not rows or is_in_a_list):
                unlabelled.append(checked)
                continue
            cells = dict.fromkeys(rows, written_value(checked, setting))
        if rank and cells:
            yield _Entries(checked, cells, rank)
        if rank and len(cells) == 1:
            labelled_rows[checked] = next(iter(cells))
    # In "28% that it rains and 72% that it does not", one row is left for one value.
    rows_left = [row for row in answer.cells if row not in labelled_rows.values()] if len(answer.cells) == 2 else []
    if len(rows_left) == len(unlabelled) == len(labelled_rows) == 1:
        (other,) = labelled_rows
        given, known = written_value(unlabelled[0], setting), written_value(other, setting)
        if other.chain.clause.sentence == unlabelled[0].chain.clause.sentence and given.value + known.value == 1:
            yield _Entries(unlabelled[0], {rows_left[0]: given}, 2)
    last_sentence = [each for each in unlabelled if each.chain.clause.sentence == unlabelled[-1].chain.clause.sentence]
    if len(last_sentence) == len(answer.cells):
        labelled = _labelled_rows(_sentence_mentions(last_sentence[0], work), answer)
        in_order = labelled if len(labelled) == len(answer.cells) else list(answer.cells)
        if len(labelled) in (0, len(answer.cells)):
            for row, checked in zip(in_order, last_sentence, strict=True):
                yield _Entries(checked, {row: written_value(checked, setting)}, 2 if labelled else 0)


def _as_table(cells: dict[Words, Written], last: Checked, answer: Distribution) -> WrittenTable:
    total = approximate(sympy.Add(*(cell.value for cell in cells.values())))
    is_normalized = total is not None and abs(total - 1) < 0.02
    return WrittenTable({row: cells[row] for row in answer.cells}, last.is_scaled and not is_normalized)


def complement(given: Written) -> Written:
    """With as many decimals, so that it is rounded alike."""
    shown = given.decimal
    if shown and 0 <= shown.value <= 1:
        return Written(tree.Number(f"{10**shown.places - shown.count}e{-shown.places}"), 1 - given.value)
    return Written(tree.minus(tree.ONE, given.node), 1 - given.value)


def _every_table(work: Work, answer: Distribution) -> Iterator[WrittenTable]:
    """Each vector, and each run of as many values as the table has entries."""
    valued = [each for each in work.checked if values_of(each) and not tree.mentioned(*values_of(each)[-1][0])]
    for checked in valued:
        if checked.reading.is_vector and (cells := _vector(checked, answer, work)):
            yield _as_table(cells, checked, answer)
    scalars = [written_value(each, work.setting) for each in valued if not each.reading.is_vector][-_MOST_SCALARS:]
    if _row_labels_are_doubtful(work):
        for start in range(len(scalars) - len(answer.cells) + 1):
            yield WrittenTable(dict(zip(answer.cells, scalars[start:], strict=False)))


def _row_labels_are_doubtful(work: Work) -> bool:
    """Whether some value has words that were not understood, or no label at all."""
    return any(
        values_of(each) and not has_a_term(each) and not mentioned_states(each.chain) and not each.names
        for each in work.checked
    )


def find_table(work: Work, answer: Distribution, may_omit_one: bool = False) -> Found:
    """Each entry has the last value that is given to it, of those that are most plainly meant as the answer."""
    found = Found()
    said = list(_said_of_the_table(work, answer))
    current: dict[Words, _Entries] = {}
    rivals = []
    for each in said:
        kind = standing(each.checked.chain, work.setting, each.checked.reading.is_vector)
        for row in each.cells:
            earlier = current.get(row)
            normalizes = earlier is not None and earlier.checked.is_scaled
            if earlier is None or normalizes or each.rank >= earlier.rank:
                current[row] = each
                is_bare = (
                    earlier is not None and len(earlier.checked.chain.sides) == 1 and not earlier.checked.chain.label
                )
                if earlier and not normalizes and (earlier.rank == _EXPLICIT or is_bare):
                    rivals.append(earlier)
            elif each.rank == 2 and (kind is not Standing.NAMED or len(each.cells) == 1):
                rivals.append(each)
    if any(
        standing(each.chain, work.setting) is Standing.GUESS and values_of(each)
        for each in work.checked
        if each.chain.clause.is_live
    ):
        found.objection = say("is-hedged")
    missing = [row for row in answer.cells if row not in current]
    if may_omit_one and len(missing) == len(current) == 1:
        ((row, only),) = current.items()
        other = missing.pop()
        current[other] = _Entries(only.checked, {other: complement(only.cells[row])}, only.rank)
    if missing:
        has_values = any(values_of(each) and not has_a_term(each) for each in work.checked)
        if current or has_values:
            found.objection = say(
                "missing-entry", entry=tree.events_of(dict(zip(answer.variables, missing[0], strict=True)))
            )
        return found

    chosen = list({id(each): each for each in current.values()}.values())
    cells = {row: each.cells[row] for row, each in current.items()}
    last = max((each.checked for each in chosen), key=lambda checked: checked.chain.line)
    others = [
        _as_table(cells | each.cells, each.checked, answer) for each in {id(each): each for each in rivals}.values()
    ]
    found.answers = [*others, _as_table(cells, last, answer)]
    found.other_readings = list(_every_table(work, answer))
    wrong = (
        each.checked for row, each in current.items() if not is_match(cells[row], answer.cells[row], work.model.domain)
    )
    found.line = min((checked.chain.line for checked in wrong), default=last.chain.line)
    found.clauses = [each.checked.chain.clause for each in chosen]
    for each in chosen:
        found.objection = found.objection or (
            say("is-denied") if each.checked.chain.is_denied else objection_to(each.checked.chain)
        )
    if len({each.rank for each in chosen}) > 1 or (chosen[0].rank < 2 and len(work.checked) > len(chosen)):
        found.unsure = say("no-answer-found")
    if chosen[0].rank == _EXPLICIT:
        found.other_readings = []
    return found


def find_normal(work: Work, answer: Analytic) -> Found:
    """N(1, 1/2), or the mean and the spread by name."""
    found = Found()
    setting, variable = work.setting, answer.variable
    named: dict[str, Checked] = {}
    normals: list[tuple[Checked, WrittenNormal]] = []
    for checked in work.checked:
        chain = checked.chain
        kind = standing(chain, setting)
        if not chain.clause.is_live or kind in (
            Standing.PRIOR,
            Standing.REMARK,
            Standing.OTHER_QUANTITY,
            Standing.INCIDENTAL,
        ):
            continue
        last = chain.sides[-1].formula
        if isinstance(last, NamedNormal) and (checked.has_side(setting.subject) or not has_a_term(checked)):
            try:
                mean, spread = (
                    as_written([(work.names.entry(node, 0, [{}]), "")], setting) for node in (last.mean, last.spread)
                )
            except (NoValue, KeyError):
                continue
            normals.append((checked, written_normal(variable, mean, spread, last.kind)))
        elif values_of(checked) and (moment := _moment_named(checked)):
            if kind is Standing.GUESS:
                found.objection = say("is-hedged")
            named[moment] = checked
        elif values_of(checked) and kind is Standing.GUESS:
            found.objection = say("is-hedged")
    stated = [checked for checked, _ in normals] or list(named.values())
    # A normal that comes before the last may be the likelihood, unless it is offered as another choice.
    offered = [
        normal
        for checked, normal in normals
        if checked is stated[-1] or not checked.chain.label or standing(stated[-1].chain, setting) is Standing.GUESS
    ]
    if "mean" in named:
        mean = written_value(named["mean"], setting)
        spreads = [kind for kind in reversed(_SPREADS) if kind in named]
        offered = [
            *(written_normal(variable, mean, written_value(named[kind], setting), kind) for kind in spreads),
            *offered,
        ]
    elif normals:
        # A lone "variance = 2" must agree with the normal that is given.
        mean, _ = normals[-1][1].moments
        lone = [
            kind
            for kind in _SPREADS
            if kind in named and sum(not says_little(each) for each in named[kind].chain.label) == 1
        ]
        offered = [
            *(written_normal(variable, mean, written_value(named[kind], setting), kind) for kind in lone),
            *offered,
        ]
    found.answers = list(offered)
    if offered:
        found.line = min(
            _lines_of_wrong_moments(named, answer, setting), default=max(each.chain.line for each in stated)
        )
        found.clauses = [each.chain.clause for each in stated]
        for each in stated[-2:]:
            found.objection = found.objection or (
                say("is-denied") if each.chain.is_denied else objection_to(each.chain)
            )
    return found


def _lines_of_wrong_moments(named: Mapping[str, Checked], answer: Analytic, setting: Setting) -> Iterator[int]:
    for kind, true in zip(("mean", "variance"), answer.moments or (), strict=False):
        if kind in named and not is_match(written_value(named[kind], setting), true, setting.model.domain):
            yield named[kind].chain.line


def _moment_named(checked: Checked) -> str | None:
    from_words = [piece for piece in checked.chain.label if piece.has("mean", *_SPREADS)]
    return next((kind for kind in ("mean", *_SPREADS) if from_words and from_words[-1].has(kind)), None)
