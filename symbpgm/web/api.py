"""The one function that answers the page: JSON in, and JSON with pieces of HTML out."""

import json
import re
import warnings
from collections.abc import Callable

from symbpgm.support.errors import SymbpgmError, SymbpgmWarning, printable, unknown
from symbpgm.web import asking, editing, examples, observing, practice, viewing
from symbpgm.web.requests import Host, Reply, Request

_ACTIONS: dict[str, Callable[[Request], Reply]] = {
    "view": viewing.view,
    "open": viewing.open_file,
    "edit": editing.edit,
    "observe": observing.observe,
    "example": examples.example,
    "solve": asking.solve,
    "verify": asking.verify,
    "costs": asking.costs,
    "save": asking.save,
    "problem": practice.problem,
    "preview": practice.preview,
    "check": practice.check,
    "hint": practice.hint,
    "solution": practice.solution,
    "answer-file": practice.answer_file,
}
_PLACE = re.compile(r"<text>(?::([0-9]+))?: ")


def respond(host: Host, body: str) -> str:
    """A reply has `warnings`, and an `error` with its `line` where the request cannot be met."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", SymbpgmWarning)
        try:
            reply = _reply(host, body)
        except SymbpgmError as error:
            place = _PLACE.match(str(error))
            reply = {"error": _PLACE.sub("", str(error)), "line": int(place[1]) if place and place[1] else None}
    ours = (_PLACE.sub("", printable(str(each.message))) for each in caught if each.category is SymbpgmWarning)
    return json.dumps(reply | {"warnings": list(dict.fromkeys(ours))})


def _reply(host: Host, body: str) -> Reply:
    try:
        fields = json.loads(body)
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict):
        raise SymbpgmError("a request is a JSON object.")
    request = Request(fields, host)
    action = request.text("action")
    if action not in _ACTIONS:
        raise SymbpgmError(unknown("action", action, _ACTIONS))
    return _ACTIONS[action](request)
