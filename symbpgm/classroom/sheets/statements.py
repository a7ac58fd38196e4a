"""A problem as it is set: its heading, its prose, its model and its questions."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from symbpgm.classroom.assignment import points_text
from symbpgm.classroom.sheets.answer_forms import form_of, requirements
from symbpgm.classroom.variants.variant import AskedTask, Task, Variant
from symbpgm.document.blocks import Beside, Block, Heading, Inline, Paragraph
from symbpgm.document.figures import Figure
from symbpgm.notation.tree import Var
from symbpgm.questions import overview
from symbpgm.support.wording import Text, catalogue, say


def points_slot(points: Fraction) -> int | str:
    """A sentence has another form for exactly 1."""
    return 1 if points == 1 else points_text(points)


def heading(identifier: str, points: Fraction) -> Block:
    return Heading(say("problem-heading", id=identifier, n=points_slot(points)))


def run_on(sentences: Sequence[Inline]) -> Inline:
    joined, *others = sentences
    for sentence in others:
        joined = say("sentences", first=joined, second=sentence)
    return joined


def asking(task: AskedTask) -> list[Inline]:
    """The question, with how it is to be worked."""
    part, strategy = task.part, task.question.strategy
    sentences = [task.question.prompt]
    if part.order is not None and not getattr(task.question, "is_ordered", False):
        order = tuple(map(Var, strategy.order)) if isinstance(strategy.order, tuple) else strategy.order
        sentences.append(say("use-order", order=order))
    if part.method:
        key = f"method-{part.method}"
        sentences.append(say("use-method", method=say(key) if key in catalogue() else part.method))
    return sentences


def instructions(task: AskedTask) -> list[Text]:
    return [*requirements(task), *form_of(task)]


def setting(variant: Variant, tasks: Sequence[Task]) -> list[Block]:
    """All that these parts need of the model. A list of factors is left out if it would give one of them away."""
    questions = [task.question for task in tasks if isinstance(task, AskedTask)]
    if not questions:
        return list(overview.blocks(variant.model)) if variant.model else []
    if secretive := [question for question in questions if not question.shows_model]:
        return list(secretive[0].setting())
    fullest, *others = sorted((list(question.setting()) for question in questions), key=len, reverse=True)
    for blocks in others:
        fullest += [block for block in blocks if block not in fullest and not _lists_factors(block)]
    if all(question.shows_scopes for question in questions):
        return fullest
    return [block for block in fullest if not _lists_factors(block)]


def _lists_factors(block: Block) -> bool:
    return isinstance(block, Paragraph) and isinstance(block.text, Text) and block.text.key == "factors-are"


def statements(variants: Sequence[Variant]) -> Iterator[tuple[Variant, list[Block]]]:
    """Each problem up to its questions. A model is printed once, and later problems point back to it."""
    shown: list[tuple[list[Block], str]] = []
    for variant in variants:
        problem = variant.problem
        model = setting(variant, variant.tasks)
        earlier = next((identifier for blocks, identifier in shown if blocks == model), None)
        if earlier and model:
            model = [Paragraph(say("same-model", id=earlier))]
        else:
            shown.append((model, problem.id))
        yield variant, [*problem.text.blocks(variant.gaps), *model]


def with_picture_beside(blocks: Sequence[Block]) -> list[Block]:
    """The model's picture stands next to all that is said of it, which saves a third of the page."""
    has_a_picture = any(isinstance(block, Figure) for block in blocks)
    return [Beside(tuple(blocks))] if has_a_picture else list(blocks)
