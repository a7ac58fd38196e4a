"""A few of the planted faults, each with one question that shows it. `plant.py` runs them all."""

import pytest
from faults import plant
from faults.catalogue import FAULTS
from faults.exercises import CASES

SAMPLE = {
    "`or` is read as `and`": "P(B=t or E=t)",
    "an mpe is not maximal": "mpe(J=t, M=t)",
    "a fitted entry is wrong": "fit",
    "a Gaussian integral is doubled": "Z",
    "a product keeps one denominator": "P(B=t or E=t)",
    "an observed node does not block": "a ⊥ g | d, e",
    "no chord is ever needless": "minimal_triangulation",
    "the motion has no noise": "filter(2, 3.5)",
    "a formula's count is not scaled": "count",
}


@pytest.mark.parametrize("name", SAMPLE)
def test_verification_alone_catches(name):
    (fault,) = [fault for fault in FAULTS if fault.name == name]
    answers = plant.known_answers(number for number, case in enumerate(CASES) if case[1] == SAMPLE[name])
    assert set(plant.outcomes_under(fault, answers).values()) - {"unchanged"} == {"refuted"}


def test_every_fault_still_has_its_place_in_the_source():
    for fault in FAULTS:
        compile(plant.faulty_source(fault), fault.file, "exec")
