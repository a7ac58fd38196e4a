"""Exact answers, worked derivations and homework checking for probabilistic graphical models.

Everything public is named in `__init__.pyi` or in `symbpgm.testing`. The other modules may change in any release.
"""

import lazy_loader

from symbpgm.support import notebooks as _notebooks

# Each name is imported on first use, so that the command is in control of Ctrl-C before sympy starts to load.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def _as_html(item: object) -> str:
    from symbpgm.questions import overview

    return overview.as_html(item)


_notebooks.register(_as_html)
