"""networkx, loaded when it is first used. A sum over tables never needs it, and it is slow to import."""

import importlib
from typing import TYPE_CHECKING


class _OnFirstUse:
    """It goes through an ordinary import, whose lock makes the first use safe between threads."""

    def __getattr__(self, name: str) -> object:
        return getattr(importlib.import_module("networkx"), name)


if TYPE_CHECKING:
    import networkx as nx
else:
    nx = _OnFirstUse()

__all__ = ["nx"]
