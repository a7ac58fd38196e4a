"""Programs and files written for a release keep working. Each JSON file here was recorded by running that release.

If a test fails, mend the code. Edit a record only where the released result was wrong.
"""

import json
from pathlib import Path

import pytest
from released import observing

RELEASES = ["ca2f746"]
RECORDS = {name: json.loads(Path(__file__).with_name(f"{name}.json").read_text("utf-8")) for name in RELEASES}
EVERY_RELEASE = pytest.mark.parametrize("record", RECORDS.values(), ids=RECORDS)


def broken(then, now, place=()):
    """What was there and is now gone or different. A mapping may gain keys, and an option may cease to be required."""
    if not (isinstance(then, dict) and isinstance(now, dict)):
        is_made_optional = place[-1:] == ("required",) and not now
        return [] if then == now or is_made_optional else [(*place, then, now)]
    gone = [(*place, key, "is gone") for key in then if key not in now]
    return gone + [each for key in then if key in now for each in broken(then[key], now[key], (*place, key))]


def as_json(value):
    return json.loads(json.dumps(value))


def test_an_addition_is_allowed_and_a_change_or_a_loss_is_not():
    assert broken({"a": {"b": 1}}, {"a": {"b": 1, "c": 2}}) == []
    assert broken({"required": False}, {"required": True}) == [("required", False, True)]
    assert broken({"a": {"b": 1}, "c": 2}, {"a": {"b": 3}}) == [("c", "is gone"), ("a", "b", 1, 3)]


@EVERY_RELEASE
@pytest.mark.parametrize("part", observing.PARTS)
def test_what_was_released_still_holds(record, part):
    assert broken(record[part], as_json(observing.PARTS[part]())) == []


@EVERY_RELEASE
def test_each_answer_is_exactly_as_it_was(record):
    for case, then in record["answers"].items():
        now = as_json(observing.answer(*json.loads(case)))
        assert {key: now[key] for key in then} == then
