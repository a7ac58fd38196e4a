"""What the questions about causes share."""

from dataclasses import replace

from symbpgm.document.figures import Diagram
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.tree import Node
from symbpgm.questions.pictures import picture
from symbpgm.support.errors import SymbpgmError
from symbpgm.support.wording import say

_MOST_BESIDE = 12


def require_causal(model: Model) -> None:
    if not model.directed or model.template:
        raise SymbpgmError("causes are read from the arrows of a Bayesian network or a directed graph, with no plates.")


def cut_picture(model: Model, action: Node) -> Diagram | None:
    """The graph without the arrows into what is set, beside the original where both fit."""
    done = tree.mentioned(action)
    edges = [(parent, child) for parent, child in model.edges if child not in done]
    after = picture(model, say("caption-cut", action=action), edges=edges, observed=done, hidden=model.latent)
    if after is None or len(model.variables) > _MOST_BESIDE or len(edges) == len(model.edges):
        return after
    return replace(after, caption=say("caption-both", action=action), before=picture(model, hidden=model.latent))
