"""Trying an assignment before it is handed out: a few variants of each problem, and what makes it a poor question."""

from collections.abc import Iterator, Sequence

from symbpgm.classroom.assignment import Assignment, Problem
from symbpgm.classroom.grading.relations import relations
from symbpgm.classroom.sheets.flaws import flaws_of_a_part, flaws_of_a_problem
from symbpgm.classroom.sheets.short_forms import key_line, question_line
from symbpgm.classroom.sheets.statements import heading
from symbpgm.classroom.variants.choosing import trial_variants, variant_for
from symbpgm.classroom.variants.drawing import groups
from symbpgm.classroom.variants.tables import rows_of
from symbpgm.classroom.variants.variant import Variant
from symbpgm.document.blocks import Block, Document, Inline, Item, Paragraph, Result
from symbpgm.exact.numbers import sympy_text
from symbpgm.inference.model_graph import factors_of
from symbpgm.model.factor import Factor
from symbpgm.notation import tree
from symbpgm.notation.values import from_sympy
from symbpgm.questions.folding import some
from symbpgm.questions.trails import edge_nodes
from symbpgm.support import progress
from symbpgm.support.wording import Joined, say

_TRIED = 24
_SHOWN = 3


def dry_run(assignment: Assignment, students: Sequence[str], language: str) -> Document:
    """A small class is made up to a fair sample with students who do not exist, and these have no names."""
    owners = [*students[:_TRIED], *(f"trial {number}" for number in range(_TRIED - len(students)))]
    blocks: list[Block] = []
    flaws = 0
    with progress.task("Problems", len(assignment.problems)) as advance:
        for problem in assignment.problems:
            trial_variants(problem)
            variants = [variant_for(problem, owner) for owner in (owners if problem.variation else owners[:1])]
            blocks.append(heading(problem.id, problem.points))
            for place, variant in enumerate(variants[:_SHOWN]):
                blocks += _shown(variant, students[place] if place < len(students) else None, language)
            blocks += _follow_through(variants[0])
            found = list(_flaws(problem, variants))
            blocks += [Item((Paragraph(flaw),), "!") for flaw in found]
            flaws += len(found)
            advance(1)
    blocks.append(Result((Paragraph(say("dry-run-flaws", n=flaws) if flaws else say("dry-run-clean")),)))
    return Document(say("dry-run-of", title=assignment.title), tuple(blocks))


def _flaws(problem: Problem, variants: Sequence[Variant]) -> Iterator[Inline]:
    yield from flaws_of_a_problem(problem, variants)
    for place, part in enumerate(problem.asked_parts):
        for flaw in flaws_of_a_part(problem, [variant.asked[place] for variant in variants]):
            yield Joined((f"({part.label}) ", flaw)) if part.label else flaw


def _shown(variant: Variant, student: str | None, language: str) -> list[Block]:
    lines: list[Block] = []
    for task in variant.tasks:
        label = f"({task.part.label}) " if task.part.label else ""
        lines.append(
            Paragraph(f"{label}{question_line(variant, task, language)}  ⇒  {key_line(variant, task, language)}")
        )
    if variant.problem.variation is None:
        return lines
    who = say("variant-for", student=student) if student else say("a-variant")
    return [Item((Paragraph(Joined((who, " ", some(_drawn(variant))))), *lines), "•")]


def _drawn(variant: Variant) -> Iterator[Inline]:
    variation, given, model = variant.problem.variation, variant.problem.model, variant.model
    assert variation is not None
    assert given is not None
    assert model is not None
    yield from (f"{name} = {value}" for name, value in variant.gaps.items())
    if variation.edges is not None:
        yield from edge_nodes(model.edges, model.directed)
    drawn = [group[0] for group in groups(variation, given)]
    for old, new in zip(factors_of(given), factors_of(model), strict=False):
        if old in drawn:
            yield _table_in_short(new, model.decimals)


def _table_in_short(factor: Factor, decimals: bool) -> Inline:
    rows = rows_of(factor, [from_sympy(value, decimals) for value in factor.entries.values()])
    return Joined((factor.node(), " = ", tree.Row(("[", tree.joined(map(tree.joined, rows), ";"), "]"))))


def _follow_through(variant: Variant) -> Iterator[Block]:
    for task in variant.asked:
        if ways := relations(variant, task):
            formulas = [sympy_text(next(iter(way.values()))) for way in ways]
            yield Paragraph(say("follows-as", id=task.part.id, formulas=tuple(formulas)))
