"""Answers that list groups of nodes, such as cliques or paths: reading one, and judging whether it is complete."""

import itertools
import re
from collections.abc import Sequence

from symbpgm.answers.plain import read_group, says_nothing
from symbpgm.model.model import Model
from symbpgm.notation.parser import Parser
from symbpgm.questions.trails import edge_nodes
from symbpgm.support.wording import say

_BETWEEN = ("-->", "->", "→", "<--", "<-", "←", "--", "——", "—", "-")


def read_groups(source: str, model: Model, chains: bool = False, may_lead_on: bool = True) -> list[list[str]]:
    """Sets such as `{A, B}, {B, C}` or `AB, BC`, or with `chains` paths such as `A -> B -> C; A -> C`.

    With `may_lead_on`, arrows that all point forwards may only show the way that a path is walked.
    """
    words = source.split()
    are_runs = all(_is_a_run_of_letters(word, model) for word in words)
    parser = Parser(";".join(words) if are_runs else source.strip().replace("\n", ";"), model.vocabulary)
    if says_nothing(parser):
        return []
    opens_twice = parser.text[:1] in "{[" and parser.text[1:].lstrip()[:1] in "{[("
    wrapped = parser.take("{", "[") if opens_twice else None
    semicolons_part_the_sets = ";" in parser.text and not chains
    found = []
    while not parser.done() and not parser.peek("}", "]", "."):
        commas_part_the_names = parser.peek("{", "[", "(") or semicolons_part_the_sets
        start = parser.skip()
        found.append(read_group(parser, (",", *_BETWEEN) if commas_part_the_names else _BETWEEN))
        if chains and (edge := _arrow_turned_round(found[-1], parser.text[start : parser.at], model, may_lead_on)):
            parser.fail(say("arrow-reversed", edge=edge_nodes([edge], directed=True)[0]), start)
        while parser.take(",", ";", "and"):
            pass
    if wrapped:
        parser.expect("}", "]")
    parser.finish()
    return found


def _is_a_run_of_letters(word: str, model: Model) -> bool:
    """As AB is, which is a group by itself."""
    return len(word) > 1 and set(word) <= set(model.variables) and word not in model.variables


def _arrow_turned_round(nodes: Sequence[str], written: str, model: Model, may_lead_on: bool) -> tuple[str, str] | None:
    """The first that is written between the nodes, and that the graph has only the other way."""
    go_forwards = [sign in ("->", "→") for sign in re.findall("->|→|<-|←", written)]
    if not model.directed or len(go_forwards) != len(nodes) - 1 or (may_lead_on and all(go_forwards)):
        return None
    pairs = zip(itertools.pairwise(nodes), go_forwards, strict=True)
    arrows = ((a, b) if goes_forwards else (b, a) for (a, b), goes_forwards in pairs)
    edges = set(model.edges)
    return next(((a, b) for a, b in arrows if (b, a) in edges and (a, b) not in edges), None)
