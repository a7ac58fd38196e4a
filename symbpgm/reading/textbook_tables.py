"""The names that textbooks give to a node's table, as probabilities: Koller and Friedman's φ_G, and Darwiche's Θ_{G|ID}."""

import re
from collections.abc import Sequence

from symbpgm.reading.setting import Setting

_FACTOR = re.compile(
    r"(?<![A-Za-z])(?:\\?(?:var)?phi|\\?psi|[φψ])_(?:\{(?P<braced>\w+)\}|(?P<node>[A-Za-z]\d?))(?![A-Za-z])"
    r"(?:\[(?P<reduced>[^][]{1,20})\])?(?:\((?P<arguments>[\w, ]{1,40})\))?"
)
_UNDER_EVIDENCE = r"\^(?:e|\{(?:\\mathbf )?e\})"
_TABLE = re.compile(
    rf"(?<![A-Za-z])(?:\\?[Tt]heta|[Θθ])(?P<before>{_UNDER_EVIDENCE})?"
    rf"_(?:\{{(?P<braced>[^{{}}]{{1,40}})\}}|(?P<bare>\w{{1,8}}(?:\|\w{{1,8}})?))(?P<after>{_UNDER_EVIDENCE})?"
)


def with_tables_as_probabilities(source: str, setting: Setting) -> str:
    """What does not fit the model is left as it is."""
    if not setting.model.directed or setting.model.parameters:
        return source
    source = _FACTOR.sub(lambda found: _of_a_factor(found, setting) or found[0], source)
    return _TABLE.sub(lambda found: _of_a_table(found, setting) or found[0], source)


def _probability(event: str, given: Sequence[str]) -> str:
    return f" P({event} | {', '.join(given)})" if given else f" P({event})"


def _of_a_factor(found: re.Match[str], setting: Setting) -> str | None:
    """φ_S[s¹](I) is that of S, at its observed state."""
    node = found["braced"] or found["node"]
    table = next((each for each in setting.model.factors if each.scope[-1] == node), None)
    if table is None:
        return None
    left_free = set(table.parents if found["reduced"] else table.scope)
    if found["arguments"] and set(re.findall(r"\w+", found["arguments"])) != left_free:
        return None
    return _probability(found["reduced"] or node, table.parents)


def _of_a_table(found: re.Match[str], setting: Setting) -> str | None:
    """Its parents are taken as they are written, so that wrong ones make the line false."""
    node, _, rest = (found["braced"] or found["bare"]).replace(r"\mid", "|").replace(" ", "").partition("|")
    parents = re.findall(r"[A-Za-z]\d*", rest) if "=" not in rest else rest.split(",")
    if not all(setting.vocabulary.variable(name.partition("=")[0]) for name in (node, *parents)):
        return None
    is_reduced = bool(found["before"] or found["after"])
    observed = {each.variable: f"{each.variable}={each.state}" for each in setting.evidence if is_reduced}
    return _probability(observed.get(node, node), [observed.get(name, name) for name in parents])
