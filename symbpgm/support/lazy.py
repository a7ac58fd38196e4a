"""networkx, loaded when it is first used. A sum over tables never needs it, and it takes a quarter of a short run."""

from typing import TYPE_CHECKING

import lazy_loader

if TYPE_CHECKING:
    import networkx as nx
else:
    nx = lazy_loader.load("networkx")

__all__ = ["nx"]
