"""Remarks on which variables the work sums over, as in "sum out B and E"."""

import itertools
from collections.abc import Sequence

from symbpgm.marking.confirming.surroundings import Surroundings
from symbpgm.reading.cues import is_chinese
from symbpgm.reading.parties import last_list, listed_after
from symbpgm.reading.pieces import Mention, Piece, any_has, last_of
from symbpgm.reading.remarks import Remark, has_word


def confirms_a_sum(remark: Remark, around: Surroundings) -> bool:
    """No observed variable is summed over. One that is asked about is, but only to normalize."""
    setting = around.setting
    if not setting.asked or remark.is_denied or setting.has_times or not setting.is_probability:
        return True
    summed = set(_summed_variables(remark))
    needs_normalizing = bool(setting.evidence) or not around.model.normalized
    kept = around.observed if needs_normalizing else [*around.observed, *setting.asked]
    return summed.isdisjoint(kept)


def _summed_variables(remark: Remark) -> Sequence[str]:
    """They follow the verb, except in "B and E are summed out" and in 对 B 求和."""
    if listed := listed_after(_bare_names(remark.after)):
        return listed
    before = remark.lead[:-1] if any_has(remark.lead[-1:], "copula") else remark.lead
    is_passive = remark.words.split()[0].endswith("ed")
    follows_its_object = is_chinese(remark.words) and has_word(before, "before-what-is-summed")
    has_its_names_in_front = (is_passive or follows_its_object) and isinstance(last_of(before), Mention)
    return last_list(_bare_names(before[::-1])[::-1]) if has_its_names_in_front else []


def _bare_names(pieces: Sequence[Piece]) -> list[Piece]:
    """Up to the first event: "summing over W=t rows" sums over something else."""
    return list(itertools.takewhile(lambda piece: not (isinstance(piece, Mention) and piece.state), pieces))
