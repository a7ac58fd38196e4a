"""networkx, loaded when it is first used. A sum over tables never needs it, and it is slow to import."""

import importlib
from typing import TYPE_CHECKING


class _OnFirstUse:
    """The standard library's lazy modules are not safe between threads before Python 3.11.9."""

    def __getattr__(self, name: str) -> object:
        return getattr(importlib.import_module("networkx"), name)


if TYPE_CHECKING:
    import networkx as nx
else:
    nx = _OnFirstUse()

__all__ = ["nx"]
