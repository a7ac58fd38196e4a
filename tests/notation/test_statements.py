import every_question
import pytest

import symbpgm
from symbpgm.notation import tree
from symbpgm.notation.names import Vocabulary
from symbpgm.notation.parser import Parser
from symbpgm.notation.printing import text
from symbpgm.notation.statement_reader import read_statement
from symbpgm.notation.statements import Statement
from symbpgm.proof.checker import verify


@pytest.mark.parametrize("case", every_question.CASES, ids=lambda case: case[1])
def test_a_proof_that_is_printed_and_read_back_is_still_confirmed(case):
    name, question, options = case
    solution = symbpgm.solve(every_question.model(name), question, **options)
    model, steps = solution._question.checked_model, solution._proof()
    parts = [part for step in steps for claim in step.claims if isinstance(claim, Statement) for part in claim.walk()]
    defined = {part.name for part in parts if isinstance(part, tree.Apply)}
    parameters = {part.name for part in parts if isinstance(part, tree.Parameter)} - set(model.variables)
    parameters |= {name for name in model.parameters if name.isidentifier()}
    vocabulary = Vocabulary(model.variables, parameters, model.vocabulary.factors, model.vocabulary.plate)

    def read_back(claim):
        if not isinstance(claim, Statement):
            return claim
        parser = Parser(text(claim), vocabulary, work=True, values=model.variables, defined=defined)
        read = read_statement(parser)
        parser.finish()
        assert type(read) is type(claim)
        return read

    steps = [step._replace(claims=tuple(map(read_back, step.claims))) for step in steps]
    assert verify(model, steps, solution.conditions, symbpgm.Limits()) == solution.verify()
